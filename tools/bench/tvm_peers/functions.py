"""Schedules a tensor expression, compiles it, and gives it NumPy's arrays."""

import os
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import tvm
from tvm import te

from ..calls import Call
from ..machine import core_count
from ..meters import fastest
from .tuning import tuned

# By default TVM takes half of the CPUs, supposing that they are hyperthreads.
os.environ["TVM_NUM_THREADS"] = str(core_count())
CPU = tvm.target.codegen.llvm_get_system_cpu()
TARGET = tvm.target.Target({"kind": "llvm", "mcpu": CPU, "num-cores": core_count()})
LANES = 16 if tvm.target.codegen.target_has_features("avx512f", TARGET) else 8
# A block of sums that stays in registers: by columns in vectors, and rows. TVM's tiles should divide the extents.
REGISTER_TILES = [(4, 4), (2, 8)] if LANES == 16 else [(2, 4), (1, 8)]
ALIGNMENT = 64

# Changes a tvm.s_tir.Schedule.
Manual = Callable[[Any], None]


def placeholder_for(array: np.ndarray) -> Any:
    return te.placeholder(array.shape, str(array.dtype))


def tensor_of(array: np.ndarray) -> Any:
    """A copy with the alignment that TVM demands, in NumPy's memory so that it has the same pages as other peers'."""
    room = np.empty(array.nbytes + ALIGNMENT, np.uint8)
    aligned = np.ndarray(array.shape, array.dtype, room, -room.ctypes.data % ALIGNMENT)
    aligned[...] = array
    return tvm.runtime.from_dlpack(aligned)


def compiled(scheduler: str, tensors: Sequence[Any], manual: Manual) -> Any:
    """A function of the tensors, of which the last is the result."""
    function = te.create_prim_func(list(tensors))
    if scheduler == "tuned":
        schedule = tuned(function, TARGET)
    else:
        schedule = tvm.s_tir.Schedule(function)
        manual(schedule)
    return tvm.tirx.build(schedule.mod, target=TARGET)["main"]


def function_call(scheduler: str, tensors: Sequence[Any], manuals: Sequence[Manual], *args: np.ndarray) -> Call:
    result = tensor_of(np.zeros([int(extent) for extent in tensors[-1].shape], args[0].dtype))
    every, out = [*map(tensor_of, args), result], np.from_dlpack(result)

    def version(manual: Manual) -> Call:
        function = compiled(scheduler, tensors, manual)

        def call() -> np.ndarray:
            function(*every)
            return out

        return call

    return fastest(map(version, manuals if scheduler == "manual" else manuals[:1]))


def divisor(extent: int, most: int) -> int:
    """The largest one up to `most`, since a split that leaves a remainder is not vectorised."""
    return next(factor for factor in range(most, 0, -1) if extent % factor == 0)


def vectorize_last(schedule: Any, block: Any) -> None:
    """Whole vectors, and then a scalar loop for the rest."""
    loop = schedule.get_loops(block)[-1]
    extent = int(schedule.get(loop).extent)
    if extent % LANES and extent > LANES:
        loop, _ = schedule.loop_partition(loop, [extent - extent % LANES, None])
    schedule.vectorize(schedule.split(loop, [None, min(LANES, extent)])[1])
