"""The math functions keep their error bounds and special values, with and without fused multiply-adds."""

import sys
from pathlib import Path

import measure
import numpy as np
import pytest

from harness.compiler import ROOT, succeed
from harness.library import Library


@pytest.fixture(scope="module")
def library_path(tmp_path_factory: pytest.TempPathFactory) -> Path:
    return measure.compile_library(tmp_path_factory.mktemp("math"))


# The runtime reads ARRAYC_CPU once, so each level takes a process. A level above the CPU's gives the CPU's own.
@pytest.mark.parametrize("cpu", ["x86-64", "x86-64-v3", "x86-64-v4"])
def test_errors_are_within_their_bounds(library_path: Path, cpu: str) -> None:
    command = [sys.executable, "-B", measure.__file__, "--library", library_path]
    table = succeed(*command, ARRAYC_CPU=cpu, PYTHONPATH=str(ROOT / "tests"))
    assert len(table.splitlines()) == len(measure.BOUNDS) * len(measure.KINDS)


@pytest.mark.parametrize("kind", measure.KINDS)
def test_familiar_results_are_exact(library_path: Path, kind: str) -> None:
    library = Library(library_path, measure.SOURCE)

    def check(name: str, x: object, wanted: object, y: object = 0) -> None:
        operands = np.broadcast_arrays(np.atleast_1d(x), y)
        np.testing.assert_array_equal(library.call(f"{name}_of_{kind}", *operands), wanted, err_msg=name)

    limits = np.finfo(measure.KINDS[kind])
    exponents = np.arange(limits.minexp - limits.nmant, limits.maxexp)
    whole = np.arange(-200.0, 200.0)
    check("exp2", exponents, np.ldexp(1.0, exponents))
    check("log2", np.ldexp(1.0, exponents), exponents)
    check("log10", 10 ** np.arange(11), np.arange(11))
    check("cbrt", whole**3, whole)
    check("pow", whole, whole, y=1)
    check("pow", whole, whole * whole, y=2)
    check("pow", whole, whole * whole * whole, y=3)
    check("pow", whole * whole, abs(whole), y=0.5)
    check("pow", 10, 10 ** np.arange(11), y=np.arange(11))
    check("hypot", 3 * whole, 5 * abs(whole), y=4 * whole)
    check("exp", [0, -np.inf], [1, 0])
    check("cosh", 0, [1])
    check("cos", [0, np.pi], [1, -1])
    check("sin", [np.pi / 2, -np.pi / 2], [1, -1])
    check("erf", [6, np.inf, -np.inf], [1, 1, -1])
    check("erfc", [0, np.inf, -np.inf], [1, 0, 2])
    check("tanh", [20, np.inf, -np.inf], [1, 1, -1])


@pytest.mark.parametrize("kind", measure.KINDS)
def test_sine_and_cosine_never_pass_one(library_path: Path, kind: str) -> None:
    library = Library(library_path, measure.SOURCE)
    near_zero = np.linspace(-2, 2, 100_001) * np.sqrt(np.finfo(measure.KINDS[kind]).eps)
    assert library.call(f"cos_of_{kind}", near_zero, near_zero).max() == 1
    assert library.call(f"sin_of_{kind}", np.pi / 2 + near_zero, near_zero).max() == 1
