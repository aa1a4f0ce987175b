import numpy as np

from ...calls import jax_call, numba_call
from ...work import Work

TOLERANCE = 0


def inputs(small):
    return (np.random.default_rng(31).standard_normal((3, 7, 39) if small else (512, 224, 224), np.float32),)


def reference(x, xp=np):
    rows = xp.maximum(x[:, :-1:2], x[:, 1::2])
    return xp.maximum(rows[:, :, :-1:2], rows[:, :, 1::2])


def work(x):
    return Work(read=x.nbytes, written=x.nbytes // 4, f32_flops=3 * x.size // 4)


def with_numba(x):
    from numba import njit, prange

    @njit(parallel=True, fastmath=True)
    def max_pool(x, out):
        c, h, w = out.shape
        for k in prange(c):
            for i in range(h):
                a, b, new = x[k, 2 * i], x[k, 2 * i + 1], out[k, i]
                for j in range(w):
                    new[j] = max(a[2 * j], b[2 * j], a[2 * j + 1], b[2 * j + 1])

    c, h, w = x.shape
    return numba_call(max_pool, x, out=np.empty((c, h // 2, w // 2), np.float32))


def with_jax(x):
    import jax.numpy as jnp

    return jax_call(lambda x: reference(x, jnp), x)
