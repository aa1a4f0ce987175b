"""Memory for the arrays of a call, which the interpreter's process maps too."""

import ctypes
import math
import mmap
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

DTYPES: dict[str, np.dtype[Any]] = {"bool": np.dtype(bool)} | {
    f"{kind}{bits}": np.dtype(f"{kind}{bits // 8}")
    for kind, widths in {"i": (8, 16, 32, 64), "u": (8, 16, 32, 64), "f": (32, 64), "c": (64, 128)}.items()
    for bits in widths
}
SLOTS = 16
# The file is sparse, so only what is used takes room. A strided matrix may span four times its size.
SLOT_BYTES = 1 << 28
PROT_NONE = 0


class Arena:
    """Each slot holds one array. That ends at an unreadable page, so an overrun crashes."""

    def __init__(self, path: Path) -> None:
        self.path = path
        with path.open("w+b") as file:
            file.truncate(SLOTS * SLOT_BYTES)
            self.bytes = np.frombuffer(mmap.mmap(file.fileno(), 0), np.uint8)
        for slot in range(SLOTS):
            guard = ctypes.c_void_p(self.bytes.ctypes.data + self.end_of(slot))
            if ctypes.CDLL(None).mprotect(guard, ctypes.c_size_t(mmap.PAGESIZE), PROT_NONE):
                raise OSError("cannot protect the page after a slot")

    def end_of(self, slot: int) -> int:
        return (slot + 1) * SLOT_BYTES - mmap.PAGESIZE

    def array(self, slot: int, shape: Sequence[int], dtype: np.dtype[Any]) -> Array:
        size = math.prod(shape) * dtype.itemsize
        if size > self.end_of(0):
            raise ValueError(f"an array of shape {shape} does not fit in a slot")
        return np.ndarray(shape, dtype, self.bytes, self.end_of(slot) - size)

    def offset_of(self, array: Array) -> int:
        return int(array.ctypes.data - self.bytes.ctypes.data)
