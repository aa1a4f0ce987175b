import numpy as np

from ..matmul import reference, with_jax, with_numba, work

__all__ = ["inputs", "reference", "with_jax", "with_numba", "work"]


def inputs(small):
    rng = np.random.default_rng(32)
    n, k, m = (11, 13, 19) if small else (700, 600, 800)
    return rng.standard_normal((n, k), np.float32), rng.standard_normal((k, m), np.float32)
