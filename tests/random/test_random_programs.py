"""A short run of the random-program tester; see docs/random-testing.md."""

import re
import sys
from pathlib import Path

import pytest

from harness.compiler import ARRAYC, ROOT, Finished, run

PROGRAMS_PER_TEST = 10


def run_tester(*arguments: str, arrayc: Path = ARRAYC) -> Finished:
    return run(sys.executable, "-m", "tools.random_programs", *arguments, PYTHONPATH=str(ROOT), ARRAYC=str(arrayc))


@pytest.mark.parametrize("first", range(0, 40, PROGRAMS_PER_TEST))
def test_builds_agree_with_the_interpreter(first):
    done = run_tester(str(first), str(PROGRAMS_PER_TEST), "--shrink=0")
    assert done.returncode == 0, done.stdout + done.stderr
    assert f"{PROGRAMS_PER_TEST} programs, 0 failed" in done.stderr


@pytest.mark.parametrize("first", range(0, 40, 2 * PROGRAMS_PER_TEST))
def test_random_directives_change_no_result(first):
    done = run_tester(str(first), str(2 * PROGRAMS_PER_TEST), "--schedules", "--quick", "--shrink=0")
    assert done.returncode == 0, done.stdout + done.stderr
    accepted = re.search(r"(\d+) of \d+ schedules were accepted", done.stderr)
    assert accepted
    assert int(accepted[1]) >= PROGRAMS_PER_TEST / 2


@pytest.mark.parametrize("options", [("0",), (str(PROGRAMS_PER_TEST), "--schedules")])
def test_kernels_agree_with_their_plain_builds(options):
    first, *more = options
    done = run_tester(first, str(PROGRAMS_PER_TEST), "--kernels", "--quick", "--shrink=0", *more)
    assert done.returncode == 0, done.stdout + done.stderr
    assert f"{PROGRAMS_PER_TEST} programs, 0 failed" in done.stderr


def test_a_wrong_compiler_is_caught_and_its_program_shrunk(tmp_path):
    """This compiler takes every `^` for a `|`."""
    wrong = tmp_path / "arrayc"
    wrong.write_text(
        f'#!/bin/sh\nsource=$1\nshift\ntr "^" "|" <"$source" >"$source.arr"\n"{ARRAYC}" "$source.arr" "$@"\n'
    )
    wrong.chmod(0o755)
    (tmp_path / "arrayc-interpret").symlink_to(ARRAYC.with_name("arrayc-interpret"))

    done = run_tester("1", "20", "--quick", "--stop", "--shrink=200", arrayc=wrong)
    assert done.returncode == 1, done.stderr
    verdict, _, shrunk = done.stdout.partition("\n")
    assert "wrong result" in verdict
    assert "^" in shrunk
    seed = verdict.removeprefix("seed ").partition(":")[0]
    assert len(shrunk) < len(run_tester(seed, "--show=arr").stdout) / 2
