"""Times a Python module beside NumPy's own ufuncs, from 10 to 10^8 elements."""

import importlib
import statistics
import sys
import timeit
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from harness.compiler import ARRAYC, succeed

from .machine import describe_machine

POWERS = range(1, 9)
ROUNDS = 9
SECONDS_PER_TIMING = 0.01
FIRST_RESULT = """
import numpy, time
start = time.perf_counter()
import ufuncs
ufuncs.add(numpy.ones(10), 1)
print(time.perf_counter() - start)"""

Call = Callable[[], object]
# By what is timed, the speed over NumPy's at each power of ten.
Speeds = dict[str, list[float]]


def seconds_of(*calls: Call) -> list[float]:
    """The calls take turns, so that noise meets them alike. Each gets the median of its rounds."""
    for call in calls:
        call()
    counts = [max(int(SECONDS_PER_TIMING / timeit.timeit(call, number=1)), 1) for call in calls]
    timed = list(zip(calls, counts, strict=True))
    rounds = [[timeit.timeit(call, number=count) / count for call, count in timed] for _ in range(ROUNDS)]
    return [statistics.median(each) for each in zip(*rounds, strict=True)]


def pairs_for(module: Any, count: int, dtype: str) -> dict[str, tuple[Call, Call]]:
    """NumPy's call, and ours."""
    rng = np.random.default_rng(0)
    a, b, out = (rng.random(count).astype(dtype) for _ in range(3))
    vectors, units = (each[: count // 3 * 3].reshape(-1, 3) for each in (a, out))
    total = np.zeros((), dtype)
    return {
        "add": (lambda: np.add(a, b, out=out), lambda: module.add(a, b, out=out)),
        "add.reduce": (lambda: np.add.reduce(a, out=total), lambda: module.add.reduce(a, out=total)),
        "normalize": (
            lambda: np.divide(vectors, np.sqrt(np.sum(vectors * vectors, axis=1, keepdims=True)), out=units),
            lambda: module.normalize(vectors, out=units),
        ),
    }


def measure(module: Any, powers: range) -> Speeds:
    speeds: Speeds = {}
    for dtype in ("float32", "float64"):
        for power in powers:
            for name, (theirs, ours) in pairs_for(module, 10**power, dtype).items():
                np.testing.assert_allclose(np.array(ours()), theirs(), rtol=1e-4)  # type: ignore[call-overload]
                numpy_seconds, own_seconds = seconds_of(theirs, ours)
                speeds.setdefault(f"{name}, {dtype}", []).append(numpy_seconds / own_seconds)
    return dict(sorted(speeds.items()))


def draw(speeds: Speeds, powers: range, caption: str, path: Path) -> None:
    import matplotlib
    from matplotlib.figure import Figure

    matplotlib.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "arrayc", "font.size": 9})
    figure = Figure(figsize=(8, 4), layout="constrained")
    axes = figure.subplots()
    for position, (name, ratios) in enumerate(speeds.items()):
        style = f"C{position // 2}{'-' if position % 2 == 0 else '--'}"
        axes.loglog([10**power for power in powers], ratios, style, marker=".", label=name)
    ticks = [0.5, 1, 2, 5, 10, 20, 50]
    axes.set_yticks(ticks, [f"{tick:g}x" for tick in ticks])
    axes.minorticks_off()
    axes.axhline(1, color="black", linewidth=0.8)
    axes.grid(color="#dddddd")
    axes.set(xlabel=f"elements\n{caption}", ylabel="speed over NumPy's")
    axes.legend()
    figure.savefig(path, metadata={"Date": None} if path.suffix == ".svg" else None)


def run_ufuncs(folder: Path, small: bool, chart: Path | None) -> None:
    succeed(ARRAYC, Path(__file__).with_suffix(".arr"), "--python", "-o", folder / "ufuncs.so")
    sys.path.insert(0, str(folder))
    module = importlib.import_module("ufuncs")
    powers = POWERS[:2] if small else POWERS
    speeds = measure(module, powers)
    caption = f"NumPy {np.__version__}, {describe_machine('native')}"
    print(f"{caption}\n\n| elements |", *(f"10^{power} |" for power in powers))
    print("|---" * (len(powers) + 1) + "|")
    for name, ratios in speeds.items():
        print(f"| {name} |", *(f"{ratio:.3g} |" for ratio in ratios))

    x, out = np.ones(4), np.ones(4)
    fresh, filled = seconds_of(lambda: module.doubled(x), lambda: module.doubled(x, out=out))
    print(f"\nA call of a plain function: {fresh * 1e9:.0f} ns, and with out= {filled * 1e9:.0f} ns")
    firsts = [float(succeed(sys.executable, "-c", FIRST_RESULT, PYTHONPATH=str(folder))) for _ in range(ROUNDS)]
    print(f"The import and a first result: {statistics.median(firsts) * 1e3:.2f} ms")
    if chart:
        draw(speeds, powers, caption, chart)
