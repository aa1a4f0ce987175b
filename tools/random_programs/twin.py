"""Runs the Python form of a random program, with the language's builtins written in NumPy.

The interpreter starts from the checker's IR, so only this can show that the checker misread a program.

A failed check does not stop the twin. The failure is noted, and a junk value takes the place of the one that is
missing. Running again with other junk shows whether that value was used.
"""

import functools
import itertools
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from .arena import DTYPES, Array
from .philox import uniform

Function = Callable[..., Any]
Dtype = np.dtype[Any]
ArrayType = tuple[tuple[int, ...], Dtype]
UPDATES = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "^": np.bitwise_xor,
    "|": np.bitwise_or,
    "&": np.bitwise_and,
}
AS_IN_NUMPY = (
    *("abs", "sign", "clip", "sum", "prod", "cumsum", "cumprod", "any", "all", "arange", "outer", "roll", "nan"),
    *("floor", "ceil", "round", "trunc", "sqrt", "exp", "log1p", "sin", "cos", "tanh", "atan", "ldexp"),
    *("real", "imag", "conj", "sort", "searchsorted"),
)


@dataclass
class ElementType:
    """`i32(x)` converts, and `i32[n, m]` is an array's type."""

    dtype: Dtype

    def __call__(self, value: Any) -> Any:
        array = np.asarray(value)
        if array.dtype.kind == "f" and self.dtype.kind in "iu":
            limits = np.iinfo(self.dtype)
            array = np.clip(np.nan_to_num(array).astype(np.int64), limits.min, min(limits.max, 1 << 62))
        return array.astype(self.dtype)[()]

    def __getitem__(self, extents: Any) -> ArrayType:
        return tuple(max(0, int(extent)) for extent in np.atleast_1d(extents)), self.dtype


@dataclass
class Update:
    """Storing this applies the operator once for each index, repeated or not."""

    operator: str
    value: Any


@dataclass
class Checks:
    """The builtins that can fail."""

    junk: int
    statuses: set[str] = field(default_factory=set)

    def require(self, holds: bool) -> None:
        if not holds:
            self.statuses.add("ASSERT")

    def extreme(self, name: str, array: Any, other: Any = None, axis: Any = None) -> Any:
        """`min`, `max`, `argmin` or `argmax`."""
        if other is not None:
            return (np.minimum if name == "min" else np.maximum)(array, other)
        if 0 in (array.shape if axis is None else np.take(array.shape, np.atleast_1d(axis))):
            self.statuses.add("SHAPE")
            return np.full(array.sum(axis).shape, self.junk, np.int64 if "arg" in name else array.dtype)[()]
        return getattr(array, name)(axis)

    def pad(self, array: Array, widths: tuple[int, int], mode: Any = None, value: int = 0, axis: Any = None) -> Array:
        axes = range(array.ndim) if axis is None else np.atleast_1d(axis)
        each = [widths if position in axes else (0, 0) for position in range(array.ndim)]
        if mode and any(array.shape[position] == 0 for position in axes):
            self.statuses.add("SHAPE")
            mode, value = None, self.junk
        return np.pad(array, each, mode) if mode and array.size else np.pad(array, each, constant_values=value)


@dataclass
class Indexed:
    """An array with the language's indexing. Constants are Python's integers, and computed indices are NumPy's."""

    checks: Checks
    array: Array

    def redirected(self, key: Any) -> tuple[Array, tuple[Any, ...]]:
        """If an index is out of range, it leads to a margin of junk around a copy of the array."""
        array, items = self.array, list(key) if isinstance(key, tuple) else [key]
        for axis, index in enumerate(items):
            if isinstance(index, slice) or getattr(index, "dtype", None) == np.dtype(bool):
                continue
            extent = array.shape[axis]
            inside = ((-extent if isinstance(index, int) else 0) <= index) & (index < extent)
            if not (inside.all() if isinstance(inside, np.ndarray) else inside):
                self.checks.statuses.add("INDEX")
                margin = [(0, int(position == axis)) for position in range(array.ndim)]
                array = np.pad(array, margin, constant_values=self.checks.junk)
                items[axis] = np.where(inside, np.int64(index), extent)[()]
        return array, tuple(items)

    def __getitem__(self, key: Any) -> Any:
        array, items = self.redirected(key)
        return array[items]

    def __setitem__(self, key: Any, value: Any) -> None:
        array, items = self.redirected(key)
        if isinstance(value, Update) and value.operator:
            UPDATES[value.operator].at(array, items, np.broadcast_to(value.value, array[items].shape))
        else:
            array[items] = value.value if isinstance(value, Update) else value
        if array is not self.array:
            self.array[...] = array[tuple(map(slice, self.array.shape))]
            if self.checks.junk and self.array.size:
                self.array.flat[0] = self.checks.junk


def copy(value: Any) -> Any:
    return np.array(value)[()]


def build(array_type: ArrayType, rank: int, item: Function) -> Array:
    array = np.empty(*array_type)
    for index in np.ndindex(array.shape[:rank]):
        array[index] = item(*map(np.int64, index))
    return array


def mapped(element: ElementType, function: Function, *operands: Any) -> Any:
    arrays = np.broadcast_arrays(*operands)
    shape = arrays[0].shape
    return build((shape, element.dtype), len(shape), lambda *index: function(*(each[index] for each in arrays)))[()]


def fold(function: Function, array_type: ArrayType, items: Iterable[Any]) -> Any:
    """A reduction of a generator."""
    if function is np.sum:
        return functools.reduce(np.add, items, np.zeros(*array_type)[()])
    shape, dtype = array_type
    stacked = [np.asarray(item, dtype) for item in items]
    return function(np.array(stacked, dtype).reshape(len(stacked), *shape), axis=0)


def scan(function: Function, identity: Any, operand: Any, axis: int) -> Any:
    """By doubling, so that long arrays take few steps."""
    if not isinstance(operand, tuple):
        return scan(lambda x, y: (function(x[0], y[0]),), (identity,), (operand,), axis)[0]
    arrays = [np.moveaxis(each, axis, 0).copy() for each in operand]
    reach = 1
    while reach < len(arrays[0]):
        totals = function([each[:-reach] for each in arrays], [each[reach:] for each in arrays])
        for array, total in zip(arrays, totals, strict=True):
            array[reach:] = total
        reach *= 2
    return tuple(np.moveaxis(each, 0, axis) for each in arrays)


def reduce(function: Function, identity: Any, operand: Any, axis: Any = None) -> Any:
    if not isinstance(operand, tuple):
        return reduce(lambda x, y: (function(x[0], y[0]),), (identity,), (operand,), axis)[0]
    axes = list(range(operand[0].ndim) if axis is None else np.atleast_1d(axis))
    sequences = []
    for first, array in zip(identity, operand, strict=True):
        moved = np.moveaxis(array, axes, range(len(axes)))
        kept = moved.shape[len(axes) :]
        rows = moved.reshape(np.prod(moved.shape[: len(axes)]), *kept)
        sequences.append(np.concatenate([np.full((1, *kept), first, array.dtype), rows]))
    return tuple(each[-1] for each in scan(function, identity, tuple(sequences), 0))


def bitcast(element: ElementType, value: Any) -> Any:
    return np.array(value).view(element.dtype)[()]


def popcount(value: Any) -> Any:
    unsigned = ElementType(np.dtype(f"u{value.dtype.itemsize}"))
    return np.bitwise_count(unsigned(value)).astype(value.dtype)


def draw(array_type: ArrayType | ElementType, seed: int, stream: int = 0) -> Any:
    shape, dtype = array_type[()] if isinstance(array_type, ElementType) else array_type
    return uniform(dtype, int(seed), int(stream), int(np.prod(shape))).reshape(shape)[()]


def wrapped(value: Any, modulus: int) -> Any:
    return value % modulus


def repeated(function: Function, count: int) -> Function:
    return lambda first: functools.reduce(lambda value, _: function(value), range(count & 3), first)


BUILTINS: dict[str, Any] = {
    **{name: ElementType(dtype) for name, dtype in DTYPES.items()},
    **{name: getattr(np, name) for name in AS_IN_NUMPY},
    **{each.__name__: each for each in (build, copy, fold, scan, reduce, bitcast, popcount, wrapped, repeated, Update)},
    "none": None,
    "true": True,
    "false": False,
    "truth": np.bool_,
    "map": mapped,
    "uniform": draw,
    "product": itertools.product,
    "span": lambda start, stop, step: map(np.int64, range(start, stop, step)),
    "results": lambda *values: [np.array(value) for value in values],
    "len": lambda array: np.int64(len(array)),
    "full": lambda array_type, value: np.full(array_type[0], value, array_type[1]),
    "where": lambda *operands: np.asarray(np.where(*operands))[()],
    "transpose": lambda array, *axes: np.transpose(array, axes),
    "reshape": lambda array, *extents: array.reshape(extents),
    "concat": lambda *arrays, axis=0: np.concatenate(arrays, axis),
    "stack": lambda *arrays, axis: np.stack(arrays, axis),
    "argsort": functools.partial(np.argsort, kind="stable"),
    "nonzero": np.flatnonzero,
    "complex": lambda real, imaginary: real + imaginary * 1j,
    "rsqrt": lambda value: 1 / np.sqrt(value),
    "fma": lambda a, b, c: a * b + c,
    # The rest of library.arr.
    "fdimf": lambda a, b: np.maximum(a - b, 0),
    "ffs": lambda bits: popcount(bits ^ (bits - 1)) * (bits != 0),
    "wrapped_parts": lambda z, modulus: wrapped(z.real, modulus) + wrapped(z.imag, modulus) * 1j,
    "checksum": lambda vector: np.sum(vector * (np.arange(len(vector)) % 3).astype(vector.dtype)),
    "mirrored": lambda vector: vector - vector[::-1],
    "twice": lambda function: repeated(function, 2),
}


class Twin:
    def __init__(self, python: str, name: str) -> None:
        self.code = compile(python, name, "exec")
        self.name = name

    def call(self, arguments: Sequence[Any], junk: int) -> tuple[list[Array], set[str]]:
        """The results, and the statuses of the checks that failed. `inout` arguments are changed."""
        checks = Checks(junk)
        names = BUILTINS | {
            name: functools.partial(checks.extreme, name) for name in ("min", "max", "argmin", "argmax")
        }
        names |= {"at": functools.partial(Indexed, checks), "pad": checks.pad, "require": checks.require}
        exec(self.code, names)
        with np.errstate(all="ignore"):
            return names[self.name](*arguments), checks.statuses
