from typing import Any

import numpy as np
import tvm
from tvm import te

from ..calls import Call, stepped_call
from .functions import compiled, placeholder_for, tensor_of, vectorize_last


def manual(schedule: Any) -> None:
    step = schedule.get_sblock("step")
    schedule.parallel(schedule.get_loops(step)[0])
    vectorize_last(schedule, step)


def prepare(scheduler: str, start: np.ndarray, steps: int) -> Call:
    u, (h, w) = placeholder_for(start), start.shape

    def point(i: Any, j: Any) -> Any:
        # A branch would not be vectorised. Columns -1 and w of an inner row lie in the rows beside it, so both
        # values can be computed.
        row = te.max(te.min(i, h - 2), 1)
        total = u[row, j] + u[row - 1, j] + u[row + 1, j] + u[row, j - 1] + u[row, j + 1]
        return tvm.tirx.Select(te.all(i > 0, i < h - 1, j > 0, j < w - 1), te.const(0.2, "float64") * total, u[i, j])

    step = compiled(scheduler, [u, te.compute((h, w), point, "step")], manual)
    call = stepped_call(step, steps, *(tensor_of(start) for _ in range(3)))
    return lambda: np.from_dlpack(call())
