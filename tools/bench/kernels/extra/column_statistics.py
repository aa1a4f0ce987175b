import numpy as np

from ...calls import jax_call
from ...work import Work


def inputs(small):
    return (np.random.default_rng(33).normal(5, 2, (53, 11) if small else (200_000, 50)),)


def reference(x):
    return x.mean(axis=0), x.std(axis=0), x.min(axis=0), x.max(axis=0)


def work(x):
    return Work(read=x.nbytes, f64_flops=6 * x.size)


def with_numba(x):
    from numba import get_num_threads, njit, prange

    @njit(parallel=True, fastmath=True)
    def accumulate(x, found):
        (n, d), parts = x.shape, found.shape[1]
        for part in prange(parts):
            shift, sums, squares, least, most = x[0].copy(), np.zeros(d), np.zeros(d), x[0].copy(), x[0].copy()
            for i in range(n * part // parts, n * (part + 1) // parts):
                for j in range(d):
                    value = x[i, j]
                    sums[j] += value - shift[j]
                    squares[j] += (value - shift[j]) * (value - shift[j])
                    least[j], most[j] = min(least[j], value), max(most[j], value)
            found[0, part], found[1, part], found[2, part], found[3, part] = sums, squares, least, most

    def column_statistics():  # one pass; offsets from the first row keep it accurate
        found = np.empty((4, get_num_threads(), x.shape[1]))
        accumulate(x, found)
        offset, square = found[:2].sum(axis=1) / len(x)
        return x[0] + offset, np.sqrt(square - offset**2), found[2].min(axis=0), found[3].max(axis=0)

    return column_statistics


def with_jax(x):
    return jax_call(reference, x, x64=True)
