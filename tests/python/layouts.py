"""Arrays with random values in every layout."""

import numpy as np


def values(rng, shape, dtype):
    """Whole numbers, so that no order of adding them rounds."""
    whole = rng.integers(-9 if np.dtype(dtype).kind in "ifc" else 0, 10, shape)
    return np.asarray(whole + 1j * rng.integers(-9, 10, shape) if np.dtype(dtype).kind == "c" else whole).astype(dtype)


def laid_out(rng, array):
    """A copy with axes in any order, steps of either sign, and perhaps swapped bytes, or an odd address or stride."""
    dtype = array.dtype.newbyteorder() if rng.random() < 0.1 else array.dtype
    if rng.random() < 0.3:
        return np.array(array, dtype, order="C")
    step = dtype.itemsize + rng.choice([0, 0, 0, 0, 1, 4])
    strides, start = [0] * array.ndim, rng.choice([0, 0, 0, 1])
    for axis in rng.permutation(array.ndim):
        step *= rng.choice([1, 1, 2, 3])
        strides[axis] = step * rng.choice([1, 1, -1])
        start += step * max(array.shape[axis] - 1, 0) * (strides[axis] < 0)
        step *= max(array.shape[axis], 1)
    copy = np.ndarray(array.shape, dtype, np.zeros(step + 1, np.uint8), start, strides)
    copy[...] = array
    return copy


def operand(rng, shape, dtype):
    """Some axes may have the stride 0."""
    own = [1 if rng.random() < 0.15 else extent for extent in shape]
    return np.broadcast_to(laid_out(rng, values(rng, own, dtype)), shape)


def any_shape(rng, least=0):
    if rng.random() < 0.1:
        return [(200_003,), (3, 70_001), (70_001, 2)][rng.integers(3)]
    return tuple(rng.choice([0, 1, 2, 3, 7, 33], rng.integers(least, 4), p=[0.05, 0.15, 0.2, 0.2, 0.2, 0.2]))


def same(got, wanted):
    np.testing.assert_array_equal(got, wanted, strict=True)
