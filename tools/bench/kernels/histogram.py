import numpy as np

from ..calls import c_call, jax_call
from ..work import Work


def inputs(small):
    return (np.random.default_rng(14).integers(0, 256, 1001 if small else 16 << 20, np.uint8),)


def reference(pixels):
    return np.bincount(pixels, minlength=256)


def work(pixels):
    return Work(read=pixels.nbytes)


def with_numba(pixels):
    from numba import get_num_threads, njit, prange

    @njit(parallel=True, fastmath=True)
    def accumulate(pixels, counts):
        n, parts = len(pixels), len(counts)
        for part in prange(parts):
            chunk, mine = pixels[n * part // parts : n * (part + 1) // parts], counts[part]
            for i in range(len(chunk)):
                mine[chunk[i]] += 1

    def histogram():
        counts = np.zeros((get_num_threads(), 256), np.int64)
        accumulate(pixels, counts)
        return counts.sum(axis=0)

    return histogram


def with_jax(pixels):
    import jax.numpy as jnp

    return jax_call(lambda pixels: jnp.zeros(256, jnp.int32).at[pixels].add(1, mode="promise_in_bounds"), pixels)


def with_c(lib, pixels):
    return c_call(lib.histogram, len(pixels), pixels, out=np.empty(256, np.int64))
