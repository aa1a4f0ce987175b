"""Starts the runner of a bundle, with the bundle's NumPy unless one is installed."""

import importlib.util
import os
import sys
import zipfile
from pathlib import Path

HERE = Path(__file__).resolve().parent


def main() -> None:
    folders = [HERE / "tools", HERE / "tests", HERE / "tests/devices"]
    if importlib.util.find_spec("numpy") is None:
        version = f"{sys.version_info.major}{sys.version_info.minor}"
        wheel = next(HERE.glob(f"wheels/numpy-*-cp{version}-*.whl"), None)
        if wheel is None:
            sys.exit("NumPy is not installed, and the bundle has no wheel of it for this version of Python")
        folders.append(HERE / f"numpy{version}")
        with zipfile.ZipFile(wheel) as archive:
            archive.extractall(folders[-1])
    os.environ["PYTHONPATH"] = os.pathsep.join(map(str, folders))
    os.chdir(HERE)
    os.execv(sys.executable, [sys.executable, "-m", "gpu_check.runner", *sys.argv[1:]])


if __name__ == "__main__":
    main()
