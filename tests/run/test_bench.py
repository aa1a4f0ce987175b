"""`arrayc bench`."""

import json
import os
import pty
import subprocess
from pathlib import Path

import numpy as np
import pytest

from harness.compiler import ARRAYC, run

SOURCE = """
export fn scale(a: f32[h, w], by: f32, times: i32) -> f32[h, w] => a * by * times
export fn once(inout x: f64[n]) { assert max(x) < 1; x += 1 }
export fn show(x: f32[n], k: u16[n]) { print(x, k) }
"""


def command(*arguments):
    Path("f.arr").write_text(SOURCE)
    return [ARRAYC, "bench", "f.arr", "--seconds=0.01", *arguments]


def test_json_has_each_thread_count():
    done = run(*command("scale", "--size", "h=30", "--size=w=1_000", "times=3", "--json"), ARRAYC_NUM_THREADS="5")
    report = json.loads(done.stdout)
    assert (report["export"], report["sizes"], report["bytes"]) == ("scale", {"h": 30, "w": 1000, "times": 3}, 240_000)
    assert [timing["threads"] for timing in report["timings"]] == [1, 2, 4, 5]
    for timing in report["timings"]:
        assert timing["lower_quartile_seconds"] <= timing["median_seconds"] <= timing["upper_quartile_seconds"]
        assert timing["gigabytes_per_second"] == pytest.approx(240e-6 / timing["median_seconds"])
        assert timing["speedup"] == pytest.approx(report["timings"][0]["median_seconds"] / timing["median_seconds"])
    assert done.stderr == ""


def test_a_file_gives_the_sizes():
    np.save("a.npy", np.ones((2, 3), np.float32))
    lines = run(*command("scale", "a.npy"), ARRAYC_NUM_THREADS="2").stdout.splitlines()
    assert lines[0] == "scale h=2 times=1 w=3, 48 bytes read and written"
    assert [line.split()[0] for line in lines[1:]] == ["threads", "1", "2"]


def test_each_call_gets_the_same_inout_array():
    assert run(*command("once", "-D", "n=10")).returncode == 0


def test_the_data_is_seeded():
    shown = {line for _ in range(2) for line in run(*command("show", "--size", "n=4")).stderr.splitlines()}
    assert len(shown) == 1
    assert len(set(shown.pop().split())) > 6


@pytest.mark.parametrize(
    ("arguments", "status", "complaint"),
    [
        ("scale --size h=1", 1, "--size w="),
        ("scale --size h=1 --size w=1 --size d=1", 1, "no size 'd'"),
        ("scale [[1]] --size w=2", 1, "in which it is 1"),
        ("scale --size h=-1 --size w=1", 2, "from 0 to 2^48"),
        ("once -D n=2 --size n=3", 1, "fixed at 2"),
        ("once --seconds=nan", 2, "positive number"),
        ("scale --size h=1e3", 2, "not a whole number"),
        ("once [2]", 1, "assertion failed"),
    ],
)
def test_errors(arguments, status, complaint):
    done = run(*command(*arguments.split()))
    assert (done.returncode, done.stdout) == (status, "")
    assert complaint in done.stderr


def test_progress_on_a_terminal():
    screen, terminal = pty.openpty()
    subprocess.run(command("once", "--size", "n=10"), stdout=subprocess.DEVNULL, stderr=terminal, check=True)
    shown = os.read(screen, 4096)
    os.close(screen)
    os.close(terminal)
    assert b"timing on 1 thread: 0%" in shown
