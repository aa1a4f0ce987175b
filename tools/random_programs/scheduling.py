"""Gives programs random schedules, and takes out the directives that the compiler refuses."""

import re
import subprocess
import tempfile
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from .batch import write_source
from .directives import random_schedule
from .executors import ARRAYC, COMPILER_SECONDS
from .program import Program
from .stages import read_stages


@dataclass
class Tally:
    """Of schedules, as they were first written; and of directives by their kind."""

    schedules: Counter[str] = field(default_factory=Counter)
    written: Counter[str] = field(default_factory=Counter)
    accepted: Counter[str] = field(default_factory=Counter)

    def __str__(self) -> str:
        kinds = ", ".join(f"{kind} {self.accepted[kind]}/{count}" for kind, count in sorted(self.written.items()))
        return f"{self.schedules['accepted']} of {self.schedules.total()} schedules were accepted whole\n{kinds}"


def kinds_in(program: Program) -> list[str]:
    return [kind for line in program.schedule for kind in re.findall(r"\.(\w+)\(", line)]


def check(programs: Sequence[Program], *options: str) -> tuple[str, list[str]]:
    """What the compiler says, and the lines of the file."""
    with tempfile.TemporaryDirectory() as folder:
        source = write_source(programs, Path(folder))
        command: list[str | Path] = [ARRAYC, source, "--check", *options]
        done = subprocess.run(command, capture_output=True, text=True, check=False, timeout=COMPILER_SECONDS)
        return done.stderr, source.read_text().splitlines()


def without_refused(programs: Sequence[Program]) -> list[Program]:
    """Any other failure is left for the build to report."""
    errors, lines = check(programs)
    refused = set()
    for number in map(int, re.findall(r"random\.arr:(\d+):\d+: error:", errors)):
        head = next((line for line in reversed(lines[:number]) if not line.startswith(" ")), "")
        refused.add((head, lines[number - 1].strip()))
    return [
        replace(
            each, schedule=tuple(line for line in each.schedule if (f"schedule {each.name} {{", line) not in refused)
        )
        for each in programs
    ]


def with_schedules(programs: Sequence[Program], tally: Tally) -> list[Program]:
    stages = read_stages(check(programs, "--print-after=parfor")[0])
    first = [replace(each, schedule=tuple(random_schedule(each.seed, stages.get(each.name, [])))) for each in programs]
    last = first
    while (fewer := without_refused(last)) != last:
        last = fewer
    for before, after in zip(first, last, strict=True):
        tally.schedules["accepted" if before == after else "refused"] += bool(before.schedule)
        tally.written.update(kinds_in(before))
        tally.accepted.update(kinds_in(after))
    return last
