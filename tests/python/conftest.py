import importlib
import os
import sys
from pathlib import Path

import pytest

from harness.compiler import ARRAYC, succeed


@pytest.fixture(scope="session")
def folder(tmp_path_factory):
    """Holds kernels.so. A test that runs the others under another NumPy names it, so that both use one file."""
    if "ARRAYC_TEST_MODULE" in os.environ:
        return Path(os.environ["ARRAYC_TEST_MODULE"])
    built = tmp_path_factory.mktemp("module")
    succeed(ARRAYC, Path(__file__).with_name("kernels.arr"), "--python", "-o", built / "kernels.abi3.so")
    return built


@pytest.fixture(scope="session")
def k(folder):
    sys.path.insert(0, str(folder))
    module = importlib.import_module("kernels")
    module.set_threads(3)
    return module
