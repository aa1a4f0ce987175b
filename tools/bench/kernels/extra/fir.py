import numpy as np

from ...calls import jax_call, numba_call
from ...work import Work

BLOCK = 2048


def inputs(small):
    rng = np.random.default_rng(24)
    n, k = (301, 7) if small else (4 << 20, 63)
    return rng.standard_normal(n, np.float32), rng.standard_normal(k, np.float32)


def reference(x, taps):
    return np.correlate(x, taps)


def work(x, taps):
    return Work(read=x.nbytes, written=x.nbytes, f32_flops=2 * len(taps) * (len(x) - len(taps) + 1))


def with_numba(x, taps):
    from numba import njit, prange

    @njit(parallel=True, fastmath=True)
    def fir(x, taps, out):
        k = len(taps)
        for block in prange((len(out) + BLOCK - 1) // BLOCK):
            first = np.int64(block) * BLOCK
            y = out[first : first + BLOCK]
            for i in range(len(y)):
                y[i] = 0
            for j in range(0, k - 3, 4):
                window, a, b, c, d = x[first + j :], taps[j], taps[j + 1], taps[j + 2], taps[j + 3]
                for i in range(len(y)):
                    y[i] += a * window[i] + b * window[i + 1] + c * window[i + 2] + d * window[i + 3]
            for j in range(k - k % 4, k):
                window, a = x[first + j :], taps[j]
                for i in range(len(y)):
                    y[i] += a * window[i]

    return numba_call(fir, x, taps, out=np.empty(len(x) - len(taps) + 1, np.float32))


def with_jax(*args):
    def fir(x, taps):  # the shifted copies fuse into one pass
        return sum(tap * x[j : j + len(x) - len(taps) + 1] for j, tap in enumerate(taps))

    return jax_call(fir, *args)
