import numpy as np

from ..calls import c_call, jax_call, numba_call
from ..work import Work

ROWS, DEPTH = 32, 64


def inputs(small):
    rng = np.random.default_rng(10)
    n, k, m = (11, 13, 19) if small else (1024, 1024, 1024)
    return rng.standard_normal((n, k), np.float32), rng.standard_normal((k, m), np.float32)


def reference(a, b):
    return a @ b


def work(a, b):
    size = len(a) * b.shape[1]
    return Work(read=a.nbytes + b.nbytes, written=4 * size, f32_flops=2 * len(b) * size)


def with_numba(a, b):
    from numba import njit, prange

    @njit(parallel=True, fastmath=True)
    def matmul(a, b, c):
        (n, k), m = a.shape, b.shape[1]
        for block in prange((n + ROWS - 1) // ROWS):
            top, bottom = block * ROWS, min(block * ROWS + ROWS, n)
            for i in range(top, bottom):
                for j in range(m):
                    c[i, j] = 0
            for first in range(0, k, DEPTH):
                for i in range(top, bottom):
                    for p in range(first, min(first + DEPTH, k)):
                        scale = a[i, p]
                        for j in range(m):
                            c[i, j] += scale * b[p, j]

    return numba_call(matmul, a, b, out=np.empty((len(a), b.shape[1]), np.float32))


def with_jax(a, b):
    return jax_call(reference, a, b)


def with_c(lib, a, b):
    return c_call(lib.matmul, *a.shape, b.shape[1], a, b, out=np.empty((len(a), b.shape[1]), np.float32))
