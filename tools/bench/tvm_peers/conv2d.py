from functools import partial
from typing import Any

import numpy as np
from tvm import te

from ..calls import Call
from ..kernels.conv2d import features
from .functions import LANES, REGISTER_TILES, divisor, function_call, placeholder_for


def manual(channels: int, pixels: int, schedule: Any) -> None:
    """The sums of a few pixels and a few vectors of channels stay in registers."""
    sums, layer = schedule.get_sblock("sums"), schedule.get_sblock("layer")
    schedule.set_scope(sums, 0, "local")
    n, i, j, o = schedule.get_loops(layer)
    tile, pixel = schedule.split(j, [None, pixels])
    group, lane = schedule.split(o, [None, channels])
    schedule.reorder(group, tile, pixel, lane)
    schedule.compute_at(sums, tile, preserve_unit_loops=True)
    schedule.parallel(schedule.fuse(n, i))
    schedule.unroll(pixel)
    schedule.vectorize(lane)
    *_, pixel, lane, p, q, r = schedule.get_loops(sums)
    schedule.reorder(p, q, r, pixel, lane)
    schedule.unroll(pixel)
    schedule.vectorize(lane)
    schedule.decompose_reduction(sums, p)


def prepare(scheduler: str, *args: np.ndarray) -> Call:
    x, weights, bias = map(placeholder_for, args)
    shape = features(args[0], args[2]).shape
    p, q, r = (te.reduce_axis((0, extent)) for extent in args[1].shape[:3])
    sums = te.compute(shape, lambda n, i, j, o: te.sum(x[n, i + p, j + q, r] * weights[p, q, r, o], [p, q, r]), "sums")
    layer = te.compute(shape, lambda n, i, j, o: te.max(sums[n, i, j, o] + bias[o], 0.0), "layer")
    manuals = [
        partial(manual, divisor(shape[3], vectors * LANES), divisor(shape[2], rows)) for vectors, rows in REGISTER_TILES
    ]
    return function_call(scheduler, [x, weights, bias, layer], manuals, *args)
