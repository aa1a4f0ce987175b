"""Runs the compiler under test: $ARRAYC, or else the one in build/."""

import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
ARRAYC = Path(os.environ.get("ARRAYC", ROOT / "build/bin/arrayc")).resolve()

Finished = subprocess.CompletedProcess[str]


def run(*command: str | Path, **environment: str) -> Finished:
    """Runs any program to its end, with these variables added to its environment."""
    return subprocess.run(
        command, capture_output=True, text=True, check=False, timeout=300, env=os.environ | environment
    )


def succeed(*command: str | Path, **environment: str) -> str:
    """The standard output of a program that must not fail."""
    done = run(*command, **environment)
    assert done.returncode == 0, f"{command[0]} ended with status {done.returncode}:\n{done.stdout}{done.stderr}"
    return done.stdout
