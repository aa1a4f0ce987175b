"""Builds what is timed, with arrayc and the C compilers."""

import subprocess
import time
from pathlib import Path

from harness.compiler import ARRAYC

C_COMPILERS = {"gcc": ["gcc"], "clang": ["clang-19", "-fveclib=libmvec"]}
C_OPTIONS = ["-O3", "-ffast-math", "-fopenmp", "-lmvec", "-lm"]
SHARED = ("-fPIC", "-shared")


def build_arr(source: Path, output: Path) -> float:
    """Compiles with the default options, and gives the seconds that it took."""
    start = time.perf_counter()
    subprocess.run([ARRAYC, source, "-o", output], check=True)
    return time.perf_counter() - start


def build_c(compiler: str, cpu: str, output: Path, *inputs: str | Path) -> None:
    subprocess.run([*C_COMPILERS[compiler], *inputs, "-o", output, f"-march={cpu}", *C_OPTIONS], check=True)
