"""The two ways to run an export: in the interpreter, and in a compiled library."""

import ctypes
import os
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from .arena import Arena, Array

ARRAYC = Path(os.environ.get("ARRAYC", Path(__file__).resolve().parents[2] / "build/bin/arrayc")).resolve()
INTERPRETER = ARRAYC.with_name("arrayc-interpret")
STATUSES = dict(enumerate(("OK", "ARGUMENT", "SHAPE", "INDEX", "ARITHMETIC", "ASSERT", "MEMORY", "DEVICE")))
# Only the interpreter gives these: the IR broke its own rules, or the call took too many steps.
STATUSES |= {-1: "FAULT", -2: "UNFINISHED"}
# About a third of a second.
MOST_STEPS = 30_000_000
COMPILER_SECONDS = 300
# Every file has it. A library chooses its instruction set at the first call.
PROBE = "export fn probe() -> i64 => 0\n"

# An array goes by pointer, and a scalar by value.
Argument = Array | np.generic


class RefusalError(Exception):
    """A program was not compiled."""


@dataclass(frozen=True)
class Answer:
    status: str
    message: str


class Interpreter:
    """A process of `arrayc-interpret`, to be used in a `with` statement. What the program prints goes to `log`."""

    def __init__(self, source: Path, arena: Arena) -> None:
        self.arena = arena
        self.log = source.with_suffix(".log")
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                [INTERPRETER, source, arena.path], stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=log, text=True
            )

    def __enter__(self) -> "Interpreter":
        if self.read_line() != "ready":
            self.process.communicate()
            raise RefusalError(f"status {self.process.returncode} from the checker\n{self.log.read_text()}")
        return self

    def __exit__(self, *exception: object) -> None:
        self.process.kill()
        self.process.communicate()

    def read_line(self) -> str:
        assert self.process.stdout
        return str(self.process.stdout.readline()).rstrip("\n")

    def call(self, name: str, arguments: Sequence[Argument], most_steps: int = MOST_STEPS) -> Answer:
        words = [
            self.arena.offset_of(each) if isinstance(each, np.ndarray) else int.from_bytes(each.tobytes(), "little")
            for each in arguments
        ]
        print(name, most_steps, *words, file=self.process.stdin, flush=True)
        status, _, message = (self.read_line() or "-1 the interpreter crashed").partition(" ")
        return Answer(STATUSES[int(status)], message)


@dataclass(frozen=True)
class Build:
    options: str
    # What ARRAYC_CPU is when it runs.
    cpu: str

    def __str__(self) -> str:
        return f"{self.options} with ARRAYC_CPU={self.cpu}"

    def alone(self) -> "Build":
        """The same code, without the versions for other instruction sets."""
        return self if "--cpu" in self.options else Build(f"{self.options} --cpu={self.cpu}", self.cpu)

    def compile(self, source: Path, library: Path) -> None:
        command: list[str | Path] = [ARRAYC, source, *self.options.split(), "-o", library]
        try:
            done = subprocess.run(command, capture_output=True, text=True, check=False, timeout=COMPILER_SECONDS)
        except subprocess.TimeoutExpired as error:
            raise RefusalError("the compiler did not finish") from error
        if done.returncode:
            raise RefusalError(f"status {done.returncode} from the compiler\n{done.stderr}")


PLAIN_BUILD = Build("-O0 --cpu=x86-64", "x86-64")


def as_c_argument(argument: Argument) -> Any:
    if isinstance(argument, np.ndarray):
        return ctypes.c_void_p(argument.ctypes.data)
    return np.ctypeslib.as_ctypes(np.array(argument))


class Library:
    """Each file has a runtime of its own."""

    def __init__(self, path: Path, build: Build) -> None:
        os.environ["ARRAYC_CPU"] = build.cpu
        self.handle = ctypes.CDLL(str(path))
        self.handle.arrayc_last_error.restype = ctypes.c_char_p
        self.handle.probe(ctypes.byref(ctypes.c_int64()))

    def set_threads(self, count: int) -> None:
        self.handle.arrayc_set_threads(count)

    def call(self, name: str, arguments: Sequence[Argument]) -> Answer:
        status = self.handle[name](*map(as_c_argument, arguments))
        return Answer(STATUSES[status], self.handle.arrayc_last_error().decode() if status else "")
