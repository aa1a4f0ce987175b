"""Draws arrayc's speed-up over the best peer, by kernel."""

import math
from pathlib import Path

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .catalog import GROUPS, PEERS
from .markdown import ratio
from .results import Row, Run, mean_speedup

FASTER, SLOWER, GRID = "#2b6cb0", "#c05621", "#dddddd"
INCHES_PER_BAR = 0.22


def draw_group(axes: Axes, group: str, rows: list[Row]) -> None:
    bars = sorted((speedup, row.name, PEERS[row.best() or ""]) for row in rows if (speedup := row.speedup()))
    for place, (speedup, _, peer) in enumerate(bars):
        axes.barh(place, speedup - 1, left=1, height=0.7, color=FASTER if speedup >= 1 else SLOWER)
        label = f"{ratio(speedup)} {peer}"
        axes.annotate(label, (max(speedup, 1), place), xytext=(4, 0), textcoords="offset points", va="center", size=8)
    axes.set_yticks(range(len(bars)), [name for _, name, _ in bars])
    axes.set_ylim(-0.6, len(bars) - 0.4)
    axes.set_title(f"{len(bars)} {group} kernels: geometric mean {ratio(mean_speedup(rows))}", loc="left", size=10)
    axes.axvline(1, color="black", linewidth=0.8)
    axes.grid(axis="x", color=GRID)
    axes.set_axisbelow(True)
    axes.tick_params(length=0, labelbottom=True)
    axes.spines[:].set_visible(False)


def draw(run: Run, path: Path) -> None:
    groups = {
        group: rows for group in GROUPS if (rows := [row for row in run.rows if row.group == group and row.speedup()])
    }
    speedups = [speedup for row in run.rows if (speedup := row.speedup())]
    if not speedups:
        raise SystemExit("there is nothing to draw: a speed-up takes a time of arrayc and one of a peer")
    # Text stays text, and the same run gives the same bytes.
    matplotlib.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "arrayc", "font.size": 9})
    figure = Figure(figsize=(8, INCHES_PER_BAR * len(speedups) + 0.6 * len(groups) + 0.6), layout="constrained")
    heights = [len(rows) for rows in groups.values()]
    panels = figure.subplots(len(groups), sharex=True, squeeze=False, height_ratios=heights)[:, 0]
    for axes, (group, rows) in zip(panels, groups.items(), strict=True):
        draw_group(axes, group, rows)

    # The label of the longest bar needs room to its right.
    low, high = min(*speedups, 1) / 1.2, max(*speedups, 1) * 2
    ticks = [2.0**power for power in range(math.ceil(math.log2(low)), math.floor(math.log2(high)) + 1)]
    bottom = panels[-1]
    bottom.set_xscale("log", base=2)
    bottom.set_xlim(low, high)
    bottom.set_xticks(ticks, [f"{tick:g}x" if tick >= 1 else f"1/{1 / tick:g}x" for tick in ticks])
    bottom.minorticks_off()
    bottom.set_xlabel(f"arrayc's speed over that of the best peer, which is named\n{run.machine}")
    figure.savefig(path, metadata={"Date": None} if path.suffix == ".svg" else None)
