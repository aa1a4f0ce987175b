import halide as hl
import numpy as np

from ..calls import Call
from ..meters import fastest
from .pipelines import LANES, REGISTER_TILES, parameter_for, pipeline_call

# The rows of `a` in this many tiles stay in the second-level cache while the panels of `b` pass.
TILES_PER_BLOCK = 8


def automatic(scheduler: str, left: np.ndarray, right: np.ndarray, out: np.ndarray) -> Call:
    a, b, r = parameter_for(left), parameter_for(right), hl.RDom([(0, len(right))])
    x, y, sums, c = hl.Var("x"), hl.Var("y"), hl.Func("sums"), hl.Func("c")
    sums[x, y] = hl.f32(0)
    sums[x, y] += a[r.x, y] * b[x, r.x]
    c[x, y] = sums[x, y]
    return pipeline_call(scheduler, [a, b], c, left, right, out=out)


def manual(left: np.ndarray, right: np.ndarray, out: np.ndarray, vectors: int, rows: int) -> Call:
    """Packs `b` into panels, and keeps a tile of sums in registers."""
    a, b, r = parameter_for(left), parameter_for(right), hl.RDom([(0, len(right))])
    x, y, xi, yi, panel, block = map(hl.Var, ("x", "y", "xi", "yi", "panel", "block"))
    packed, sums, c = map(hl.Func, ("packed", "sums", "c"))
    width = vectors * LANES
    packed[x, y, panel] = b[hl.min(panel * width + x, right.shape[1] - 1), y]
    sums[x, y] = hl.f32(0)
    sums[x, y] += a[r.x, y] * packed[x % width, r.x, x // width]
    c[x, y] = sums[x, y]

    guard = hl.TailStrategy.GuardWithIf
    c.bound(x, 0, out.shape[1]).bound(y, 0, len(out))
    c.split(x, x, xi, width, guard).split(y, y, yi, rows).split(y, block, y, TILES_PER_BLOCK, guard)
    c.reorder(xi, yi, y, x, block).vectorize(xi).unroll(yi).parallel(block)
    packed.compute_root().bound(x, 0, width).vectorize(x).parallel(panel)
    sums.compute_at(c, y).bound_extent(x, width).vectorize(x).unroll(y)
    sums.update().reorder(x, y, r.x).vectorize(x).unroll(y).unroll(r.x, 2)
    return pipeline_call("manual", [a, b], c, left, right, out=out)


def prepare(scheduler: str, left: np.ndarray, right: np.ndarray) -> Call:
    out = np.empty((len(left), right.shape[1]), np.float32)
    if scheduler == "manual":
        return fastest(manual(left, right, out, *tile) for tile in REGISTER_TILES)
    return automatic(scheduler, left, right, out)
