"""Makes a failing program smaller, by edits of its text that keep the kind of failure."""

import re
import time
from collections.abc import Callable, Iterator
from dataclasses import replace

from .batch import check_alone
from .comparison import Failure
from .lines import Lines
from .program import Program
from .terms import Term

OPENING = re.compile(r"(\w*)[(\[]")
ELEMENT = re.compile(r"[iufc]\d+")
# Without these, floats would round, and builds could differ with no fault.
KEEP_EXACT = ("clip", "wrapped", "wrapped_parts", "round", "floor", "ceil", "trunc", "i8")


def indentation(line: Term) -> int:
    return len(line.arr) - len(line.arr.lstrip())


def end_of_statement(lines: Lines, start: int) -> int:
    """The position of its last line."""
    if not lines[start].arr.endswith("{"):
        return start
    ends = (end for end in range(start + 1, len(lines)) if lines[end].arr == " " * indentation(lines[start]) + "}")
    return next(ends)


def without_statement(program: Program, start: int) -> Iterator[Program]:
    lines = program.lines
    end = end_of_statement(lines, start)
    if lines[start].arr.endswith("} else {"):
        yield replace(program, lines=lines[:start] + lines[end:])
    elif lines[start].arr.strip() != "}" and "export fn" not in lines[start].arr:
        # Python needs something in every block.
        rest = lines[:start] + lines[end + 1 :]
        if not (start and lines[start - 1].arr.endswith("{") and lines[end + 1].arr.endswith("} else {")):
            yield replace(program, lines=rest)
        if end > start and indentation(lines[start]) > 0:
            body = [Term(line.arr[4:], line.python[4:]) for line in lines[start + 1 : end]]
            yield replace(program, lines=lines[:start] + body + lines[end + 1 :])


def without_directive(program: Program, _: int) -> Iterator[Program]:
    for position in reversed(range(len(program.schedule))):
        yield replace(program, schedule=program.schedule[:position] + program.schedule[position + 1 :])


def split_group(text: str, opening: int) -> tuple[list[str], int]:
    """The words directly inside a pair of brackets, each with its own brackets, and the position after the pair."""
    words, depth = [""], 0
    for position in range(opening + 1, len(text)):
        letter = text[position]
        depth += (letter in "([") - (letter in ")]")
        if depth < 0:
            break
        if depth == 0 and letter in ", ":
            words.append("")
        else:
            words[-1] += letter
    return [
        word for word in words if re.match(r"[\w(\[]", word) and word not in ("if", "else", "for", "in")
    ], position + 1


def simpler_texts(text: str) -> Iterator[str]:
    """Each has a bracketed expression replaced by a literal or by one of its operands."""
    for found in OPENING.finditer(text):
        callee, start = found[1], found.start()
        words, end = split_group(text, found.end() - 1)
        if found[0].endswith("[") and start and (callee or text[start - 1] in ")]"):
            continue
        choices = [f"{callee}(1)"] if ELEMENT.fullmatch(callee) else []
        for choice in choices + ([] if callee in KEEP_EXACT else words):
            if len(choice) < end - start:
                yield text[:start] + choice + text[end:]


def with_simpler_line(program: Program, position: int) -> Iterator[Program]:
    line = program.lines[position]
    for text in simpler_texts(line.arr) if indentation(line) else ():
        lines = [*program.lines[:position], Term(text, ""), *program.lines[position + 1 :]]
        yield replace(program, lines=lines, has_twin=False)


class Shrinker:
    def __init__(self, program: Program, failure: Failure, seconds: float) -> None:
        self.program, self.failure = program, failure
        self.builds = [failure.build.alone()] if failure.build else []
        self.deadline = time.monotonic() + seconds
        self.tried: set[str] = set()

    def accepts(self, candidate: Program) -> bool:
        if time.monotonic() > self.deadline or candidate.arr in self.tried:
            return False
        self.tried.add(candidate.arr)
        failure = check_alone(candidate, self.builds, self.failure.sizes)
        if not failure or failure.kind != self.failure.kind:
            return False
        self.program, self.failure = candidate, failure
        return True

    def sweep(self, edits: Callable[[Program, int], Iterator[Program]]) -> None:
        """From the last line up, since a line can go only after those that use it."""
        for position in reversed(range(len(self.program.lines))):
            while position < len(self.program.lines) and any(map(self.accepts, edits(self.program, position))):
                pass


def shrink(program: Program, failure: Failure, seconds: float) -> tuple[Program, Failure]:
    """Expressions are edited only in the `.arr`, so a failure that needs the twin loses only statements."""
    shrinker = Shrinker(program, failure, seconds)
    needs_twin = not shrinker.accepts(replace(program, has_twin=False))
    before = None
    while before is not shrinker.program:
        before = shrinker.program
        shrinker.sweep(without_directive)
        shrinker.sweep(without_statement)
        if not needs_twin:
            shrinker.sweep(with_simpler_line)
    return shrinker.program, shrinker.failure
