"""Long loops, and programs whose compile time would explode if a pass or a proof were more than linear."""

from pathlib import Path

import numpy as np

from harness.compiler import ARRAYC, succeed
from harness.library import Library


def chain(signature: str, step: str, count: int) -> Library:
    source = f"export fn f{signature} {{\n" + f"let a = {step}\n" * count + "return a\n}\n"
    Path("chain.arr").write_text(source)
    succeed(ARRAYC, "chain.arr", "-o", "chain.so")
    return Library(Path("chain.so").resolve(), source)


def test_a_thousand_statements() -> None:
    want = start = np.arange(100, dtype=np.uint32)
    for _ in range(1000):
        want = want * 3 + start
    assert (chain("(a: u32[n], b: u32[n]) -> u32[n]", "a * 3 + b", 1000).call("f", start, start) == want).all()


def test_math_calls_that_are_too_many_to_inline() -> None:
    want = start = np.linspace(0.1, 3, 100_003, dtype=np.float32)
    for _ in range(70):
        want = np.hypot(np.sin(want), start) / 4 + np.tanh(start[0])
    library = chain("(a: f32[n], b: f32[n]) -> f32[n]", "hypot(sin(a), b) / 4 + tanh(b[0] + 0 * a[0])", 70)
    assert b"sin_f32.x" in Path("chain.so").read_bytes()
    np.testing.assert_allclose(library.call("f", start, start), want, rtol=1e-6)


def test_forty_stencil_stages() -> None:
    want = start = np.arange(90 * 100).reshape(90, 100) ** 2
    for _ in range(40):
        want = want[2:, 1:-1] + want[1:-1, :-2]
    library = chain("(a: i64[n, m]) -> i64[n - 80, m - 80]", "a[2:, 1:-1] + a[1:-1, :-2]", 40)
    assert (library.call("f", start) == want).all()


def test_slices_of_slices_with_computed_bounds() -> None:
    library = chain("(a: i64[n], j: i64) -> i64[k <= n]", "a[j:-j][::-1]", 40)
    assert library.call("f", np.arange(83), 1).tolist() == [40, 41, 42]


def test_more_than_2_to_the_32_iterations() -> None:
    library = chain("(n: i64) -> i64", "sum(i >> 32 for i in 0..n)", 1)
    assert library.call("f", 2**32 + 77) == 77
