import numpy as np

from ...calls import jax_call, numba_call
from ...work import Work


def inputs(small):
    return (np.random.default_rng(34).integers(0, 256, (5, 71, 3) if small else (4000, 6000, 3), np.uint8),)


def reference(rgb):
    red, green, blue = (rgb[..., channel].astype(np.uint16) for channel in range(3))
    return ((77 * red + 150 * green + 29 * blue) >> 8).astype(np.uint8)


def work(rgb):
    return Work(read=rgb.nbytes, written=rgb.nbytes // 3)


def with_numba(rgb):
    from numba import njit, prange

    @njit(parallel=True)
    def grayscale(rows, out):
        for i in prange(len(out)):
            row, new = rows[i], out[i]
            for j in range(len(new)):
                new[j] = np.uint16(77 * row[3 * j] + 150 * row[3 * j + 1] + 29 * row[3 * j + 2]) >> 8

    return numba_call(grayscale, rgb.reshape(len(rgb), -1), out=np.empty(rgb.shape[:2], np.uint8))


def with_jax(rgb):
    return jax_call(reference, rgb)
