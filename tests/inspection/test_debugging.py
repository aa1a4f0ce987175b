"""`--trace` and `-g`."""

import re
from pathlib import Path

from harness.compiler import ARRAYC, run, succeed

SOURCE = """import "part.arr"
export fn f(x: f32[n]) -> (f32[n], f32) {
    var total: f32 = 0
    for i in 0..min(n, 2) { total += x[i] }
    let waves = [wave(x[i]) for i in 0..n]
    return waves, total
}
"""
PART = """fn wave(v) {
    let half = v / 2
    return sin(half)
}
"""


def write():
    Path("f.arr").write_text(SOURCE)
    Path("part.arr").write_text(PART)


def test_trace_prints_each_scalar_assignment():
    write()
    plain = succeed(ARRAYC, "run", "f.arr", "f", "[1, 2, 5]")
    traced = run(ARRAYC, "run", "f.arr", "f", "[1, 2, 5]", "--trace")
    assert traced.stdout == plain
    assert traced.stderr.replace("[thread 1] ", "").splitlines() == [
        "f.arr:3:9: total = 0.0",
        "f.arr:4:29: total = 1.0",
        "f.arr:4:29: total = 3.0",
        "waves.i: iterations 0 .. 3",
        "part.arr:2:9: half = 0.5",
        "part.arr:2:9: half = 1.0",
        "part.arr:2:9: half = 2.5",
    ]


def test_trace_prints_shares_that_cover_the_loop():
    Path("f.arr").write_text("export fn f(n: i64) -> f64 => sum(sin(f64(i)) for i in 0..n)")
    traced = run(ARRAYC, "run", "f.arr", "f", "5000000", "--trace", ARRAYC_NUM_THREADS="3")
    found = re.findall(r"(?m)^\[thread [1-3]\] result\.i: iterations (\d+) \.\. (\d+)$", traced.stderr)
    begins, ends = zip(*sorted((int(begin), int(end)) for begin, end in found), strict=True)
    assert len(begins) > 1
    assert (*begins, 5_000_000) == (0, *ends)


def test_trace_changes_nothing_that_compiles():
    source = """export fn f(x: c64[n]) -> f32 {
        var total: c64 = 0
        parfor i in 0..n { total += x[i] }
        return abs(total) + variance(twice(real(x[i])) for i in 0..n)
    }
    fn twice(v) { let w = 2 * v; return w }"""
    Path("f.arr").write_text(source)
    traced = run(ARRAYC, "run", "f.arr", "f", "[3, 4j]", "--trace")
    assert traced.stdout == "14.0\n"
    assert "imag(total) += 4.0" in traced.stderr


def test_gdb_stops_on_a_line():
    write()
    succeed(ARRAYC, "f.arr", "-g", "-o", "f.a")
    Path("main.c").write_text(
        '#include "f.h"\nint main(void) { float x[3] = {1, 2, 3}, y[3], t; return f(3, x, y, &t); }'
    )
    succeed("cc", "main.c", "f.a", "-lm", "-pthread", "-o", "main")
    commands = ["break f.arr:4", "run", "delete", "break part.arr:2", "continue", "backtrace"]
    said = succeed("gdb", "-nx", "-batch", *(word for command in commands for word in ("-ex", command)), "./main")
    assert re.search(r"Breakpoint 1.* at f\.arr:4\n4\s+for i in", said)
    assert re.search(r"#0 +f\.v\d\.waves \(\) at part\.arr:2", said)


def test_line_tables_do_not_change_the_results_or_show_the_prelude():
    write()
    assert succeed(ARRAYC, "run", "f.arr", "f", "[1, 2]", "-g") == succeed(ARRAYC, "run", "f.arr", "f", "[1, 2]")
    files = re.findall(r'(?m)^\s*\.file\s+\d+ .*"(.*)"$', succeed(ARRAYC, "f.arr", "-g", "--emit=asm"))
    assert sorted(files) == ["f.arr", "part.arr"]
