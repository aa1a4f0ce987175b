"""The whole text of each diagnostic, and that none is without a test; see docs/testing.md."""

import os
import pty
import re
import subprocess
from pathlib import Path

import pytest

from harness.compiler import ARRAYC, ROOT

HERE = Path(__file__).parent
CASES = sorted(HERE.glob("*.txt"))
# Those of the driver need a broken machine or file, and are in tests/driver.
PATTERNS = ("syntax/*", "ir/*", "check/*", "passes/*", "schedule/*", "gpu/*", "explain/*", "bindings/reserved_names")
SOURCES = [path for pattern in PATTERNS for path in sorted((ROOT / "compiler").glob(f"{pattern}.cpp"))]
# Only a fault in the compiler can cause these.
UNREACHABLE = re.compile("lost track of|defines a value again|is not the definition|not known to be independent")
TOKENS = re.compile(r"""//.*|'(?:\\.|[^'\n])'|R"\(((?s:.*?))\)"|((?:"(?:\\.|[^"])*"\s*)+)|(;)""")


def expand(program: str) -> bytes:
    """`«expression»` is replaced by its value in Python, for programs that are huge or not text."""
    return re.sub("«(.*?)»", lambda found: eval(found[1]), program).encode(errors="surrogateescape")


def transcript(program: str, folder: Path) -> str:
    """The program, and then what the compiler says of it. `#$` gives options, and `#file NAME` starts another file."""
    main, *others = re.split(r"(?m)^#file (.*)\n", program)
    for name, text in [("case.arr", main), *zip(others[::2], others[1::2], strict=True)]:
        (folder / name).write_bytes(expand(text))
    options = " ".join(re.findall(r"(?m)^#\$ (.*)", main)).split()
    shows_text = "--explain" in options or "--emit=schedule" in options
    command = [ARRAYC, "case.arr", *([] if shows_text else ["--check"]), *options]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=120, check=False)
    assert done.returncode == int(not shows_text), f"status {done.returncode} for:\n{program}{done.stderr}"
    assert done.stderr.count(": error: ") == done.returncode, f"one mistake needs one error:\n{program}{done.stderr}"
    return program + "".join(f"| {line}\n" for line in (done.stdout + done.stderr).splitlines())


@pytest.mark.parametrize("path", CASES, ids=[path.name for path in CASES])
def test_text(path: Path, tmp_path: Path) -> None:
    programs = re.sub(r"(?m)^\| .*\n", "", path.read_text()).split("\n\n")
    actual = "\n".join(transcript(program.rstrip("\n") + "\n", tmp_path) for program in programs)
    if os.environ.get("ARRAYC_UPDATE"):
        path.write_text(actual)
    assert actual == path.read_text()


def sentences(path: Path) -> list[str]:
    """The one-line string literals of three words or more, but for those in a statement that makes a run-time check."""
    text, found, pending, start = path.read_text(), [], [], 0
    for token in TOKENS.finditer(text):
        if token[3]:
            found += [] if "Status::" in text[start : token.start()] else pending
            pending, start = [], token.end()
        elif token[1] or token[2]:
            pending.append(token[1] or "".join(map(eval, re.findall(r'"(?:\\.|[^"])*"', token[2]))))
    return [each for each in found if len(re.findall(r"(?<![^ ])[a-z]+(?![^ ,;:])", each)) >= 3 and "\n" not in each]


def test_every_message_is_triggered() -> None:
    said = "".join(line for path in CASES for line in path.read_text().splitlines(keepends=True) if line[0] == "|")
    missing = []
    for path in SOURCES:
        for sentence in sentences(path):
            parts = re.split(r"(?<!\{)\{[^{} ]*\}", sentence)
            pattern = ".*".join(re.escape(part.replace("{{", "{").replace("}}", "}")) for part in parts)
            if not re.search(pattern, said) and not UNREACHABLE.search(sentence):
                missing.append(f"{path.name}: {sentence}")
    assert sum(len(sentences(path)) for path in SOURCES) > 200
    assert not missing, "\n".join(missing)


@pytest.mark.parametrize(("no_color", "coloured"), [("", True), ("1", False)])
def test_colour_on_a_terminal(no_color: str, coloured: bool, tmp_path: Path) -> None:
    (tmp_path / "case.arr").write_text("export fn f() -> i64 => x\n")
    screen, terminal = pty.openpty()
    environment = os.environ | {"TERM": "xterm", "NO_COLOR": no_color}
    subprocess.run([ARRAYC, tmp_path / "case.arr", "--check"], stderr=terminal, env=environment, check=False)
    shown = os.read(screen, 4096)
    os.close(screen)
    os.close(terminal)
    assert b"unknown name 'x'" in shown
    assert (b"\x1b[" in shown) == coloured
