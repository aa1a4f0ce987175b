"""Describes the hardware and the software of a run."""

import importlib.metadata
import os
import re
from collections.abc import Collection
from pathlib import Path

from harness.compiler import succeed

from .compilers import C_COMPILERS

PACKAGES = {
    "numpy": ["numpy", "scipy"],
    "numba": ["numba"],
    "jax": ["jax"],
    "halide": ["halide"],
    "tvm": ["apache-tvm"],
}


def core_count() -> int:
    return len(os.sched_getaffinity(0))


def describe_machine(cpu: str) -> str:
    info = Path("/proc/cpuinfo").read_text()
    model = re.findall(r"model name\s*: (.*)", info)[0]
    vectors = "AVX-512" if " avx512f" in info else "AVX2" if " avx2" in info else "SSE"
    limit = "" if cpu == "native" else f"; arrayc and C limited to {cpu}"
    return f"{core_count()} CPUs of {model} ({vectors}){limit}"


def versions(chosen: Collection[str]) -> dict[str, str]:
    packages = [package for who in chosen for package in PACKAGES.get(who.partition("-")[0], [])]
    found = {package: importlib.metadata.version(package) for package in packages}
    for who, (command, *_) in C_COMPILERS.items():
        if who in chosen:
            found[who] = re.findall(r"\d+\.\d+\.\d+", succeed(command, "--version"))[0]
    return found
