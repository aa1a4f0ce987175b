"""The examples in the manual compile, and its links lead somewhere."""

import re
from pathlib import Path

import pytest

from harness.compiler import ARRAYC, ROOT, succeed

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLES = {
    f"{page.name}-{number}": example
    for page in PAGES
    for number, example in enumerate(re.findall(r"(?ms)^```arr\n(.*?)^```", page.read_text()), 1)
}


@pytest.mark.parametrize("name", EXAMPLES)
def test_example_compiles(name: str, tmp_path: Path) -> None:
    (tmp_path / "example.arr").write_text(EXAMPLES[name])
    succeed(ARRAYC, tmp_path / "example.arr", "--cpu=native", "-o", tmp_path / "example.so")


def test_every_builtin_is_described() -> None:
    source = "".join(path.read_text() for path in (ROOT / "compiler/check").glob("*builtins.cpp"))
    names = set(re.findall(r'table\["(\w+)"\]', source))
    described = set(
        re.findall(r"\w+", "".join((ROOT / "docs" / page).read_text() for page in ("language.md", "math.md")))
    )
    assert "argsort" in names
    assert names <= described


@pytest.mark.parametrize("page", PAGES, ids=[page.name for page in PAGES])
def test_links(page: Path) -> None:
    prose = re.sub(r"(?s)```.*?```|`[^`]*`", "", page.read_text())
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text())
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
