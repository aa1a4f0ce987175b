import halide as hl
import numpy as np

from ..calls import Call
from .pipelines import LANES, parameter_for, pipeline_call

ROWS_PER_TASK = 8


def prepare(scheduler: str, scores: np.ndarray) -> Call:
    a, r = parameter_for(scores), hl.RDom([(0, scores.shape[1])])
    x, y, task, lane = map(hl.Var, ("x", "y", "task", "lane"))
    top, e, total, scale, softmax = map(hl.Func, ("top", "e", "total", "scale", "softmax"))
    top[y] = hl.Float(32).min()
    top[y] = hl.max(top[y], a[r.x, y])
    e[x, y] = hl.exp(a[x, y] - top[y])
    total[y] = hl.f32(0)
    total[y] += e[r.x, y]
    scale[y] = 1 / total[y]
    softmax[x, y] = e[x, y] * scale[y]

    if scheduler == "manual":
        # A row at a time, with partial results in the lanes of its reductions.
        softmax.split(y, task, y, ROWS_PER_TASK).parallel(task).vectorize(x, LANES)
        e.compute_at(softmax, y).vectorize(x, 2 * LANES, hl.TailStrategy.ShiftInwards)
        scale.compute_at(softmax, y)
        lanes = next((count for count in (40, 32, 16, 8) if scores.shape[1] % count == 0), LANES)
        for reduction in (top, total):
            outer, inner = hl.RVar("outer"), hl.RVar("inner")
            partial = reduction.compute_at(softmax, y).update().split(r.x, outer, inner, lanes).rfactor(inner, lane)
            partial.compute_at(softmax, y).vectorize(lane).update().vectorize(lane)
            reduction.update().atomic().vectorize(inner)
    return pipeline_call(scheduler, [a], softmax, scores, out=np.empty_like(scores))
