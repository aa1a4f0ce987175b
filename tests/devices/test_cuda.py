"""What can be checked of CUDA without a GPU. None of it shows that a kernel computes the right thing."""

import re
import sys
from importlib.metadata import files
from pathlib import Path

import pytest
import stand_in_scenarios

from harness.compiler import ARRAYC, ROOT, run, succeed

HERE = Path(__file__).parent
STAND_IN = {"LD_LIBRARY_PATH": str(ARRAYC.parents[1] / "tests/stand_in"), "PYTHONPATH": str(ROOT / "tests")}
PTXAS = next(Path(file.locate()) for file in files("nvidia-cuda-nvcc-cu12") if file.name == "ptxas")
KERNELS = sorted((ROOT / "tools/bench/kernels").glob("*.arr"))


def assemble(ptx, folder):
    (folder / "kernels.ptx").write_text(ptx)
    done = run(PTXAS, "-arch=sm_90", "-v", folder / "kernels.ptx", "-o", folder / "kernels.cubin")
    assert done.returncode == 0, done.stderr
    return done.stderr


@pytest.mark.parametrize("kernel", KERNELS, ids=lambda path: path.stem)
def test_ptxas_needs_no_spills(kernel, tmp_path):
    said = assemble(succeed(ARRAYC, kernel, "--emit=ptx"), tmp_path)
    assert set(re.findall(r"(\d+) bytes spill", said)) == {"0"}


@pytest.mark.parametrize(
    "program", [HERE / "api.arr", *sorted(HERE.glob("programs/*.arr"))], ids=lambda path: path.stem
)
def test_ptxas_takes_every_kind_of_kernel(program, tmp_path):
    said = assemble(succeed(ARRAYC, program, "--emit=ptx"), tmp_path)
    assert max(map(int, re.findall(r"(\d+) bytes smem", said)), default=0) <= 32 << 10


def test_ptxas_takes_the_kernels_that_merge(tmp_path):
    runtime = Path(succeed(ARRAYC, "--print-runtime", "--device=cuda").strip()).read_bytes()
    ptx = re.search(rb"\.version[^\0]*", runtime)[0].decode()
    assert assemble(ptx, tmp_path).count("Compiling entry function") == 13


def play(build, name, **environment):
    library = build(HERE / "api.arr", "cuda")
    return run(sys.executable, HERE / "stand_in_scenarios.py", library, name, **STAND_IN, **environment)


@pytest.mark.parametrize("name", [scenario.__name__ for scenario in stand_in_scenarios.SCENARIOS])
def test_host_side_against_the_stand_in_driver(name, build):
    done = play(build, name)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize(
    ("failing", "message"),
    [
        ("cuInit", "CUDA cannot start: no CUDA-capable device is detected (error 100)"),
        ("cuModuleLoadDataEx", "CUDA cannot compile the kernels: the stand-in's error (error 218)\nthe stand-in's log"),
    ],
)
def test_errors_of_the_stand_in_driver_reach_the_caller(failing, message, build):
    assert play(build, "it_starts_again", STAND_IN_FAILS=failing).stderr == f"DEVICE: {message}\n"


@pytest.mark.parametrize("scenario", ["it_starts_again", "a_queued_call_is_awaited", "a_busy_context_is_destroyed"])
def test_an_error_that_the_driver_keeps_does_not_replace_the_first(scenario, build):
    assert play(build, scenario, STAND_IN_FAILS="cuLaunchKernel").stderr.startswith("DEVICE: CUDA cannot launch")


def test_the_stand_in_driver_notices_a_broken_rule():
    script = "import ctypes; driver = ctypes.CDLL('libcuda.so.1'); driver.cuInit(0); driver.cuStreamSynchronize(None)"
    assert "a retained context is current" in run(sys.executable, "-c", script, **STAND_IN).stderr
