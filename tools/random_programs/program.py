"""Makes one random export from a seed, as `.arr` text and as Python."""

import math
import re
from dataclasses import dataclass
from random import Random

from .choices import Cost
from .extents import whole
from .lines import Lines, braced
from .scopes import Scope, Variable
from .statements import Result, Statements
from .terms import Term, type_text

Sizes = dict[str, int]
# Most of a run is spent compiling, and the few programs that are longer would take a large share of that.
MOST_CHARACTERS = 1500


@dataclass(frozen=True)
class Parameter:
    variable: Variable
    # `@strided`, `@colmajor` or nothing.
    layout: str = ""
    # For an array of indices, an expression of the sizes that they stay under.
    below: str = ""
    is_sorted: bool = False

    def text(self) -> str:
        variable = self.variable
        declared = f"{'inout ' * variable.is_mutable}{variable.name}: {type_text(variable.element, variable.shape)}"
        return f"{self.layout} {declared}".strip()


@dataclass(frozen=True)
class Program:
    seed: int
    # Of the C function and of the Python one.
    name: str
    lines: Lines
    parameters: list[Parameter]
    results: list[Result]
    work: Cost
    steps: Cost
    # Whether the Python still says what the `.arr` does.
    has_twin: bool = True
    # A line for each directive.
    schedule: tuple[str, ...] = ()
    # The sizes of each call, if it has its own. The `-O0` build judges those that are too much work to interpret.
    calls: tuple[Sizes, ...] = ()
    # Whether it lets nothing be fused or regrouped, so that all builds agree even on floats that round.
    rounds_alike: bool = False

    @property
    def arr(self) -> str:
        block = [f"schedule {self.name} {{", *(f"    {line}" for line in self.schedule), "}"] if self.schedule else []
        return "".join(line + "\n" for line in [*(line.arr for line in self.lines), *block])

    @property
    def python(self) -> str:
        return "".join(line.python + "\n" for line in self.lines)


def largest(cost: Cost, sizes: Sizes) -> int:
    return max(math.prod(max(1, sizes[size]) if size in sizes else int(size) for size in each) for each in cost)


def make_parameters(maker: Statements) -> list[Parameter]:
    n, m, constant = whole("n"), whole("m"), whole(maker.constant)
    shapes = [(n,), maker.random.choice([(n, m), (n, m), (m, n), (m,)])]
    shapes += maker.random.choices([(n,), (n,), (m,), (n, m), (n, constant), (constant,), ()], k=2)
    parameters = [Parameter(Variable("k", "i64"))]
    for name, shape in zip("abcd", shapes, strict=True):
        maker.spend(Scope((), ()), shape)
        variable = Variable(name, maker.stored_element(), shape, bool(shape) and maker.chance(0.3))
        layout = maker.weighted({"": 8, "@strided": bool(shape), "@colmajor": len(shape) > 1})
        parameters.append(Parameter(variable, layout))
    return parameters


def make_result(maker: Statements, scope: Scope) -> Result:
    like = maker.random.choice(scope.variables)
    result = Result(like.element, like.shape)
    if maker.chance(0.4):
        result = Result(maker.stored_element(), maker.shape(scope, maker.random.choice((0, 1, 1, 2, 3))))
    maker.spend(scope, result.shape)
    return Result(result.element, result.shape, bool(result.shape) and result.element != "bool" and maker.chance(0.1))


def make_body(maker: Statements, scope: Scope) -> Lines:
    """Mostly the results are variables, which the statements then update."""
    random = maker.random
    if maker.chance(0.3) or any(result.is_bounded for result in maker.results):
        lines, scope = maker.block(scope, random.randint(0, 3), 2)
        return [*lines, maker.returning([maker.result(scope, result) for result in maker.results])]
    lines, outputs = [], []
    for result in maker.results:
        before, scope = maker.block(scope, random.randint(0, 1), 2)
        variable = Variable(maker.fresh("v"), result.element, result.shape, is_mutable=True)
        declaration, scope = maker.declare(scope, variable, maker.result(scope, result))
        lines += before + declaration
        outputs.append(variable.at())
    lines += maker.block(scope, random.randint(1, 3), random.choice((1, 2, 2, 3)))[0]
    return [*lines, maker.returning(outputs)]


def results_text(results: list[Result]) -> str:
    texts = [
        type_text(result.element, result.shape).replace("[", f"[rows_{position} <= " if result.is_bounded else "[")
        for position, result in enumerate(results)
    ]
    return f"({', '.join(texts)})" if len(texts) > 1 else texts[0]


def make_program(seed: int, random: Random) -> Program:
    name = f"random_{seed}"
    maker = Statements(random, name)
    parameters = make_parameters(maker)
    scope = Scope(("n", "m"), tuple(parameter.variable for parameter in parameters), jumps=("return",))
    maker.results = [make_result(maker, scope) for _ in range(random.choice((1, 1, 2)))]
    body = make_body(maker, scope)

    signature = f"({', '.join(parameter.text() for parameter in parameters)}) -> {results_text(maker.results)}"
    declared = name
    if maker.chance(0.1):
        element = maker.element()
        signature = re.sub(rf"\b{element}(?=\[)", "T", signature)
        body = [Term(re.sub(rf"\b{element}\b", "T", line.arr), line.python) for line in body]
        declared, name = f"{name}<T: {element}>", f"{name}_{element}"
    mode = maker.weighted({"": 8, "@fp(strict) ": 1, "@fp(fast) ": 1})
    names = ", ".join(variable.name for variable in scope.variables)
    head = Term(f"{mode}export fn {declared}{signature}", f"def {name}(n, m, {names})")
    lines = maker.declarations + braced(head, body)
    return Program(seed, name, lines, parameters, maker.results, maker.work, maker.steps)


def generate(seed: int) -> Program:
    random = Random(seed)
    while len((program := make_program(seed, random)).arr) > MOST_CHARACTERS:
        pass
    return program
