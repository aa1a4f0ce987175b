"""A kernel while it is being written."""

import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from random import Random
from typing import TypeVar

from ..extents import Extent, Shape
from ..lines import Lines, braced
from ..program import Parameter, Program, results_text
from ..scopes import Variable
from ..statements import Result
from ..terms import Term, is_inexact
from .sizes import draw_sizes

Item = TypeVar("Item")
ELEMENTS = ("f32",) * 6 + ("f64",) * 3 + ("i32", "i32", "i64", "i16", "i8", "u8", "u16", "u32")
MAY_REGROUP = re.compile(r"sum\(|scan\(| @ |parfor ")


def shape_of(extents: Sequence[str]) -> Shape:
    return tuple(Extent(text, text) for text in extents)


def listed(texts: Sequence[str]) -> str:
    return ", ".join(texts)


def plus(text: str, offset: int) -> str:
    return f"{text} {'+' if offset > 0 else '-'} {abs(offset)}" if offset else text


class Draft:
    """Its sizes are among `n`, `m`, `p` and `q`. It also has the scalar `k` if it mentions that."""

    def __init__(self, random: Random) -> None:
        self.random = random
        self.element = random.choice(ELEMENTS)
        self.parameters: list[Parameter] = []
        self.results: list[Result] = []
        self.returned: list[str] = []
        self.lines: Lines = []
        # The largest product of the sizes and `k` in a call.
        self.most_work = 1 << 19

    def chance(self, odds: float) -> bool:
        return self.random.random() < odds

    def pick(self, *choices: Item) -> Item:
        return self.random.choice(choices)

    def take(self, name: str, extents: Sequence[str], is_mutable: bool = False) -> None:
        layout = self.pick("@strided", "@colmajor" if len(extents) > 1 else "") if self.chance(0.08) else ""
        self.parameters.append(Parameter(Variable(name, self.element, shape_of(extents), is_mutable), layout))

    def give(self, text: str, extents: Sequence[str], element: str = "") -> None:
        self.results.append(Result(element or self.element, shape_of(extents)))
        self.returned.append(text)

    def zeros(self, extents: Sequence[str]) -> str:
        return f"zeros({self.element}[{listed(extents)}])"

    def output(self, name: str, extents: Sequence[str]) -> None:
        """Declares an array to be written: an `inout` parameter, or a variable that is returned."""
        if self.chance(0.4):
            self.take(name, extents, is_mutable=True)
        else:
            self.say(f"var {name} = {self.zeros(extents)}")
            self.give(name, extents)

    def narrowed(self, total: str) -> str:
        """Sums of integers are `i64`."""
        return total if is_inexact(self.element) else f"{self.element}({total})"

    def bounded(self, text: str) -> str:
        """Keeps floats small and whole, however often it is repeated."""
        return f"wrapped({text}, 64)" if is_inexact(self.element) else text

    def say(self, text: str) -> None:
        self.lines.append(Term(text, ""))

    @contextmanager
    def block(self, head: str) -> Iterator[None]:
        before, self.lines = self.lines, []
        yield
        self.lines = before + braced(Term(head, ""), self.lines)

    @contextmanager
    def loops(self, ranges: Sequence[str], may_be_parallel: bool = True) -> Iterator[None]:
        """One loop with all the ranges, or a nest."""
        keyword = self.pick("for", "parfor") if may_be_parallel else "for"
        with ExitStack() as stack:
            for each in [listed(ranges)] if self.chance(0.4) else ranges:
                stack.enter_context(self.block(f"{keyword} {each}"))
                keyword = self.pick("for", keyword)
            yield

    def finish(self, seed: int, name: str) -> Program:
        if self.returned:
            self.say(f"return {listed(self.returned)}")
        declared = [parameter.text() for parameter in self.parameters]
        sizes = list(dict.fromkeys(re.findall(r"\b[nmpq]\b", listed(declared))))
        # A C function takes the sizes first, so a scalar that leads the parameters can be passed as one of them.
        if any(line.mentions("k") for line in self.lines):
            declared, sizes = ["k: i64", *declared], [*sizes, "k"]
        results = f" -> {results_text(self.results)}" if self.results else ""
        mode = "@fp(strict) " if self.chance(0.3) else ""
        lines = braced(Term(f"{mode}export fn {name}({listed(declared)}){results}", ""), self.lines)
        calls = draw_sizes(self.random, sizes, self.most_work)
        rounds_alike = bool(mode) and not any(MAY_REGROUP.search(line.arr) for line in self.lines)
        work = {tuple(sizes)}
        return Program(seed, name, lines, self.parameters, self.results, work, {()}, False, (), calls, rounds_alike)
