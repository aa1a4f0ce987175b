from functools import cache
from pathlib import Path

import pytest

from harness.compiler import ARRAYC, succeed

HERE = Path(__file__).parent


@pytest.fixture(scope="session")
def build(tmp_path_factory):
    """Compiles kernels.arr once for each name and options. Each output has a folder of its own, with its header."""

    @cache
    def built(name, *options, source="kernels.arr"):
        output = tmp_path_factory.mktemp("library") / name
        succeed(ARRAYC, HERE / source, *options, "-o", output)
        return output

    return built


@pytest.fixture
def link(tmp_path):
    """Builds a host from this folder, with outputs of `build` and further options."""

    def linked(host, *rest, compiler="cc"):
        folders = [f"-I{each.parent}" for each in rest if isinstance(each, Path)]
        program = tmp_path / "host"
        warnings = ["-Wall", "-Wextra", "-Werror", "-Wl,--fatal-warnings"]
        succeed(
            compiler,
            "-O",
            "-g",
            "-D_GNU_SOURCE",
            *warnings,
            *folders,
            HERE / host,
            *rest,
            "-lm",
            "-pthread",
            "-o",
            program,
        )
        return program

    return linked
