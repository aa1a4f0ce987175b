import numpy as np

from ...calls import jax_call, numba_call
from ...work import Work


def inputs(small):
    rng = np.random.default_rng(26)
    n, m, d = (13, 19, 11) if small else (2000, 2000, 32)
    return rng.standard_normal((n, d), np.float32), rng.standard_normal((m, d), np.float32)


def reference(p, q, xp=np):
    """The usual matrix product. No two points are close enough for it to lose accuracy."""
    return xp.sqrt((p * p).sum(axis=1)[:, None] + (q * q).sum(axis=1) - 2 * p @ q.T)


def work(p, q):
    return Work(read=p.nbytes + q.nbytes, written=4 * len(p) * len(q), f32_flops=2 * p.size * len(q))


def with_numba(p, q):
    from numba import njit, prange

    @njit(parallel=True, fastmath=True)
    def distances(p, q, out):
        (n, d), m = p.shape, len(q)
        columns = np.ascontiguousarray(q.T)
        for i in prange(n):
            row = out[i]
            for j in range(m):
                row[j] = 0
            for k in range(0, d - 3, 4):
                p0, p1, p2, p3 = p[i, k], p[i, k + 1], p[i, k + 2], p[i, k + 3]
                q0, q1, q2, q3 = columns[k], columns[k + 1], columns[k + 2], columns[k + 3]
                for j in range(m):
                    e0, e1, e2, e3 = p0 - q0[j], p1 - q1[j], p2 - q2[j], p3 - q3[j]
                    row[j] += e0 * e0 + e1 * e1 + e2 * e2 + e3 * e3
            for k in range(d - d % 4, d):
                for j in range(m):
                    row[j] += (p[i, k] - columns[k, j]) * (p[i, k] - columns[k, j])
            for j in range(m):
                row[j] = np.sqrt(row[j])

    return numba_call(distances, p, q, out=np.empty((len(p), len(q)), np.float32))


def with_jax(*args):
    import jax.numpy as jnp

    return jax_call(lambda p, q: reference(p, q, jnp), *args)
