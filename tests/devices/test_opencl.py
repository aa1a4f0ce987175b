"""Programs on OpenCL, whose lowering and host side are those of CUDA too."""

import re
import sys
from pathlib import Path

import pytest

from harness.compiler import ARRAYC, ROOT, run, succeed
from harness.library import Library

HERE = Path(__file__).parent
OWN = sorted(HERE.glob("programs/*.arr"))
# PoCL takes up to a second to compile each kernel, so these stand for the rest. `tools/gpu-check` runs all.
GENERAL = [
    ROOT / f"tests/programs/{name}.arr"
    for name in (
        "core/casts",
        "core/errors",
        "core/integer_operators",
        "core/overlapping_arguments",
        "full/externs",
        "full/layouts",
        "hazards/division_overflow",
        "hazards/hoisted_scratch",
        "hazards/stable_scans_and_scatters",
    )
]
KERNELS = sorted((ROOT / "tools/bench/kernels").glob("*.arr"))
PATH = {"PYTHONPATH": f"{ROOT}/tests:{ROOT}"}
OCLGRIND = ("oclgrind", "--data-races", "--check-api", "--uniform-writes", "--num-threads", "1")


def each(paths):
    return pytest.mark.parametrize("program", paths, ids=[path.stem for path in paths])


@each(OWN + GENERAL)
def test_results(program, build):
    succeed(sys.executable, "-m", "harness.script", program, build(program, "opencl"), "1", **PATH)


@each([HERE / "programs/teams.arr"])
def test_results_without_optimisation(program, build):
    succeed(sys.executable, "-m", "harness.script", program, build(program, "opencl", "-O0"), "1", **PATH)


@each(KERNELS)
def test_oclgrind_finds_no_race_or_bad_access(program, build):
    call = f"""
from pathlib import Path
from harness.library import Library
from tools.bench.checking import as_arrays, difference
from tools.bench.kernels import {program.stem} as kernel
source = Path("{program}").read_text()
libraries = "{build(program, "opencl")}", "{build(program, "cpu", "-O0")}"
got, wanted = (Library(each, source).call("{program.stem}", *kernel.inputs(True)) for each in libraries)
print(difference(kernel, as_arrays(got), as_arrays(wanted)))"""
    done = run(*OCLGRIND, sys.executable, "-c", call, **PATH)
    assert (done.stdout, done.stderr) == ("None\n", "")


@each([path for path in OWN if path.stem != "few_rows"])
def test_oclgrind_on_every_kind_of_kernel(program, build, tmp_path):
    # Threads that fail a check do race: to tell the others.
    passing = tmp_path / program.name
    passing.write_text(re.sub(r"fails\(.*", "pass", program.read_text()))
    done = run(*OCLGRIND, sys.executable, "-m", "harness.script", passing, build(program, "opencl"), "1", **PATH)
    assert (done.returncode, done.stderr[:3000]) == (0, "")


def test_oclgrind_would_find_a_race(tmp_path):
    (tmp_path / "f.arr").write_text("export fn f(inout y: i64[n]) { @unchecked parfor i in 0..n { y[i // 2] = i } }")
    succeed(ARRAYC, tmp_path / "f.arr", "--device=opencl", "-o", tmp_path / "f.so")
    call = f"import ctypes as c; c.CDLL('{tmp_path}/f.so').f(c.c_int64(4), (c.c_int64 * 4)())"
    assert "data race" in run(*OCLGRIND, sys.executable, "-c", call).stderr


@each(KERNELS)
def test_no_parallel_loop_stays_on_the_host(program):
    said = succeed(ARRAYC, program, "--device=opencl", "--explain")
    assert "runs on the device" in said
    assert "runs on the host" not in said


@each(KERNELS + [path for path in OWN if path.stem != "directives"])
def test_a_printed_schedule_gives_the_same_kernels(program, tmp_path):
    copy = tmp_path / "copy.arr"
    copy.write_text(program.read_text())
    before = succeed(ARRAYC, copy, "--emit=opencl")
    schedule = succeed(ARRAYC, copy, "--device=opencl", "--emit=schedule")
    assert "gpu_blocks" in schedule
    copy.write_text(program.read_text() + "\n" + schedule)
    assert succeed(ARRAYC, copy, "--emit=opencl") == before


def test_the_steps_of_an_ensemble_are_one_launch():
    said = succeed(ARRAYC, HERE / "programs/host_parts.arr", "--device=opencl", "--explain")
    assert re.search(r"for t in 0..steps {\n    loop for_t.t over steps runs on the device, in each thread", said)


def test_more_scalars_than_a_kernel_takes(tmp_path):
    terms = " + ".join(f"w[{k}] * (x == {k})" for k in range(150))
    (tmp_path / "f.arr").write_text(f"export fn f(x: i64[n], w: i64[150]) -> i64[n] => {terms}")
    weights = str([k * k for k in range(150)])
    assert succeed(ARRAYC, "run", tmp_path / "f.arr", "f", "[3, 149]", weights, "--device=opencl") == "[    9 22201]\n"


def test_an_array_may_be_far_smaller_than_its_bound(build):
    program = HERE / "programs/host_parts.arr"
    library = Library(build(program, "opencl"), program.read_text())
    assert list(library.call("loosely_bounded", [1, 0, 1] + [0] * 20_000)[:4]) == [6, 0, 18, 0]


def test_nothing_is_printed_after_a_kernel_has_failed(tmp_path):
    (tmp_path / "f.arr").write_text('export fn f(inout x: f32[n], at: i64[n]) { x = x[at]; print("late") }')
    done = run(ARRAYC, "run", tmp_path / "f.arr", "f", "[1]", "[4]", "--device=opencl")
    assert "index 4 is out of range" in done.stderr
    assert "late" not in done.stderr


def test_a_long_chain_of_branches(tmp_path):
    arms = " else ".join(f"if x == {k} {{ return {k} // x }}" for k in range(1, 400))
    (tmp_path / "f.arr").write_text(f"fn g(x) {{ {arms}\nreturn x }}\nexport fn f(x: i64[n]) -> i64[n] => map(g, x)")
    assert succeed(ARRAYC, "run", tmp_path / "f.arr", "f", "[399, 400]", "--device=opencl") == "[  1 400]\n"


def test_closures_and_imported_ir_are_inlined(tmp_path):
    (tmp_path / "part.arr").write_text("export fn norm(v: f64[d]) -> f64 => sqrt(sum(v * v))")
    succeed(ARRAYC, tmp_path / "part.arr", "--emit=ir", "-o", tmp_path / "part.air")
    source = "export fn f(a: f64[n, d], k: f64) -> f64[n] => map(fn(x) => k * x, [norm(a[i]) for i in 0..n])"
    (tmp_path / "f.arr").write_text(f'import "part.air"\n{source}')
    done = run(ARRAYC, "run", tmp_path / "f.arr", "f", "[[3, 4]]", "2", "--device=opencl", "--explain")
    assert done.stdout == "[10.]\n"
    assert "the host" not in done.stderr


def test_a_grid_stays_within_the_limits(tmp_path):
    (tmp_path / "f.arr").write_text(
        "export fn f(n: i64) -> i64 => sum([i % 3 + j for i in 0..n, j in 0..2].T @ ones(i64[n]))"
    )
    assert succeed(ARRAYC, "run", tmp_path / "f.arr", "f", "10000000", "--device=opencl") == "29999998\n"


def test_only_kernels_with_f64_need_it(tmp_path):
    (tmp_path / "f.arr").write_text("export fn f<T: f32 | f64>(x: T[n]) -> T => sum(exp(x))")
    guarded = re.findall(
        r"(#if defined\(cl_khr_fp64\)\n)?kernel .*\nvoid arr_f_(f\d+)",
        succeed(ARRAYC, tmp_path / "f.arr", "--emit=opencl"),
    )
    assert {(bool(guard), element) for guard, element in guarded} == {(False, "f32"), (True, "f64")}


def test_random_programs():
    done = run(sys.executable, "-m", "tools.random_programs", "0", "10", "--device=opencl", "--shrink=0", **PATH)
    assert done.returncode == 0, done.stdout + done.stderr


def test_the_bundle_checks_and_times(tmp_path):
    only = ["--only", "directives", "normalize", "api"]
    succeed(
        sys.executable,
        "-m",
        "tools.gpu_check",
        "--device=opencl",
        "--pythons=",
        "-o",
        tmp_path / "bundle.tar.gz",
        *only,
        **PATH,
    )
    succeed("tar", "-xf", tmp_path / "bundle.tar.gz", "-C", tmp_path)
    said = succeed(sys.executable, tmp_path / "gpu-check/run.py")
    assert "2 of 2 checks passed" in said
    assert re.search(r"\| normalize \| [\d.]+ \|", said)
