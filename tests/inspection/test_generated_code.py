"""Optimisations that change no result, and that no count shows."""

from pathlib import Path

import pytest

from harness.compiler import ARRAYC, succeed

LEAPFROG = """export fn f(inout u: f32[n], inout before: f32[n], steps: i64) {
    for t in 0..steps {
        let next = u[:-2] + u[2:] - before[1:-1]
        before = u
        u[1:-1] = next
        %s
    }
}"""


def shown(source, option):
    Path("f.arr").write_text(source)
    return succeed(ARRAYC, "f.arr", "--cpu=x86-64-v3", option)


@pytest.mark.parametrize(("result", "prefetches"), [("cumsum(x)", True), ("x + 1", False)])
def test_a_scan_prefetches(result, prefetches):
    assert ("prefetch" in shown(f"export fn f(x: f64[n]) -> f64[n] => {result}", "--emit=asm")) == prefetches


@pytest.mark.parametrize(("argument", "has_slow_path"), [("x * x + 0.01", False), ("x * x", True), ("x + 1", True)])
def test_rsqrt_tests_only_what_may_be_small(argument, has_slow_path):
    code = shown(f"export fn f(x: f32[n]) -> f32[n] => rsqrt({argument})", "--emit=asm")
    assert ("vsqrtps" in code) == has_slow_path


@pytest.mark.parametrize(("last", "exchanges"), [("", True), ("u[:1] += 1", False)])
def test_arrays_exchange_their_memory_if_the_border_stays(last, exchanges):
    assert ("exchange their memory" in shown(LEAPFROG % last, "--explain")) == exchanges


def test_an_explanation_starts_with_its_export():
    source = "fn twice(x) => 2 * x\nexport fn f(x: f32[n]) -> f32[n] {\n    return twice(x)\n}\n"
    headings = [line for line in shown(source, "--explain").splitlines() if line.startswith("f.arr")]
    assert [heading.split(":")[1] for heading in headings] in (["2", "1"], ["2", "3", "1"])
