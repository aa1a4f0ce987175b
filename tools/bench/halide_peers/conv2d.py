import halide as hl
import numpy as np

from ..calls import Call
from ..kernels.conv2d import features
from ..meters import fastest
from .pipelines import LANES, REGISTER_TILES, parameter_for, pipeline_call


def version(scheduler: str, args: tuple[np.ndarray, ...], vectors: int, pixels: int) -> Call:
    images, weights, bias = parameters = [parameter_for(array) for array in args]
    out = features(args[0], args[2])
    o, x, y, n, oi, xi, row = map(hl.Var, ("o", "x", "y", "n", "oi", "xi", "row"))
    r, sums, layer = hl.RDom([(0, args[0].shape[3]), (0, 3), (0, 3)]), hl.Func("sums"), hl.Func("layer")
    sums[o, x, y, n] = bias[o]
    sums[o, x, y, n] += images[r.x, x + r.y, y + r.z, n] * weights[o, r.x, r.y, r.z]
    layer[o, x, y, n] = hl.max(sums[o, x, y, n], 0)

    if scheduler == "manual":
        # The sums of a few pixels and a few vectors of channels stay in registers.
        layer.tile(o, x, oi, xi, min(vectors * LANES, out.shape[3]), min(pixels, out.shape[2]))
        layer.reorder(oi, xi, x, o).vectorize(oi).unroll(xi).fuse(y, n, row).parallel(row)
        sums.compute_at(layer, x).vectorize(o).unroll(x)
        sums.update().reorder(o, x, r.x, r.y, r.z).vectorize(o).unroll(x).unroll(r.x, 2)
    return pipeline_call(scheduler, parameters, layer, *args, out=out)


def prepare(scheduler: str, *args: np.ndarray) -> Call:
    return fastest(version(scheduler, args, *tile) for tile in REGISTER_TILES[: None if scheduler == "manual" else 1])
