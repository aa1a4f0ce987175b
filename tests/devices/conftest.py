from functools import cache

import pytest

from harness.compiler import ARRAYC, succeed


@pytest.fixture(scope="session")
def build(tmp_path_factory):
    """Compiles a source once for each device."""

    @cache
    def built(source, device, *options):
        library = tmp_path_factory.mktemp(device) / f"lib{source.stem}.so"
        succeed(ARRAYC, source, f"--device={device}", *options, "-o", library)
        return library

    return built
