"""-MF, and the paths that build tools pass."""

import shutil
from pathlib import Path

import pytest

from harness.compiler import ARRAYC, run, succeed


def test_a_rule_for_make_names_every_import():
    Path("a b").mkdir()
    Path("main$.arr").write_text('import "part#.arr"\nexport fn f() -> i64 => K')
    Path("a b/part#.arr").write_text('import "../deep.arr"\nconst K = L')
    Path("deep.arr").write_text("const L = 1")
    succeed(ARRAYC, "main$.arr", "-I", "a b", "-o", "out:1.o", "-MFdeps")
    read = ["main$$.arr", r"a\ b/part\#.arr", r"a\ b/../deep.arr"]
    assert Path("deps").read_text() == " \\\n  ".join([r"out\:1.o:", *read]) + "\n" + "".join(f"{x}:\n" for x in read)
    Path("Makefile").write_text("include deps\nout\\:1.o:\n\ttrue\n")
    assert run("make", "--question").returncode == 0
    Path("deep.arr").unlink()
    assert run("make", "--question").returncode == 1


@pytest.mark.parametrize("taken", ["second.arr", "second.o", "second.h"])
def test_the_rule_overwrites_no_other_file(taken):
    before = Path("second.arr").read_text()
    assert "of -MF is an input or another output" in run(ARRAYC, "second.arr", "-o", "second.o", "-MF", taken).stderr
    assert Path("second.arr").read_text() == before
    assert not Path("second.o").exists()


def test_the_value_of_another_option_is_not_taken_for_it():
    succeed(ARRAYC, "second.arr", "-o", "-MFx.o", "-g", "-MF", "-MFy")
    assert Path("-MFy").read_text().startswith("-MFx.o:")


def test_a_rule_cannot_hold_a_line_break():
    done = run(ARRAYC, shutil.copy("second.arr", "two\nlines.arr"), "-o", "second.o", "-MF", "deps")
    assert "line break" in done.stderr
    assert not Path("second.o").exists()


def test_paths_may_start_with_a_dash_and_hold_quotes():
    folder = Path("-a 'b' \"c\", d")
    folder.mkdir()
    (folder / "part.arr").write_text("const K = 3")
    Path("-f.arr").write_text('import "part.arr"\nexport fn f() -> i64 => K')
    outputs = [folder / name for name in ("-f.so", "-g.h", "-f.d")]
    options = ["-o", outputs[0], "--header", outputs[1], "-MF", outputs[2], "-I", folder, "-L", folder]
    succeed(ARRAYC, *options, "--", "-f.arr", TMPDIR=str(folder))
    assert sorted(folder.iterdir()) == sorted([*outputs, folder / "part.arr"])
    assert succeed(ARRAYC, "run", "-I", folder, "--", "-f.arr", "f", TMPDIR=str(folder)) == "3\n"
