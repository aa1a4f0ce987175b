import numpy as np

from ..calls import c_call, jax_call, numba_call
from ..work import Work


def inputs(small):
    rng = np.random.default_rng(1)
    n = 1001 if small else 32 << 20
    return rng.random(n, np.float32), rng.random(n, np.float32)


def reference(x, y):
    return x + y


def work(x, y):
    return Work(read=x.nbytes + y.nbytes, written=x.nbytes, f32_flops=len(x))


def with_numba(x, y):
    from numba import njit, prange

    @njit(parallel=True, fastmath=True)
    def add(x, y, out):
        for i in prange(len(x)):
            out[i] = x[i] + y[i]

    return numba_call(add, x, y, out=np.empty_like(x))


def with_jax(x, y):
    return jax_call(reference, x, y)


def with_c(lib, x, y):
    return c_call(lib.add, len(x), x, y, out=np.empty_like(x))
