import numpy as np

from ..calls import c_call, jax_call, numba_call
from ..work import Work


def inputs(small):
    rng = np.random.default_rng(11)
    n, h, w, c, k = (2, 5, 7, 3, 5) if small else (8, 58, 58, 64, 64)
    return tuple(rng.standard_normal(shape, np.float32) for shape in [(n, h, w, c), (3, 3, c, k), k])


def reference(x, weights, bias):
    windows = np.lib.stride_tricks.sliding_window_view(x, (3, 3), axis=(1, 2))
    return np.maximum(np.tensordot(windows, weights, axes=((4, 5, 3), (0, 1, 2))) + bias, 0)


def features(x: np.ndarray, bias: np.ndarray) -> np.ndarray:
    n, h, w, _ = x.shape
    return np.empty((n, h - 2, w - 2, len(bias)), np.float32)


def work(x, weights, bias):
    out = features(x, bias)
    return Work(read=x.nbytes + weights.nbytes, written=out.nbytes, f32_flops=2 * 9 * x.shape[3] * out.size)


def with_numba(x, weights, bias):
    from numba import njit, prange

    @njit(parallel=True, fastmath=True)
    def conv2d(x, weights, bias, out):
        n, h, w, k = out.shape
        for row in prange(n * h):
            b, i = divmod(np.int64(row), h)
            for j in range(w):
                sums = out[b, i, j]
                for o in range(k):
                    sums[o] = bias[o]
                for p in range(3):
                    for r in range(x.shape[3]):
                        x0, x1, x2 = x[b, i + p, j, r], x[b, i + p, j + 1, r], x[b, i + p, j + 2, r]
                        for o in range(k):
                            sums[o] += x0 * weights[p, 0, r, o] + x1 * weights[p, 1, r, o] + x2 * weights[p, 2, r, o]
                for o in range(k):
                    sums[o] = max(sums[o], np.float32(0))

    return numba_call(conv2d, x, weights, bias, out=features(x, bias))


def with_jax(*args):
    import jax

    def conv2d(x, weights, bias):
        sums = jax.lax.conv_general_dilated(x, weights, (1, 1), "VALID", dimension_numbers=("NHWC", "HWIO", "NHWC"))
        return jax.nn.relu(sums + bias)

    return jax_call(conv2d, *args)


def with_c(lib, x, weights, bias):
    return c_call(lib.conv2d, *x.shape, len(bias), x, weights, bias, out=features(x, bias))
