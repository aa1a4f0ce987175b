"""Expressions that are written in `.arr` and in Python at once."""

import re
from dataclasses import dataclass

from .extents import Shape

# Floats hold whole numbers and stay exact, so that regrouping and fused multiply-adds change nothing. These are the
# largest magnitudes of a variable, of a term of a long sum, of a factor, and of anything at all.
STORED, SUMMED, FACTOR, EXACT = 64, 4, 1 << 11, 1 << 24
PARTS = {"c64": "f32", "c128": "f64"}


def is_integer(element: str) -> bool:
    return element[0] in "iu"


def is_complex(element: str) -> bool:
    return element in PARTS


def is_inexact(element: str) -> bool:
    return element[0] in "fc"


@dataclass(frozen=True)
class Term:
    arr: str
    python: str
    element: str = "i64"
    # Of a float, or of each part of a complex number.
    bound: int = STORED

    def mentions(self, name: str) -> bool:
        return bool(re.search(rf"\b{name}\b", self.arr))


def plain(text: str, element: str = "i64") -> Term:
    return Term(text, text, element)


def compose(form: str, *operands: Term, python: str = "", element: str = "", bound: int = 0) -> Term:
    """Fills in `form`. Unless given, the element type is the first operand's and the bound is the largest."""
    return Term(
        form.format(*(operand.arr for operand in operands)),
        (python or form).format(*(operand.python for operand in operands)),
        element or operands[0].element,
        bound or max((operand.bound for operand in operands if is_inexact(operand.element)), default=STORED),
    )


def joined(terms: list[Term]) -> Term:
    return Term(", ".join(term.arr for term in terms), ", ".join(term.python for term in terms))


def subscripted(array: Term, *indices: Term) -> Term:
    return compose("{}[{}]", array, joined(list(indices)), python="at({})[{}]", bound=array.bound)


def along(axis: int, index: Term) -> list[Term]:
    """The subscripts that put `index` on one axis."""
    return [*[plain(":")] * axis, index]


def over(ranges: dict[str, Term]) -> Term:
    """The clauses of a loop, which in Python start with `for`. Ranges that can be are evaluated beforehand."""
    arr = ", ".join(f"{counter} in {each.arr}" for counter, each in ranges.items())
    if any(each.mentions(counter) for each in ranges.values() for counter in ranges):
        return Term(arr, " ".join(f"for {counter} in {each.python}" for counter, each in ranges.items()))
    return Term(arr, f"for {', '.join(ranges)}, in product({joined(list(ranges.values())).python})")


def closure(parameters: str, body: Term) -> Term:
    return compose(f"fn({parameters}) => {{}}", body, python=f"lambda {parameters}: {{}}")


def limited(term: Term, bound: int) -> Term:
    """Brings a float or a complex number within the bound."""
    if not is_inexact(term.element) or term.bound <= bound:
        return term
    if not is_complex(term.element) and term.bound < EXACT and bound >= STORED:
        return compose(f"clip({{}}, -{STORED}, {STORED})", term, bound=STORED)
    modulus = min(bound, STORED)
    function = "wrapped_parts" if is_complex(term.element) else "wrapped"
    return compose(f"{function}({{}}, {modulus})", term, bound=modulus)


def converted(term: Term, element: str) -> Term:
    if term.element == element:
        return term
    if is_complex(term.element) and not is_complex(element):
        return converted(compose("real({})", term, element=PARTS[term.element]), element)
    if element == "bool":
        return compose("({} > 1)", term, element=element)
    if is_inexact(element) and is_integer(term.element):
        return compose(f"{element}(i8({{}}))", term, element=element, bound=128)
    return compose(f"{element}({{}})", term, element=element)


def type_text(element: str, shape: Shape) -> str:
    return f"{element}[{', '.join(extent.text for extent in shape)}]" if shape else element
