from typing import Any

import halide as hl
import numpy as np

from ..calls import Call
from ..kernels.harris import response
from ..meters import fastest
from .pipelines import LANES, parameter_for, pipeline_call

STRIP = 64


def version(scheduler: str, image: np.ndarray, keep_columns: bool) -> Call:
    g, out = parameter_for(image), response(image)
    x, y, strip = hl.Var("x"), hl.Var("y"), hl.Var("strip")
    dx, dy, harris = hl.Func("dx"), hl.Func("dy"), hl.Func("harris")
    columns = []

    def box(a: Any, b: Any) -> Any:
        product, column = hl.Func(), hl.Func()
        product[x, y] = a[x, y] * b[x, y]
        column[x, y] = product[x, y] + product[x, y + 1] + product[x, y + 2]
        columns.append(column)
        return column[x, y] + column[x + 1, y] + column[x + 2, y]

    dx[x, y] = g[x + 2, y] - g[x, y] + 2 * (g[x + 2, y + 1] - g[x, y + 1]) + g[x + 2, y + 2] - g[x, y + 2]
    dy[x, y] = g[x, y + 2] - g[x, y] + 2 * (g[x + 1, y + 2] - g[x + 1, y]) + g[x + 2, y + 2] - g[x + 2, y]
    xx, yy, xy = box(dx, dx), box(dy, dy), box(dx, dy)
    harris[x, y] = xx * yy - xy * xy - hl.f32(0.04) * (xx + yy) * (xx + yy)

    if scheduler == "manual":
        # Strips of rows, in which the gradients slide down through a few rows of storage.
        harris.split(y, strip, y, min(STRIP, len(out))).parallel(strip).vectorize(x, LANES)
        for gradient in (dx, dy):
            gradient.store_at(harris, strip).compute_at(harris, y).vectorize(x, LANES)
        dy.compute_with(dx, x)
        if keep_columns:
            for column in columns:
                column.compute_at(harris, y).vectorize(x, LANES)
            columns[2].compute_with(columns[1], x)
            columns[1].compute_with(columns[0], x)
    return pipeline_call(scheduler, [g], harris, image, out=out)


def prepare(scheduler: str, image: np.ndarray) -> Call:
    return fastest(version(scheduler, image, keep) for keep in ((False, True) if scheduler == "manual" else [False]))
