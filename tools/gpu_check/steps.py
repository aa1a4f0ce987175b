"""What the runner does in a process of its own: python -m gpu_check.steps name | api | time KERNEL PEER..."""

import importlib
import importlib.util
import json
import os
import sys
from pathlib import Path
from typing import Any

import numpy as np

from bench.checking import as_arrays, difference
from bench.meters import median_ms
from harness.contexts import Context, list_devices
from harness.library import Library, RunError

from .peers import prepare_peer
from .runner import BUNDLE

DEVICE = (BUNDLE / "device").read_text()
INDEX = int(os.environ.get("ARRAYC_DEVICE_INDEX", "0"))
# Calls between two waits, so that the wait itself does not count.
BATCH = 10


def load(source: Path, device: str) -> Library:
    return Library(source.with_suffix(f".{device}.so"), source.read_text("utf-8-sig"))


def name_device() -> None:
    library = load(next(BUNDLE.glob(f"**/*.{DEVICE}.so")).with_suffix("").with_suffix(".arr"), DEVICE)
    try:
        Context.on(library, DEVICE, INDEX)
    except RunError as error:
        sys.exit(str(error))
    print(
        *(
            f"{kind} device {index}: {name}"
            for kind, index, name in list_devices(library)
            if (kind, index) == (DEVICE, INDEX)
        )
    )


def check_api() -> None:
    checks = importlib.import_module("api_checks")
    source = BUNDLE / "tests/devices/api.arr"
    for check in checks.CHECKS:
        checks.run(check, checks.Backend(DEVICE, load(source, DEVICE), load(source, "cpu")))


def time_batches(queue: Any, wait: Any) -> float:
    def batch() -> None:
        for _ in range(BATCH):
            queue()
        wait()

    return median_ms(batch) / BATCH


def time_peer(peer: str, name: str, kernel: Any, arguments: Any, wanted: list[np.ndarray]) -> float | str:
    if importlib.util.find_spec(peer) is None:
        return "missing"
    try:
        queue, wait, fetch = prepare_peer(peer, name, kernel, arguments)
        return "wrong" if difference(kernel, fetch(queue()), wanted) else time_batches(queue, wait)
    except Exception as error:
        return f"failed: {type(error).__name__}"


def time_kernel(name: str, *peers: str) -> None:
    """The arrays are on the device already. `copy` is the time of a copy that moves the bytes which the kernel must."""
    kernel = importlib.import_module(f"bench.kernels.{name}")
    source = BUNDLE / f"tools/bench/kernels/{name}.arr"
    arguments = kernel.inputs(False)
    wanted = as_arrays(load(source, "cpu").call(name, *arguments))
    context = Context.on(load(source, DEVICE), DEVICE, INDEX)
    placed = [context.put(each) if isinstance(each, np.ndarray) else each for each in arguments]
    queue, results = context.bind(name, *placed)
    queue()
    if problem := difference(kernel, [result.get() for result in results], wanted):
        sys.exit(problem)
    found: dict[str, float | str] = {"arrayc": time_batches(queue, context.wait)}
    work = kernel.work(*arguments)
    target, origin = (context.put(np.zeros((work.read + work.written) // 2, np.uint8)) for _ in range(2))
    found["copy"] = time_batches(lambda: context.merge((target, "copy", origin)), context.wait)
    context.destroy()
    print(json.dumps(found | {peer: time_peer(peer, name, kernel, arguments, wanted) for peer in peers}))


if __name__ == "__main__":
    steps: dict[str, Any] = {"name": name_device, "api": check_api, "time": time_kernel}
    steps[sys.argv[1]](*sys.argv[2:])
