"""Runs clang-tidy on the project's C++, and remembers what passed.

    tools/tidy.py BUILD_FOLDER [FILE...]

A file is checked again only if it, a file that it includes, its compile command, the settings or clang-tidy changed.
"""

import hashlib
import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from pathlib import Path

CLANG_TIDY = "clang-tidy-19"
# Outside the project, so that a fresh checkout gains from it too.
PASSED = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"), "arrayc/tidy")


@dataclass
class Unit:
    source: Path
    # The compiler and its options, without the input and the output.
    command: list[str]


def read_units(build: Path) -> list[Unit]:
    """What the build compiles, except for the sources that it generates."""
    units = []
    for entry in json.loads((build / "compile_commands.json").read_text()):
        words = shlex.split(entry["command"])
        units.append(Unit(Path(entry["file"]), words[: words.index("-o")]))
    return [unit for unit in units if not unit.source.is_relative_to(build)]


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, capture_output=True, text=True, check=False).stdout


@cache
def digest_of(path: str) -> str:
    return hashlib.sha256(Path(path).read_bytes()).hexdigest()


def key_of(unit: Unit, version: str) -> str:
    """Everything that the verdict on `unit` depends on, but not where the checkout lies."""
    make_rule = output_of(*unit.command, "-M", unit.source).replace("\\\n", " ")
    contents = [digest_of(path) for path in (str(unit.source), *shlex.split(make_rule)[1:])]
    options = [word for word in unit.command if not word.startswith("-I")]
    settings = output_of(CLANG_TIDY, "--dump-config", unit.source, "--")
    return hashlib.sha256("\n".join([version, settings, *options, *contents]).encode()).hexdigest()


def passes(unit: Unit, build: Path, version: str) -> bool:
    record = PASSED / key_of(unit, version)
    if record.exists():
        return True
    command: list[str | Path] = [CLANG_TIDY, "--quiet", "-p", build, unit.source]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode == 0:
        record.touch()
    else:
        print(done.stdout or done.stderr, end="", flush=True)
    return done.returncode == 0


def main(build_folder: str, *files: str) -> int:
    build = Path(build_folder).resolve()
    wanted = {Path(file).resolve() for file in files}
    units = [unit for unit in read_units(build) if not wanted or unit.source.resolve() in wanted]
    version = output_of(CLANG_TIDY, "--version")
    PASSED.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        verdicts = list(pool.map(lambda unit: passes(unit, build, version), units))
    print(f"clang-tidy: {sum(verdicts)} of {len(units)} files pass")
    return 0 if units and all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
