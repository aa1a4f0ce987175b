"""Writes numbers and tables."""

import math
from collections.abc import Sequence


def number(value: float | None, unit: str = "") -> str:
    """Three significant digits, or all those before the point."""
    if not value:
        return "-" if value is None else f"0{unit}"
    return f"{value:.{max(0, 2 - math.floor(math.log10(value)))}f}{unit}"


def ratio(value: float | None) -> str:
    return "-" if value is None else f"{value:.2f}x"


def print_table(caption: str, titles: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    """The first column is set to the left, and the others to the right. A table without rows is left out."""
    if not rows:
        return
    widths = [max(4, *map(len, column)) for column in zip(titles, *rows, strict=True)]
    rule = ["-" * widths[0], *("-" * (width - 1) + ":" for width in widths[1:])]
    print(f"{caption}\n")
    for first, *cells in [titles, rule, *rows]:
        print("|", " | ".join([first.ljust(widths[0]), *map(str.rjust, cells, widths[1:])]), "|")
    print()
