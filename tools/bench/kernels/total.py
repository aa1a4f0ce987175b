import numpy as np

from ..calls import c_call, jax_call, numba_call
from ..work import Work

TOLERANCE = 1e-4  # the loop peers keep a million terms in each f32 accumulator


def inputs(small):
    return (np.random.default_rng(2).random(1001 if small else 32 << 20, np.float32),)


def reference(x):
    return x.sum()


def work(x):
    return Work(read=x.nbytes, f32_flops=len(x))


def with_numba(x):
    from numba import njit, prange

    @njit(parallel=True, fastmath=True)
    def total(x, out):
        result = np.float32(0)
        for i in prange(len(x)):
            result += x[i]
        out[()] = result

    return numba_call(total, x, out=np.empty((), np.float32))


def with_jax(x):
    return jax_call(reference, x)


def with_c(lib, x):
    return c_call(lib.total, len(x), x, out=np.empty((), np.float32))
