import numpy as np

from ..calls import c_call, jax_call, numba_call
from ..work import Work

TOLERANCE = 0
TILE = 16


def inputs(small):
    return (np.random.default_rng(17).random((37, 53) if small else (4096, 4096), np.float32),)


def reference(x):
    return x.T.copy()


def work(x):
    return Work(read=x.nbytes, written=x.nbytes)


def with_numba(x):
    from numba import njit, prange

    @njit(parallel=True, fastmath=True)
    def transposed(x, out):
        n, m = x.shape
        for block in prange((n + TILE - 1) // TILE):
            top = block * TILE
            for left in range(0, m, TILE):
                tile, target = x[top : top + TILE, left : left + TILE], out[left : left + TILE, top : top + TILE]
                for j in range(tile.shape[1]):
                    for i in range(tile.shape[0]):
                        target[j, i] = tile[i, j]

    return numba_call(transposed, x, out=np.empty(x.shape[::-1], np.float32))


def with_jax(x):
    return jax_call(lambda x: x.T, x)


def with_c(lib, x):
    return c_call(lib.transposed, *x.shape, x, out=np.empty(x.shape[::-1], np.float32))
