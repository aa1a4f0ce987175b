"""Random calls of closures, of library.arr, of the C library, and of the elementwise builtins."""

from .array_calls import ArrayCalls
from .choices import Form
from .extents import Shape
from .scopes import Scope, Variable
from .terms import (
    EXACT,
    FACTOR,
    PARTS,
    STORED,
    Term,
    closure,
    compose,
    converted,
    is_complex,
    is_integer,
    joined,
    limited,
    plain,
    type_text,
)

# For a whole number within STORED, none of these comes close to a half, so any good library rounds them alike.
MATH = (
    *("round(8 * sin({}))", "round(8 * cos({}))", "round(8 * tanh({} / 16))", "round(exp({} / 16))"),
    *("round(8 * log1p(abs({})))", "round(8 * atan({}))", "round(sqrt(abs({})))", "round(8 * rsqrt(abs({}) + 0.75))"),
)
ROUNDINGS = ("floor({} / 4)", "ceil({} / 4)", "round({} / 2)", "trunc({} * 0.125)", "({} // 3)", "({} % -5)")
SAME_WIDTH = {"f32": "u32", "f64": "i64"}


class FunctionCalls(ArrayCalls):
    def forms(self, element: str, shape: Shape) -> dict[Form, float]:
        forms = super().forms(element, shape)
        forms |= {self.mapped: 0.8, self.applied: 0.4, self.extern: 0.2, self.drawn: 0.1, self.part: 0.2}
        forms |= {self.generic: 0.3 * (len(shape) == 1)}
        if is_complex(element):
            return forms | {self.paired: 3}
        if is_integer(element):
            return forms | {self.bits: 0.5}
        return forms | {self.rounded: 0.6, self.math: 0.3, self.fused: 0.2, self.extreme_of_nans: 0.2 * (not shape)}

    def function(self, scope: Scope, parameters: list[str], element: str, depth: int) -> Term:
        """A closure of scalars with these types."""
        variables = [Variable(self.fresh("x"), each) for each in parameters]
        body = self.term(scope.capturable().declaring(*variables), element, (), depth - 1)
        # The scope may hold too many names for chance to pick a parameter.
        parameter = converted(self.random.choice(variables).at(), element)
        body = compose("{} - {}", limited(body, FACTOR), parameter, bound=EXACT - 1)
        for variable in scope.mutables():
            self.spend(scope, variable.shape if body.mentions(variable.name) else ())
        return closure(", ".join(variable.name for variable in variables), limited(body, STORED))

    def mapped(self, scope: Scope, element: str, shape: Shape, depth: int) -> Term:
        operands = [self.term(scope, self.element(), shape, depth)]
        if self.chance(0.5):
            operands.append(self.broadcast(scope, self.element(), shape, depth))
        function = self.function(scope.repeating(*shape), [operand.element for operand in operands], element, depth + 1)
        arguments = joined([limited(operand, STORED) for operand in operands])
        return compose("map({}, {})", function, arguments, python=f"map({element}, {{}}, {{}})")

    def applied(self, scope: Scope, element: str, shape: Shape, depth: int) -> Term:
        """A closure that has a name, or comes out of a higher-order function."""
        inner = scope.repeating(*shape)
        self.spend(inner, ())
        function = (
            self.random.choice(scope.functions) if scope.functions else self.function(inner, [element], element, 1)
        )
        if self.chance(0.5):
            function = compose(self.random.choice(("twice({})", f"repeated({{}}, {self.position(scope)})")), function)
        operand = limited(self.term(scope, function.element, shape, depth), STORED)
        python = f"map({function.element}, {{}}, {{}})"
        return converted(compose("map({}, {})" if shape else "({})({})", function, operand, python=python), element)

    def generic(self, scope: Scope, element: str, shape: Shape, depth: int) -> Term:
        return compose("mirrored({})", limited(self.term(scope, element, shape, depth), STORED), bound=2 * STORED)

    def extern(self, scope: Scope, element: str, shape: Shape, depth: int) -> Term:
        name, first, second = self.random.choice((("fdimf", "f32", "f32"), ("ldexp", "f64", "i32"), ("ffs", "i32", "")))
        operands = [limited(self.term(scope, first, shape, depth), STORED)]
        if second:
            other = limited(self.broadcast(scope, second, shape, 0), STORED)
            operands.append(compose("({} & 3)", other) if is_integer(second) else other)
        form = f"map({name}, {{}})" if shape else f"{name}({{}})"
        called = compose(form, joined(operands), python=f"{name}({{}})", element=first, bound=8 * STORED)
        return converted(called, element)

    def drawn(self, scope: Scope, element: str, shape: Shape, depth: int) -> Term:
        real = self.random.choice(("f32", "f64"))
        stream = f", stream={self.position(scope)}" if self.chance(0.5) else ""
        numbers = f"uniform({type_text(real, shape)}, {self.position(scope)}{stream})"
        return converted(plain(f"floor({numbers} * {STORED})", real), element)

    def part(self, scope: Scope, element: str, shape: Shape, depth: int) -> Term:
        whole = self.random.choice([each for each in self.elements if is_complex(each)] or list(PARTS))
        return converted(compose("imag({})", self.term(scope, whole, shape, depth), element=PARTS[whole]), element)

    def paired(self, scope: Scope, element: str, shape: Shape, depth: int) -> Term:
        parts = [self.term(scope, PARTS[element], shape, depth), self.broadcast(scope, PARTS[element], shape, depth)]
        self.random.shuffle(parts)
        return compose("complex({}, {})", *parts, element=element)

    def bits(self, scope: Scope, element: str, shape: Shape, depth: int) -> Term:
        if self.chance(0.4):
            return compose("popcount({})", self.term(scope, element, shape, depth))
        if self.chance(0.5):
            other = ("u" if element[0] == "i" else "i") + element[1:]
            return compose(f"bitcast({element}, {{}})", self.term(scope, other, shape, depth), element=element)
        # The sign of a zero may differ between builds.
        real, word = self.random.choice(list(SAME_WIDTH.items()))
        form = f"{element}(bitcast({word}, abs({{}})) >> {int(word[1:]) - 14})"
        return compose(form, self.term(scope, real, shape, depth), element=element)

    def rounded(self, scope: Scope, element: str, shape: Shape, depth: int) -> Term:
        if self.chance(0.2):
            weak = self.term(scope, "i8", shape, depth)
            return compose(f"{element}(floor({{}} / 4))", weak, element=element)
        return compose(
            self.random.choice(ROUNDINGS), limited(self.term(scope, element, shape, depth), FACTOR), bound=FACTOR
        )

    def math(self, scope: Scope, element: str, shape: Shape, depth: int) -> Term:
        return compose(self.random.choice(MATH), limited(self.term(scope, element, shape, depth), STORED), bound=STORED)

    def fused(self, scope: Scope, element: str, shape: Shape, depth: int) -> Term:
        operands = (limited(self.term(scope, element, shape, depth), STORED) for _ in range(3))
        return compose("fma({}, {}, {})", *operands, bound=STORED * STORED + STORED)

    def extreme_of_nans(self, scope: Scope, element: str, shape: Shape, depth: int) -> Term:
        length = self.shape(scope, 1)
        operand = self.with_nans(scope, self.term(scope, element, length, depth), length)
        name = self.random.choice(("min", "max", "argmin", "argmax"))
        return converted(compose(f"i32({name}({{}}))", operand, element="i32"), element)
