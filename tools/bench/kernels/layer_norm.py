import numpy as np

from ..calls import c_call, jax_call, numba_call
from ..work import Work


def inputs(small):
    rng = np.random.default_rng(7)
    n, d = (13, 37) if small else (16384, 768)
    return rng.random((n, d), np.float32), rng.standard_normal(d, np.float32), rng.standard_normal(d, np.float32)


def reference(x, gain, bias, xp=np):
    centred = x - x.mean(axis=1, keepdims=True)
    return centred / xp.sqrt(x.var(axis=1, keepdims=True) + 1e-5) * gain + bias


def work(x, *_):
    return Work(read=x.nbytes, written=x.nbytes, f32_flops=7 * x.size)


def with_numba(x, gain, bias):
    from numba import njit, prange

    @njit(parallel=True, fastmath=True)
    def layer_norm(x, gain, bias, out):
        n, d = x.shape
        for i in prange(n):
            total, squares = np.float32(0), np.float32(0)
            for j in range(d):
                total += x[i, j]
            mean = total / np.float32(d)
            for j in range(d):
                squares += (x[i, j] - mean) * (x[i, j] - mean)
            scale = np.float32(1) / np.sqrt(squares / np.float32(d) + np.float32(1e-5))
            for j in range(d):
                out[i, j] = (x[i, j] - mean) * scale * gain[j] + bias[j]

    return numba_call(layer_norm, x, gain, bias, out=np.empty_like(x))


def with_jax(*args):
    import jax.numpy as jnp

    return jax_call(lambda *args: reference(*args, jnp), *args)


def with_c(lib, x, gain, bias):
    return c_call(lib.layer_norm, *x.shape, x, gain, bias, out=np.empty_like(x))
