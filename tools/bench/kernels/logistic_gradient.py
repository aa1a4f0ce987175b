import numpy as np

from ..calls import c_call, jax_call, numba_call
from ..work import Work

TOLERANCE = 1e-4  # long f32 sums


def inputs(small):
    rng = np.random.default_rng(5)
    n, d = (53, 19) if small else (100_000, 256)
    x = rng.random((n, d), np.float32)
    x -= 0.5
    return x, rng.standard_normal(d, np.float32) / 4, rng.integers(0, 2, n).astype(np.float32)


def reference(x, w, y):
    return x.T @ (1 / (1 + np.exp(-(x @ w))) - y)


def work(x, w, y):
    return Work(read=x.nbytes + y.nbytes, f32_flops=4 * x.size)


def with_numba(x, w, y):
    from numba import get_num_threads, njit, prange

    @njit(parallel=True, fastmath=True)
    def logistic_gradient(x, w, y, parts, gradient):
        n, d = x.shape
        for part in prange(len(parts)):
            mine = np.zeros(d, np.float32)
            for i in range(n * part // len(parts), n * (part + 1) // len(parts)):
                row, z = x[i], np.float32(0)
                for j in range(d):
                    z += row[j] * w[j]
                error = np.float32(1) / (np.float32(1) + np.exp(-z)) - y[i]
                for j in range(d):
                    mine[j] += error * row[j]
            for j in range(d):
                parts[part, j] = mine[j]
        for j in range(d):
            gradient[j] = 0
            for part in range(len(parts)):
                gradient[j] += parts[part, j]

    parts = np.empty((get_num_threads(), len(w)), np.float32)
    return numba_call(logistic_gradient, x, w, y, parts, out=np.empty_like(w))


def with_jax(*args):
    import jax

    return jax_call(lambda x, w, y: (jax.nn.sigmoid(x @ w) - y) @ x, *args)


def with_c(lib, x, w, y):
    return c_call(lib.logistic_gradient, *x.shape, x, w, y, out=np.empty_like(w))
