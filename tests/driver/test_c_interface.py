"""What C and C++ programs see."""

import re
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
    for name in ("kernels", "second"):
        succeed(ARRAYC, f"{name}.arr", "--emit=header", "-o", f"{name}.h")
    includes = ["<errno.h>", "<math.h>", '"kernels.h"', '"second.h"', '"kernels.h"']
    Path("all.h").write_text("".join(f"#include {name}\n" for name in includes))
    succeed(compiler, "-fsyntax-only", "-x", language, f"-std={standard}", *STRICT, "kernels.h", "all.h")


def test_the_header_carries_comments_and_shapes() -> None:
    header = succeed(ARRAYC, "kernels.arr", "--emit=header")
    assert "Doubles each element." in header
    assert "i32[rows, columns]" in header
    assert "int halves(int64_t rows, int64_t columns, const int32_t *x, int32_t *low, int32_t *high);" in header


def test_a_shared_library_exports_its_interface_and_needs_only_the_c_library() -> None:
    succeed(ARRAYC, "second.arr", "-o", "second.so")
    exported = succeed("nm", "--dynamic", "--defined-only", "--format=just-symbols", "second.so").split()
    declared = re.findall(r"(arrayc_\w+)\(", (ROOT / "runtime/api.h").read_text())
    assert sorted(exported) == sorted([*declared, "arrayc_process_v1", "negated", "negated_on"])
    needed = re.findall(r"Shared library: \[([\w-]+)", succeed("readelf", "--dynamic", "second.so", LC_ALL="C"))
    assert "libc" in needed
    assert set(needed) <= {"libc", "libm", "libpthread", "ld-linux-x86-64"}


def test_a_shared_library_may_be_unloaded() -> None:
    succeed(ARRAYC, "kernels.arr", "-o", "kernels.so")
    succeed("cc", "unloader.c", "-ldl")
    succeed("./a.out", ARRAYC_NUM_THREADS="3")


def test_two_archives_in_one_program_share_the_runtime() -> None:
    for name in ("kernels", "second"):
        succeed(ARRAYC, f"{name}.arr", "-o", f"{name}.a")
    Path("both.c").write_text("""
        #include "kernels.h"
        #include "second.h"
        #include <stdio.h>
        int main(void) {
            float x = 1;
            int first = twice(1, &x, &x), second = negated(-1, &x, &x);
            printf("%d %d %g %d %d", first, second, x, *arrayc_last_error() != 0, arrayc_get_threads());
        }
    """)
    succeed("cc", "both.c", "kernels.a", "second.a", "-lm", "-pthread")
    assert succeed("./a.out", ARRAYC_NUM_THREADS="5") == "0 1 2 1 5"


def test_the_sample_agrees_with_its_plain_c_loop() -> None:
    succeed(ARRAYC, ROOT / "samples/softmax.arr", "-o", "softmax.a")
    succeed("cc", "-O2", *STRICT, "-I.", ROOT / "samples/softmax.c", "softmax.a", "-lm", "-pthread")
    assert "The results agree" in succeed("./a.out")
