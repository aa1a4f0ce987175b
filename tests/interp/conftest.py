"""Runs a program in the interpreter, through the random-program tester's client."""

import sys
from contextlib import ExitStack

import numpy as np
import pytest

from harness.compiler import ROOT

sys.path.append(str(ROOT))

from tools.random_programs.arena import Arena
from tools.random_programs.executors import Interpreter


class Interpreted:
    """The export `f` of one program."""

    def __init__(self, interpreter: Interpreter) -> None:
        self.interpreter = interpreter

    def __call__(self, *arguments, **options):
        """Takes the arguments of the C function. Arrays are updated, and one that is passed twice is one array."""
        arrays = {id(each): each for each in arguments if isinstance(each, np.ndarray)}
        placed = {}
        for slot, (key, array) in enumerate(arrays.items()):
            placed[key] = self.interpreter.arena.array(slot, array.shape, array.dtype)
            placed[key][...] = array
        passed = [placed[id(each)] if id(each) in placed else np.array(each)[()] for each in arguments]
        answer = self.interpreter.call("f", passed, **options)
        for key, array in arrays.items():
            array[...] = placed[key]
        return answer


@pytest.fixture
def interpret(tmp_path):
    with ExitStack() as stack:

        def start(source: str) -> Interpreted:
            path = tmp_path / "program.arr"
            path.write_text(source)
            return Interpreted(stack.enter_context(Interpreter(path, Arena(tmp_path / "arena"))))

        yield start
