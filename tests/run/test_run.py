"""`arrayc run`."""

import io
from pathlib import Path

import numpy as np
import pytest

from harness.compiler import ARRAYC, run, succeed

TYPES = {
    "bool": "?", "i8": "i1", "i16": "i2", "i32": "i4", "i64": "i8", "u8": "u1", "u16": "u2", "u32": "u4", "u64": "u8",
    "f32": "f4", "f64": "f8", "c64": "c8", "c128": "c16",
}  # fmt: skip
SOURCE = """
const PAIR = 2
export fn add(x: f32[n], y: f32[n]) -> f32[n] => x + y
export fn at(x: f64[n + 1], i: i8) -> f64 => x[i]
export fn parts(inout a: i64[n, PAIR], k: i64) -> (low: i64[rows <= n], grid: i64[k, k]) {
    a += 1
    return a[:, 0][a[:, 0] < 3], eye(i64[k, k])
}
export fn layouts(@colmajor inout a: i64[n, m], @strided b: i64[n, m], z: c64) -> c64 { a -= b; return z * a[0, 1] }
export fn twice<T: f32 | i32>(x: T[n]) -> T[n] => x + x
export fn free(x: f64) -> f64 => -x
"""


def call(*arguments):
    Path("f.arr").write_text(SOURCE)
    return run(ARRAYC, "run", "f.arr", *arguments)


def echo(arrays, *options):
    """Passes each array through an export, as a file."""
    names = {np.dtype(code): name for name, code in TYPES.items()}
    types = [names[array.dtype.newbyteorder("=")] + (str(list(array.shape)) if array.ndim else "") for array in arrays]
    parameters = ", ".join(f"a{number}: {text}" for number, text in enumerate(types))
    values = ", ".join(f"a{number}" for number in range(len(arrays)))
    Path("echo.arr").write_text(f"export fn echo({parameters}) -> ({', '.join(types)}) => {values}")
    for number, array in enumerate(arrays):
        with Path(f"{number}.npy").open("wb") as file:
            np.lib.format.write_array(file, array, version=(1 + number % 3, 0))
    return succeed(
        ARRAYC, "run", "-O0", "echo.arr", "echo", *(f"{number}.npy" for number in range(len(arrays))), *options
    )


@pytest.mark.parametrize("code", TYPES.values())
def test_files_go_in_and_come_out(code):
    whole = (np.arange(24).reshape(2, 3, 4) % 7 * (1 - 2j if code[0] == "c" else 1)).astype(code)
    swapped = whole.astype(whole.dtype.newbyteorder(">"))
    arrays = [whole, np.asfortranarray(whole), swapped, np.asfortranarray(swapped), whole[1, 0, 1, ...], whole[:, :0]]
    assert echo(arrays, *(f"-o{number}.out" for number in range(len(arrays)))) == ""
    for number, array in enumerate(arrays):
        wanted = io.BytesIO()
        np.save(wanted, array.astype(code, order="C"))
        assert Path(f"{number}.out").read_bytes() == wanted.getvalue()


@pytest.mark.parametrize("code", ["?", "i1", "u8", "f4", "f8", "c8", "c16"])
def test_results_print_as_in_numpy(code):
    rng = np.random.default_rng(3)
    arrays = []
    for shape in [(), (), (), (0, 2), (5,), (40,), (3, 13), (2, 2, 9), (2000,), (40, 40), (7, 2, 80)]:
        for scale in (1, 1e-6, 3e6, 1e12):
            values = (rng.random(shape) + (1j * rng.standard_normal(shape) if code[0] == "c" else 0) - 0.3) * scale
            values = np.array(np.round(values, rng.integers(0, 12)))
            if code[0] in "fc" and shape == (5,):
                values[1:4] = np.nan, -np.inf, -0.0
            arrays.append(np.array(values if code[0] in "fc" else values.astype("i8")).astype(code))
    assert echo(arrays) == "".join(f"{array[()]!s}\n" for array in arrays)


@pytest.mark.parametrize(
    ("arguments", "printed"),
    [
        (["add", "[1,2,3]", " [ .5, -1e1, inf, ] "], "[ 1.5 -8.   inf]\n"),
        (["add", "[]", "[]"], "[]\n"),
        (["at", "i=1", "[4, 5]"], "5.0\n"),
        (["free", "-inf"], "inf\n"),
        (["free", "-.5"], "0.5\n"),
        (["parts", "[[1,2],[3,4]]", "2"], "low = [2]\ngrid =\n[[1 0]\n [0 1]]\na =\n[[2 3]\n [4 5]]\n"),
        (["layouts", "[[5,6,7],[8,9,9]]", "[[1,1,1],[2,2,2]]", "(-1e0+2j)"], "(-5+10j)\na =\n[[4 5 6]\n [6 7 7]]\n"),
        (["twice", "[1.5]"], "[3.]\n"),
        (["twice_i32", "[0x10]"], "[32]\n"),
    ],
)
def test_literals(arguments, printed):
    done = call(*arguments)
    assert (done.stdout, done.stderr) == (printed, "")


def test_a_generic_export_follows_the_file():
    np.save("x.npy", np.array([1, 2], np.int32))
    assert call("twice", "x.npy").stdout == "[2 4]\n"


def saved(array):
    file = io.BytesIO()
    np.save(file, array)
    return file.getvalue()


GOOD = saved(np.ones(3, np.float32))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (saved(np.ones(3)), "it is f64[3], and the parameter is y: f32[n]"),
        (saved(np.ones((3, 1), np.float32)), "it is f32[3, 1], and the parameter is y: f32[n]"),
        (saved(np.ones(4, np.float32)), "has the shape [4], and must have [3]"),
        (saved(np.array([1, "a", None], object)), "Python objects"),
        (saved(np.zeros(3, "f4,f4")), "structured"),
        (saved(np.ones(3, np.float16)), "'<f2' is not a type"),
        (GOOD[:-1], "cut off: f32[3] needs 12 bytes of data, and it has 11"),
        (GOOD[:50], "cut off in its header"),
        (b"", "cut off before its header"),
        (GOOD.replace(b"\x01", b"\x04", 1), "version 4"),
        (GOOD.replace(b"(3,)", b"(-3)"), "no valid 'shape'"),
        (GOOD.replace(b"(3,), }" + b" " * 20, b"(9223372036854775807,4,), }"), "cut off"),
        (b"PK\x03\x04", "zip archive"),
        (b"1,2,3\n", "not a .npy file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_named_with_its_cause(content, cause):
    Path("y.npy").write_bytes(content)
    done = call("add", "[1,2,3]", "y.npy")
    assert (done.returncode, done.stdout) == (1, "")
    assert "the argument 'y'" in done.stderr
    assert cause in done.stderr


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["sub"], "the exports are add, at"),
        (["add", "[1]"], "the argument 'y' is missing"),
        (["add", "[1]", "[1]", "[1]"], "one too many"),
        (["add", "[1]", "gone.npy"], "'gone.npy' for the argument 'y': No such file"),
        (["add", "[1]", "[[1],[2,3]]"], "rows differ"),
        (["add", "[1]", "[1"], "is missing in it"),
        (["add", "[1]", "[1e+]"], "'1e+' is not a value"),
        (["add", "[1]", "z=[1]"], "no parameter 'z'"),
        (["add", "[1]", "[1]]"], "left over"),
        (["add", "[1]", "[" * 9999], "more than 8 axes"),
        (["at", "[1]", "128"], "'128' is not a value of type i8"),
        (["at", "[1]", "1.0"], "'1.0' is not a value of type i8"),
        (["at", "[]", "0"], "has the shape [0], and must have [1]"),
        (["at", "[1]", "1"], "f.arr:4:48: index 1 is out of range"),
        (["parts", "[[1,2,3]]", "1"], "must have [1, 2]"),
        (["parts", "[[1,2]]", "100000000"], "no memory"),
        (["parts", "[[1,2]]", "1", "-o", "out.npy"], "-o names 1 files"),
        (["free", "1", "-o", "f.arr"], "is a source file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_arguments(arguments, complaint):
    done = call(*arguments)
    assert (done.returncode, done.stdout) == (1, "")
    assert complaint in done.stderr
    assert list(Path().iterdir()) == [Path("f.arr")]


def test_a_failed_call_leaves_the_output():
    Path("out.npy").write_text("earlier")
    assert call("at", "[1]", "1", "-o", "out.npy").returncode == 1
    assert Path("out.npy").read_text() == "earlier"
    assert call("free", "1", "--fast").returncode == 2


def test_explain_goes_to_standard_error_and_the_export_still_runs():
    Path("f.arr").write_text("export fn f(x: f32[n]) -> f32[n] => 2 * x")
    done = run(ARRAYC, "run", "f.arr", "f", "[1, 2]", "--explain")
    assert done.stdout == "[2. 4.]\n"
    assert "loop result.d0 over n" in done.stderr


@pytest.mark.parametrize(
    ("indexed", "quoted"),
    [
        ("(x % 2)[i]", "x % 2"),
        ("(x % 2)[[i]][0]", "x % 2"),
        ("[x, x][1][i]", "[x, x][1]"),
        ("(x  # twice\n + x)[i]", "x..."),
        (f"({'x + ' * 11}x)[i]", "x + " * 9 + "x +..."),
    ],
)
def test_a_failed_index_check_quotes_an_array_without_a_name(indexed, quoted):
    Path("f.arr").write_text(f"export fn f(x: f64[n], i: i64) -> f64 => {indexed}")
    done = run(ARRAYC, "run", "-O0", "f.arr", "f", "[1, 2]", "2")
    assert done.stderr.endswith(f"index 2 is out of range for axis 0 of '{quoted}' with size 2\n")
