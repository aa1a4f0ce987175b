from functools import partial
from typing import Any

import numpy as np
from tvm import te

from ..calls import Call
from .functions import LANES, REGISTER_TILES, divisor, function_call, placeholder_for

# The rows of `a` in a block stay in the second-level cache while the panels of `b` pass.
BLOCK_ROWS = 64


def manual(n: int, width: int, rows: int, schedule: Any) -> None:
    """Packs `b` into panels, and keeps a tile of sums in registers."""
    product = schedule.get_sblock("product")
    packed = schedule.cache_read(product, 1, "global")
    schedule.transform_layout(packed, ("write", 0), lambda p, j: (j // width, p, j % width))
    p, j = schedule.get_loops(packed)
    panel, lane = schedule.split(j, [None, width])
    schedule.reorder(panel, p, lane)
    schedule.parallel(panel)
    schedule.vectorize(lane)

    stored = schedule.cache_write(product, 0, "local")
    i, j, p = schedule.get_loops(product)
    block, tile, row = schedule.split(i, [None, divisor(n // rows, BLOCK_ROWS // rows), rows])
    panel, lane = schedule.split(j, [None, width])
    schedule.reorder(block, panel, tile, p, row, lane)
    schedule.reverse_compute_at(stored, tile)
    schedule.parallel(block)
    schedule.unroll(row)
    schedule.vectorize(lane)
    schedule.unroll(schedule.get_loops(stored)[-2] if rows > 1 else row)
    schedule.vectorize(schedule.get_loops(stored)[-1] if width > 1 else lane)
    schedule.decompose_reduction(product, p)


def prepare(scheduler: str, left: np.ndarray, right: np.ndarray) -> Call:
    (n, k), m = left.shape, right.shape[1]
    a, b, p = placeholder_for(left), placeholder_for(right), te.reduce_axis((0, k))
    c = te.compute((n, m), lambda i, j: te.sum(a[i, p] * b[p, j], p), "product")
    manuals = [partial(manual, n, divisor(m, vectors * LANES), divisor(n, rows)) for vectors, rows in REGISTER_TILES]
    return function_call(scheduler, [a, b, c], manuals, left, right)
