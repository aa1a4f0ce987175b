"""The arguments of a random program at one choice of sizes, and the same call in any executor."""

from dataclasses import dataclass

import numpy as np

from .arena import DTYPES, Arena, Array
from .executors import Answer, Argument, Emulated, Interpreter, Library
from .extents import Shape
from .program import Parameter, Program, Sizes
from .twin import Twin

# Results start as this, so that an element which is not written shows.
UNWRITTEN = 101
LARGEST_FLOAT = 9


@dataclass(frozen=True)
class Input:
    """The argument is a view of `memory`, which is dense."""

    parameter: Parameter
    memory: Array
    axes: list[int]
    steps: list[int]

    def view(self, memory: Array) -> Array:
        slices = tuple(slice(None, None, step) for step in self.steps)
        return memory.transpose(self.axes)[slices] if slices else memory


@dataclass(frozen=True)
class Outcome:
    answer: Answer
    # After a success, the results and then the memory of each `inout` argument.
    arrays: list[Array]


def extents_of(shape: Shape, sizes: Sizes) -> list[int]:
    return [max(0, eval(extent.text, {}, sizes)) for extent in shape]


def make_numbers(random: np.random.Generator, element: str, shape: list[int], is_exact: bool) -> Array:
    dtype = DTYPES[element]
    if dtype.kind == "b":
        return np.asarray(random.random(shape) < 0.5)
    if dtype.kind in "iu":
        reach = 9 if random.random() < 0.6 else 1 << 63
        return np.asarray(random.integers(-reach, reach, shape)).astype(dtype)
    parts = random.uniform(-LARGEST_FLOAT, LARGEST_FLOAT, [2 if dtype.kind == "c" else 1, *shape])
    parts = parts.round() if is_exact else parts
    return np.asarray(parts[0] + 1j * parts[1] if dtype.kind == "c" else parts[0]).astype(dtype)


def make_input(random: np.random.Generator, parameter: Parameter, sizes: Sizes, is_exact: bool) -> Input:
    shape = extents_of(parameter.variable.shape, sizes)
    axes, steps = list(range(len(shape))), [1] * len(shape)
    if parameter.layout == "@colmajor":
        axes.reverse()
    elif parameter.layout == "@strided":
        axes = random.permutation(len(shape)).tolist()
        steps = random.choice((1, 1, -1, 2, -2), len(shape)).tolist()
    room = [shape[axis] * abs(steps[axis]) for axis in np.argsort(axes)]
    memory = make_numbers(random, parameter.variable.element, room, is_exact)
    if parameter.variable.name == "k":
        memory = np.array(random.integers(-3, 9))
    if parameter.below:
        indices = random.integers(0, max(eval(parameter.below, {}, sizes), 1), room).astype(memory.dtype)
        memory = np.sort(indices) if parameter.is_sorted else indices
    return Input(parameter, memory, axes, steps)


class Call:
    """Floats are whole numbers if `is_exact`."""

    def __init__(self, program: Program, sizes: Sizes, arena: Arena, is_exact: bool = True) -> None:
        self.program, self.sizes, self.arena = program, sizes, arena
        random = np.random.default_rng([program.seed, *map(abs, sizes.values())])
        self.inputs = [make_input(random, parameter, sizes, is_exact) for parameter in program.parameters]
        self.shapes = [extents_of(result.shape, sizes) for result in program.results]

    def __str__(self) -> str:
        scalars = {} if self.program.calls else {"k": self.inputs[0].memory}
        return ", ".join(f"{name}={value}" for name, value in (self.sizes | scalars).items())

    def written(self, memories: list[Array]) -> list[Array]:
        pairs = zip(self.inputs, memories, strict=True)
        return [memory for each, memory in pairs if each.parameter.variable.is_mutable]

    def in_twin(self, twin: Twin, junk: int) -> tuple[list[Array], set[str]]:
        """The arrays of an outcome, and the statuses of the checks that failed."""
        memories = [each.memory.copy() for each in self.inputs]
        views = [each.view(memory)[()] for each, memory in zip(self.inputs, memories, strict=True)]
        results, statuses = twin.call([*map(np.int64, self.sizes.values()), *views], junk)
        return results + self.written(memories), statuses

    def place_results(self, slots: list[int]) -> list[Array]:
        """The rows of a bounded result come with a place for their number."""
        outputs = []
        for result, shape in zip(self.program.results, self.shapes, strict=True):
            outputs.append(self.arena.array(slots.pop(0), shape, DTYPES[result.element]))
            if result.is_bounded:
                outputs.append(self.arena.array(slots.pop(), (), DTYPES["i64"]))
        for output in outputs:
            output.fill(UNWRITTEN)
        return outputs

    def run(self, executor: Interpreter | Library | Emulated, overlaps: bool = False) -> Outcome:
        """With `overlaps`, the results end where read-only arguments do. The next run overwrites the outcome."""
        count = len(self.inputs)
        variables = [each.parameter.variable for each in self.inputs]
        shared = [slot for slot, variable in enumerate(variables) if variable.shape and not variable.is_mutable]
        outputs = self.place_results([*(shared if overlaps else ()), *range(2 * count, 2 * count + 4)])

        arguments: list[Argument] = [*map(np.int64, self.sizes.values())]
        memories = [
            self.arena.array(slot, each.memory.shape, each.memory.dtype) for slot, each in enumerate(self.inputs)
        ]
        for slot, (each, memory) in enumerate(zip(self.inputs, memories, strict=True)):
            memory[...] = each.memory
            view = each.view(memory)
            arguments.append(view if view.ndim or view.dtype.kind == "c" else view[()])
            if each.parameter.layout == "@strided":
                strides = self.arena.array(count + slot, [view.ndim], DTYPES["i64"])
                strides[:] = [stride // view.itemsize for stride in view.strides]
                arguments.append(strides)

        answer = executor.call(self.program.name, [*arguments, *outputs])
        if answer.status != "OK":
            return Outcome(answer, [])
        rest = iter(outputs)
        results = [next(rest)[: next(rest)] if result.is_bounded else next(rest) for result in self.program.results]
        return Outcome(answer, results + self.written(memories))
