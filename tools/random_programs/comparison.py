"""Calls one random program at many sizes, and compares the interpreter with the twin and each build with both."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from random import Random

import numpy as np

from .arena import Arena, Array
from .calls import Call, Outcome
from .executors import PLAIN_BUILD, Build, Emulated, Interpreter, Library
from .program import Program, Sizes, largest
from .twin import Twin

SMALL_SIZES = ((0, 0), (0, 3), (2, 0), (1, 1), (2, 3), (5, 5), (8, 16), (9, 2), (3, 35), (33, 7), (67, 19), (131, 3))
# Many rows, long rows, and both. Of a row, the first pair is run that is not too much work.
LARGE_SIZES = (
    ((70_001, 2), (33_003, 3), (16_385, 2), (8_193, 3), (2_051, 3), (301, 2)),
    ((2, 70_001), (3, 33_003), (2, 16_385), (3, 8_193), (3, 2_051), (2, 301)),
    ((331, 257), (101, 97), (41, 43)),
)
# It also keeps sums of `f32` exact.
MOST_WORK = 1 << 18
MOST_TWIN_STEPS = 200
THREADS = (1, 2, 3, 8)
JUNK = (0, 1, 3, 50)


@dataclass(frozen=True)
class Failure:
    """A smaller program has the same fault if it fails with the same kind."""

    kind: str
    detail: str = ""
    build: Build | None = None
    sizes: Sizes | None = None

    def __str__(self) -> str:
        return f"{self.kind}: {self.build or 'the interpreter'}, {self.detail}"


@dataclass(frozen=True)
class Expectation:
    """A call may fail with one of `statuses`. If it succeeds it must match all `outcomes`, which may be impossible."""

    outcomes: list[list[Array]]
    statuses: set[str]
    must_fail: bool = False

    def judge(self, outcome: Outcome) -> Failure | None:
        if outcome.answer.status != "OK":
            allowed = outcome.answer.status in self.statuses
            return None if allowed else Failure("wrong status", f"{outcome.answer.status}: {outcome.answer.message}")
        if self.must_fail:
            return Failure("lost assertion", "it succeeded")
        for arrays in self.outcomes:
            if found := difference(outcome.arrays, arrays):
                return Failure(
                    f"lost {'/'.join(sorted(self.statuses))} check" if self.statuses else "wrong result", found
                )
        return None


def difference(got: list[Array], wanted: list[Array]) -> str:
    """NaNs are equal, and so are both zeros."""
    for position, (actual, expected) in enumerate(zip(got, wanted, strict=True)):
        if actual.shape != expected.shape:
            return f"output {position} has the shape {actual.shape}, not {expected.shape}"
        if (actual == expected).all():
            continue
        wrong = (actual != expected) & ((actual == actual) | (expected == expected))
        if wrong.any():
            where = tuple(np.argwhere(wrong)[0].tolist())
            return f"output {position} at {where} is {actual[where]}, not {expected[where]}"
    return ""


def expect_as(outcome: Outcome) -> Expectation:
    """After a failure, a build may meet another one first, or have dropped the check with its unused value."""
    if outcome.answer.status == "OK":
        return Expectation([[array.copy() for array in outcome.arrays]], set())
    return Expectation([], {"SHAPE", "INDEX", "ARITHMETIC", "ASSERT"}, must_fail=outcome.answer.status == "ASSERT")


def ask_twin(twin: Twin, call: Call) -> Expectation:
    outcomes: list[list[Array]] = []
    every_status: set[str] = set()
    for junk in JUNK:
        arrays, statuses = call.in_twin(twin, junk)
        outcomes.append(arrays)
        every_status |= statuses
        if not statuses:
            break
    return Expectation(outcomes, every_status, must_fail="ASSERT" in every_status)


def sizes_for(program: Program) -> Iterator[Sizes]:
    """The interpreter spends its time on the large ones, so a program gets two of those three rows."""
    for candidates in (*((pair,) for pair in SMALL_SIZES), *Random(program.seed).sample(LARGE_SIZES, 2)):
        every = ({"n": n, "m": m} for n, m in candidates)
        yield from [sizes for sizes in every if largest(program.work, sizes) <= MOST_WORK][:1]


class Comparison:
    """Before each call, `announce` gets the failure that a crash would be."""

    def __init__(
        self,
        program: Program,
        interpreter: Interpreter,
        libraries: dict[Build, Library | Emulated],
        announce: Callable[[Failure], None],
    ) -> None:
        self.program, self.interpreter, self.libraries, self.announce = program, interpreter, libraries, announce
        self.arena: Arena = interpreter.arena
        self.twin = Twin(program.python, program.name) if program.has_twin else None

    def failures(self, sizes: Sizes) -> Iterator[Failure]:
        call = Call(self.program, sizes, self.arena, is_exact=not self.program.rounds_alike)
        self.announce(Failure("crash of the tester", str(call), None, sizes))
        is_interpreted = largest(self.program.work, sizes) <= MOST_WORK
        reference = call.run(self.interpreter) if is_interpreted else self.run(call, PLAIN_BUILD, 1)[0]
        if reference.answer.status == "UNFINISHED" and self.program.calls:
            reference = self.run(call, PLAIN_BUILD, 1)[0]
        if reference.answer.status == "UNFINISHED":
            return
        if reference.answer.status == "FAULT":
            yield Failure("bad IR", f"{call}: {reference.answer.message}", None, sizes)
            return
        expectation = expect_as(reference)
        if self.twin and largest(self.program.steps, sizes) <= MOST_TWIN_STEPS:
            from_twin = ask_twin(self.twin, call)
            if failure := from_twin.judge(reference):
                yield Failure(f"{failure.kind} by the twin", f"{call}: {failure.detail}", None, sizes)
            if reference.answer.status != "OK":
                expectation = from_twin
        is_large = tuple(sizes.values()) not in SMALL_SIZES
        for build in self.libraries if is_interpreted else [each for each in self.libraries if each != PLAIN_BUILD]:
            uses_threads = is_large and "-O2" in build.options
            yield from self.compare(call, build, THREADS if uses_threads else (1, 3), expectation)
        if is_large and any(each.memory.dtype.kind in "fc" for each in call.inputs):
            yield from self.compare_thread_counts(Call(self.program, sizes, self.arena, is_exact=False))

    def compare(self, call: Call, build: Build, counts: tuple[int, ...], expectation: Expectation) -> Iterator[Failure]:
        for threads in counts:
            outcome, crash = self.run(call, build, threads)
            if failure := expectation.judge(outcome):
                yield replace(crash, kind=failure.kind, detail=f"{crash.detail}: {failure.detail}")

    def compare_thread_counts(self, call: Call) -> Iterator[Failure]:
        """On data that rounds, a build must still agree with itself."""
        for build in self.libraries:
            if "-O2" in build.options:
                expectation = expect_as(self.run(call, build, THREADS[0])[0])
                for failure in self.compare(call, build, THREADS[1:], expectation):
                    yield replace(failure, kind="bits depend on the threads")

    def run(self, call: Call, build: Build, threads: int) -> tuple[Outcome, Failure]:
        overlaps = threads == 3
        crash = Failure("crash", f"{call}, {threads=}, {overlaps=}", build, call.sizes)
        self.announce(crash)
        self.libraries[build].set_threads(threads)
        return call.run(self.libraries[build], overlaps), crash
