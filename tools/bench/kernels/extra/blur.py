import numpy as np

from ...calls import jax_call, numba_call
from ...work import Work

STRIP = 32


def inputs(small):
    return (np.random.default_rng(21).random((11, 23) if small else (2160, 3840), np.float32),)


def reference(image, xp=np):
    p = xp.pad(image, 2, mode="edge")
    rows = (p[:-4] + 4 * p[1:-3] + 6 * p[2:-2] + 4 * p[3:-1] + p[4:]) / 16
    return (rows[:, :-4] + 4 * rows[:, 1:-3] + 6 * rows[:, 2:-2] + 4 * rows[:, 3:-1] + rows[:, 4:]) / 16


def work(image):
    return Work(read=image.nbytes, written=image.nbytes, f32_flops=13 * image.size)


def with_numba(image):
    from numba import njit, prange

    @njit(parallel=True, fastmath=True)
    def blur(image, out):
        h, w = image.shape
        four, six, scale = np.float32(4), np.float32(6), np.float32(1 / 256)
        for strip in prange((h + STRIP - 1) // STRIP):
            row = np.empty(w + 4, np.float32)
            for i in range(strip * STRIP, min(strip * STRIP + STRIP, h)):
                a, b, c = image[max(i - 2, 0)], image[max(i - 1, 0)], image[i]
                d, e, new = image[min(i + 1, h - 1)], image[min(i + 2, h - 1)], out[i]
                for j in range(w):
                    row[j + 2] = a[j] + e[j] + four * (b[j] + d[j]) + six * c[j]
                row[0] = row[1] = row[2]
                row[w + 3] = row[w + 2] = row[w + 1]
                for j in range(w):
                    new[j] = (row[j] + row[j + 4] + four * (row[j + 1] + row[j + 3]) + six * row[j + 2]) * scale

    return numba_call(blur, image, out=np.empty_like(image))


def with_jax(image):
    import jax.numpy as jnp

    return jax_call(lambda image: reference(image, jnp), image)
