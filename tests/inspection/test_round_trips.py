"""For every program here, IR text and printed schedules read back, and `--explain` leaves nothing out."""

import re
from pathlib import Path

import pytest

from harness.compiler import ARRAYC, ROOT, succeed

PATTERNS = ("tools/bench/kernels/*.arr", "samples/**/*.arr", "tests/programs/**/[!_]*.arr")
PROGRAMS = [path for pattern in PATTERNS for path in sorted(ROOT.glob(pattern)) if "#!" not in path.read_text()]
each_program = pytest.mark.parametrize("program", PROGRAMS, ids=[str(path.relative_to(ROOT)) for path in PROGRAMS])


@each_program
def test_ir_text(program):
    succeed(ARRAYC, program, "--emit=ir", "-o", "first.air")
    assert succeed(ARRAYC, "first.air", "--emit=ir") == Path("first.air").read_text()
    assert succeed(ARRAYC, "first.air", "--emit=header") == succeed(ARRAYC, program, "--emit=header")


@each_program
def test_schedule(program):
    def emit(stage):
        return succeed(ARRAYC, "copy.arr", "-I", program.parent, "--cpu=x86-64-v3", f"--emit={stage}")

    source = program.read_text("utf-8-sig")
    Path("copy.arr").write_text(source)
    loops, schedule = emit("loops"), emit("schedule")
    Path("copy.arr").write_text(f"{source}\n{schedule}")
    assert emit("loops") == loops


@each_program
def test_explain_accounts_for_every_loop_and_array(program):
    loops = succeed(ARRAYC, program, "--emit=loops")
    explanation = succeed(ARRAYC, program, "--explain", "--cpu=x86-64-v3")
    missing = []
    for line in loops.splitlines():
        purpose = re.escape(line.partition("  # ")[2])
        if re.search(r"(^ *|= )(loop|while)\b", line):
            name = re.escape(line.partition(" @")[2].split()[0])
            missing += [] if re.search(rf"loop {name}\b.*{purpose}", explanation) else [line]
        elif found := re.search(r'= allocate(?: "(.*?)")?', line):
            missing += [] if re.search(rf"allocates {found[1] or 'a temporary'}: .*{purpose}", explanation) else [line]
    assert not missing
