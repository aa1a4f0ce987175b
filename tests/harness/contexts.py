"""The device API of a library, with NumPy values."""

import ctypes
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from harness.library import STATUSES, Library, RunError, as_arguments, as_array
from harness.signatures import DTYPES

KINDS = ("cpu", "cuda", "opencl")
TYPES = [DTYPES[name] for name in "bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 c64 c128".split()]  # noqa: SIM905
OPERATIONS = ("+", "*", "min", "max", "copy")
Pointer = ctypes.c_void_p


class Device(ctypes.Structure):
    _fields_ = (("kind", ctypes.c_int), ("index", ctypes.c_int), ("name", ctypes.c_char * 256))


class Merging(ctypes.Structure):
    _fields_ = (
        ("target", Pointer),
        ("operation", ctypes.c_int),
        ("origin", Pointer),
        ("source", Pointer),
        ("type", ctypes.c_int),
        ("count", ctypes.c_int64),
    )


def call_c(library: Library, name: str, *arguments: Any) -> None:
    if status := library.handle[name](*arguments):
        raise RunError(STATUSES[status], library.handle.arrayc_last_error().decode())


def list_devices(library: Library) -> list[tuple[str, int, str]]:
    devices = (Device * library.handle.arrayc_list_devices(None, 0))()
    library.handle.arrayc_list_devices(devices, len(devices))
    return [(KINDS[device.kind], device.index, device.name.decode()) for device in devices]


@dataclass
class Array:
    """It lives in a context. `layout` has its type, shape and strides."""

    context: "Context"
    address: int
    layout: np.ndarray

    def __getitem__(self, index: Any) -> "Array":
        part = self.layout[index]
        return Array(self.context, self.address + part.ctypes.data - self.layout.ctypes.data, part)

    def get(self) -> np.ndarray:
        host = np.empty_like(self.layout)
        self.context.call("arrayc_copy_to_host", Pointer(host.ctypes.data), Pointer(self.address), size_of(host))
        return host


def size_of(array: np.ndarray) -> ctypes.c_int64:
    return ctypes.c_int64(array.nbytes)


class Context:
    def __init__(self, library: Library, creator: str, *arguments: Any) -> None:
        self.library = library
        self.handle = Pointer()
        call_c(library, creator, *arguments, ctypes.byref(self.handle))

    @classmethod
    def on(cls, library: Library, kind: str, index: int = 0) -> "Context":
        return cls(library, "arrayc_context_create", KINDS.index(kind), index)

    def call(self, name: str, *arguments: Any) -> None:
        call_c(self.library, name, self.handle, *arguments)

    def wait(self) -> None:
        self.call("arrayc_await")

    def destroy(self) -> None:
        self.call("arrayc_context_destroy")

    def empty(self, shape: Sequence[int], dtype: Any) -> Array:
        layout, address = np.empty(shape, dtype), Pointer()
        self.call("arrayc_allocate", size_of(layout), ctypes.byref(address))
        return Array(self, address.value or 0, layout)

    def put(self, values: Any) -> Array:
        host = np.array(values, order="C")
        array = self.empty(host.shape, host.dtype)
        self.call("arrayc_copy_from_host", Pointer(array.address), Pointer(host.ctypes.data), size_of(host))
        return array

    def merge(self, *mergings: tuple[Array, str, Array]) -> None:
        listed = [
            Merging(
                target.address,
                OPERATIONS.index(operation),
                source.context.handle,
                source.address,
                TYPES.index(target.layout.dtype),
                target.layout.size,
            )
            for target, operation, source in mergings
        ]
        self.call("arrayc_merge", (Merging * len(listed))(*listed), len(listed))

    def bind(
        self, name: str, *arguments: Any, out: Sequence[Array] = (), library: Library | None = None
    ) -> tuple[Callable[[], None], list[Array]]:
        """A function that queues the call, and the arrays for its results and their lengths."""
        library = library or self.library
        signature = library.signatures[name]
        given = list(zip(signature.parameters, arguments, strict=True))
        layouts = [each.layout if isinstance(each, Array) else as_array(slot, each, False) for slot, each in given]
        sizes = signature.sizes(layouts)
        known = signature.constants | sizes | {slot.name: each for slot, each in given if not slot.dimensions}
        words: list[Any] = [*map(ctypes.c_int64, sizes.values())]
        for (slot, argument), layout in zip(given, layouts, strict=True):
            first, *strides = as_arguments(slot, layout)
            words += [Pointer(argument.address) if isinstance(argument, Array) else first, *strides]
        results = list(out)
        for slot in [] if out else signature.results:
            results.append(self.empty(slot.shape(known), slot.dtype))
            results += [self.empty((), np.int64)] if slot.is_bounded else []
        words += [Pointer(result.address) for result in results]

        def queue(_keep_alive: object = layouts) -> None:
            call_c(library, f"{name}_on", self.handle, *words)

        return queue, results

    def queue(self, name: str, *arguments: Any, **options: Any) -> Any:
        queue, results = self.bind(name, *arguments, **options)
        queue()
        return results[0] if len(results) == 1 else results
