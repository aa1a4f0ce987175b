import numpy as np

from ..calls import c_call, jax_call, numba_call
from ..work import Work

STRIP = 64


def inputs(small):
    return (np.random.default_rng(9).random((11, 23) if small else (2160, 3840), np.float32),)


def box(a):
    rows = a[:-2] + a[1:-1] + a[2:]
    return rows[:, :-2] + rows[:, 1:-1] + rows[:, 2:]


def reference(g):
    dx = g[:-2, 2:] - g[:-2, :-2] + 2 * (g[1:-1, 2:] - g[1:-1, :-2]) + g[2:, 2:] - g[2:, :-2]
    dy = g[2:, :-2] - g[:-2, :-2] + 2 * (g[2:, 1:-1] - g[:-2, 1:-1]) + g[2:, 2:] - g[:-2, 2:]
    xx, yy, xy = box(dx * dx), box(dy * dy), box(dx * dy)
    return xx * yy - xy * xy - 0.04 * (xx + yy) ** 2


def response(g: np.ndarray) -> np.ndarray:
    return np.empty((g.shape[0] - 4, g.shape[1] - 4), np.float32)


def work(g):
    # For each pixel: 10 for separable gradients, 3 products, 12 for their sums, and 7 for the response.
    return Work(read=g.nbytes, written=response(g).nbytes, f32_flops=32 * response(g).size)


def with_numba(g):
    from numba import njit, prange

    @njit(parallel=True, fastmath=True)
    def harris(g, out):
        h, w = g.shape
        two = np.float32(2)
        for strip in prange((h - 4 + STRIP - 1) // STRIP):
            top = strip * STRIP
            dx, dy, sums = np.empty((3, w), np.float32), np.empty((3, w), np.float32), np.empty((3, w), np.float32)
            xx, yy, xy = sums[0], sums[1], sums[2]
            for i in range(top, min(top + STRIP + 2, h - 2)):
                a, b, c, gx, gy = g[i], g[i + 1], g[i + 2], dx[i % 3], dy[i % 3]
                for j in range(w - 2):
                    gx[j] = a[j + 2] - a[j] + two * (b[j + 2] - b[j]) + c[j + 2] - c[j]
                    gy[j] = c[j] - a[j] + two * (c[j + 1] - a[j + 1]) + c[j + 2] - a[j + 2]
                if i >= top + 2:
                    for j in range(w - 2):
                        x0, x1, x2, y0, y1, y2 = dx[0, j], dx[1, j], dx[2, j], dy[0, j], dy[1, j], dy[2, j]
                        xx[j] = x0 * x0 + x1 * x1 + x2 * x2
                        yy[j] = y0 * y0 + y1 * y1 + y2 * y2
                        xy[j] = x0 * y0 + x1 * y1 + x2 * y2
                    row = out[i - 2]
                    for j in range(w - 4):
                        p = xx[j] + xx[j + 1] + xx[j + 2]
                        q = yy[j] + yy[j + 1] + yy[j + 2]
                        r = xy[j] + xy[j + 1] + xy[j + 2]
                        row[j] = p * q - r * r - np.float32(0.04) * (p + q) * (p + q)

    return numba_call(harris, g, out=response(g))


def with_jax(g):
    return jax_call(reference, g)


def with_c(lib, g):
    return c_call(lib.harris, *g.shape, g, out=response(g))
