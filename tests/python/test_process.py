"""A module among threads and processes, and over many calls."""

import gc
import multiprocessing
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from test_functions import F4, F8, REFUSALS


def resident_bytes():
    return int(Path("/proc/self/statm").read_text().split()[1]) * 4096


def test_a_million_calls_leak_nothing(k):
    matrix, number, spare = np.ones((2, 2), ">f4"), 1e300, np.ones(4)
    calls = [
        lambda k: k.polar(F4, [1, 2], out=(None, spare[::2])),
        lambda k: k.total(F4, matrix, F4),
        lambda k: k.positives([1, -1], out=spare),
        lambda k: k.positives([1, -1]),
        lambda k: k.axpy(number, F4 * 0, spare[::2]),
        lambda k: k.normalize(matrix.T),
        lambda k: k.plus.reduce(F8),
        lambda k: k.quotient(1, 0),
        *(call for call, _, _ in REFUSALS),
    ]
    dtypes = [np.dtype(letter) for letter in ("f4", "f8", "c8", "i4", "i8", "u1")]
    watched = [F4, F8, matrix, number, spare, np.ndarray, np.float32, TypeError, ValueError, np, *dtypes]

    def repeat(count):
        for _ in range(count // len(calls) + 1):
            for call in calls:
                try:
                    call(k)
                except (ArithmeticError, AssertionError, IndexError, MemoryError, TypeError, ValueError):
                    continue
        gc.collect()
        return [sys.getrefcount(each) for each in watched], sys.getrefcount(None), resident_bytes()

    references, nones, size = repeat(20_000)
    middle_size = repeat(500_000)[2]
    later_references, later_nones, later_size = repeat(500_000)
    assert later_references == references
    assert abs(later_nones - nones) < 1000
    # The smallest leak, in one of the calls, would be twice this in each half. Python's own heap may grow once.
    assert min(middle_size - size, later_size - middle_size) < 175_000


def work(k, number):
    x = np.full(400_000, number, "f4")
    return float(k.plus.reduce(k.plus(x, k.polar(x, 0 * x)[0])))


def test_many_threads(k):
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda number: work(k, number % 8), range(64))) == [800_000 * n for n in range(8)] * 8


def test_the_gil_is_released(k):
    """With no switches of its own, Python lets this thread go on only if the call lets go."""
    interval, done = sys.getswitchinterval(), []
    sys.setswitchinterval(1000)
    thread = threading.Thread(target=lambda: done.append(k.spin(10**9)))
    thread.start()
    was_running = not done
    sys.setswitchinterval(interval)
    thread.join()
    assert was_running


def test_children_of_fork(k):
    x = np.ones(1_000_000, "f4")
    k.plus(x, x)
    with multiprocessing.get_context("fork").Pool(2) as pool:
        assert [each.sum() for each in pool.starmap(k.plus, [(x, x), (x, 2)])] == [2e6, 3e6]
        assert pool.apply(k.polar, ([3], [4]))[0] == 5
