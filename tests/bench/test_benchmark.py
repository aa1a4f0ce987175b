"""The benchmark of tools/bench still runs, as far as NumPy and gcc alone can show."""

import sys

from harness.compiler import ROOT, succeed


def test_small_kernels_are_right_in_each_style():
    command = [sys.executable, "-m", "tools.bench", "softmax", "matvec", "--small", "--peers=arrayc,numpy,gcc"]
    table = succeed(*command, PYTHONPATH=f"{ROOT}:{ROOT / 'tests'}")
    rows = [" ".join(line.split()) for line in table.splitlines()]
    assert "| softmax | ok | ok | ok | - |" in rows
    assert "| matvec | ok | ok | - | broadcast ok, comprehension ok, loops ok |" in rows


def test_the_ufuncs_are_timed():
    said = succeed(sys.executable, "-m", "tools.bench", "ufuncs", "--small", PYTHONPATH=f"{ROOT}:{ROOT / 'tests'}")
    assert "| normalize, float64 |" in said
    assert "The import and a first result" in said
