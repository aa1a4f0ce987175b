"""The sample that splits a stencil over MPI ranks."""

import numpy as np

from harness.compiler import ARRAYC, ROOT, succeed

# Only this machine, through shared memory, whoever runs the tests and however few cores there are.
LAUNCH = ["mpirun", "--allow-run-as-root", "--oversubscribe", "--bind-to", "none", "--mca", "btl", "self,vader"]


def reference():
    plate = np.zeros((603, 400))
    plate[1:-1, 0] = 100
    plate[1 + np.arange(601), 1 + np.arange(601) * 37 % 398] = 500
    for _ in range(200):
        plate[1:-1, 1:-1] = (plate[:-2, 1:-1] + plate[2:, 1:-1] + plate[1:-1, :-2] + plate[1:-1, 2:]) / 4
    return plate[1:-1]


def test_any_number_of_ranks_gives_the_same_plate(tmp_path):
    succeed(ARRAYC, ROOT / "samples/heat.arr", "-o", tmp_path / "libheat.a")
    sources = [ROOT / "samples/heat.c", tmp_path / "libheat.a", f"-I{tmp_path}"]
    succeed("mpicc", "-std=c99", "-Wall", "-Wextra", "-Werror", *sources, "-lm", "-pthread", "-o", tmp_path / "heat")
    outcomes = []
    for ranks, threads in ((1, 1), (2, 2), (3, 1)):
        plate = tmp_path / f"{ranks}.bin"
        said = succeed(*LAUNCH, "-np", str(ranks), "-x", f"ARRAYC_NUM_THREADS={threads}", tmp_path / "heat", plate)
        outcomes.append((said, plate.read_bytes()))
    assert outcomes[1:] == outcomes[:1] * 2
    np.testing.assert_array_equal(np.frombuffer(outcomes[0][1]).reshape(601, 400), reference())
