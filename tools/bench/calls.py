"""Turns a peer's function into the call without arguments that is timed."""

import ctypes
from collections.abc import Callable
from typing import Any

import numpy as np

Call = Callable[[], Any]


def numba_call(function: Callable[..., Any], *args: Any, out: Any) -> Call:
    """Calls function(*args, *out) and gives `out`, an array or a tuple of them that is allocated once."""
    every = (*args, *(out if isinstance(out, tuple) else [out]))

    def call() -> Any:
        function(*every)
        return out

    return call


def c_call(function: Any, *args: Any, out: Any) -> Call:
    """As numba_call. An array goes by pointer, an int as int64_t, a float as double, a NumPy scalar as its type."""

    def convert(arg: Any) -> Any:
        if isinstance(arg, np.ndarray):
            assert arg.flags.c_contiguous
            return arg.ctypes.data_as(ctypes.c_void_p)  # keeps the array alive
        return np.ctypeslib.as_ctypes_type(np.asarray(arg).dtype)(arg)

    every = [convert(arg) for arg in (*args, *(out if isinstance(out, tuple) else [out]))]

    def call() -> Any:
        function(*every)
        return out

    return call


def jax_call(function: Callable[..., Any], *args: Any, x64: bool = False) -> Call:
    """Jits the function and puts its arrays on the CPU device; a Python int is a constant of the trace."""
    import jax

    jax.config.update("jax_platforms", "cpu")
    jax.config.update("jax_enable_x64", x64)
    compiled = jax.jit(function, static_argnums=[i for i, arg in enumerate(args) if isinstance(arg, int)])
    placed = [arg if isinstance(arg, int) else jax.device_put(arg) for arg in args]
    return lambda: jax.block_until_ready(compiled(*placed))


def stepped_call(step: Callable[[Any, Any], Any], count: int, start: Any, spare: Any, out: Any) -> Call:
    """Calls step(source, target) `count` times. `spare` and `out` take turns, so that the last call writes `out`."""

    def call() -> Any:
        source = start
        for left in range(count, 0, -1):
            target = out if left % 2 else spare
            step(source, target)
            source = target
        return out

    return call
