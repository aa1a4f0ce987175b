import numpy as np

from ..calls import c_call, jax_call, numba_call
from ..work import Work

OUTLIERS = 1e-4  # a fused multiply-add changes the count of a few pixels on the boundary


def inputs(small):
    h, w, limit = (9, 19, 15) if small else (600, 800, 200)
    return np.linspace(-2.1, 0.7, w), np.linspace(-1.1, 1.05, h), limit


def reference(xs, ys, limit):
    c = (xs + 1j * ys[:, None]).ravel()
    z, inside, counts = np.zeros_like(c), np.arange(c.size), np.full(c.size, limit, np.int32)
    for count in range(1, limit):
        z = z * z + c
        stays = z.real**2 + z.imag**2 <= 4
        counts[inside[~stays]] = count
        z, c, inside = z[stays], c[stays], inside[stays]
    return counts.reshape(len(ys), len(xs))


def work(xs, ys, limit):
    counts = reference(xs, ys, limit)
    return Work(written=counts.nbytes, f64_flops=8 * int(counts.sum()))


def with_numba(xs, ys, limit):
    from numba import njit, prange, set_parallel_chunksize

    @njit(parallel=True, fastmath=True)
    def mandelbrot(xs, ys, limit, out):
        for i in prange(len(ys)):
            for j in range(len(xs)):
                x, y, count = 0.0, 0.0, 0
                while count < limit and x * x + y * y <= 4:
                    x, y = x * x - y * y + xs[j], 2 * x * y + ys[i]
                    count += 1
                out[i, j] = count

    set_parallel_chunksize(4)
    return numba_call(mandelbrot, xs, ys, limit, out=np.empty((len(ys), len(xs)), np.int32))


def with_jax(*args):
    import jax
    import jax.numpy as jnp

    def mandelbrot(xs, ys, limit):
        def advance(_, state):
            x, y, count = state
            return x * x - y * y + xs, 2 * x * y + ys[:, None], count + (x * x + y * y <= 4)

        zero = jnp.zeros((len(ys), len(xs)))  # unrolled steps of the whole grid beat a vmapped while_loop
        return jax.lax.fori_loop(0, limit, advance, (zero, zero, zero.astype(jnp.int32)), unroll=10)[2]

    return jax_call(mandelbrot, *args, x64=True)


def with_c(lib, xs, ys, limit):
    return c_call(lib.mandelbrot, len(ys), len(xs), xs, ys, limit, out=np.empty((len(ys), len(xs)), np.int32))
