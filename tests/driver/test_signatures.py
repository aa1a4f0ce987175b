"""What a header has beside the prototypes: shapes of results, signatures as data, and overloads for C++20."""

import re
from pathlib import Path

import pytest

from harness.compiler import ARRAYC, succeed

STRICT = ["-Wall", "-Wextra", "-pedantic", "-Wshadow", "-Werror"]
COMPILERS = pytest.mark.parametrize("compiler", ["c++", "clang++-19"])


@pytest.mark.parametrize("output", ["shapes.so", "shapes.a"])
@pytest.mark.parametrize("options", ["-O0", "-O2", "--fp=fast", "--device=opencl"])
def test_signatures_and_shapes_from_c(output, options):
    succeed(ARRAYC, "shapes.arr", options, "-o", output)
    succeed("cc", "-std=c99", *STRICT, "signatures.c", f"./{output}", "-Wl,--gc-sections", "-lm", "-pthread")
    lines = succeed("./a.out").splitlines()
    assert len(lines) == 13
    assert lines[0] == (
        "shrunk 'Every other row, without a border.': size 'h' 4 from 2.0-0; size 'w' 4 from 2.1-0;"
        " in 'a' 9[h][w] layout 0 align 4; scalar 'gain' 9 layout 0 align 4;"
        " out '' 9[half(h)][w - 2 * BORDER] layout 0 align 4;"
    )
    assert "3[n] layout 2 align 4; strides 'x_strides' 4[1]" in lines[2]
    assert "[k <= n] layout 0 align 4; length 'k' 4" in lines[2]
    assert "10[r][c] layout 1 align 8; in 'z' 12 layout 0 align 8;" in lines[3]
    assert "size 'rows' 4 from 1.0-1;" in lines[4]
    assert "inout 'y' 9[n] layout 0 align 16;" in lines[5]


@COMPILERS
def test_overloads(compiler):
    succeed(ARRAYC, "shapes.arr", "-o", "shapes.so")
    succeed(compiler, "-std=c++20", *STRICT, "-fsanitize=address,undefined", "overloads.cpp", "./shapes.so")
    succeed("setarch", "-R", "./a.out")


@COMPILERS
@pytest.mark.parametrize("option", ["-DARRAYC_NO_OVERLOADS", "-fno-exceptions"])
def test_the_overloads_can_be_left_out(compiler, option):
    succeed(ARRAYC, "shapes.arr", "--emit=header", "-o", "shapes.h")
    Path("plain.cpp").write_text('#include "shapes.h"\nauto address = &split;\n')
    succeed(compiler, "-std=c++20", *STRICT, option, "-fsyntax-only", "plain.cpp")


@COMPILERS
def test_the_header_may_be_inside_extern_c(compiler):
    succeed(ARRAYC, "shapes.arr", "--emit=header", "-o", "shapes.h")
    Path("inside.cpp").write_text('extern "C" {\n#include "shapes.h"\n}\ndouble f() { return mean_of(1, 2); }\n')
    succeed(compiler, "-std=c++20", *STRICT, "-Wconversion", "-Wold-style-cast", "-fsyntax-only", "inside.cpp")


@COMPILERS
def test_a_parameter_may_have_the_name_of_any_macro(compiler):
    succeed(ARRAYC, "shapes.arr", "--emit=header", "-o", "shapes.h")
    macros = re.findall(
        r"(?m)^#define ([A-Za-z]\w*) ", succeed(compiler, "-std=gnu++20", "-xc++", "-dM", "-E", "shapes.h")
    )
    names = [name for name in macros if name not in ("true", "false")]
    assert len(names) > 300
    exports = [
        f"export fn f{start}({', '.join(f'{name}: f32[2]' for name in names[start : start + 50])}) {{}}"
        for start in range(0, len(names), 50)
    ]
    Path("macros.arr").write_text("\n".join(exports))
    succeed(ARRAYC, "macros.arr", "--emit=header", "-o", "macros.h")
    Path("both.cpp").write_text('#include "shapes.h"\n#include "macros.h"\n')
    succeed(compiler, "-std=gnu++20", *STRICT, "-fsyntax-only", "both.cpp")


@pytest.mark.parametrize(("compiler", "standard"), [("cc", "c99"), ("clang-19", "c99"), ("c++", "c++20")])
def test_comments_and_file_names_stay_text(compiler, standard):
    source = Path("*", "x %s %n \\ \"'.arr")
    source.parent.mkdir()
    lines = [
        "# ends */ here /* again ??/",
        "# a backslash \\",
        "# {0} %s",
        "export fn f(x: f32[n], i: i64) -> f32[n # */ \\",
    ]
    source.write_text("\n".join([*lines, "+ 0] => x + x[i]"]))
    succeed(ARRAYC, source, "-o", "odd.so")
    Path("main.c").write_text("""
        #include "odd.h"
        #include <stdio.h>
        int main(void) {
            float x = 1;
            f(1, &x, 2, &x);
            printf("%s\\n%s", arrayc_signature_of_f()->comment, arrayc_last_error());
            return 0;
        }\n""")
    succeed(compiler, f"-std={standard}", *STRICT, "main.c", "./odd.so")
    said = succeed("./a.out").splitlines()
    assert said[:3] == [line[2:] for line in lines[:3]]
    assert said[3].startswith(f"{source.name}:5:")
