"""Fixes a pipeline's sizes, schedules it and compiles it."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import halide as hl
import numpy as np

from ..calls import Call
from ..machine import core_count

TARGET = hl.get_host_target()
LANES = TARGET.natural_vector_size(hl.Float(32))
# A block of sums that stays in registers: by columns in vectors, and rows. AVX-512 has 32 registers, and AVX2 16.
REGISTER_TILES = [(4, 4), (4, 6), (2, 8)] if LANES == 16 else [(2, 4), (2, 6)]
AUTOSCHEDULERS = {"adams": "Adams2019", "mullapudi": "Mullapudi2016"}


def fix_layout(parameter: Any, array: np.ndarray) -> None:
    for axis, (extent, stride) in enumerate(zip(array.shape[::-1], array.strides[::-1], strict=True)):
        parameter.dim(axis).set_bounds(0, extent).set_stride(stride // array.itemsize).set_estimate(0, extent)


def parameter_for(array: np.ndarray) -> Any:
    parameter = hl.ImageParam(hl.Float(8 * array.itemsize), array.ndim)
    fix_layout(parameter, array)
    return parameter


def compiled(scheduler: str, parameters: Sequence[Any], result: Any, out: np.ndarray) -> Callable[..., None]:
    """A function of the inputs' buffers and the result's. A "manual" pipeline must have its schedule already."""
    fix_layout(result.output_buffer(), out)
    pipeline = hl.Pipeline(result)
    if name := AUTOSCHEDULERS.get(scheduler):
        result.set_estimates([(0, extent) for extent in out.shape[::-1]])
        hl.load_plugin(str(next(Path(hl.__file__).parent.glob(f"lib*/libautoschedule_{name.lower()}.so"))))
        pipeline.apply_autoscheduler(TARGET, hl.AutoschedulerParams(name, {"parallelism": str(core_count())}))
    function: Callable[..., None] = pipeline.compile_to_callable(list(parameters), TARGET)
    return function


def pipeline_call(scheduler: str, parameters: Sequence[Any], result: Any, *args: np.ndarray, out: np.ndarray) -> Call:
    function = compiled(scheduler, parameters, result, out)
    buffers = [hl.Buffer(array) for array in (*args, out)]

    def call() -> np.ndarray:
        function(*buffers)
        return out

    return call
