import numpy as np

from ..calls import c_call, jax_call, numba_call
from ..work import Work


def inputs(small):
    """Row lengths are log-normal (some rows are empty) and grow down the matrix; entries lie around the diagonal."""
    rng = np.random.default_rng(16)
    n, reach = (53, 9) if small else (300_000, 5000)
    lengths = (rng.lognormal(2.5, 1, n) * np.linspace(0.4, 1.6, n)).astype(np.int32)
    rows = np.repeat(np.arange(n, dtype=np.int32), lengths)
    columns = (rows + rng.integers(-reach, reach, len(rows), np.int32)) % n
    starts = np.concatenate([[0], lengths.cumsum()]).astype(np.int32)
    return starts, columns, rng.random(len(rows)), rng.standard_normal(n)


def reference(starts, columns, values, x):
    from scipy.sparse import csr_array

    return csr_array((values, columns, starts), shape=(len(x), len(x))) @ x


def work(starts, columns, values, x):
    read = starts.nbytes + columns.nbytes + values.nbytes + x.nbytes
    return Work(read=read, written=x.nbytes, f64_flops=2 * len(values))


def with_numba(starts, columns, values, x):
    from numba import njit, prange, set_parallel_chunksize

    @njit(parallel=True, fastmath=True)
    def spmv(starts, columns, values, x, out):
        for i in prange(len(out)):
            total = 0.0
            for e in range(np.uint32(starts[i]), np.uint32(starts[i + 1])):  # unsigned: no test for negative indices
                total += values[e] * x[np.uint32(columns[e])]
            out[i] = total

    set_parallel_chunksize(1024)
    return numba_call(spmv, starts, columns, values, x, out=np.empty_like(x))


def with_jax(*args):
    from jax.experimental.sparse import BCSR

    def spmv(starts, columns, values, x):
        return BCSR((values, columns, starts), shape=(len(x), len(x))) @ x

    return jax_call(spmv, *args, x64=True)


def with_c(lib, starts, columns, values, x):
    return c_call(lib.spmv, len(x), starts, columns, values, x, out=np.empty_like(x))
