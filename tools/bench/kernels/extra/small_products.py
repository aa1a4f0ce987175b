import numpy as np

from ...calls import jax_call, numba_call
from ...work import Work


def inputs(small):
    rng = np.random.default_rng(29)
    shape = (19 if small else 400_000, 4, 4)
    return rng.standard_normal(shape, np.float32), rng.standard_normal(shape, np.float32)


def reference(a, b):
    return a @ b


def work(a, b):
    return Work(read=a.nbytes + b.nbytes, written=a.nbytes, f32_flops=7 * a.size)


def with_numba(a, b):
    from numba import njit, prange

    @njit(parallel=True, fastmath=True)
    def small_products(a, b, out):
        flat = out.reshape(-1, 16)
        for e in prange(len(a)):
            x, y, z = a[e], b[e], flat[e]
            for i in range(0, 16, 4):
                x0, x1, x2, x3 = x[i], x[i + 1], x[i + 2], x[i + 3]
                z[i], z[i + 1], z[i + 2], z[i + 3] = (
                    x0 * y[0] + x1 * y[4] + x2 * y[8] + x3 * y[12],
                    x0 * y[1] + x1 * y[5] + x2 * y[9] + x3 * y[13],
                    x0 * y[2] + x1 * y[6] + x2 * y[10] + x3 * y[14],
                    x0 * y[3] + x1 * y[7] + x2 * y[11] + x3 * y[15],
                )

    return numba_call(small_products, a.reshape(-1, 16), b.reshape(-1, 16), out=np.empty_like(a))


def with_jax(*args):
    return jax_call(lambda a, b: sum(a[:, :, k, None] * b[:, None, k] for k in range(4)), *args)
