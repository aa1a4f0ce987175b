import halide as hl
import numpy as np

from ..calls import Call, stepped_call
from ..meters import fastest
from .pipelines import LANES, compiled, parameter_for

STRIP = 128
# How many steps one pipeline may take, and so fuse.
DEPTHS = (1, 5)


def version(scheduler: str, start: np.ndarray, steps: int, depth: int) -> Call:
    h, w = start.shape
    grid = parameter_for(start)
    x, y, strip = hl.Var("x"), hl.Var("y"), hl.Var("strip")
    stages = [hl.BoundaryConditions.repeat_edge(grid)]
    for _ in range(depth):
        u, new = stages[-1], hl.Func()
        inside = hl.f64(1) / 5 * (u[x, y] + u[x, y - 1] + u[x, y + 1] + u[x - 1, y] + u[x + 1, y])
        new[x, y] = hl.select((x <= 0) | (x >= w - 1) | (y <= 0) | (y >= h - 1), u[x, y], hl.likely(inside))
        stages.append(new)
    _, *earlier, last = stages

    if scheduler == "manual":
        # Strips of rows, in which the earlier steps slide down through a few rows of storage.
        last.split(y, strip, y, min(STRIP, h), hl.TailStrategy.GuardWithIf).parallel(strip).vectorize(x, LANES)
        for stage in earlier:
            stage.store_at(last, strip).compute_at(last, y).vectorize(x, LANES)
    grids = [hl.Buffer(array) for array in (start, np.empty_like(start), np.empty_like(start))]
    return stepped_call(compiled(scheduler, [grid], last, start), steps // depth, *grids)


def prepare(scheduler: str, start: np.ndarray, steps: int) -> Call:
    return fastest(version(scheduler, start, steps, depth) for depth in DEPTHS if steps % depth == 0)
