"""Builds the kernels, and runs each implementation of each in a process of its own."""

import json
import os
import subprocess
import sys
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .catalog import Kernel
from .compilers import C_COMPILERS, SHARED, build_arr, build_c
from .results import Measurement, Row
from .work import Work

WORKER_SECONDS, TUNER_SECONDS = 300, 7200
# NumPy and JAX allocate their results. Keeping freed memory spares them page faults that the others do not pay.
KEEP_MEMORY = ("mmap_max=0", "trim_threshold=0x400000000", "arena_max=1", "tcache_count=0", "mxfast=0", "hugetlb=1")


def environment_for(who: str) -> dict[str, str]:
    """OpenBLAS is left to detect the CPU, since a setting meant for another machine would slow it."""
    environment = {
        key: value for key, value in os.environ.items() if key not in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")
    }
    if who in ("numpy", "jax"):
        environment["GLIBC_TUNABLES"] = ":".join(f"glibc.malloc.{setting}" for setting in KEEP_MEMORY)
    return environment


@dataclass
class Rounds:
    folder: Path
    chosen: Collection[str]
    cpu: str
    small: bool

    def spawn(self, kernel: Kernel, who: str) -> dict[str, Any]:
        """What the worker printed, or a status of "failed". Trouble is also told on standard error."""
        worker = [sys.executable, "-m", f"{__package__}.worker", kernel.name, who, str(self.folder)]
        seconds = TUNER_SECONDS if who == "tvm-tuned" else WORKER_SECONDS
        command = ["timeout", "--foreground", str(seconds), *worker, "small" if self.small else "full"]
        done = subprocess.run(command, capture_output=True, text=True, env=environment_for(who), check=False)
        found: dict[str, Any] = {"status": "failed"} if done.returncode else json.loads(done.stdout.splitlines()[-1])
        if found.get("status", "ok") != "ok":
            print(
                f"{kernel.name}, {who}: {found['status']} (status {done.returncode})\n{done.stderr[-2000:]}",
                file=sys.stderr,
            )
        return found

    def prepare(self, kernel: Kernel) -> tuple[Row, Work]:
        """Builds the kernel's libraries, and computes its wanted results."""
        row = Row(kernel.name, kernel.group)
        if "arrayc" in self.chosen:
            row.compile_seconds = build_arr(kernel.source, self.folder / f"{kernel.name}.arrayc.so")
        for compiler in C_COMPILERS:
            if compiler in self.chosen and kernel.has(compiler):
                library = self.folder / f"{kernel.name}.{compiler}.so"
                build_c(compiler, self.cpu, library, kernel.source.with_suffix(".c"), *SHARED)
        work = self.spawn(kernel, "reference")
        if "status" in work:
            raise SystemExit(f"there is no reference for {kernel.name}")
        return row, Work(**work)

    def measure(self, kernel: Kernel, row: Row) -> None:
        """Runs one round. The row keeps each implementation's best one, unless any goes wrong."""
        exports = list(kernel.exports) if "arrayc" in self.chosen else []
        for who in [*exports, *(peer for peer in self.chosen if peer != "arrayc" and kernel.has(peer))]:
            before = row.measurements.get(who)
            if before and before.status != "ok":
                continue
            now = Measurement(**self.spawn(kernel, who))
            if not before or now.status != "ok" or now.ms < before.ms:
                row.measurements[who] = now
