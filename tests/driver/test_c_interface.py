"""What C and C++ programs see."""

from pathlib import Path

import pytest

from harness.compiler import ARRAYC, ROOT, succeed

STRICT = ["-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Wredundant-decls", "-Werror"]


@pytest.mark.parametrize("output", ["kernels.so", "kernels.a", "kernels.o"])
@pytest.mark.parametrize("options", ["-O0", "-O2", "--cpu=native"])
def test_a_c_program_links_and_runs(output: str, options: str) -> None:
    succeed(ARRAYC, "kernels.arr", options, "-o", output)
    runtime = [succeed(ARRAYC, "--print-runtime").strip()] if output.endswith(".o") else []
    succeed("cc", "-std=c99", *STRICT, "-Wl,--fatal-warnings", "caller.c", f"./{output}", *runtime, "-lm", "-pthread")
    succeed("./a.out")


def test_a_cxx_program_links_and_runs() -> None:
    succeed(ARRAYC, "kernels.arr", "-o", "kernels.so")
    succeed("c++", "-std=c++11", *STRICT, "-x", "c++", "caller.c", "-x", "none", "./kernels.so")
    succeed("./a.out")


@pytest.mark.parametrize("compiler", ["cc", "clang-19"])
@pytest.mark.parametrize(("language", "standard"), [("c", "c99"), ("c", "gnu2x"), ("c++", "c++11"), ("c++", "c++20")])
def test_headers_compile_alone_together_and_twice(compiler: str, language: str, standard: str) -> None:
    for name in ("kernels", "second", "shapes"):
        succeed(ARRAYC, f"{name}.arr", "--emit=header", "-o", f"{name}.h")
    includes = ["<errno.h>", "<math.h>", '"kernels.h"', '"second.h"', '"shapes.h"', '"kernels.h"']
    Path("all.h").write_text("".join(f"#include {name}\n" for name in includes))
    succeed(compiler, "-fsyntax-only", "-x", language, f"-std={standard}", *STRICT, "kernels.h", "all.h")


def test_the_header_carries_comments_and_shapes() -> None:
    header = succeed(ARRAYC, "kernels.arr", "--emit=header")
    assert "Doubles each element." in header
    assert "i32[rows, columns]" in header
    assert "int halves(int64_t rows, int64_t columns, const int32_t *x, int32_t *low, int32_t *high);" in header


def test_the_sample_agrees_with_its_plain_c_loop() -> None:
    succeed(ARRAYC, ROOT / "samples/softmax.arr", "-o", "softmax.a")
    succeed("cc", "-O2", *STRICT, "-I.", ROOT / "samples/softmax.c", "softmax.a", "-lm", "-pthread")
    assert "The results agree" in succeed("./a.out")
