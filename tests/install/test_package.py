"""What is installed beside the CMake package."""

import re
import shlex
import time

import pytest

from harness.compiler import ARRAYC, run, succeed

BLURRED = "4\n3\n6\n3\n"


def test_the_makefile_of_the_sample(project, prefix):
    found = {"PKG_CONFIG_PATH": str(prefix / "lib/pkgconfig")}
    assert succeed(ARRAYC, "--version") == "arrayc " + succeed("pkg-config", "--modversion", "arrayc", **found)
    succeed("make", "-j2", "-C", project, **found)
    assert succeed(project / "main") == BLURRED
    assert run("make", "--question", "-C", project, **found).returncode == 0
    time.sleep(0.05)
    (project / "weights.arr").write_text("const OWN = 1\nconst NEIGHBOUR = 0")
    assert "main.c" in succeed("make", "-j2", "-C", project, **found)
    assert succeed(project / "main") == "8\n4\n0\n4\n"
    assert run("make", "--question", "-C", project, **found).returncode == 0
    (project / "blur.h").unlink()
    succeed("make", "-j2", "-C", project, **found)
    assert (project / "blur.h").exists()


def test_the_debian_package(tmp_path):
    succeed("cpack", "--config", ARRAYC.parents[1] / "CPackConfig.cmake", "-B", tmp_path)
    (package,) = tmp_path.glob("arrayc_*.deb")
    depends = {each.split()[0] for each in succeed("dpkg-deb", "--field", package, "Depends").split(",")}
    assert {"libllvm19", "libc6", "libstdc++6", "gcc", "libc6-dev"} <= depends
    succeed("dpkg-deb", "--extract", package, tmp_path / "root")
    samples = tmp_path / "root/usr/share/doc/arrayc/samples"
    for target in ("x86_64-linux-gnu", "aarch64-linux-gnu"):
        succeed(tmp_path / "root/usr/bin/arrayc", samples / "softmax.arr", "--target", target, "-o", tmp_path / "f.so")


def test_the_man_page_has_every_option(prefix):
    done = run("man", "--warnings", "-l", prefix / "share/man/man1/arrayc.1", LC_ALL="C", MANWIDTH="200")
    assert (done.returncode, done.stderr) == (0, "")
    helps = "".join(succeed(ARRAYC, *command, "--help") for command in ([], ["run"], ["bench"]))
    options = {option for line in re.findall(r"(?m)^  (-\S+)", helps) for option in line.split(",")}
    described = done.stdout[done.stdout.index("OPTIONS") : done.stdout.index("EXIT STATUS")]
    assert options | {"-MF"} == set(re.findall(r"(?<![\w-])--?[a-zA-Z][\w-]*", described))


@pytest.mark.parametrize(
    ("words", "offered"),
    [
        ("--t", "--trace --time-passes --target"),
        ("--emit = o", "opt opencl"),
        ("--device =", "cpu cuda opencl"),
        ("--target a", "aarch64-linux-gnu"),
        ("--print-after vec", "vectorize"),
        ("bench f.arr --s", "--size --seconds"),
        ("be", "bench"),
        ("-o x", ""),
    ],
)
def test_completion_in_bash(words, offered, prefix):
    script = f"""
        source {shlex.quote(str(prefix / "share/bash-completion/completions/arrayc"))}
        COMP_WORDS=(arrayc {words}) COMP_CWORD={len(words.split())}
        _arrayc {shlex.quote(str(prefix / "bin/arrayc"))}
        echo "${{COMPREPLY[@]}}"
    """
    assert succeed("bash", "-c", script).split() == offered.split()


def test_completion_in_zsh(prefix):
    """What the function hands to zsh's own `_arguments`."""
    script = f"""
        _arguments() {{ print -l -- $@ }}
        complete() {{ source {shlex.quote(str(prefix / "share/zsh/vendor-completions/_arrayc"))} }}
        words=({shlex.quote(str(ARRAYC))} f.arr --) CURRENT=3
        complete
    """
    specifications = succeed("zsh", "-fc", script).splitlines()
    assert {"--device=:choice:(cpu cuda opencl)", "*--explain", "*:file:_files"} <= set(specifications)
