"""Runs the `#>` lines of a test program once for each thread count.

    python -m harness.script PROGRAM LIBRARY THREADS...

It is a process of its own so that a crash fails one test, and because the runtime reads ARRAYC_CPU only once.
"""

import faulthandler
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from harness.library import Library, RunError


def paired(got: Any, want: Any) -> list[tuple[np.ndarray, np.ndarray]]:
    both = zip(got, want, strict=True) if isinstance(got, tuple) else [(got, want)]
    pairs = [(np.asarray(actual), np.asarray(wanted)) for actual, wanted in both]
    for actual, wanted in pairs:
        assert actual.shape == wanted.shape, f"the shape is {actual.shape}, not {wanted.shape}"
    return pairs


def same(got: Any, want: Any) -> None:
    for actual, wanted in paired(got, want):
        np.testing.assert_array_equal(actual, wanted)


def close(got: Any, want: Any, tol: float | None = None) -> None:
    for actual, wanted in paired(got, want):
        tolerance = tol or (2e-5 if actual.dtype in (np.float32, np.complex64) else 1e-11)
        largest = np.abs(wanted[np.isfinite(wanted)]).max(initial=0)
        np.testing.assert_allclose(actual, wanted, rtol=0, atol=tolerance * largest)


def fails(status: str, function: Callable[..., Any], *arguments: Any, **options: Any) -> None:
    try:
        function(*arguments, **options)
    except RunError as error:
        if error.status != status:
            raise AssertionError(f"wanted {status}") from error
    else:
        raise AssertionError(f"wanted {status}, but the call succeeded")


def stable(library: Library, function: Callable[..., Any], *arguments: Any) -> None:
    """The library itself compares the bits of repeated calls."""
    usual = library.handle.arrayc_get_threads()
    for threads in (1, 2, 3, 8):
        library.handle.arrayc_set_threads(threads)
        function(*arguments)
    library.handle.arrayc_set_threads(usual)


def main(program: str, library_path: str, *thread_counts: str) -> None:
    source = Path(program).read_text("utf-8-sig")
    library = Library(Path(library_path), source)
    # Other lines stay as blank ones, so that a traceback shows the right line of the program.
    lines = [line[3:] if line.startswith("#>") else "" for line in source.splitlines()]
    script = compile("\n".join(lines), program, "exec")
    exports = {name: partial(library.call, name) for name in library.signatures}
    checks = {"same": same, "close": close, "fails": fails, "stable": partial(stable, library)}
    for threads in thread_counts:
        library.handle.arrayc_set_threads(int(threads))
        exec(script, exports | checks | {"np": np, "rng": np.random.default_rng(1)})


if __name__ == "__main__":
    faulthandler.enable()
    main(*sys.argv[1:])
