"""Compares an implementation's results with NumPy's."""

from types import ModuleType
from typing import Any

import numpy as np


def as_arrays(result: Any) -> list[np.ndarray]:
    return [np.asarray(part) for part in (result if isinstance(result, tuple | list) else [result])]


def difference(kernel: ModuleType, got: list[np.ndarray], wanted: list[np.ndarray]) -> str | None:
    """Says how they differ, if that is by more than the kernel's TOLERANCE and OUTLIERS allow."""
    shapes, wanted_shapes = ([array.shape for array in arrays] for arrays in (got, wanted))
    if shapes != wanted_shapes:
        return f"the shapes are {shapes}, not {wanted_shapes}"
    for number, (have, want) in enumerate(zip(got, wanted, strict=True)):
        wrong = have != want
        if want.dtype.kind == "f" and wrong.any():
            share = getattr(kernel, "TOLERANCE", 2e-5 if want.dtype == np.float32 else 1e-11)
            bound = share * np.abs(want).max(initial=0, where=np.isfinite(want))
            wrong = ~np.isclose(have, want, rtol=0, atol=bound, equal_nan=True)
        if (count := np.count_nonzero(wrong)) > getattr(kernel, "OUTLIERS", 0) * want.size:
            at = tuple(map(int, np.unravel_index(np.argmax(wrong), want.shape)))
            return f"result {number}: {count} of {want.size} differ; at {list(at)}, {have[at]} is not {want[at]}"
    return None
