"""The same checks on every back end that this machine has. It must have OpenCL."""

import sys
from pathlib import Path

import api_checks
import pytest

from harness.compiler import ARRAYC, ROOT, run, succeed
from harness.contexts import KINDS, list_devices
from harness.library import Library

SOURCE = Path(__file__).with_name("api.arr")


def load(build, kind):
    return Library(build(SOURCE, kind), SOURCE.read_text())


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("check", api_checks.CHECKS, ids=lambda check: check.__name__.removeprefix("check_"))
def test_api(check, kind, build):
    library = load(build, kind)
    if kind == "cuda" and all(found != kind for found, _, _ in list_devices(library)):
        pytest.skip("there is no NVIDIA GPU")
    api_checks.run(check, api_checks.Backend(kind, library, load(build, "cpu")))


def call_elsewhere(library, before="", **environment):
    """What a process of its own says of one plain call."""
    script = f"""
import ctypes, os
library = ctypes.CDLL("{library}")
library.arrayc_last_error.restype = ctypes.c_char_p
total = lambda: library.total(ctypes.c_int64(0), None, ctypes.byref(ctypes.c_float()))
{before}
print(total(), library.arrayc_last_error().decode(), flush=True)
os._exit(0)"""
    return succeed(sys.executable, "-c", script, **environment)


def test_a_missing_device_is_named(build, tmp_path):
    library = build(SOURCE, "opencl")
    assert call_elsewhere(library) == "0 \n"
    assert call_elsewhere(library, OCL_ICD_VENDORS=str(tmp_path)).startswith("7 OpenCL has found no device")
    assert call_elsewhere(library, ARRAYC_DEVICE_INDEX="63").startswith("7 there is no OpenCL device 63")
    assert call_elsewhere(library, ARRAYC_DEVICE_INDEX="gpu").startswith("7 ARRAYC_DEVICE_INDEX is 'gpu'")


def test_a_missing_driver_is_named(build, tmp_path):
    (tmp_path / "libcuda.so.1").write_text("")
    said = call_elsewhere(build(SOURCE, "cuda"), LD_LIBRARY_PATH=str(tmp_path))
    assert said.startswith("7 NVIDIA's CUDA driver is not installed: ")
    assert "libcuda.so.1" in said


def test_listing_devices_without_a_driver_is_no_error(build, tmp_path):
    listing = "total = lambda: library.arrayc_list_devices(None, 0)"
    assert call_elsewhere(build(SOURCE, "opencl"), listing, OCL_ICD_VENDORS=str(tmp_path)) == "1 \n"


def test_an_extern_function_may_call_another_export(build, tmp_path):
    (tmp_path / "g.c").write_text(
        "int doubled(long, const float*, float*);\nfloat g(float x) { float y = 0; doubled(1, &x, &y); return y; }"
    )
    (tmp_path / "f.arr").write_text("extern fn g(x: f32) -> f32\nexport fn f(x: f32[n]) -> f32[n] => map(g, cumsum(x))")
    succeed("cc", "-shared", "-fPIC", tmp_path / "g.c", build(SOURCE, "opencl"), "-o", tmp_path / "libg.so")
    call = ("run", tmp_path / "f.arr", "f", "[1, 2]", "--device=opencl", "-L", tmp_path, "-lg")
    assert succeed("timeout", "60", ARRAYC, *call, LD_LIBRARY_PATH=str(tmp_path)) == "[2. 6.]\n"


def test_a_child_of_fork_gets_an_error(build):
    forks = "total()\nif os.fork():\n    os.wait()\n    os._exit(0)"
    assert call_elsewhere(build(SOURCE, "opencl"), forks) == "7 OpenCL cannot be used in a child of fork\n"


def test_a_child_of_fork_gets_an_error_while_the_driver_starts(build, tmp_path):
    (tmp_path / "slow.c").write_text(
        "#include <unistd.h>\n__attribute__((constructor)) void start(void) { write(100, start, 1); pause(); }"
    )
    succeed("cc", "-shared", "-fPIC", tmp_path / "slow.c", "-o", tmp_path / "libcuda.so.1")
    forks = """
import threading
started, starting = os.pipe()
os.dup2(starting, 100)
threading.Thread(target=total, daemon=True).start()
os.read(started, 1)
if os.fork():
    os.wait()
    os._exit(0)"""
    said = call_elsewhere(build(SOURCE, "cuda"), forks, LD_LIBRARY_PATH=str(tmp_path))
    assert said == "7 NVIDIA's CUDA driver cannot be used in a child of fork\n"


@pytest.mark.parametrize("output", ["api.so", "api.a"])
def test_a_library_for_the_cpu_holds_no_gpu_code(output, tmp_path):
    for device, marks in (("cpu", []), ("cuda", [b"libcuda", b".entry"]), ("opencl", [b"libOpenCL", b"get_group_id"])):
        succeed(ARRAYC, SOURCE, f"--device={device}", "-o", tmp_path / output)
        content = (tmp_path / output).read_bytes()
        assert [mark for mark in (b"libcuda", b".entry", b"libOpenCL", b"get_group_id") if mark in content] == marks


@pytest.mark.parametrize("device", ["cpu", "opencl"])
def test_training_on_two_contexts_matches_one(device, tmp_path):
    succeed(ARRAYC, ROOT / "samples/training.arr", f"--device={device}", "-o", tmp_path / "training.o")
    runtime = succeed(ARRAYC, "--print-runtime", f"--device={device}").strip()
    sources = [ROOT / "samples/training.c", tmp_path / "training.o", runtime]
    succeed("cc", "-std=c99", "-Wall", "-Werror", "-I", tmp_path, *sources, "-lm", "-pthread", "-o", tmp_path / "train")
    done = run(tmp_path / "train", device)
    assert done.returncode == 0, done.stderr
    losses = [[float(word) for word in line.split()[1:]] for line in done.stdout.splitlines()[1:]]
    assert losses[-1][0] < losses[0][0] / 10
    assert [two for _, two in losses] == pytest.approx([one for one, _ in losses], rel=1e-4)
