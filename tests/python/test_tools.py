"""A module with the tools around it: the compiler's options, another NumPy, mypy and Dask."""

import re
import shutil
import sys
import sysconfig
from pathlib import Path

import numpy as np
import pytest

from harness.compiler import ARRAYC, ROOT, run, succeed

HERE = Path(__file__).parent


def test_the_same_file_passes_under_numpy_1(folder):
    python = ROOT / ".venv-numpy1/bin/python"
    assert succeed(python, "-c", "import numpy; print(numpy.__version__)").startswith("1.26.")
    tests = [HERE / f"test_{name}.py" for name in ("functions", "ufuncs", "process")]
    succeed(python, "-m", "pytest", "-q", *tests, ARRAYC_TEST_MODULE=str(folder))


def test_it_shows_one_symbol_and_needs_only_the_c_library(folder):
    library = folder / "kernels.abi3.so"
    assert succeed("nm", "-D", "--defined-only", "--format=just-symbols", library) == "PyInit_kernels\n"
    needed = re.findall(r"Shared library: \[(.*)\]", succeed("readelf", "--dynamic", library, LC_ALL="C"))
    assert set(needed) == {"libc.so.6", "libm.so.6"}


def test_our_declarations_agree_with_the_real_headers(tmp_path):
    ours = (ROOT / "runtime/python/cpython.h").read_text()
    names = re.findall(r"(?m)^ARRAYC_PYTHON .*?(\w+)[(;]", ours)
    assert len(names) > 40
    # Under other names they are other functions, whose types can be compared.
    (tmp_path / "runtime/python").mkdir(parents=True)
    for header in ("runtime/python/cpython.h", "runtime/python/objects.h", "runtime/python/numpy.h"):
        (tmp_path / header).write_text(re.sub(r"\b(_?Py\w+)", r"our_\1", (ROOT / header).read_text()))
    (tmp_path / "names.h").write_text("".join(f"SAME({name})\n" for name in names))
    folders = [f"-I{each}" for each in (tmp_path, ROOT, sysconfig.get_paths()["include"], np.get_include())]
    succeed("c++", "-std=c++20", "-fsyntax-only", "-Wno-invalid-offsetof", *folders, "-xc++", HERE / "declarations.txt")

    tables = "".join(Path(np.get_include(), "numpy", f"__{name}_api.h").read_text() for name in ("multiarray", "ufunc"))
    entries = re.findall(r"#define Py(?:Array|UFunc)_(\w+)[^#]*?_API\[(\d+)\]", tables)
    taken = re.findall(r"take\(numpy\.(\w+), \w+\[(\d+)\]", (ROOT / "runtime/python/numpy.cpp").read_text())
    assert len(taken) == 9
    assert ("CopyInto", "50") in entries
    for name, index in taken:
        assert ("Type" if name == "arrayType" else name[0].upper() + name[1:], index) in entries


def test_the_stub_gives_types(folder, tmp_path):
    (tmp_path / "use.py").write_text(
        "import kernels\nreveal_type(kernels.positives([1])[1])\nkernels.plus.reduce([1])\nkernels.polar([1], z=2)\n"
    )
    command = ["-m", "mypy", "--strict", "--config-file=", "--cache-dir=/dev/null", tmp_path / "use.py"]
    said = run(sys.executable, *command, MYPYPATH=str(folder)).stdout
    assert "numpy.signedinteger[numpy._typing._nbit_base._64Bit]" in said
    assert re.findall(r"error: (.*?)  \[", said) == ['Unexpected keyword argument "z" for "polar"']


@pytest.mark.parametrize("options", [["--device=opencl"], ["-O0", "-g"], ["-D", "d=3", "--fp=strict"]], ids=" ".join)
def test_other_options(options, tmp_path):
    succeed(ARRAYC, ROOT / "samples/wheel/geometry.arr", *options, "--python", "-o", tmp_path / "geometry.so")
    script = """
import geometry as g, numpy as np
print(g.normalize([[0, 3, 4.0]] * 2)[1], g.length.reduce([3, 4.0, 12]), g.length(3.0, [0, 4.0]))
print(g.nearest([[0, 0, 1], [5, 5, 5]], [[4, 4, 4], [0, 0, 0]]))"""
    assert succeed(sys.executable, "-c", script, PYTHONPATH=str(tmp_path)) == "[0.  0.6 0.8] 13.0 [3. 5.]\n[1 0]\n"


def test_names_of_the_user_do_not_disturb_the_loops(tmp_path):
    (tmp_path / "f.arr").write_text("""
        const n = 5
        fn first(x) => x
        @ufunc @identity(1) export fn reduce(x: i64, total: i64) -> i64 => first(x) * total
        export fn malloc() -> i64 => n
        export fn malloc_on() -> i64 => 6
        export fn get_threads() -> i64 => -1""")
    succeed(ARRAYC, tmp_path / "f.arr", "-D", "n=5", "--python", "-o", tmp_path / "f.so")
    script = "import f; print(f.reduce.reduce([2, 3, 4]), f.malloc(), f.malloc_on(), f.get_threads())"
    assert succeed(sys.executable, "-c", script, PYTHONPATH=str(tmp_path)) == "24 5 6 -1\n"


@pytest.mark.parametrize(
    ("source", "output", "words"),
    [
        ("export fn f() {}", "my-module.so", "a name that Python can import"),
        ("export fn f() {}", "f.a", "a name that Python can import"),
        ("export fn f() {}", "mine.so", "will not overwrite"),
        ("extern fn absent() -> i32\nexport fn f() -> i32 => absent()", "f.so", "undefined reference to `absent'"),
    ],
)
def test_refusals(source, output, words, tmp_path):
    (tmp_path / "f.arr").write_text(source)
    (tmp_path / "mine.pyi").write_text("x: int")
    assert words in run(ARRAYC, tmp_path / "f.arr", "--python", "-o", tmp_path / output).stderr
    assert sorted(path.name for path in tmp_path.iterdir()) == ["f.arr", "mine.pyi"]


def test_the_sample_on_a_cluster(tmp_path):
    succeed(ARRAYC, ROOT / "samples/wheel/geometry.arr", "--python", "-o", tmp_path / "geometry.so")
    said = succeed(sys.executable, shutil.copy(ROOT / "samples/cluster.py", tmp_path))
    assert said == "unit lengths: True\nxarray agrees: True\nprocesses: 2\n"
