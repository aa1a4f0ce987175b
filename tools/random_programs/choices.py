"""The small choices of one random program: names, types, extents, indices and ranges. It also counts its work."""

from collections.abc import Callable, Mapping
from random import Random
from typing import TypeVar

from .extents import CONSTANTS, Extent, Shape, affine_indices, parts_of, slices, whole, window_of
from .scopes import Scope, Variable
from .terms import Term, compose, converted, is_complex, is_integer, plain

INTEGERS = ("i8", "i16", "i32", "i32", "i64", "i64", "u8", "u16", "u32", "u64")
REALS = (*INTEGERS, "f32", "f32", "f32", "f64", "f64")
ELEMENTS = (*REALS, "c64", "c128")
POSITIONS = (
    *("{0}", "{0}", "{0} + {1}", "{0} - {1}", "{1} - {0}", "{0} * {1}", "{0} + k"),
    *("{0} // {1}", "{0} // -{1}", "{0} % {1}", "min({0}, {1})", "({0} & {1})"),
)

Item = TypeVar("Item")
# A sum of products of sizes.
Cost = set[tuple[str, ...]]
# Takes the scope, the element type, the shape, and how deep the operands may be.
Form = Callable[[Scope, str, Shape, int], Term]


class Choices:
    def __init__(self, random: Random) -> None:
        self.random = random
        self.elements = random.choices(ELEMENTS, k=random.choice((1, 1, 2, 3)))
        self.constant = random.choice(CONSTANTS)
        # The chance that an index ignores its extent.
        self.wildness = random.choice((0, 0, 0, 0.1))
        self.names = 0
        # How many elements are computed, and how many whole-array steps the NumPy twin takes.
        self.work: Cost = {()}
        self.steps: Cost = {()}

    def spend(self, scope: Scope, shape: Shape) -> None:
        self.steps.add(scope.trips)
        self.work.add(scope.repeating(*shape).trips)

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def weighted(self, weights: Mapping[Item, float]) -> Item:
        return self.random.choices(list(weights), list(weights.values()))[0]

    def fresh(self, letter: str) -> str:
        self.names += 1
        return f"{letter}_{self.names}"

    def element(self) -> str:
        return self.random.choice(self.elements)

    def real_element(self) -> str:
        return self.random.choice([each for each in self.elements if not is_complex(each)] or REALS)

    def integer_element(self) -> str:
        return self.random.choice([each for each in self.elements if is_integer(each)] or INTEGERS)

    def stored_element(self) -> str:
        return "bool" if self.chance(0.06) else self.element()

    def extent(self, scope: Scope) -> Extent:
        """Deep in a nest, most extents are constants."""
        if self.chance(0.12 + 0.35 * sum(not size.isdigit() for size in scope.trips)):
            return whole(self.constant if self.chance(0.7) else self.random.choice(CONSTANTS))
        filtered = [each for variable in scope.variables for each in variable.shape if each.text.startswith("len(")]
        if filtered and self.chance(0.4):
            return self.random.choice(filtered)
        size = self.random.choice([size for size in scope.sizes if size not in scope.trips] or scope.sizes)
        return whole(size) if self.chance(0.75) else self.random.choice(parts_of(size))

    def shape(self, scope: Scope, rank: int) -> Shape:
        shape: Shape = ()
        for _ in range(rank):
            shape += (self.extent(scope.repeating(*shape)),)
        return shape

    def position(self, scope: Scope) -> str:
        """A small integer that is known only at run time, and may be negative."""
        name = self.random.choice(["k", *scope.sizes, *list(scope.counters) * 3])
        return self.random.choice(POSITIONS).format(name, self.random.randint(1, 4))

    def slice(self, scope: Scope) -> str:
        start, stop = (self.position(scope) if self.chance(0.7) else "" for _ in range(2))
        if start and self.chance(0.4):
            stop = f"{start} + {self.random.randint(1, 5)}"
        step = self.random.choice(("", "", "", "", ":2", ":-1", ":-3", ":k | 1"))
        return f"{start}:{stop}{step}"

    def window(self, scope: Scope) -> Extent:
        return window_of(self.random.choice(scope.sizes), self.slice(scope))

    def literal(self, element: str) -> Term:
        if element == "bool":
            truth = self.random.choice(("true", "false"))
            return Term(truth, f"truth({truth})", element)
        value = self.random.randint(0 if element[0] == "u" else -4, 7)
        if is_integer(element) and self.chance(0.15):
            bits = int(element[1:]) - (element[0] == "i")
            value = self.random.choice(((1 << bits) - 1, 1 << (bits - 1), self.random.getrandbits(bits)))
        imaginary = f" + {self.random.randint(0, 3)}j" if is_complex(element) else ""
        text = f"{element}({value}{imaginary})"
        return Term(text, text, element, 7)

    def loaded_integer(self, scope: Scope) -> Term:
        """An `i64` that depends on the data."""
        found = self.view(scope, self.random.choice(scope.variables), ())
        return converted(found or plain("k"), "i64")

    def index(self, scope: Scope, extent: Extent) -> Term:
        """Unless it is a wild one, it is in range if the extent is not 0."""
        if self.chance(self.wildness):
            return plain(self.position(scope))
        affine = [text for pair in scope.counters.items() for text in affine_indices(*pair, extent)]
        if affine and self.chance(0.8):
            return plain(self.random.choice(affine))
        if self.chance(0.3):
            return plain(self.random.choice(("0", "-1")))
        if self.chance(0.4):
            return plain(f"max(min({self.position(scope)}, {extent.text} - 1), 0)")
        scalar = self.loaded_integer(scope) if self.chance(0.4) else plain(self.position(scope))
        return compose(f"({{}}) % max({extent.text}, 1)", scalar)

    def view(self, scope: Scope, variable: Variable, shape: Shape, may_transpose: bool = True) -> Term | None:
        """A part of the variable that has this shape, if it has one."""
        axes: list[int] = []
        for extent in shape:
            first = axes[-1] + 1 if axes and not may_transpose else 0
            free = [axis for axis in range(first, len(variable.shape)) if axis not in axes]
            fitting = [axis for axis in free if slices(variable.shape[axis], extent)]
            if not fitting:
                return None
            axes.append(self.random.choice(fitting))
        self.spend(scope, shape)
        indices = [
            plain(self.random.choice(slices(extent, shape[axes.index(axis)])))
            if axis in axes
            else self.index(scope, extent)
            for axis, extent in enumerate(variable.shape)
        ]
        part = variable.at(*indices)
        if axes == sorted(axes):
            return part
        return compose(f"transpose({{}}, {', '.join(str(sorted(axes).index(axis)) for axis in axes)})", part)

    def range(self, scope: Scope, extent: Extent) -> Term:
        """Some of the integers from 0 to the extent."""
        start, stop, step = "0", extent.text, "1"
        if self.chance(0.2):
            start = self.random.choice(("1", f"max({self.position(scope)}, 0)"))
        if self.chance(0.25):
            limit = plain(self.position(scope)) if self.chance(0.6) else self.loaded_integer(scope)
            return compose(f"{start}..min({{}}, {stop})", limit, python=f"span({start}, min({{}}, {stop}), 1)")
        if self.chance(0.2):
            step = self.random.choice(("2", "3", "-1", "-1", "-2", "(k & 3) + 1"))
        if step[0] == "-":
            start, stop = f"{stop} - 1", f"{start} - 1"
        return Term(f"{start}..{stop}" + (f" step {step}" if step != "1" else ""), f"span({start}, {stop}, {step})")
