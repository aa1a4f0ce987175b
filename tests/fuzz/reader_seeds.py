"""Writes the first inputs of the readers' fuzzer: IR text of short test programs, `.npy` files and literals.

tests/fuzz/reader_seeds.py FOLDER
"""

import io
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parents[2]
MOST_BYTES = 6000
CALLER = 'import "1"\nexport fn caller(x: f64[n], k: i64) {{ {}({}) }}\f'


def ir_texts() -> Iterator[bytes]:
    """Each function alone, and imported by a program that calls it."""
    for path in ROOT.glob("tests/programs/**/[!_]*.arr"):
        command: list[str | Path] = [ROOT / "build/bin/arrayc", path.name, "--emit=ir"]
        text = subprocess.run(command, cwd=path.parent, capture_output=True, text=True, check=False).stdout
        for function in re.split(r"(?m)^(?=fn\.)", re.sub(r'(check\.\w+) ".*"', r'\1 "%d"', text))[1:]:
            if len(function) < MOST_BYTES:
                roles = re.findall(r"= (scalar|input|inout) ", function)
                arguments = ", ".join("k" if role == "scalar" else "x" for role in roles)
                yield function.encode()
                yield (CALLER.format(function.split()[1], arguments) + function).encode()


def files() -> Iterator[bytes]:
    for number, code in enumerate(("?", "i1", ">i2", "u8", "f4", ">f8", "c8", ">c16", "O", "f4,i2", "U3")):
        for shape in ((), (0, 2), (5,), (2, 3, 2)):
            file = io.BytesIO()
            np.lib.format.write_array(file, np.ones(shape, code, "CF"[number % 2]), version=(1 + number % 3, 0))
            yield file.getvalue()


def literals() -> Iterator[bytes]:
    for element in range(13):
        for text in (b"1", b"[[1, 0], [-0x1, 1_0]]", b"[true, -1.5e-3+infj, nan]"):
            yield bytes([element]) + text


def main(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate([*ir_texts(), *files(), *literals()]):
        (folder / str(number)).write_bytes(seed)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
