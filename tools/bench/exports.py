"""Turns an export of a compiled kernel into a call that does nothing but call it."""

import ctypes
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from harness.library import as_arguments, as_array, by_pointer, guarded
from harness.signatures import read_signatures

from .calls import Call


def export_call(path: Path, source: Path, name: str, args: Sequence[Any], guard: bool) -> Call:
    """The results' pages are already touched. With `guard`, every array ends at an unreadable page."""
    library = ctypes.CDLL(str(path))
    library.arrayc_last_error.restype = ctypes.c_char_p
    signature = read_signatures(source.read_text())[name]
    passed = [(slot, as_array(slot, arg, guard)) for slot, arg in zip(signature.parameters, args, strict=True)]
    sizes = signature.sizes([array for _, array in passed])
    shapes = [(slot.shape(signature.constants | sizes), slot.dtype) for slot in signature.results]
    results = tuple(guarded(shape, dtype) if guard else np.ones(shape, dtype) for shape, dtype in shapes)
    function = library[name]
    arguments = [
        *map(ctypes.c_int64, sizes.values()),
        *(argument for slot, array in passed for argument in as_arguments(slot, array)),
        *map(by_pointer, results),
    ]

    def call(_keep_alive: object = passed) -> Any:
        if function(*arguments):
            raise RuntimeError(library.arrayc_last_error().decode())
        return results

    return call
