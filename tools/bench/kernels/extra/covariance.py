import numpy as np

from ...calls import jax_call, numba_call
from ...work import Work


def inputs(small):
    return (np.random.default_rng(27).random((37, 11) if small else (20_000, 100)),)


def reference(x):
    centred = x - x.mean(axis=0)
    return centred.T @ centred / (len(x) - 1)


def work(x):
    # The result is symmetric, so half of the products are enough.
    return Work(read=x.nbytes, f64_flops=x.size * (x.shape[1] + 3))


def with_numba(x):
    from numba import get_num_threads, njit, prange

    @njit(parallel=True, fastmath=True)
    def covariance(x, parts, out):
        n, d = x.shape
        totals, sums = np.zeros((parts, d)), np.zeros((parts, d, d))
        for part in prange(parts):
            for i in range(n * part // parts, n * (part + 1) // parts):
                for j in range(d):
                    totals[part, j] += x[i, j]
        means = totals.sum(axis=0) / n
        for part in prange(parts):
            rows, c = x[n * part // parts : n * (part + 1) // parts], np.empty((4, d))
            for first in range(0, len(rows), 4):
                for r in range(4):
                    for j in range(d):
                        c[r, j] = rows[first + r, j] - means[j] if first + r < len(rows) else 0
                for p in range(d):
                    c0, c1, c2, c3, row = c[0, p], c[1, p], c[2, p], c[3, p], sums[part, p]
                    for q in range(min(p // 16 * 16 + 16, d)):  # the lower triangle, in whole vectors
                        row[q] += c0 * c[0, q] + c1 * c[1, q] + c2 * c[2, q] + c3 * c[3, q]
        lower = sums.sum(axis=0)
        for p in range(d):
            for q in range(p + 1):
                out[p, q] = out[q, p] = lower[p, q] / (n - 1)

    return numba_call(covariance, x, get_num_threads(), out=np.empty((x.shape[1], x.shape[1])))


def with_jax(x):
    return jax_call(reference, x, x64=True)
