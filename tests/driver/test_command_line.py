"""Options, and the exit statuses."""

import re
from pathlib import Path

import pytest

from harness.compiler import ARRAYC, ROOT, run, succeed

STAGES = ["tokens", "ast", "ir", "header", "opt", "schedule", "loops", "counts", "llvm", "asm"]


def test_version() -> None:
    assert re.fullmatch(r"arrayc \d+\.\d+\.\d+\n", succeed(ARRAYC, "--version"))


def test_every_option_is_documented() -> None:
    options = set(
        re.findall(r"--[a-z-]+", "".join(succeed(ARRAYC, *command, "--help") for command in ([], ["run"], ["bench"])))
    )
    assert {"--emit", "--cpu", "--print-runtime"} <= options
    assert options <= set(re.findall(r"--[a-z-]+", (ROOT / "docs/cli.md").read_text()))


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ("", "no input file"),
        ("second.arr", "-o"),
        ("second.arr -o", "--output"),
        ("second.arr -o second.dll", ".so, .a or .o"),
        ("second.arr -o second.so -D N", "NAME=VALUE"),
        ("second.arr -o second.so --fp=loose", "strict"),
        ("second.arr -o second.so --frobnicate", "--frobnicate"),
        ("second.arr -o second.so -O3", "0, 1, 2"),
        ("second.arr -o second.so --cpu=z80", "z80"),
        ("second.arr -o second.so --prefix=my-", "my-"),
        ("second.arr -o second.so --prefix=3d", "3d"),
        ("second.arr -o second.so --print-after=lunch", "all"),
        ("second.arr --emit=binary", "loops"),
        ("second.arr --emit=ir --check", "--check"),
        ("second.arr --emit=ir --header=second.h", "--header"),
        ("second.arr --print-runtime", "--print-runtime"),
    ],
)
def test_a_wrong_command_line_gives_status_2(arguments: str, complaint: str) -> None:
    before = set(Path().iterdir())
    done = run(ARRAYC, *arguments.split())
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr.startswith("arrayc: error: ")
    assert complaint in done.stderr.splitlines()[0]
    assert set(Path().iterdir()) == before


@pytest.mark.parametrize("stage", STAGES)
def test_emit_goes_to_standard_output_or_to_a_file(stage: str) -> None:
    text = succeed(ARRAYC, "second.arr", f"--emit={stage}")
    assert "negated" in text
    before = set(Path().iterdir())
    assert succeed(ARRAYC, "second.arr", f"--emit={stage}", "-o", "-") == text
    assert succeed(ARRAYC, "second.arr", f"--emit={stage}", "-o", "shown") == ""
    assert Path("shown").read_text() == text
    assert set(Path().iterdir()) == before | {Path("shown")}


def test_check_says_and_writes_nothing_about_a_right_program() -> None:
    before = set(Path().iterdir())
    done = run(ARRAYC, "kernels.arr", "--check")
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
    assert set(Path().iterdir()) == before


def test_an_error_in_the_program_gives_status_1() -> None:
    Path("bad.arr").write_text("export fn bad(x: f64) -> f64 => missing\n")
    done = run(ARRAYC, "bad.arr", "--check")
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr.startswith("bad.arr:1:33: error: ")


def test_print_after_shows_the_ir_and_still_compiles() -> None:
    done = run(ARRAYC, "second.arr", "--print-after=all", "-o", "second.o")
    assert done.returncode == 0
    assert "negated" in done.stdout + done.stderr
    assert Path("second.o").exists()


def test_the_last_of_repeated_options_counts() -> None:
    def assembly(*options: str) -> str:
        return succeed(ARRAYC, "second.arr", "--emit=asm", *options)

    assert assembly("-O2", "-O0") == assembly("-O0") != assembly("-O2") == assembly()


def test_a_prefix_frees_a_taken_name() -> None:
    Path("taken.arr").write_text("export fn free(x: f64) -> f64 => x\n")
    refused = run(ARRAYC, "taken.arr", "-o", "taken.o")
    assert refused.returncode == 1
    assert "--prefix" in refused.stderr
    succeed(ARRAYC, "taken.arr", "--prefix=my_", "-o", "taken.o")
    assert "int my_free(" in Path("taken.h").read_text()
    assert " T my_free\n" in succeed("nm", "taken.o")


@pytest.mark.parametrize(
    ("cpu", "level"),
    [
        ("core2", 1),
        ("nehalem", 2),
        ("bdver2", 2),
        ("haswell", 3),
        ("alderlake", 3),
        ("znver1", 3),
        ("znver3", 3),
        ("znver4", 4),
        ("skylake-avx512", 4),
    ],
)
def test_a_named_cpu_gets_the_highest_level_that_it_has(cpu, level):
    Path("twice.arr").write_text("export fn twice(x: f32[n]) -> f32[n] => 2 * x")
    assert f"twice.v{level}" in succeed(ARRAYC, "twice.arr", "--emit=asm", f"--cpu={cpu}")
