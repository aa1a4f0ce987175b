"""Calls the exports of a shared library with NumPy values."""

import ctypes
import hashlib
import math
import mmap
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from harness.signatures import Slot, read_signatures

STATUSES = ("OK", "ARGUMENT", "SHAPE", "INDEX", "ARITHMETIC", "ASSERT", "MEMORY", "DEVICE")
LIBC = ctypes.CDLL(None)
# Larger arrays are sparse mappings in tests of large offsets, and reading all of one would take too long.
MOST_BYTES_COMPARED = 1 << 28


class RunError(Exception):
    """A call returned a status other than OK."""

    def __init__(self, status: str, message: str) -> None:
        super().__init__(f"{status}: {message}")
        self.status = status


def guarded(shape: Sequence[int], dtype: np.dtype) -> np.ndarray:
    """An array of junk that ends at an unreadable page, so that an overrun crashes."""
    size = math.prod(shape) * dtype.itemsize
    room = -(-size // mmap.PAGESIZE) * mmap.PAGESIZE
    block = np.frombuffer(mmap.mmap(-1, room + mmap.PAGESIZE, flags=mmap.MAP_PRIVATE), np.uint8)
    block[:room] = 0xA5
    LIBC.mprotect(ctypes.c_void_p(block.ctypes.data + room), ctypes.c_size_t(mmap.PAGESIZE), 0)
    return np.ndarray(shape, dtype, block, room - size)


def fingerprint(arrays: Iterable[np.ndarray]) -> bytes:
    """Equal for arrays of the same shapes and bits, where all NaNs count as one."""
    digest = hashlib.sha256()
    for array in arrays:
        digest.update(repr(array.shape).encode())
        if array.nbytes <= MOST_BYTES_COMPARED:
            digest.update((np.where(np.isnan(array), np.nan, array) if array.dtype.kind in "fc" else array).tobytes())
    return digest.digest()


def as_array(slot: Slot, argument: Any, may_move: bool) -> np.ndarray:
    order = "K" if "@strided" in slot.attributes else "F" if "@colmajor" in slot.attributes else "C"
    array = np.asarray(argument, slot.dtype, order=order)
    assert array is argument or not slot.is_inout, f"inout {slot.name} needs a dense array of its own type"
    if not may_move or slot.is_inout or slot.attributes or not slot.dimensions:
        return array
    moved = guarded(array.shape, slot.dtype)
    moved[...] = array
    return moved


def by_value(array: np.ndarray) -> Any:
    return np.ctypeslib.as_ctypes_type(array.dtype)(array.item())


def by_pointer(array: np.ndarray) -> ctypes.c_void_p:
    return ctypes.c_void_p(array.ctypes.data)


def as_arguments(slot: Slot, array: np.ndarray) -> list[Any]:
    if not slot.dimensions and array.dtype.kind != "c":
        return [by_value(array)]
    strides = (ctypes.c_int64 * array.ndim)(*(stride // array.itemsize for stride in array.strides))
    return [by_pointer(array), strides] if "@strided" in slot.attributes else [by_pointer(array)]


class Library:
    """A loaded library. It also checks that a call which is repeated gives the same bits as before."""

    def __init__(self, path: Path, source: str) -> None:
        self.handle = ctypes.CDLL(str(path))
        self.handle.arrayc_last_error.restype = ctypes.c_char_p
        self.signatures = read_signatures(source)
        self.outcomes: dict[tuple[str, bytes], bytes] = {}

    def call(self, name: str, *arguments: Any, out: Sequence[np.ndarray] | None = None) -> Any:
        """Gives the result, a tuple of them, or None. With `out`, every array stays where the caller put it."""
        signature = self.signatures[name]
        parameters = signature.parameters
        inputs = [as_array(slot, given, out is None) for slot, given in zip(parameters, arguments, strict=True)]
        passed = list(zip(parameters, inputs, strict=True))
        sizes = signature.sizes(inputs)
        known = signature.constants | sizes | {slot.name: array.item() for slot, array in passed if not slot.dimensions}
        for slot, array in passed:
            assert array.shape == slot.shape(known), f"{slot.name} has shape {array.shape}, not {slot.shape(known)}"
        outputs = out or [guarded(slot.shape(known), slot.dtype) for slot in signature.results]

        lengths = [np.array(-1) if slot.is_bounded else None for slot in signature.results]

        asked = name, fingerprint(inputs)
        status = self.handle[name](
            *map(ctypes.c_int64, sizes.values()),
            *(argument for slot, array in passed for argument in as_arguments(slot, array)),
            *(by_pointer(array) for pair in zip(outputs, lengths, strict=False) for array in pair if array is not None),
        )
        if status:
            raise RunError(STATUSES[status], self.handle.arrayc_last_error().decode())

        outputs = [array if rows is None else array[:rows] for array, rows in zip(outputs, lengths, strict=False)]
        outcome = fingerprint([*outputs, *(array for slot, array in passed if slot.is_inout)])
        threads = self.handle.arrayc_get_threads()
        assert self.outcomes.setdefault(asked, outcome) == outcome, f"{name} gives other bits on {threads} threads"
        results = tuple(array[()] for array in outputs)
        return results[0] if len(results) == 1 else results or None
