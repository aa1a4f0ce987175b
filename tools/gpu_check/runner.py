"""Checks the programs of a bundle on its device, and times its kernels there."""

import argparse
import json
import os
import statistics
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

BUNDLE = Path(__file__).resolve().parents[2]
PEERS = {"cupy": "CuPy", "torch": "PyTorch", "jax": "JAX"}
SECONDS_PER_STEP = 900


def run_module(*arguments: str | Path) -> tuple[bool, str]:
    """In a process of its own, since a fault leaves CUDA unusable. Gives the output, or after a failure the errors."""
    try:
        command = [sys.executable, "-m", *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, text=True, timeout=SECONDS_PER_STEP, check=False)
    except subprocess.TimeoutExpired:
        return False, "it did not finish"
    return (True, done.stdout) if done.returncode == 0 else (False, f"status {done.returncode}\n{done.stderr[-1500:]}")


def check_programs(device: str) -> bool:
    def check(library: Path) -> bool:
        source = library.with_suffix("").with_suffix(".arr")
        step = ("gpu_check.steps", "api") if source.stem == "api" else ("harness.script", source, library, "1")
        passed, said = run_module(*step)
        if not passed:
            print(f"FAIL {source.relative_to(BUNDLE)}: {said}", flush=True)
        return passed

    # Each process holds a context on the GPU.
    with ThreadPoolExecutor(min(len(os.sched_getaffinity(0)), 8)) as pool:
        verdicts = list(pool.map(check, sorted(BUNDLE.glob(f"tests/**/*.{device}.so"))))
    print(f"{sum(verdicts)} of {len(verdicts)} checks passed\n", flush=True)
    return all(verdicts)


def time_kernels() -> bool:
    names = sorted(path.stem for path in BUNDLE.glob("tools/bench/kernels/*.arr"))
    print(f"| kernel (ms) | arrayc | of a copy's bandwidth | {' | '.join(PEERS.values())} | over the best peer |")
    print("|---" * (len(PEERS) + 4) + "|")
    ratios, passed = [], True
    for name in names:
        ran, said = run_module("gpu_check.steps", "time", name, *PEERS)
        if not ran:
            passed = False
            print(f"FAIL {name}: {said}", flush=True)
            continue
        found: dict[str, Any] = json.loads(said.splitlines()[-1])
        times = [found[peer] for peer in PEERS if isinstance(found[peer], float)]
        ratios += [min(times) / found["arrayc"]] if times else []
        peers = [f"{found[peer]:.4f}" if isinstance(found[peer], float) else found[peer] for peer in PEERS]
        cells = [name, f"{found['arrayc']:.4f}", f"{found['copy'] / found['arrayc']:.0%}", *peers]
        print(f"| {' | '.join(cells)} | {f'{ratios[-1]:.2f}x' if times else ''} |", flush=True)
    if ratios:
        print(
            f"\nover the best peer, geometric mean of {len(ratios)} kernels: {statistics.geometric_mean(ratios):.2f}x"
        )
    return passed


def main() -> int:
    parser = argparse.ArgumentParser(prog="run.py", description=__doc__)
    parser.add_argument("part", nargs="?", choices=("check", "time"), help="do only this")
    part = parser.parse_args().part
    ran, said = run_module("gpu_check.steps", "name")
    print(said)
    device = (BUNDLE / "device").read_text()
    verdicts = [ran, not ran or part == "time" or check_programs(device), not ran or part == "check" or time_kernels()]
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
