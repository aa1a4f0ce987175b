import numpy as np

from ..calls import c_call, jax_call, stepped_call
from ..work import Work


def inputs(small):
    return np.random.default_rng(8).random((11, 19) if small else (2200, 2200)), 5 if small else 40


def interior(u):
    return 0.2 * (u[1:-1, 1:-1] + u[:-2, 1:-1] + u[2:, 1:-1] + u[1:-1, :-2] + u[1:-1, 2:])


def reference(start, steps):
    u = start.copy()
    for _ in range(steps):
        u[1:-1, 1:-1] = interior(u)
    return u


def work(start, steps):
    # Tiles that take many steps at once could cross memory only once.
    return Work(read=start.nbytes, written=start.nbytes, f64_flops=5 * steps * start[1:-1, 1:-1].size)


def with_numba(start, steps):
    from numba import njit, prange

    @njit(parallel=True, fastmath=True)
    def sweep(u, to):
        h, w = u.shape
        for i in prange(h):
            if i == 0 or i == h - 1:
                for j in range(w):
                    to[i, j] = u[i, j]
            else:
                above, row, below, new = u[i - 1], u[i], u[i + 1], to[i]
                new[0], new[-1] = row[0], row[-1]
                for j in range(w - 2):
                    new[j + 1] = 0.2 * (row[j + 1] + above[j + 1] + below[j + 1] + row[j] + row[j + 2])

    return stepped_call(sweep, steps, start, np.empty_like(start), np.empty_like(start))


def with_jax(start, steps):
    import jax
    import jax.numpy as jnp

    def jacobi(start, steps):  # pad and where fuse into one pass; .at[1:-1, 1:-1].set is several times slower
        inside = jnp.pad(jnp.ones_like(start[1:-1, 1:-1], bool), 1)
        return jax.lax.fori_loop(0, steps, lambda _, u: jnp.where(inside, jnp.pad(interior(u), 1), u), start)

    return jax_call(jacobi, start, steps, x64=True)


def with_c(lib, start, steps):
    return c_call(lib.jacobi, *start.shape, start, steps, np.empty_like(start), out=np.empty_like(start))
