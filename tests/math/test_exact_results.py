"""Results that people expect to be exact are, though the error bounds would allow otherwise."""

from pathlib import Path

import numpy as np
import pytest

from harness.compiler import ARRAYC, succeed
from harness.library import Library

KINDS = {"f32": np.float32, "f64": np.float64}
UNARY = ("exp", "exp2", "log2", "log10", "sin", "cos", "cosh", "tanh", "erf", "erfc", "cbrt")
EXPRESSIONS = {name: f"{name}(x)" for name in UNARY} | {"hypot": "hypot(x, y)", "pow": "x ** y"}
SOURCE = "".join(
    f"export fn {name}_of_{kind}(x: {kind}[n], y: {kind}[n]) -> {kind}[n] => {expression}\n"
    for name, expression in EXPRESSIONS.items()
    for kind in KINDS
)


@pytest.fixture(scope="module")
def library_path(tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("math")
    (folder / "functions.arr").write_text(SOURCE)
    succeed(ARRAYC, folder / "functions.arr", "-o", folder / "functions.so")
    return folder / "functions.so"


@pytest.mark.parametrize("kind", KINDS)
def test_familiar_results_are_exact(library_path: Path, kind: str) -> None:
    library = Library(library_path, SOURCE)

    def check(name: str, x: object, wanted: object, y: object = 0) -> None:
        operands = np.broadcast_arrays(np.atleast_1d(x), y)
        np.testing.assert_array_equal(library.call(f"{name}_of_{kind}", *operands), wanted, err_msg=name)

    limits = np.finfo(KINDS[kind])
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


@pytest.mark.parametrize("kind", KINDS)
def test_sine_and_cosine_never_pass_one(library_path: Path, kind: str) -> None:
    library = Library(library_path, SOURCE)
    near_zero = np.linspace(-2, 2, 100_001) * np.sqrt(np.finfo(KINDS[kind]).eps)
    assert library.call(f"cos_of_{kind}", near_zero, near_zero).max() == 1
    assert library.call(f"sin_of_{kind}", np.pi / 2 + near_zero, near_zero).max() == 1
