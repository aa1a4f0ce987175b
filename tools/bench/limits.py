"""Measures the limits of the hardware with limits.c, and turns a kernel's Work into its least time."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from harness.compiler import succeed

from .catalog import FOLDER
from .compilers import build_c
from .work import Work

# In the order that limits.c prints them, the share of each stream's bytes that it writes.
STREAMS = {"read": 0, "add": 1 / 3, "copy": 1 / 2, "fill": 1}
# The footprint of the `add` kernel, which is beyond the caches.
LARGE_BYTES = 384 << 20


@dataclass
class Limits:
    """Operations and bytes a second. Streams are measured at each kernel's own footprint, since caches help it too."""

    f32_rate: float
    f64_rate: float
    stream_rates: dict[int, list[float]]

    def arithmetic_ms(self, work: Work) -> float:
        return 1e3 * (work.f32_flops / self.f32_rate + work.f64_flops / self.f64_rate)

    def memory_ms(self, work: Work) -> float:
        """The time of a mixture of the two streams that write the nearest shares of their bytes."""
        footprint = work.read + work.written
        seconds = [footprint / rate for rate in self.stream_rates[footprint]]
        return 1e3 * float(np.interp(work.written / footprint, list(STREAMS.values()), seconds))

    def peaks(self) -> dict[str, float]:
        rates = {"f32 multiply-add, GFLOP/s": self.f32_rate, "f64 multiply-add, GFLOP/s": self.f64_rate}
        for stream, rate in zip(STREAMS, self.stream_rates[LARGE_BYTES], strict=True):
            rates[f"{stream} over {LARGE_BYTES >> 20} MiB, GB/s"] = rate
        return {title: rate / 1e9 for title, rate in rates.items()}


def measure_limits(works: list[Work], folder: Path, cpu: str) -> Limits:
    program = folder / "limits"
    build_c("gcc", cpu, program, FOLDER / "limits.c")
    footprints = sorted({LARGE_BYTES, *(work.read + work.written for work in works)})
    lines = succeed(program, *map(str, footprints)).splitlines()
    (f32_rate, f64_rate), *streams = ([float(word) for word in line.split()] for line in lines)
    return Limits(f32_rate, f64_rate, dict(zip(footprints, streams, strict=True)))
