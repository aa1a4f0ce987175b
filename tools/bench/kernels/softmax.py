import numpy as np

from ..calls import c_call, jax_call, numba_call
from ..work import Work


def inputs(small):
    return (np.random.default_rng(6).standard_normal((13, 37) if small else (8192, 1000), np.float32),)


def reference(x):
    e = np.exp(x - x.max(axis=1, keepdims=True))
    return e / e.sum(axis=1, keepdims=True)


def work(x):
    return Work(read=x.nbytes, written=x.nbytes, f32_flops=5 * x.size)


def with_numba(x):
    from numba import njit, prange

    @njit(parallel=True, fastmath=True)
    def softmax(x, out):
        n, d = x.shape
        for i in prange(n):
            top, total = x[i, 0], np.float32(0)
            for j in range(d):
                top = max(top, x[i, j])
            for j in range(d):
                out[i, j] = np.exp(x[i, j] - top)
                total += out[i, j]
            scale = np.float32(1) / total
            for j in range(d):
                out[i, j] *= scale

    return numba_call(softmax, x, out=np.empty_like(x))


def with_jax(x):
    import jax

    return jax_call(jax.nn.softmax, x)


def with_c(lib, x):
    return c_call(lib.softmax, *x.shape, x, out=np.empty_like(x))
