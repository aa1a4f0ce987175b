import numpy as np

from ...calls import jax_call, stepped_call
from ...work import Work


def inputs(small):
    return np.random.default_rng(22).integers(0, 2, (11, 71) if small else (2000, 2000), np.uint8), 3 if small else 16


def generation(cells, xp=np):
    rows = xp.roll(cells, 1, 0) + cells + xp.roll(cells, -1, 0)
    neighbours = xp.roll(rows, 1, 1) + rows + xp.roll(rows, -1, 1) - cells
    return ((neighbours == 3) | (neighbours == 2) & (cells == 1)).astype(np.uint8)


def reference(cells, steps):
    for _ in range(steps):
        cells = generation(cells)
    return cells


def work(start, _):
    return Work(read=start.nbytes, written=start.nbytes)


def with_numba(start, steps):
    from numba import njit, prange

    @njit(inline="always")
    def lives(a, b, c, left, j, right):
        neighbours = np.uint8(a[left] + a[j] + a[right] + b[left] + b[right] + c[left] + c[j] + c[right])
        return np.uint8(neighbours | b[j]) == np.uint8(3)

    @njit(parallel=True)
    def sweep(cells, to):
        h, w = cells.shape
        for row in prange(h):
            i = np.int64(row)
            a, b, c, new = cells[(i - 1) % h], cells[i], cells[(i + 1) % h], to[i]
            new[0], new[w - 1] = lives(a, b, c, w - 1, 0, 1), lives(a, b, c, w - 2, w - 1, 0)
            for j in range(w - 2):
                new[j + 1] = lives(a, b, c, j, j + 1, j + 2)

    return stepped_call(sweep, steps, start, np.empty_like(start), np.empty_like(start))


def with_jax(*args):
    import jax

    return jax_call(
        lambda start, steps: jax.lax.fori_loop(0, steps, lambda _, c: generation(c, jax.numpy), start), *args
    )
