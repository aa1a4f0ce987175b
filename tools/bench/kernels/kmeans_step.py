import numpy as np

from ..calls import c_call, jax_call
from ..work import Work


def inputs(small):
    """The clusters lie far apart, so rounding never changes which centre is nearest."""
    rng = np.random.default_rng(13)
    n, d, k = (41, 7, 5) if small else (200_000, 32, 32)
    means = 10 * rng.standard_normal((k, d), np.float32)
    points = means[rng.integers(0, k, n)] + rng.standard_normal((n, d), np.float32)
    return points, means + rng.standard_normal((k, d), np.float32)


def reference(points, centres):
    from scipy.sparse import csc_array

    n, k = len(points), len(centres)
    nearest = (0.5 * (centres * centres).sum(axis=1) - points @ centres.T).argmin(axis=1)
    members = csc_array((np.ones(n, np.float32), nearest, np.arange(n + 1)), shape=(k, n))
    counts = np.bincount(nearest, minlength=k)
    return members @ points / np.maximum(counts, 1).astype(np.float32)[:, None], counts


def work(points, centres):
    # As a matrix product, a distance takes two operations for each coordinate, not three.
    return Work(read=points.nbytes, f32_flops=(2 * len(centres) + 1) * points.size)


def with_numba(points, centres):
    from numba import get_num_threads, njit, prange

    @njit(parallel=True, fastmath=True)
    def accumulate(points, centres, sums, counts):
        (n, d), (parts, k) = points.shape, counts.shape
        for part in prange(parts):
            for i in range(n * part // parts, n * (part + 1) // parts):
                point, nearest, least = points[i], 0, np.finfo(np.float32).max
                for c in range(k):
                    distance = np.float32(0)
                    for j in range(d):
                        distance += (point[j] - centres[c, j]) * (point[j] - centres[c, j])
                    if distance < least:
                        nearest, least = c, distance
                for j in range(d):
                    sums[part, nearest, j] += point[j]
                counts[part, nearest] += 1

    def kmeans_step():
        sums = np.zeros((get_num_threads(), *centres.shape), np.float32)
        counts = np.zeros(sums.shape[:2], np.int64)
        accumulate(points, centres, sums, counts)
        counts = counts.sum(axis=0)
        return sums.sum(axis=0) / np.maximum(counts, 1).astype(np.float32)[:, None], counts

    return kmeans_step


def with_jax(*args):
    import jax
    import jax.numpy as jnp

    def kmeans_step(points, centres):
        nearest = (0.5 * (centres * centres).sum(axis=1) - points @ centres.T).argmin(axis=1)
        counts = jnp.bincount(nearest, length=len(centres))
        return jax.ops.segment_sum(points, nearest, len(centres)) / jnp.maximum(counts, 1)[:, None], counts

    return jax_call(kmeans_step, *args)


def with_c(lib, points, centres):
    out = np.empty_like(centres), np.empty(len(centres), np.int64)
    return c_call(lib.kmeans_step, *points.shape, len(centres), points, centres, out=out)
