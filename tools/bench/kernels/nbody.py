import numpy as np

from ..calls import c_call, jax_call, numba_call
from ..work import Work


def inputs(small):
    rng = np.random.default_rng(12)
    n = 19 if small else 4096
    return rng.standard_normal((n, 3), np.float32), rng.random(n, np.float32)


def reference(position, mass):
    dx, dy, dz = (axis - axis[:, None] for axis in position.T)
    squared = dx * dx + dy * dy + dz * dz + 0.01
    scale = mass / (squared * np.sqrt(squared))
    return np.stack([(offset * scale).sum(axis=1) for offset in (dx, dy, dz)], axis=1)


def work(position, mass):
    return Work(read=position.nbytes + mass.nbytes, written=position.nbytes, f32_flops=19 * len(mass) ** 2)


def with_numba(position, mass):
    from numba import njit, prange

    @njit(parallel=True, fastmath=True)
    def nbody(position, mass, x, y, z, out):
        n = len(mass)
        for i in range(n):
            x[i], y[i], z[i] = position[i, 0], position[i, 1], position[i, 2]
        for i in prange(n):
            ax = ay = az = np.float32(0)
            for j in range(n):
                dx, dy, dz = x[j] - x[i], y[j] - y[i], z[j] - z[i]
                inverse = np.float32(1) / np.sqrt(dx * dx + dy * dy + dz * dz + np.float32(0.01))
                scale = mass[j] * inverse * inverse * inverse
                ax += dx * scale
                ay += dy * scale
                az += dz * scale
            out[i, 0], out[i, 1], out[i, 2] = ax, ay, az

    return numba_call(nbody, position, mass, *np.empty((3, len(mass)), np.float32), out=np.empty_like(position))


def with_jax(*args):
    import jax
    import jax.numpy as jnp

    def nbody(position, mass):
        def acceleration(body):
            dx, dy, dz = (position.T[axis] - body[axis] for axis in range(3))
            scale = mass * jax.lax.rsqrt(dx * dx + dy * dy + dz * dz + 0.01) ** 3
            return jnp.stack([(offset * scale).sum() for offset in (dx, dy, dz)])

        return jax.lax.map(acceleration, position, batch_size=32)  # a batch stays in the cache

    return jax_call(nbody, *args)


def with_c(lib, position, mass):
    return c_call(lib.nbody, len(mass), position, mass, np.empty_like(position), out=np.empty_like(position))
