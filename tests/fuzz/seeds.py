"""Writes the fuzzer's first inputs: each export of the test programs, with the declarations that it needs.

    tests/fuzz/seeds.py FOLDER

Small programs run faster than whole files, and more of their mutations matter.
"""

import hashlib
import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
# A declaration starts in the first column, unless the line before holds its attribute.
DECLARATION = re.compile(r"^(?:@.*\n(?<!\}\n))*(?:@|export|extern|fn|const|import|schedule).*\n(?:[\s}\])].*\n)*", re.M)
DECLARED_NAME = re.compile(r"\b(?:fn|const|schedule) (\w+)")
IMPORTED_PATH = re.compile(r'(?<=^import ")[^"]*', re.M)


def without_comments(text: str) -> str:
    lines = (line.partition("#")[0].rstrip() for line in text.splitlines())
    return "".join(f"{line}\n" for line in lines if line)


def with_needs(export: str, declarations: list[str]) -> str:
    """The export, and every declaration that it names, directly or not."""
    chosen = [export]
    for user in chosen:
        words = set(re.findall(r"\w+", user))
        for declaration in declarations:
            name = DECLARED_NAME.search(declaration)
            if declaration not in chosen and (name is None or name[1] in words):
                chosen.append(declaration)
    return "".join(chosen)


def with_imports(program: str, folder: Path) -> str:
    """In the form that front_end.h describes."""
    paths = [path for path in IMPORTED_PATH.findall(program) if (folder / path).is_file()]
    numbered = IMPORTED_PATH.sub(lambda path: str(paths.index(path[0]) + 1) if path[0] in paths else path[0], program)
    return "\f".join([numbered, *(without_comments((folder / path).read_text()) for path in paths)])


def programs_in(path: Path) -> Iterator[str]:
    for part in re.split(r"^#---.*", path.read_text(errors="replace"), flags=re.M):
        text = without_comments(part)
        declarations = DECLARATION.findall(text)
        exports = [declaration for declaration in declarations if "export fn" in declaration]
        programs = [with_needs(export, declarations) for export in exports] if len(exports) > 1 else [text]
        yield from (with_imports(program, path.parent) for program in programs if program)


def main(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for path in [*ROOT.glob("tests/**/*.arr"), *ROOT.glob("samples/**/*.arr")]:
        for program in programs_in(path):
            (folder / hashlib.sha1(program.encode()).hexdigest()).write_text(program)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
