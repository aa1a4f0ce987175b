"""Builds the bundle; see docs/devices.md."""

import argparse
import os
import shutil
import sys
import tarfile
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from harness.compiler import ARRAYC, ROOT, succeed

# What the runner imports. They keep their places in the tree.
SOURCES = (
    "tests/harness/*.py",
    "tests/devices/api_checks.py",
    "tools/bench/*.py",
    "tools/bench/kernels/*.py",
    "tools/gpu_check/*.py",
)
PROGRAMS = ("tests/programs/*/[!_]*.arr", "tests/devices/programs/*.arr")
# These fork, or measure the memory of the host.
ONLY_FOR_CPU = ("host_process", "failures_free_memory")
# These also get a library for the CPU, which gives the wanted results.
COMPARED = ("tools/bench/kernels/*.arr", "tests/devices/api.arr")
# The last with wheels for Python 3.10.
NUMPY = "numpy==2.2.6"


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="tools/gpu-check", description="Builds the bundle.")
    parser.add_argument("--device", choices=("cuda", "opencl"), default="cuda")
    parser.add_argument("-o", "--output", type=Path, default=ROOT / "build/gpu-check.tar.gz")
    parser.add_argument("--only", nargs="+", metavar="NAME", help="just these programs and kernels, or api")
    parser.add_argument("--pythons", default="3.10,3.11,3.12,3.13", help="the versions that get a wheel of NumPy")
    return parser.parse_args()


def matching(patterns: tuple[str, ...]) -> list[Path]:
    return sorted(path for pattern in patterns for path in ROOT.glob(pattern))


def fill(folder: Path, options: argparse.Namespace) -> None:
    programs = [path for path in matching(PROGRAMS) if "\n#>" in path.read_text() and path.stem not in ONLY_FOR_CPU]
    builds = [(path, options.device) for path in programs]
    builds += [(path, device) for path in matching(COMPARED) for device in (options.device, "cpu")]
    builds = [(path, device) for path, device in builds if not options.only or path.stem in options.only]
    if unknown := set(options.only or []) - {path.stem for path, _ in builds}:
        sys.exit(f"there is no program or kernel {', '.join(sorted(unknown))}")
    for path in [*matching(SOURCES), *(path for path, _ in builds)]:
        (folder / path.relative_to(ROOT)).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(path, folder / path.relative_to(ROOT))
    shutil.copy(Path(__file__).with_name("run.py"), folder)
    (folder / "device").write_text(options.device)

    def compile_one(path: Path, device: str) -> None:
        library = (folder / path.relative_to(ROOT)).with_suffix(f".{device}.so")
        succeed(ARRAYC, path, f"--device={device}", "-o", library)

    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        list(pool.map(compile_one, *zip(*builds, strict=True)))
    for version in filter(None, options.pythons.split(",")):
        wheel = ("--only-binary=:all:", "--platform=manylinux2014_x86_64", f"--python-version={version}")
        succeed(sys.executable, "-m", "pip", "download", *wheel, "--dest", folder / "wheels", NUMPY)


def main() -> None:
    options = parse_options()
    with tempfile.TemporaryDirectory() as folder:
        fill(Path(folder), options)
        with tarfile.open(options.output, "w:gz", compresslevel=3) as bundle:
            bundle.add(folder, "gpu-check")
    print(f"{options.output}: {options.output.stat().st_size >> 20} MiB")


if __name__ == "__main__":
    main()
