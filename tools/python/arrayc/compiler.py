"""Runs the compiler that came with this package."""

import hashlib
import os
import re
import subprocess
import tempfile
from collections.abc import Sequence
from functools import cache
from pathlib import Path


class CompileError(Exception):
    """The compiler refused a program or an option."""

    @property
    def diagnostics(self) -> str:
        """All that it said."""
        return str(self.args[0])


def executable() -> Path:
    return Path(os.environ.get("ARRAYC") or Path(__file__).parent / "bin/arrayc").resolve()


@cache
def fingerprint(compiler: Path) -> bytes:
    """Tells one build of the compiler and its runtimes from another, even of the same version."""
    digest = hashlib.sha256()
    for path in [compiler, *sorted(compiler.parents[1].glob("lib/arrayc/*/*.a"))]:
        digest.update(path.read_bytes())
    return digest.digest()


def run(source: Path, options: Sequence[str | Path]) -> None:
    done = subprocess.run([executable(), *options, "--", source], capture_output=True, check=False)
    if done.returncode != 0:
        said = done.stderr.decode(errors="replace").rstrip()
        raise CompileError(said or f"the compiler ended with status {done.returncode}")


def files_read(source: Path, options: Sequence[str]) -> list[Path]:
    """The source, and all that it imports. Only parsing is needed for that."""
    with tempfile.TemporaryDirectory() as folder:
        rule = Path(folder, "rule")
        run(source, [*options, "--emit=ast", "-o", os.devnull, "-MF", rule])
        # Each file has a line `name:` of its own.
        lines = re.findall(r"(?m)^(\S.*):$", os.fsdecode(rule.read_bytes()))

    def unescaped(match: re.Match[str]) -> str:
        return "\\" * (len(match[1]) // 2) + match[2]

    return [Path(re.sub(r"(\\+)([ \t#:])", unescaped, line).replace("$$", "$")) for line in lines]
