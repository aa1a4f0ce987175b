import numpy as np

from ...calls import jax_call, numba_call
from ...work import Work


def inputs(small):
    x = np.random.default_rng(25).standard_normal((41, 19) if small else (8000, 1000), np.float32)
    return x, np.array([0.0675, 0.135, 0.0675], np.float32), np.array([1, -1.143, 0.4128], np.float32)


def reference(x, b, a):
    from scipy.signal import lfilter

    return lfilter(b, a, x, axis=0)


def work(x, *_):
    return Work(read=x.nbytes, written=x.nbytes, f32_flops=9 * x.size)


def with_numba(x, b, a):
    from numba import get_num_threads, njit, prange

    @njit(parallel=True, fastmath=True)
    def iir(x, b, a, parts, out):
        n, c = x.shape
        b0, b1, b2, a1, a2 = b[0], b[1], b[2], a[1], a[2]
        for part in prange(parts):
            low, high = c * part // parts, c * (part + 1) // parts
            first, second = np.zeros(high - low, np.float32), np.zeros(high - low, np.float32)
            for t in range(n):
                samples, y = x[t][low:high], out[t][low:high]
                for j in range(len(y)):
                    sample = samples[j]
                    filtered = b0 * sample + first[j]
                    first[j] = b1 * sample - a1 * filtered + second[j]
                    second[j] = b2 * sample - a2 * filtered
                    y[j] = filtered

    return numba_call(iir, x, b, a, get_num_threads(), out=np.empty_like(x))


def with_jax(*args):
    import jax

    def iir(x, b, a):
        def advance(state, samples):
            y = b[0] * samples + state[0]
            return (b[1] * samples - a[1] * y + state[1], b[2] * samples - a[2] * y), y

        zero = jax.numpy.zeros_like(x[0])
        return jax.lax.scan(advance, (zero, zero), x)[1]

    return jax_call(iir, *args)
