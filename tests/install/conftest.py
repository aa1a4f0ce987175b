import shutil

import pytest

from harness.compiler import ARRAYC, ROOT, succeed


@pytest.fixture(scope="session")
def prefix(tmp_path_factory):
    """An installed tree, which has then been moved."""
    folder = tmp_path_factory.mktemp("install")
    succeed("cmake", "--install", ARRAYC.parents[1], "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved tree")


@pytest.fixture
def project(tmp_path):
    return shutil.copytree(ROOT / "samples/project", tmp_path / "my project")
