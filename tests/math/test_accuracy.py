"""The math functions keep their error bounds and special values, as tools/ulp measures them."""

import os
from pathlib import Path

import pytest

from harness.compiler import ARRAYC, ROOT, run, succeed

ULP = Path(os.environ.get("ARRAYC_ULP", ROOT / "build/bin/ulp"))
FUNCTIONS = ROOT / "tools/ulp/functions.arr"


def test_sampled_errors_are_within_their_bounds(tmp_path: Path) -> None:
    succeed(ARRAYC, FUNCTIONS, "-o", tmp_path / "functions.so")
    table = succeed(ULP, tmp_path / "functions.so", "20000")
    measured = {tuple(line.split()[:2]) for line in table.splitlines()}
    assert len(measured) == 2 * FUNCTIONS.read_text().count("export fn")


@pytest.mark.parametrize(
    ("name", "expression"),
    [
        ("cbrt", "cbrt(x) * (1 + T(3 / 2 ** 23 if T(1) + T(1e-10) == 1 else 3 / 2 ** 52))"),
        ("sqrt", "x * rsqrt(x)"),
        ("sin", "where(x == 0, 0, sin(x))"),
        ("cos", "where(abs(x) > 1e20, cos(x % (2 * pi)), cos(x))"),
        ("log", "log(abs(x))"),
        ("exp2", "where(exp2(x) * 1e30 < 1e-10, 0, exp2(x))"),
        ("hypot", "sqrt(x * x + y * y)"),
    ],
)
def test_a_flawed_function_is_caught(tmp_path: Path, name: str, expression: str) -> None:
    source = tmp_path / "flawed.arr"
    source.write_text(f"export fn {name}_of<T: f32 | f64>(x: T[n], y: T[n]) -> T[n] => {expression}\n")
    succeed(ARRAYC, source, "-o", tmp_path / "flawed.so")
    done = run(ULP, tmp_path / "flawed.so", "1000", name)
    assert done.returncode == 1, done.stderr
    assert all("ABOVE" in line for line in done.stdout.splitlines()), done.stdout
