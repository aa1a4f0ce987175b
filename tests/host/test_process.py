"""How a library behaves in the process of a C program. The quotas of control groups are in tests/runtime."""

import os
import re
import shutil
from pathlib import Path

import pytest

from harness.compiler import ARRAYC, ROOT, run, succeed

THREE = {"ARRAYC_NUM_THREADS": "3"}
KINDS = pytest.mark.parametrize("kind", ["so", "a"])


def runtime():
    return succeed(ARRAYC, "--print-runtime").strip()


@pytest.fixture
def private(build, tmp_path):
    """A library that its user has linked from an archive, and that exports only what the hosts look for."""
    names = ["doubled", "pick", "medians", "arrayc_[gs]et_threads", "arrayc_last_error", "arrayc_context_*"]
    (tmp_path / "exports").write_text(f"{{ global: {'; '.join(names)}; local: *; }};")
    whole = ["-Wl,--whole-archive", build("kernels.a"), "-Wl,--no-whole-archive", "-Wl,-Bsymbolic,--gc-sections"]
    succeed("cc", "-shared", *whole, f"-Wl,--version-script={tmp_path}/exports", "-lm", "-o", tmp_path / "private.so")
    return tmp_path / "private.so"


@pytest.mark.parametrize("kinds", ["so so", "a a", "o o", "a so", "so a"])
def test_libraries_share_one_pool_count_and_error(kinds, build, link, private, tmp_path):
    first, second = kinds.split()
    linked = [build(f"kernels.{first}"), build(f"other.{second}", "--prefix=other_")]
    host = link("sharing.c", *linked, *([runtime()] if first == "o" else []))
    succeed(host, shutil.copy(build("kernels.so"), tmp_path), private, build("kernels.so", "-O1"))


def test_a_static_program_works(build, link):
    assert succeed(link("lifetime.c", build("kernels.a"), "-static"), **THREE) == "constructor main atexit destructor "


@pytest.mark.parametrize("first", ["ours", "private"])
def test_a_thousand_reloads_leave_nothing_behind(first, build, link, private):
    libraries = [build("kernels.so"), private]
    succeed(link("reloading.c"), *(libraries if first == "ours" else reversed(libraries)), **THREE)


@KINDS
@pytest.mark.parametrize("arguments", [[], ["busy"]], ids=["idle", "busy"])
def test_calls_before_and_after_main(kind, arguments, build, link):
    host = link("lifetime.c", build(f"kernels.{kind}"))
    for _ in range(10):
        assert succeed(host, *arguments, **THREE) == "constructor main atexit destructor "


@KINDS
@pytest.mark.parametrize(
    ("host", "options"),
    [("forking.c", []), ("openmp.c", ["-fopenmp"]), ("small_stack.c", []), ("workers.c", [])],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_host(host, options, kind, build, link):
    succeed(link(host, build(f"kernels.{kind}"), *options), **THREE)


def test_a_call_completes_without_threads(build, link):
    succeed(link("no_threads.c", build("kernels.a"), "-Wl,--wrap=pthread_create"), **THREE)


def test_the_default_count_follows_the_affinity(build):
    script = f"import ctypes; print(ctypes.CDLL('{build('kernels.so')}').arrayc_get_threads())"
    cpu = min(os.sched_getaffinity(0))
    assert succeed("taskset", "-c", str(cpu), "python3", "-c", script, ARRAYC_NUM_THREADS="") == "1\n"


def test_a_print_that_fails_leaves_nothing_for_the_next(tmp_path):
    source, library = tmp_path / "show.arr", tmp_path / "show.so"
    source.write_text('export fn show(k: i64) { print("at", k, [5, 6][arange(k)]) }')
    succeed(ARRAYC, source, "--cpu=native", "-o", library)
    script = f"from ctypes import *; print([CDLL('{library}').show(c_int64(k)) for k in (3, 2)])"
    done = run("python3", "-c", script)
    assert (done.stdout, done.stderr) == ("[3, 0]\n", "at 2 [5 6]\n")


@pytest.mark.parametrize("mode", ["default", "fast"])
def test_the_floating_point_mode(mode, build, link):
    succeed(link("rounding.c"), build("kernels.so", f"--fp={mode}"), **THREE)


@pytest.mark.parametrize("compiler", ["cc", "clang-19"])
@pytest.mark.parametrize("sanitizer", ["address,undefined", "thread"])
@KINDS
def test_sanitizers_report_only_what_is_true(kind, sanitizer, compiler, build, link):
    libraries = build(f"kernels.{kind}"), build("sanitized.a", source="sanitized.arr")
    # These sanitizers' run times predate the kernels that randomise more bits of an address.
    host = ["setarch", "-R", link("sanitized.c", *libraries, f"-fsanitize={sanitizer}", compiler=compiler)]
    done = run(*host, **THREE)
    assert (done.returncode, done.stderr) == (0, "")
    if sanitizer == "thread":
        assert "data race" in run(*host, "race", **THREE, TSAN_OPTIONS="halt_on_error=1").stderr


@pytest.mark.parametrize("target", ["x86_64-linux-gnu", "aarch64-linux-gnu", "powerpc64le-linux-gnu"])
@pytest.mark.parametrize("device", ["cpu", "cuda", "opencl"])
def test_a_library_shows_only_its_interface(device, target, build):
    library = build("kernels.so", f"--device={device}", f"--target={target}")
    exports = re.findall(r"export fn (\w+)", (Path(__file__).parent / "kernels.arr").read_text())
    wanted = [name for export in exports for name in (export, f"{export}_on", f"arrayc_signature_of_{export}")]
    wanted += re.findall(r"(arrayc_\w+)\(", (ROOT / "runtime/api.h").read_text())
    assert sorted(succeed("nm", "-D", "--defined-only", "--format=just-symbols", library).split()) == sorted(wanted)
    described = succeed("readelf", "--wide", "--dynamic", "--segments", library, LC_ALL="C")
    assert set(re.findall(r"Shared library: \[(.*)\]", described)) == {"libc.so.6", "libm.so.6"}
    assert "TEXTREL" not in described
    assert "RWE" not in described
    assert re.search(r"GNU_STACK.* RW ", described)


def test_a_small_library_is_small_and_the_same_wherever_it_is_built(tmp_path):
    libraries = []
    for folder in (tmp_path / "here", tmp_path / "and/there"):
        folder.mkdir(parents=True)
        succeed(ARRAYC, shutil.copy(ROOT / "samples/softmax.arr", folder), "-o", folder / "libsoftmax.so")
        libraries.append(((folder / "libsoftmax.so").read_bytes(), (folder / "libsoftmax.h").read_text()))
    assert libraries[0] == libraries[1]
    succeed("strip", tmp_path / "here/libsoftmax.so")
    assert (tmp_path / "here/libsoftmax.so").stat().st_size < 100 << 10


@pytest.mark.parametrize("device", ["cpu", "cuda", "opencl"])
def test_no_export_can_replace_what_the_runtime_calls(device, tmp_path):
    archive = succeed(ARRAYC, "--print-runtime", f"--device={device}").strip()
    names = set(re.findall(r"(?m) [Uw] ([a-z]\w*)$", succeed("nm", "--undefined-only", archive)))
    assert "pthread_create" in names
    for name in (each for each in names if not each.startswith("arrayc_")):
        (tmp_path / "f.arr").write_text(f"export fn {name}() {{}}")
        assert "has taken that name" in run(ARRAYC, tmp_path / "f.arr", "--check").stderr, name
