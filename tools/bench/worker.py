"""The process that runs one implementation of one kernel, and prints a Measurement as JSON.

    python -m tools.bench.worker KERNEL IMPLEMENTATION FOLDER [small]

FOLDER holds the libraries. The implementation `reference` leaves the wanted results there, and prints the Work.
"""

import ctypes
import dataclasses
import importlib
import json
import sys
import time
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from .calls import Call
from .catalog import KERNELS, SCHEDULED_PEERS, Kernel
from .checking import as_arrays, difference
from .compilers import C_COMPILERS
from .exports import export_call
from .meters import growth_mib, median_ms
from .results import Measurement
from .work import Work


def prepare(kernel: Kernel, who: str, args: Sequence[Any], folder: Path, small: bool) -> Call:
    module = kernel.module
    if who in kernel.exports:
        call = export_call(folder / f"{kernel.name}.arrayc.so", kernel.source, kernel.exports[who], args, guard=small)
    elif who == "numpy":
        call = partial(module.reference, *args)
    elif who in C_COMPILERS:
        call = module.with_c(ctypes.CDLL(str(folder / f"{kernel.name}.{who}.so")), *args)
    elif who in SCHEDULED_PEERS:
        system, _, scheduler = who.partition("-")
        peer = importlib.import_module(f".{system}_peers.{kernel.name}", __package__)
        call = peer.prepare(scheduler, *args)
    else:
        call = getattr(module, f"with_{who}")(*args)
    return call


def store_reference(kernel: Kernel, folder: Path, small: bool) -> Work:
    args = kernel.module.inputs(small)
    np.savez(folder / f"{kernel.name}.npz", *as_arrays(kernel.module.reference(*args)))
    work: Work = kernel.module.work(*args)
    return work


def measure(kernel: Kernel, who: str, folder: Path, small: bool) -> Measurement:
    args = kernel.module.inputs(small)
    found = Measurement()
    start = time.perf_counter()
    call = prepare(kernel, who, args, folder, small)
    if who in kernel.exports and not small:
        found.scratch_mib = growth_mib(call)
    else:
        call()
    found.startup_seconds = time.perf_counter() - start
    if not small:
        found.ms = median_ms(call)
    wanted = list(np.load(folder / f"{kernel.name}.npz").values())
    if problem := difference(kernel.module, as_arrays(call()), wanted):
        print(problem, file=sys.stderr)
        return Measurement("wrong")
    return found


def main(name: str, who: str, folder: str, size: str = "full") -> None:
    kernel, small = KERNELS[name], size == "small"
    found = (
        store_reference(kernel, Path(folder), small)
        if who == "reference"
        else measure(kernel, who, Path(folder), small)
    )
    print(json.dumps(dataclasses.asdict(found)))


if __name__ == "__main__":
    main(*sys.argv[1:])
