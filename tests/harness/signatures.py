"""Reads the exports' signatures from source text.

Nothing here comes from the compiler, so a call that works also shows that the C interface is as documented.
"""

import re
from dataclasses import dataclass

import numpy as np

DTYPES = {"bool": np.dtype(bool)} | {
    f"{kind}{bits}": np.dtype(f"{kind}{bits // 8}")
    for kind, widths in {"i": (8, 16, 32, 64), "u": (8, 16, 32, 64), "f": (32, 64)}.items()
    for bits in widths
}
EXPORT = re.compile(r"export\s+fn\s+(\w+)\s*\((.*?)\)\s*(?:->\s*(.*?))?\s*(?:\{|=>)", re.DOTALL)
SLOT = re.compile(r"(inout\s+)?(?:(\w+)\s*:)?\s*(\w+)\s*(?:\[(.*)\])?", re.DOTALL)
SIZE_PLUS_LITERAL = re.compile(r"(?:(\d+)\s*\+\s*)?([A-Za-z_]\w*)(?:\s*\+\s*(\d+))?")


@dataclass
class Slot:
    """One parameter or result."""

    name: str
    dtype: np.dtype
    dimensions: list[str]
    is_inout: bool

    def shape(self, known: dict[str, int]) -> tuple[int, ...]:
        return tuple(max(0, eval(dimension, {}, known)) for dimension in self.dimensions)


@dataclass
class Signature:
    parameters: list[Slot]
    results: list[Slot]
    constants: dict[str, int]

    def sizes(self, arguments: list[np.ndarray]) -> dict[str, int]:
        """The value of each size for these arguments, in the order in which the C function takes them."""
        values = {}
        for slot, argument in zip(self.parameters, arguments, strict=True):
            for dimension, extent in zip(slot.dimensions, argument.shape, strict=True):
                if found := SIZE_PLUS_LITERAL.fullmatch(dimension):
                    values[found[2]] = extent - int(found[1] or found[3] or 0)
        others = {*self.constants, *(slot.name for slot in self.parameters)}
        words = re.findall(r"\w+", " ".join(text for slot in self.parameters for text in slot.dimensions))
        return {word: values[word] for word in words if word in values and word not in others}


def split_at_commas(text: str) -> list[str]:
    """Commas inside brackets do not count."""
    parts, depth = [""], 0
    for character in text:
        depth += (character in "([") - (character in ")]")
        if character == "," and depth == 0:
            parts.append("")
        else:
            parts[-1] += character
    return [" ".join(part.split()) for part in parts if part.strip()]


def read_slots(text: str) -> list[Slot]:
    slots = []
    for part in split_at_commas(text):
        found = SLOT.fullmatch(part)
        assert found, f"cannot read {part!r}"
        inout, name, element, dimensions = found.groups(default="")
        slots.append(Slot(name, DTYPES[element], split_at_commas(dimensions), bool(inout)))
    return slots


def read_signatures(source: str) -> dict[str, Signature]:
    """By the export's name. A constant in a dimension must be a plain integer."""
    code = re.sub(r"#.*", "", source)
    constants = {name: int(value) for name, value in re.findall(r"(?m)^const (\w+) = (\d+)\s*$", code)}
    return {
        name: Signature(read_slots(parameters), read_slots(re.sub(r"(?s)^\((.*)\)$", r"\1", results)), constants)
        for name, parameters, results in EXPORT.findall(code)
    }
