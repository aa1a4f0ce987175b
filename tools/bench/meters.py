"""Measures the time and the memory of a call."""

import ctypes
import re
import statistics
import time
from collections.abc import Iterable
from pathlib import Path

from .calls import Call

# How long to repeat a call, and how many calls are worth going on for, up to a second.
WARM_UP = 0.1, 5
TIMED = 0.3, 7


def repeat(call: Call, seconds: float, calls: int) -> list[float]:
    times: list[float] = []
    began = time.perf_counter()
    while (start := time.perf_counter()) - began < (1 if len(times) < calls else seconds):
        call()
        times.append(time.perf_counter() - start)
    return times


def median_ms(call: Call) -> float:
    repeat(call, *WARM_UP)
    return 1e3 * statistics.median(repeat(call, *TIMED))


def peak_resident_mib() -> float:
    return int(re.findall(r"VmHWM:\s*(\d+) kB", Path("/proc/self/status").read_text())[0]) / 1024


def growth_mib(call: Call) -> float:
    """How far one call lifts the resident memory, at its peak. That includes code and stacks that it first touches."""
    ctypes.CDLL(None).malloc_trim(0)  # or the call could hide in pages that were freed earlier
    Path("/proc/self/clear_refs").write_text("5")  # the peak starts again from the present
    before = peak_resident_mib()
    call()
    return max(0, peak_resident_mib() - before)


def fastest(calls: Iterable[Call]) -> Call:
    """Of several versions of a peer, the best for this machine."""
    return min(calls, key=lambda call: min(repeat(call, *WARM_UP)))
