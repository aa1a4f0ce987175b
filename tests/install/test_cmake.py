"""Projects that use arrayc through CMake."""

import re
import subprocess
import time

import pytest

from harness.compiler import ARRAYC, ROOT, run, succeed

BLURRED = "4\n3\n6\n3\n"
GENERATORS = pytest.mark.parametrize("generator", ["Ninja", "Unix Makefiles"])


def configure(project, *options):
    build = project.with_name("the build")
    succeed("cmake", "-S", project, "-B", build, *options)
    return build


def compiles(build):
    """Builds, and tells whether arrayc ran."""
    return "with arrayc" in succeed("cmake", "--build", build)


def edit(path, old, new):
    """Later than what has just been built, whatever the resolution of the file system's clock."""
    time.sleep(0.05)
    path.write_text(path.read_text().replace(old, new))


def declare(project, *lines, languages="C"):
    start = ["cmake_minimum_required(VERSION 3.21)", f"project(user {languages})", "find_package(arrayc REQUIRED)"]
    (project / "CMakeLists.txt").write_text("\n".join([*start, *lines, ""]))


@GENERATORS
@pytest.mark.parametrize("kind", ["STATIC", "SHARED", "OBJECT"])
def test_a_library_is_rebuilt_exactly_when_it_must_be(kind, generator, project, prefix):
    edit(project / "CMakeLists.txt", "blur SOURCES", f"blur {kind} SOURCES")
    build = configure(project, "-G", generator, f"-DCMAKE_PREFIX_PATH={prefix}")
    assert compiles(build)
    assert succeed(build / "from_c") == succeed(build / "from_cxx") == BLURRED
    assert not compiles(build)
    edit(project / "main.c", "4, 2, NULL", "4, 2, 0")
    assert not compiles(build)

    edit(project / "weights.arr", "0.25", "0")
    assert compiles(build)
    assert succeed(build / "from_c") == "4\n2\n0\n2\n"
    assert not compiles(build)

    edit(project / "blur.arr", '"weights.arr"', '"renamed.arr"')
    (project / "weights.arr").rename(project / "renamed.arr")
    assert compiles(build)
    edit(project / "renamed.arr", "0.5", "1")
    assert compiles(build)
    assert succeed(build / "from_cxx") == "8\n4\n0\n4\n"


@GENERATORS
def test_options_and_odd_paths(generator, project, prefix):
    (project / "-it's").mkdir()
    (project / "weights.arr").rename(project / "-it's/weights.arr")
    (project / "blur.arr").rename(project / "-a b.arr")
    declare(
        project,
        """arrayc_add_library(m SOURCES "-a b.arr" HEADER blur.h OPTIONS "-I-it's" -D "OWN=1 + 1" $<$<BOOL:0>:-g>)""",
        "add_executable(main main.c)",
        "target_link_libraries(main m)",
    )
    build = configure(project, "-G", generator, f"-DCMAKE_PREFIX_PATH={prefix}")
    assert compiles(build)
    assert succeed(build / "main") == "16\n9\n6\n9\n"
    edit(project / "-it's/weights.arr", "0.25", "0")
    assert compiles(build)
    assert succeed(build / "main") == "16\n8\n0\n8\n"


def test_targets_are_ordinary(project, prefix):
    (project / "other.arr").write_text("extern fn seven() -> i32\nexport fn other() -> i32 => seven()")
    (project / "seven.cpp").write_text('extern "C" int seven() { return 7; }')
    (project / "app").mkdir()
    (project / "app/CMakeLists.txt").write_text(
        "find_package(arrayc REQUIRED)\nadd_executable(main ../main.cpp)\ntarget_link_libraries(main both other)\n"
    )
    declare(
        project,
        "set(CMAKE_CXX_STANDARD 20)",
        "arrayc_add_library(blur OBJECT SOURCES blur.arr OPTIONS --device opencl)",
        "target_sources(blur PRIVATE seven.cpp)",
        "add_library(both SHARED $<TARGET_OBJECTS:blur>)",
        "target_link_libraries(both PUBLIC blur)",
        "arrayc_add_library(other SHARED SOURCES other.arr)",
        "target_link_libraries(other PRIVATE both)",
        "add_subdirectory(app)",
        "install(TARGETS other EXPORT all PUBLIC_HEADER DESTINATION include)",
        languages="CXX",
    )
    build = configure(project, "-GNinja", f"-DCMAKE_PREFIX_PATH={prefix}")
    assert compiles(build)
    assert succeed(build / "app/main") == BLURRED
    succeed("cmake", "--install", build, "--prefix", build / "installed")
    assert (build / "installed/include/other.h").exists()
    exported = succeed(
        "nm", "-D", "--defined-only", "--format=just-symbols", build / "installed/lib/libother.so"
    ).split()
    assert "arrayc_set_threads" in exported
    assert [name for name in exported if not re.fullmatch(r"other(_on)?|arrayc_(?!rt_).*", name)] == []


def test_a_cross_build_takes_the_target_from_the_toolchain(project, prefix):
    toolchain = ["-DCMAKE_SYSTEM_NAME=Linux", "-DCMAKE_SYSTEM_PROCESSOR=aarch64"]
    toolchain += ["-DCMAKE_C_COMPILER=aarch64-linux-gnu-gcc", "-DCMAKE_CXX_COMPILER=aarch64-linux-gnu-g++"]
    build = configure(project, "-GNinja", f"-DCMAKE_PREFIX_PATH={prefix}", *toolchain)
    assert compiles(build)
    assert succeed("qemu-aarch64", "-L", "/usr/aarch64-linux-gnu", build / "from_cxx") == BLURRED


@pytest.mark.parametrize(
    ("call", "words"),
    [
        ("k MODULE SOURCES blur.arr", "must be of the form"),
        ("k blur.arr", "must be of the form"),
        ("k SOURCES blur.arr OPTIONS -O1 -lz", "-l cannot be among the OPTIONS"),
    ],
)
def test_a_wrong_call_is_explained(call, words, project, prefix):
    declare(project, f"arrayc_add_library({call})")
    assert words in run("cmake", "-S", project, "-B", project / "build", f"-DCMAKE_PREFIX_PATH={prefix}").stderr


@GENERATORS
def test_as_a_subproject(generator, project):
    """From this checkout and with its compilers, so that ccache has every object. `tools/check-packages` clones."""
    cache = (ARRAYC.parents[1] / "CMakeCache.txt").read_text()
    tools = re.findall(r"(?m)^(CMAKE_(?:C|CXX)_COMPILER(?:_LAUNCHER)?):\w+=(.*)", cache)
    options = [f"-D{name}={value}" for name, value in tools]
    options += ["-DARRAYC_GIT_URL=unused", f"-DFETCHCONTENT_SOURCE_DIR_ARRAYC={ROOT}", "-DCMAKE_CXX_FLAGS=-fno-rtti"]
    build = configure(project, "-G", generator, *options)
    subprocess.run(["cmake", "--build", build], check=True)
    assert succeed(build / "from_c") == succeed(build / "from_cxx") == BLURRED
    assert "Building arrayc_compiler" not in succeed("cmake", "--build", build)
    assert not compiles(build)
