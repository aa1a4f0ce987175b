import numpy as np

from ..calls import c_call, jax_call, numba_call
from ..work import Work


def inputs(small):
    rng = np.random.default_rng(3)
    n = 501 if small else 512 << 10
    return rng.standard_normal(n, np.float32), rng.standard_normal(n, np.float32)


def reference(x, y, xp=np):
    length = xp.sqrt(x * x + y * y)
    return x / length, y / length


def work(x, y):
    return Work(read=2 * x.nbytes, written=2 * x.nbytes, f32_flops=6 * len(x))


def with_numba(x, y):
    from numba import njit, prange

    @njit(parallel=True, fastmath=True)
    def normalize(x, y, u, v):
        for i in prange(len(x)):
            scale = np.float32(1) / np.sqrt(x[i] * x[i] + y[i] * y[i])
            u[i], v[i] = x[i] * scale, y[i] * scale

    return numba_call(normalize, x, y, out=(np.empty_like(x), np.empty_like(y)))


def with_jax(x, y):
    import jax.numpy as jnp

    return jax_call(lambda x, y: reference(x, y, jnp), x, y)


def with_c(lib, x, y):
    return c_call(lib.normalize, len(x), x, y, out=(np.empty_like(x), np.empty_like(y)))
