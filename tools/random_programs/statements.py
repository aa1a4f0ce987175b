"""Random blocks, branches, loops and calls."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from random import Random

from .assignments import Assignments, Step, operators_of
from .extents import Extent, Shape, affine_indices, whole
from .lines import Lines, braced
from .scopes import Scope, Variable
from .terms import Term, compose, joined, over, plain, type_text


@dataclass(frozen=True)
class Result:
    element: str
    shape: Shape
    # Whether the first extent is only a bound.
    is_bounded: bool = False


class Statements(Assignments):
    def __init__(self, random: Random, name: str) -> None:
        super().__init__(random)
        self.name = name
        self.results: list[Result] = []
        self.declarations: Lines = []

    def block(self, scope: Scope, count: int, depth: int) -> Step:
        lines: Lines = []
        for _ in range(count):
            forms: dict[Callable[[Scope, int], Step], float] = {self.declaration: 3, self.assertion: 0.15}
            forms |= {self.filtered_declaration: 0.2 if scope.counters else 0.6, self.closure_declaration: 0.3}
            if scope.mutables():
                forms |= {
                    self.assignment: 5,
                    self.scatter_assignment: 1.2,
                    self.swap: 0.4,
                    self.call: 0.7 * (depth > 0),
                }
            if scope.accumulators:
                forms |= {self.accumulation: 4}
            if scope.jumps:
                forms |= {self.jump: 0.8 if scope.counters else 0.2}
            if depth > 0:
                forms |= {self.branch: 1.5, self.loop: 4.5, self.while_loop: 0.7}
            more, scope = self.weighted(forms)(scope, depth - 1)
            lines += more
        return lines, scope

    def body(self, scope: Scope, depth: int) -> Lines:
        """It ends in a write, if there is anything to write to."""
        lines, inner = self.block(scope, self.random.choice((0, 1, 1, 2)), depth)
        targets = scope.mutables()
        if scope.accumulators and (not targets or self.chance(0.7)):
            lines += self.accumulation(inner, depth)[0]
        elif targets:
            lines.append(self.write(inner, targets[-1] if targets[-1].prefix else self.random.choice(targets)))
        return lines or self.declaration(inner, depth)[0]

    def result(self, scope: Scope, result: Result) -> Term:
        if result.is_bounded:
            return self.shortened(scope, result.element, result.shape, 1)
        return self.value(scope, result.element, result.shape)

    def returning(self, values: list[Term]) -> Term:
        return compose("return {}", joined(values), python="return results({})") if values else plain("return")

    def jump(self, scope: Scope, depth: int) -> Step:
        line = plain(self.random.choice(scope.jumps))
        if line.arr == "return":
            line = self.returning([self.result(scope, result) for result in self.results])
        return braced(compose("if {}", self.condition(scope, (), 1)), [line]), scope

    def branch(self, scope: Scope, depth: int) -> Step:
        lines = braced(compose("if {}", self.condition(scope, (), 2)), self.body(scope, depth))
        if self.chance(0.5):
            lines[-1:] = braced(Term("} else", "else"), self.body(scope, depth))
        return lines, scope

    def while_loop(self, scope: Scope, depth: int) -> Step:
        counter = self.fresh("w")
        start = compose(f"var {counter} = {{}} & 7", self.leaf(scope, "i64", ()), python=f"{counter} = {{}} & 7")
        inner = replace(scope.counting(counter, whole(8)), jumps=(*scope.jumps, "break", "continue"))
        head = plain(f"while {counter} > 0")
        if self.chance(0.4):
            head = compose("{} and {}", head, self.condition(inner, (), 1))
        return [start, *braced(head, [plain(f"{counter} -= 1"), *self.body(inner, depth)])], scope

    def owned_part(self, variable: Variable, counters: dict[str, Extent]) -> Variable | None:
        """A part of the variable that differs in each iteration."""
        choices = [
            affine_indices(*pair, extent) for pair, extent in zip(counters.items(), variable.shape, strict=False)
        ]
        if len(choices) < len(counters) or not all(choices):
            return None
        prefix = (*variable.prefix, *map(self.random.choice, choices))
        return replace(variable, shape=variable.shape[len(counters) :], prefix=prefix)

    def loop(self, scope: Scope, depth: int) -> Step:
        """A `parfor`, or a `for` that is often as independent as one, or nearly."""
        is_parallel = self.chance(0.4)
        targets = list({variable.name: variable for variable in scope.mutables()}.values())
        self.random.shuffle(targets)
        extents = self.shape(scope, 1 + self.chance(0.15))
        if targets and len(targets[0].shape) >= len(extents) and self.chance(0.7):
            extents = targets[0].shape[: len(extents)]
        counters = {self.fresh("i"): extent for extent in extents}
        inner = replace(scope, jumps=(*scope.jumps, "break", "continue"))
        if is_parallel:
            frozen = tuple(replace(variable, is_mutable=False) for variable in scope.variables)
            inner = replace(inner, variables=frozen, jumps=("continue",))
        for pair in counters.items():
            inner = inner.counting(*pair)
        after: Lines = []
        for variable in targets[: self.random.randint(1, 2)]:
            if (part := self.owned_part(variable, counters)) and self.chance(0.8):
                inner = (inner.without(variable.name) if is_parallel or self.chance(0.5) else inner).declaring(part)
            elif is_parallel or self.chance(0.6):
                accumulator = variable, self.random.choice(operators_of(variable.element))
                inner = replace(inner.without(variable.name), accumulators=(*inner.accumulators, accumulator))
                after += self.settled(scope, variable)
        clauses = over({counter: self.range(scope, extent) for counter, extent in counters.items()})
        head = compose("parfor {}" if is_parallel else "for {}", clauses, python="{}")
        return [*braced(head, self.body(inner, depth)), *after], scope

    def procedure(self, caller: Scope, element: str, size: str) -> str:
        """Declares a function that updates a vector, and gives its name."""
        name, vector = self.fresh(self.name), (whole(size),)
        parameters = (
            Variable("k", "i64"),
            Variable("source", element, vector),
            Variable("target", element, vector, True),
        )
        inner = Scope((size,), parameters, trips=caller.trips, jumps=("return",))
        outside, self.results = self.results, []
        lines = self.block(inner, 1, 1)[0] + self.body(inner, 1)
        self.results = outside
        typed = type_text(element, vector)
        head = Term(
            f"fn {name}(inout target: {typed}, source: {typed}, k: i64)", f"def {name}(target, source, k, {size})"
        )
        self.declarations += braced(head, lines)
        return name

    def call(self, scope: Scope, depth: int) -> Step:
        """The callee also takes a snapshot, which may overlap what it updates."""
        variable = self.random.choice(scope.mutables())
        target, shape = self.place(scope, variable)
        if len(shape) != 1 or shape[0].size.isdigit():
            return self.assignment(scope, depth)
        name = self.procedure(scope, variable.element, shape[0].size)
        source = self.view(scope, variable, shape) if self.chance(0.4) else None
        arguments = target, source or self.value(scope, variable.element, shape), plain(self.position(scope))
        python = f"{name}({{0}}, copy({{1}}), {{2}}, len({{0}}))"
        return [compose(f"{name}({{}}, {{}}, {{}})", *arguments, python=python)], scope
