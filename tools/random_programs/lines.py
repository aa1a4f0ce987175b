"""Statements in both languages. Each line of one has its line in the other, so that both can be cut alike."""

from .scopes import Variable
from .terms import Term, compose

Lines = list[Term]


def braced(head: Term, body: Lines) -> Lines:
    indented = [Term("    " + line.arr, "    " + line.python) for line in body]
    return [compose("{} {{", head, python="{}:"), *indented, Term("}", "    pass")]


def stored(variable: Variable, target: Term, value: Term) -> Term:
    """`target` is a part of the variable. Python must write into an array where it lies, since a caller may see it."""
    is_whole_array = not variable.is_scalar_name and not target.python.endswith("]")
    return compose("{} = {}", target, value, python="{}[...] = copy({})" if is_whole_array else "{} = copy({})")


def updated(variable: Variable, target: Term, operator: str, value: Term) -> Term:
    if operator in ("min", "max"):
        return stored(variable, target, compose(f"{operator}({{}}, {{}})", target, value))
    python = stored(variable, target, compose(f"{{}} {operator} {{}}", target, value)).python
    return Term(f"{target.arr} {operator}= {value.arr}", python)


def scattered(target: Term, operator: str, value: Term) -> Term:
    """`target` has an array of indices, which may repeat, or a mask. The operator may be empty."""
    return Term(
        f"{target.arr} {operator}= {value.arr}", f"{target.python} = Update('{operator}', copy({value.python}))"
    )
