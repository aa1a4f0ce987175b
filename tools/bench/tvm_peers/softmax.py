from functools import partial
from typing import Any

import numpy as np
from tvm import te, topi

from ..calls import Call
from .functions import divisor, function_call, placeholder_for, vectorize_last

MOST_PARTIAL_RESULTS = 40


def manual(lanes: int, schedule: Any) -> None:
    """A row at a time, with partial results in the lanes of its reductions."""
    top, e, total, scale, softmax = map(schedule.get_sblock, ("top", "T_fast_exp", "total", "scale", "softmax"))
    schedule.compute_inline(schedule.get_sblock("shifted"))
    tops, totals = (
        schedule.rfactor(schedule.split(schedule.get_loops(block)[1], [None, lanes])[1], 1) for block in (top, total)
    )
    row = schedule.get_loops(softmax)[0]
    for block in (scale, total, totals, e, top, tops):
        schedule.compute_at(block, row, preserve_unit_loops=True)
    schedule.parallel(row)
    for block in (tops, totals):
        lane, step = schedule.get_loops(block)[-2:]
        schedule.reorder(step, lane)
        schedule.vectorize(lane)
        schedule.decompose_reduction(block, step)
    vectorize_last(schedule, e)
    vectorize_last(schedule, softmax)


def prepare(scheduler: str, scores: np.ndarray) -> Call:
    x, (n, d) = placeholder_for(scores), scores.shape
    p, q = te.reduce_axis((0, d)), te.reduce_axis((0, d))
    top = te.compute((n,), lambda i: te.max(x[i, p], p), "top")
    e = topi.fast_exp(te.compute((n, d), lambda i, j: x[i, j] - top[i], "shifted"))  # te.exp is scalar
    total = te.compute((n,), lambda i: te.sum(e[i, q], q), "total")
    scale = te.compute((n,), lambda i: 1 / total[i], "scale")
    softmax = te.compute((n, d), lambda i, j: e[i, j] * scale[i], "softmax")
    return function_call(scheduler, [x, softmax], [partial(manual, divisor(d, MOST_PARTIAL_RESULTS))], scores)
