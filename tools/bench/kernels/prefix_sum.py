import numpy as np

from ..calls import c_call, jax_call, numba_call
from ..work import Work


def inputs(small):
    return (np.random.default_rng(15).random(1001 if small else 8 << 20),)


def reference(x):
    return x.cumsum()


def work(x):
    return Work(read=x.nbytes, written=x.nbytes, f64_flops=len(x))


def with_numba(x):
    from numba import get_num_threads, njit, prange

    @njit(parallel=True, fastmath=True)
    def total(x):
        result = 0.0
        for i in prange(len(x)):
            result += x[i]
        return result

    @njit(parallel=True, fastmath=True)
    def prefix_sum(x, before, out):
        n, parts = len(x), len(before)
        for part in range(1, parts):
            before[part] = before[part - 1] + total(x[n * (part - 1) // parts : n * part // parts])
        for part in prange(parts):
            first, last = n * part // parts, n * (part + 1) // parts
            source, target, running = x[first:last], out[first:last], before[part]
            for i in range(len(source)):
                running += source[i]
                target[i] = running

    return numba_call(prefix_sum, x, np.zeros(get_num_threads()), out=np.empty_like(x))


def with_jax(x):
    return jax_call(reference, x, x64=True)


def with_c(lib, x):
    return c_call(lib.prefix_sum, len(x), x, out=np.empty_like(x))
