from functools import partial
from typing import Any

import numpy as np
from tvm import te

from ..calls import Call
from .functions import divisor, function_call, placeholder_for, vectorize_last

STRIPS = (7, 14)


def manual(rows: int, schedule: Any) -> None:
    """The gradients of a strip of rows stay in the cache, and the column sums of one row."""
    harris = schedule.get_sblock("harris")
    strip, row = schedule.split(schedule.get_loops(harris)[0], [None, rows])
    places = {"xx": row, "yy": row, "xy": row, "dx": strip, "dy": strip}
    for name, loop in places.items():
        schedule.compute_at(schedule.get_sblock(name), loop, preserve_unit_loops=True)
    schedule.parallel(strip)
    for name in [*places, "harris"]:
        vectorize_last(schedule, schedule.get_sblock(name))


def prepare(scheduler: str, image: np.ndarray) -> Call:
    g, (h, w) = placeholder_for(image), image.shape

    def across(i: Any, j: Any) -> Any:
        return g[i, j + 2] - g[i, j] + 2 * (g[i + 1, j + 2] - g[i + 1, j]) + g[i + 2, j + 2] - g[i + 2, j]

    def down(i: Any, j: Any) -> Any:
        return g[i + 2, j] - g[i, j] + 2 * (g[i + 2, j + 1] - g[i, j + 1]) + g[i + 2, j + 2] - g[i, j + 2]

    def column_sums(a: Any, b: Any, name: str) -> Any:
        return te.compute((h - 4, w - 2), lambda i, j: sum(a[i + k, j] * b[i + k, j] for k in range(3)), name)

    dx, dy = te.compute((h - 2, w - 2), across, "dx"), te.compute((h - 2, w - 2), down, "dy")
    columns = column_sums(dx, dx, "xx"), column_sums(dy, dy, "yy"), column_sums(dx, dy, "xy")

    def response(i: Any, j: Any) -> Any:
        xx, yy, xy = (column[i, j] + column[i, j + 1] + column[i, j + 2] for column in columns)
        return xx * yy - xy * xy - 0.04 * (xx + yy) * (xx + yy)

    harris = te.compute((h - 4, w - 4), response, "harris")
    return function_call(scheduler, [g, harris], [partial(manual, divisor(h - 4, rows)) for rows in STRIPS], image)
