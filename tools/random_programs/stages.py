"""Reads the stages of exports, with their loops and the arrays that they read, from the compiler's IR text."""

import re
from dataclasses import dataclass, field

DEFINITION = re.compile(r'(%\d+): \w+\[rank [1-9]\] = \S+(?: "(\w+)")?(?: @(\w+)\.)?')


@dataclass
class Loop:
    name: str
    is_independent: bool
    # Whether `vectorize` and `unroll` can take all of it.
    is_constant: bool = False


@dataclass
class Stage:
    name: str
    is_expression: bool
    # Those inside one another, outermost first.
    loops: list[Loop] = field(default_factory=list)
    # The names of arrays and stages.
    reads: list[str] = field(default_factory=list)
    # The indentation of its innermost loop in the text, while that is open.
    depth: int = -1


def add_loops(stage: Stage, line: str, depth: int) -> None:
    """A loop beside an earlier one is left out."""
    if depth <= stage.depth:
        stage.depth = 1 << 30
        return
    stage.depth = depth
    names = re.findall(r"@\w+\.(\w+)", line)
    counts = line.rpartition(names[-1] + " ")[2].split(", ") + [""] * len(names)
    is_independent = stage.is_expression or ".independent" in line or ".claimed" in line
    stage.loops += [Loop(name, is_independent, count[:1].isdigit()) for name, count in zip(names, counts, strict=False)]


def stages_of(function: str) -> list[Stage]:
    stages: dict[str, Stage] = {}
    arrays = {value: name or own for value, name, own in DEFINITION.findall(function)}
    around: list[tuple[int, Stage]] = []
    for line in function.partition("\n  enter\n")[2].splitlines():
        depth = len(line) - len(line.lstrip())
        around = [(level, stage) for level, stage in around if level < depth]
        if (label := re.search(r" @(\w+)\.", line)) and not re.search(r"\bwhile\b", line):
            stage = stages.setdefault(label[1], Stage(label[1], " = build" in line))
            add_loops(stage, line, depth)
            around.append((depth, stage))
        if (load := re.search(r"= load (%\d+),", line)) and around:
            around[-1][1].reads += filter(None, [arrays.get(load[1])])
    return list(stages.values())


def read_stages(text: str) -> dict[str, list[Stage]]:
    """By the name of each function."""
    parts = re.split(r"(?m)^fn\.\w+ (\w+)", text)
    return {name: stages_of(function) for name, function in zip(parts[1::2], parts[2::2], strict=True)}
