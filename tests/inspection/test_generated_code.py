"""Optimisations that change no result, and that no count shows."""

import re
from pathlib import Path

import pytest

from harness.compiler import ARRAYC, run, succeed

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


def planned(source):
    Path("f.arr").write_text(source)
    done = run(ARRAYC, "f.arr", "--cpu=x86-64-v4", "--print-after=plan-memory", "-o", "f.o")
    assert done.returncode == 0, done.stderr
    return done.stdout + done.stderr


@pytest.mark.parametrize("loop", ["for", "parfor"])
def test_each_of_many_products_keeps_its_tile_in_registers(loop):
    chain = "y[i]"
    for k in range(6):
        chain = f"tanh({chain} @ w[{k}])"
    code = planned(f"export fn f(inout y: f32[b, n, d], w: f32[6, d, d]) {{ {loop} i in 0..b {{ y[i] = {chain} }} }}")
    # A tile at the edge follows each whole one, in two versions.
    whole_tiles = re.findall(r'(allocate\S*) "\S+" 6, 64 ', code)[::3]
    assert len(whole_tiles) >= 6
    assert set(whole_tiles) == {"allocate.stack"}


EIGHT_PAGES = """
    var a, b, c, d = zeros(u64[512]), zeros(u64[512]), zeros(u64[512]), zeros(u64[512])
    var e, f, g, h = zeros(u64[512]), zeros(u64[512]), zeros(u64[512]), zeros(u64[512])
    a[at], b[at], c[at], d[at], e[at], f[at], g[at], h[at] = 1, 1, 1, 1, 1, 1, 1, 1
    let k = i64(y[i])
    y[i] = a[k] + b[k] + c[k] + d[k] + e[k] + f[k] + g[k] + h[k]
"""


@pytest.mark.parametrize(("second", "on_stack"), [("parfor i in 1..n", 10), ("for i in 0..1", 5)])
def test_tasks_share_the_stack_with_their_export_but_not_with_each_other(second, on_stack):
    loops = f"parfor i in 0..n {{ {EIGHT_PAGES} }}\ny[0] = y[at]\n{second} {{ {EIGHT_PAGES} }}"
    code = planned(f"export fn pages(inout y: u64[n], at: i64) {{ {loops} }}")
    assert len(re.findall(r'allocate.stack "\S+" 512', code)) == on_stack


def test_the_arrays_of_a_task_leave_room_for_the_tile_of_its_export():
    small = "".join(f"var s{k} = zeros(u64[16])\ns{k}[at] = y[i]\ny[i] += s{k}[1 - at]\n" for k in range(30))
    body = f"m = m @ w\nparfor i in 0..n {{ {EIGHT_PAGES}{small} }}"
    code = planned(f"export fn both(inout m: f32[12, 64], w: f32[64, 64], inout y: u64[n], at: i64) {{ {body} }}")
    assert set(re.findall(r'(allocate\S*) "\S+" 6, 64 ', code)) == {"allocate.stack"}


def test_padding_counts_against_the_room_on_the_stack():
    body = "".join(f"var a{k} = zeros(u64[9])\na{k}[at] = y[{k}]\ny[{k + 1}] += a{k}[1 - at]\n" for k in range(340))
    code = shown(f"export fn f(at: i64, inout y: u64[400]) {{ {body} }}", "--emit=asm")
    # A large frame is probed in a loop, up to a limit in r11.
    frame_bytes = sum(map(int, re.findall(r"subq\s+\$(\d+), %(?:rsp|r11)", code)))
    assert 16_000 < frame_bytes <= 24_576
