"""Checks each .arr file under this folder against the expectations in its comments; see docs/testing.md."""

import operator
import re
import sys
from pathlib import Path

import pytest

from harness.compiler import ARRAYC, ROOT, run, succeed

FOLDER = Path(__file__).parent
SOURCES = {path: path.read_text("utf-8-sig") for path in sorted(FOLDER.rglob("[!_]*.arr"))}
RESULTS, DIAGNOSTICS, COUNTS = re.compile(r"(?m)^#>"), re.compile(r"#!"), re.compile(r"(?m)^#=(.*)")
RELATIONS = {"=": operator.eq, "<=": operator.le, ">=": operator.ge, "<": operator.lt, ">": operator.gt}

# The best code that this CPU runs, and then each lesser version of a portable library.
CPU_CAPS = ["x86-64-v4", *(["x86-64-v3"] if "avx512vl" in Path("/proc/cpuinfo").read_text() else []), "x86-64"]


def each_program_with(mark: re.Pattern[str]) -> pytest.MarkDecorator:
    paths = [path for path, source in SOURCES.items() if mark.search(source)]
    return pytest.mark.parametrize("program", paths, ids=[str(path.relative_to(FOLDER)) for path in paths])


def run_script(program: Path, library: Path, cpu: str, *threads: str) -> None:
    command = [sys.executable, "-m", "harness.script", program, library, *threads]
    done = run(*command, ARRAYC_CPU=cpu, PYTHONPATH=str(ROOT / "tests"), OPENBLAS_NUM_THREADS="1")
    if done.returncode:
        pytest.fail(f"status {done.returncode} with ARRAYC_CPU={cpu}:\n{done.stderr[-4000:]}", pytrace=False)


def test_every_program_expects_something() -> None:
    marks = (RESULTS, DIAGNOSTICS, COUNTS)
    assert [path for path, source in SOURCES.items() if not any(mark.search(source) for mark in marks)] == []


@pytest.mark.parametrize("level", ["-O0", "-O1"])
@each_program_with(RESULTS)
def test_serial_results(program: Path, level: str, tmp_path: Path) -> None:
    succeed(ARRAYC, program, level, "-o", tmp_path / "library.so")
    run_script(program, tmp_path / "library.so", CPU_CAPS[0], "1")


@each_program_with(RESULTS)
def test_tuned_results(program: Path, tmp_path: Path) -> None:
    succeed(ARRAYC, program, "-o", tmp_path / "library.so")
    for cpu in CPU_CAPS:
        run_script(program, tmp_path / "library.so", cpu, "1", "3")


@each_program_with(DIAGNOSTICS)
def test_diagnostics(program: Path, tmp_path: Path) -> None:
    for part in re.split(r"(?m)^#---.*\n", SOURCES[program]):
        lines = enumerate(part.splitlines(), 1)
        words_at = {number: line.partition("#!")[2].split() for number, line in lines if "#!" in line}
        (tmp_path / "bad.arr").write_text(re.sub(r"#!.*", "", part), "utf-8")
        done = run(ARRAYC, tmp_path / "bad.arr", "-o", tmp_path / "bad.o")
        context = f"{done.stderr}\nin:\n{part}"
        assert done.returncode == 1, context

        first = re.search(r"bad\.arr:(\d+):\d+: error: ", done.stderr)
        assert first, context
        assert int(first[1]) in words_at, context
        prose = "\n".join(re.findall(r"(?:error|note|help): .*", done.stderr))
        assert [word for word in words_at[int(first[1])] if word not in prose] == [], context


@each_program_with(COUNTS)
def test_counts(program: Path) -> None:
    report = [line.split() for line in succeed(ARRAYC, program, "--emit=counts").splitlines()]
    counts = {name: dict(item.split("=") for item in items) for name, *items in report}
    unmet = []
    for line in COUNTS.findall(SOURCES[program]):
        name, *claims = line.split()
        assert claims, f"nothing is expected of {name}"
        for claim in claims:
            count, relation, bound = re.split(r"([<=>]+)", claim)
            if not RELATIONS[relation](int(counts[name][count]), int(bound)):
                unmet.append(f"{name} has {count}={counts[name][count]}, not {claim}")
    assert not unmet, "\n".join(unmet)
