"""Measures the errors of the math functions, in units in the last place (ULP).

    PYTHONPATH=tests .venv/bin/python tests/math/measure.py [--samples N] [--library FILE]

prints each function's largest error and where it occurs, and fails if one is above its bound. ARRAYC_CPU chooses the
code that is measured. The reference is the C library's `long double`, which has 11 more bits than f64 on x86-64.
"""

import argparse
import ctypes
import sys
import tempfile
from pathlib import Path

import numpy as np

from harness.compiler import ARRAYC, succeed
from harness.library import Library

KINDS = {"f32": np.float32, "f64": np.float64}
UNARY = "exp exp2 expm1 log log2 log10 log1p sin cos tan asin acos atan sinh cosh tanh erf erfc cbrt"
EXPRESSIONS = {name: f"{name}(x)" for name in UNARY.split()} | {
    "atan2": "atan2(x, y)",
    "hypot": "hypot(x, y)",
    "pow": "x ** y",
    "remainder": "x % y",
}
BOUNDS = dict.fromkeys(EXPRESSIONS, 2) | {"tan": 4, "erfc": 4, "pow": 4, "remainder": 0}
SOURCE = "".join(
    f"export fn {name}_of_{kind}(x: {kind}[n], y: {kind}[n]) -> {kind}[n] => {expression}\n"
    for name, expression in EXPRESSIONS.items()
    for kind in KINDS
)


class LongDouble(ctypes.c_longdouble):
    """ctypes would round a result of the base class to a Python float."""


def compile_library(folder: Path) -> Path:
    (folder / "functions.arr").write_text(SOURCE)
    succeed(ARRAYC, folder / "functions.arr", "-o", folder / "functions.so")
    return folder / "functions.so"


def special_values(dtype: type) -> np.ndarray:
    limits = np.finfo(dtype)
    extremes = [limits.smallest_subnormal, 3 * limits.smallest_subnormal, limits.tiny, limits.max / 2, limits.max]
    overflows = np.log(limits.max) + np.array([-1e-4, 1e-4, 0.693, 0.694])
    # These come closest to a multiple of pi/2, in f32 and in f64.
    angles = [7.7291789e28, 6381956970095103 * 2.0**797]
    values = np.array(
        [0, 1e-10, 0.25, 0.5, 1, 1.5, 2, 3, 27, 1000, 1e10, *extremes, *overflows, *angles, np.inf, np.nan]
    )
    return np.concatenate([values, -values]).astype(dtype)


def random_values(dtype: type, count: int, rng: np.random.Generator) -> np.ndarray:
    """Shuffled, so that a vector mixes lanes on the fast path with lanes off it."""
    limits = np.finfo(dtype)
    share = count // 10
    magnitudes = [
        np.frombuffer(rng.bytes(share * limits.bits // 8), dtype),
        rng.uniform(0, 2, share),
        rng.uniform(0.5, 1.5, share),
        rng.uniform(0, 1.1 * np.sqrt(-np.log(limits.smallest_subnormal)), share),
        rng.uniform(0, 1.01 * (limits.nmant - limits.minexp), share),
        2 ** rng.uniform(-60, 25, share),
        2 ** rng.uniform(0, 23, share),
        limits.tiny * 2 ** rng.uniform(-limits.nmant, 2, share),
        1 + rng.uniform(-0.5, 0.5, share) * 2 ** rng.uniform(-limits.nmant, 0, share),
        np.floor(2 ** rng.uniform(0, 22, share)) * np.arccos(np.longdouble(0)),
    ]
    values = np.concatenate([part.astype(dtype) for part in magnitudes])
    return rng.permutation(np.copysign(values, rng.uniform(-1, 1, len(values)).astype(dtype)))


def arguments(name: str, dtype: type, count: int) -> tuple[np.ndarray, np.ndarray]:
    rng = np.random.default_rng(1)
    x, y = random_values(dtype, count, rng), random_values(dtype, count, rng)
    # Independent operands seldom give a result in range, so every other pair is made to.
    spread = rng.uniform(-1, 1, len(x[::2]))
    if name == "pow":
        x[::2] = abs(x[::2])
        y[::2] = spread * np.log(np.finfo(dtype).smallest_subnormal) / np.log(x[::2])
        y[1::4] = np.round(y[1::4])
    else:
        y[::2] = 3 * spread * x[::2]
    special_x, special_y = np.meshgrid(special_values(dtype), special_values(dtype))
    return np.append(x, special_x), np.append(y, special_y)


def reference(name: str, x: np.ndarray, y: np.ndarray) -> np.ndarray:
    if name == "remainder":
        return np.remainder(x, y).astype(np.longdouble)
    if name in ("erf", "erfc"):
        function = ctypes.CDLL("libm.so.6")[name + "l"]
        function.argtypes, function.restype = [ctypes.c_longdouble], LongDouble
        return np.frombuffer(b"".join(bytes(function(value)) for value in x.tolist()), np.longdouble)
    ufunc = getattr(np, name)
    return ufunc(*(operand.astype(np.longdouble) for operand in (x, y)[: ufunc.nin]))


def errors(got: np.ndarray, exact: np.ndarray) -> np.ndarray:
    """A wrong sign, zero, infinity or NaN is an infinite error."""
    limits = np.finfo(got.dtype)
    _, exponent = np.frexp(exact)
    unit = np.ldexp(np.longdouble(1), np.maximum(exponent - 1, limits.minexp) - limits.nmant)
    is_special = ~np.isfinite(got) | ~np.isfinite(exact) | (exact == 0)
    ulps = np.where(is_special, np.where(got == exact.astype(got.dtype), 0, np.inf), abs(got - exact) / unit)
    ulps[np.signbit(got) != np.signbit(exact)] = np.inf
    ulps[np.isnan(got) & np.isnan(exact)] = 0
    return ulps


def report(library: Library, samples: int) -> bool:
    """Whether every function is within its bound."""
    passed = True
    for name, bound in BOUNDS.items():
        for kind, dtype in KINDS.items():
            x, y = arguments(name, dtype, samples)
            ulps = errors(library.call(f"{name}_of_{kind}", x, y), reference(name, x, y))
            worst = ulps.argmax()
            place = f"{x[worst]!s}, {y[worst]!s}" if "y" in EXPRESSIONS[name] else str(x[worst])
            within = bool(ulps[worst] <= bound)
            print(f"{name:10}{kind} {float(ulps[worst]):5.2f} at {place}{'' if within else f'  ABOVE {bound}'}")
            passed = passed and within
    return passed


def main() -> int:
    parser = argparse.ArgumentParser(description="Measures the errors of the math functions.")
    parser.add_argument("--samples", type=int, default=50_000, help="random arguments for each function and type")
    parser.add_argument("--library", type=Path, help="a library that compile_library has made")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, np.errstate(all="ignore"):
        library = Library(options.library or compile_library(Path(folder)), SOURCE)
        return 0 if report(library, options.samples) else 1


if __name__ == "__main__":
    sys.exit(main())
