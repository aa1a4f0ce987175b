import numpy as np

from ...calls import jax_call, numba_call
from ...work import Work


def inputs(small):
    rng = np.random.default_rng(30)
    n, m = (13, 37) if small else (6000, 4000)
    return rng.standard_normal((n, m), np.float32), rng.standard_normal(m, np.float32)


def reference(a, x):
    return a @ x


def work(a, _):
    return Work(read=a.nbytes, f32_flops=2 * a.size)


def with_numba(a, x):
    from numba import njit, prange

    @njit(parallel=True, fastmath=True)
    def matvec(a, x, out):
        for i in prange(len(a)):
            total = np.float32(0)
            for j in range(len(x)):
                total += a[i, j] * x[j]
            out[i] = total

    return numba_call(matvec, a, x, out=np.empty(len(a), np.float32))


def with_jax(*args):
    return jax_call(reference, *args)
