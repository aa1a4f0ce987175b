import numpy as np

from ...calls import jax_call, numba_call
from ...work import Work


def inputs(small):
    rng = np.random.default_rng(23)
    shape, steps = ((11, 19), 5) if small else ((1000, 1000), 40)
    return rng.standard_normal(shape, np.float32), 0.1 + 0.3 * rng.random(shape, np.float32), steps


def interior(u, before, speed):
    laplacian = u[:-2, 1:-1] + u[2:, 1:-1] + u[1:-1, :-2] + u[1:-1, 2:] - 4 * u[1:-1, 1:-1]
    return 2 * u[1:-1, 1:-1] - before[1:-1, 1:-1] + speed[1:-1, 1:-1] * laplacian


def reference(start, speed, steps):
    u, before = start.copy(), start.copy()
    for _ in range(steps):
        before[1:-1, 1:-1] = interior(u, before, speed)
        u, before = before, u
    return u


def work(start, speed, steps):
    return Work(read=2 * start.nbytes, written=start.nbytes, f32_flops=9 * steps * start[1:-1, 1:-1].size)


def with_numba(start, speed, steps):
    from numba import njit, prange

    @njit(parallel=True, fastmath=True)
    def sweep(u, before, speed):
        h, w = u.shape
        for i in prange(h - 2):
            above, row, below, new, factor = u[i], u[i + 1], u[i + 2], before[i + 1], speed[i + 1]
            for j in range(w - 2):
                laplacian = above[j + 1] + below[j + 1] + row[j] + row[j + 2] - np.float32(4) * row[j + 1]
                new[j + 1] = np.float32(2) * row[j + 1] - new[j + 1] + factor[j + 1] * laplacian

    def wave(start, speed, steps, spare, out):
        spare[:] = out[:] = start
        u, before = (spare, out) if steps % 2 else (out, spare)
        for _ in range(steps):
            sweep(u, before, speed)
            u, before = before, u

    return numba_call(wave, start, speed, steps, np.empty_like(start), out=np.empty_like(start))


def with_jax(*args):
    import jax
    import jax.numpy as jnp

    def wave(start, speed, steps):
        inside = jnp.pad(jnp.ones_like(start[1:-1, 1:-1], bool), 1)

        def advance(_, state):
            u, before = state
            return jnp.where(inside, jnp.pad(interior(u, before, speed), 1), u), u

        return jax.lax.fori_loop(0, steps, advance, (start, start), unroll=2)[0]

    return jax_call(wave, *args)
