import numpy as np

from ...calls import jax_call, numba_call
from ...work import Work

ROWS = 64


def inputs(small):
    rng = np.random.default_rng(28)
    n, m, d = (13, 37, 11) if small else (2000, 2000, 64)
    return tuple(rng.standard_normal((rows, d), np.float32) for rows in (n, m, m))


def reference(q, k, v, xp=np):
    scores = q / q.shape[1] ** 0.5 @ k.T
    e = xp.exp(scores - scores.max(axis=1, keepdims=True))
    return e @ v / e.sum(axis=1, keepdims=True)


def work(q, k, v):
    return Work(read=q.nbytes + k.nbytes + v.nbytes, written=q.nbytes, f32_flops=4 * len(q) * (k.size + len(k)))


def with_numba(q, k, v):
    from numba import njit, prange
    from scipy.linalg import cython_blas  # noqa: F401  # loads the BLAS that Numba calls, so that it can be limited
    from threadpoolctl import threadpool_limits

    @njit(parallel=True, fastmath=True)
    def attention(q, k, v, out):
        n, d = q.shape
        scale = np.float32(1 / np.sqrt(d))
        for block in prange((n + ROWS - 1) // ROWS):
            top = np.int64(block) * ROWS
            scores = np.dot(q[top : top + ROWS], k.T)
            for row in scores:
                most, total = row[0], np.float32(0)
                for j in range(len(row)):
                    most = max(most, row[j])
                for j in range(len(row)):
                    row[j] = np.exp((row[j] - most) * scale)
                    total += row[j]
                for j in range(len(row)):
                    row[j] /= total
            np.dot(scores, v, out[top : top + ROWS])

    threadpool_limits(1, "blas")  # the blocks are parallel already
    return numba_call(attention, q, k, v, out=np.empty_like(q))


def with_jax(*args):
    import jax.numpy as jnp

    return jax_call(lambda q, k, v: reference(q, k, v, jnp), *args)
