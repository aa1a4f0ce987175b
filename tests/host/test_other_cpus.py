"""Older CPUs and other architectures, under QEMU."""

import re
import sys

import pytest

from harness.compiler import ARRAYC, ROOT, run, succeed

THREE = {"ARRAYC_NUM_THREADS": "3"}
EMULATORS = {"aarch64-linux-gnu": "qemu-aarch64", "powerpc64le-linux-gnu": "qemu-ppc64le"}
TARGETS = pytest.mark.parametrize("target", EMULATORS)
SOFTMAX = ROOT / "samples/softmax.arr"


def link_host(build, link, *options, kind="so", compiler="cc"):
    narrow = build("narrow_arguments.a", *options, source="narrow_arguments.arr")
    return link("other_cpu.c", build(f"kernels.{kind}", *options), narrow, compiler=compiler)


def emulate(target, *command):
    return succeed(EMULATORS[target], "-L", f"/usr/{target}", *command, **THREE)


@pytest.mark.parametrize(("cpu", "level"), [("core2duo", 1), ("SandyBridge", 2), ("Haswell", 3)])
def test_an_older_x86_cpu(cpu, level, build, link, tmp_path):
    emulator = ["qemu-x86_64", "-cpu", cpu]
    assert succeed(*emulator, link_host(build, link), **THREE) == "right\n"
    said = succeed(*emulator, link_host(build, link, "--cpu=x86-64-v4"), **THREE)
    assert said == f"doubled was compiled for x86-64 level 4, and this CPU has level {level}\n"


@TARGETS
@pytest.mark.parametrize("kind", ["so", "a"])
def test_a_program_links_and_runs(target, kind, build, link):
    host = link_host(build, link, f"--target={target}", kind=kind, compiler=f"{target}-gcc")
    assert emulate(target, host) == "right\n"


def test_the_oldest_cpus_of_the_other_architectures(build, link):
    for target, oldest, tuning in zip(EMULATORS, ("cortex-a53", "power8"), ("neoverse-v1", "pwr10"), strict=True):
        host = link_host(build, link, f"--target={target}", f"--cpu={tuning}", compiler=f"{target}-gcc")
        assert emulate(target, "-cpu", oldest, host) == "right\n"


@TARGETS
def test_workers_round_as_the_caller_does(target, build, link):
    emulate(target, link("rounding.c", compiler=f"{target}-gcc"), build("kernels.so", f"--target={target}"))


@pytest.mark.parametrize(
    ("target", "name", "instruction"),
    [("aarch64-linux-gnu", "NEON", r"fmla\tv\d+\.4s"), ("powerpc64le-linux-gnu", "VSX", r"xvmadd[am]sp")],
)
def test_loops_use_vectors_and_threads(target, name, instruction):
    assembly = succeed(ARRAYC, SOFTMAX, f"--target={target}", "--emit=asm")
    assert re.search(instruction, assembly)
    assert "arrayc_rt_parallel_for" in assembly
    assert set(re.findall(r"\tbl\s+(?!arrayc_rt_|softmax)(\w+)", assembly)) <= {"memcpy"}
    assert f" on {name}" in succeed(ARRAYC, SOFTMAX, f"--target={target}", "--explain")


@TARGETS
@pytest.mark.parametrize("seeds", [["0", "10"], ["0", "4", "--kernels"]], ids=["programs", "kernels"])
def test_random_programs(target, seeds):
    command = [sys.executable, "-m", "tools.random_programs", *seeds, f"--target={target}", "--shrink=0"]
    done = run(*command, PYTHONPATH=str(ROOT))
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize(
    ("spelling", "triple"),
    [
        ("aarch64-unknown-linux-gnu", "aarch64-linux-gnu"),
        ("arm64-linux", "aarch64-linux-gnu"),
        ("ppc64le-linux-gnu", "powerpc64le-linux-gnu"),
        ("x86_64-pc-linux-gnu", "x86_64-linux-gnu"),
    ],
)
def test_other_spellings_of_a_target(spelling, triple):
    assert succeed(ARRAYC, "--print-runtime", f"--target={spelling}").endswith(f"/{triple}/libarrayc_runtime.a\n")


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--target=riscv64-linux-gnu"], "is not one of x86_64-linux-gnu, aarch64-linux-gnu"),
        (["--target=aarch64-apple-darwin"], "is not one of"),
        (["--target=aarch64-linux-musl"], "is not one of"),
        (["--target=aarch64_be-linux-gnu"], "is not one of"),
        (["--target=aarch64-linux-gnu", "--cpu=native"], "unknown CPU 'native' for aarch64-linux-gnu"),
        (["--cpu=haswell", "--target=powerpc64le-linux-gnu"], "a name like pwr9"),
    ],
)
def test_a_wrong_target_is_refused(options, words):
    done = run(ARRAYC, SOFTMAX, "--check", *options)
    assert done.returncode == 2
    assert words in done.stderr


def test_a_missing_cross_compiler_is_named(tmp_path):
    done = run(ARRAYC, SOFTMAX, "--target=aarch64-linux-gnu", "-o", tmp_path / "f.so", PATH=str(tmp_path))
    assert "there is no 'aarch64-linux-gnu-gcc' on the PATH" in done.stderr
    succeed(ARRAYC, SOFTMAX, "--target=aarch64-linux-gnu", "-o", tmp_path / "f.a", PATH=str(tmp_path))
