"""Random expressions that move elements about: gathers, filters, changes of shape, sorts and scans."""

from dataclasses import replace

from .choices import Form
from .expressions import Expressions
from .extents import Extent, Shape, replaced
from .scopes import Scope
from .terms import (
    EXACT,
    SUMMED,
    Term,
    along,
    closure,
    compose,
    converted,
    is_complex,
    is_integer,
    limited,
    plain,
    subscripted,
)

# Associative functions of `x` and `y`. The first two do not commute.
LAST, FIRST = "where(y != 0, y, x)", "where(x != 0, x, y)"
# The composition of two maps `t -> x[0] * t + x[1]`, and a sum that starts again at each flag.
AFFINE = "(x[0] * y[0], x[1] * y[0] + y[1])"
SEGMENTED = "(x[0] | y[0], where(y[0], y[1], x[1] + y[1]))"


class ArrayCalls(Expressions):
    def forms(self, element: str, shape: Shape) -> dict[Form, float]:
        forms = super().forms(element, shape)
        is_real = not is_complex(element)
        forms |= {self.searched: 0.2, self.fitted: 0.9 * (len(shape) < 2), self.user_reduction: 0.6 * (len(shape) < 3)}
        if shape:
            forms |= {self.gather: 1, self.cumulative: 0.5, self.user_scan: 0.5, self.sorted: 0.4 * is_real}
            forms |= {self.reshaped: 0.3, self.spliced: 0.4, self.rolled: 0.4, self.padded: 0.4, self.centred: 0.2}
            forms |= {self.stacked: 1.5 * any(extent.text in ("2", "3") for extent in shape)}
        return forms

    def indices(self, scope: Scope, extent: Extent, shape: Shape, depth: int) -> Term:
        """An array of them. Unless they are wild, they are in range if the extent is not 0."""
        element = self.integer_element()
        numbers = self.term(scope, element, shape, depth)
        if self.chance(self.wildness):
            return compose("({} & 7)", numbers)
        inside = compose(f"({{}} % max({extent.text}, 1))", converted(numbers, "i64"))
        return converted(inside, self.random.choice(("i64", "i64", "i32", "u32", "u8", "u64")))

    def gather(self, scope: Scope, element: str, shape: Shape, depth: int) -> Term:
        axis = self.random.randrange(len(shape))
        end = axis + 1 + (axis + 1 < len(shape) and self.chance(0.3))
        picked = self.shape(scope.repeating(*shape[:axis], *shape[end:]), 1 + (len(shape) < 3 and self.chance(0.25)))
        source = self.term(scope, element, (*shape[:axis], *picked, *shape[end:]), depth)
        arrays = [self.indices(scope, extent, shape[axis:end], depth) for extent in picked]
        return subscripted(source, *along(axis, arrays[0]), *arrays[1:])

    def shortened(self, scope: Scope, element: str, shape: Shape, depth: int) -> Term:
        """An array whose first extent is decided at run time, and is at most that of the shape."""
        if depth > 0 and self.chance(0.15):
            first, second = (self.shortened(scope, element, shape, depth - 1) for _ in range(2))
            return compose("({} if {} else {})", first, self.condition(scope, (), 0), second)
        if len(shape) == 1 and self.chance(0.2):
            return converted(compose("nonzero({})", self.condition(scope, shape, depth), element="i64"), element)
        chosen = self.condition(scope, shape[:1], depth) if self.chance(0.75) else plain(self.slice(scope))
        return subscripted(self.term(scope, element, shape, depth), chosen)

    def loose(self, scope: Scope, element: str, depth: int) -> Term:
        """A vector of any length."""
        if depth > 0 and self.chance(0.2):
            return compose("concat({}, {})", *(self.loose(scope, element, depth - 1) for _ in range(2)))
        if depth > 0 and self.chance(0.1):
            return compose(f"{element}(cumsum({{}}))", limited(self.loose(scope, element, 0), SUMMED), bound=EXACT)
        if self.chance(0.7):
            return self.shortened(scope, element, self.shape(scope, 1), depth)
        shape = self.shape(scope, 2)
        matrix = self.term(scope, element, shape, depth)
        if self.chance(0.5):
            return compose("reshape({}, -1)", matrix)
        return subscripted(matrix, self.condition(scope, shape, depth))

    def fitted(self, scope: Scope, element: str, shape: Shape, depth: int) -> Term:
        """A loose vector, summed or cut to size."""
        vector = self.loose(scope, element, depth)
        if shape:
            return compose(f"concat({{}}, {{}})[:{shape[0].count}]", vector, self.term(scope, element, shape, 0))
        if self.chance(0.15):
            return converted(compose("len({})", vector, element="i64"), element)
        function = self.random.choice(("sum", "checksum"))
        return compose(f"{element}({function}({{}}))", limited(vector, SUMMED), bound=EXACT)

    def reshaped(self, scope: Scope, element: str, shape: Shape, depth: int) -> Term:
        operand = self.term(scope, element, tuple(self.random.sample(shape, len(shape))), depth)
        return compose(f"reshape({{}}, {', '.join(extent.count for extent in shape)})", operand)

    def spliced(self, scope: Scope, element: str, shape: Shape, depth: int) -> Term:
        """The cut is the same in each iteration, or an empty generator around it would have an extent of 0."""
        axis, cut = self.random.randrange(len(shape)), self.position(replace(scope, counters={}))
        parts = [
            subscripted(self.term(scope, element, shape, depth), *along(axis, plain(part)))
            for part in self.random.sample((f":{cut}", f"{cut}:"), 2)
        ]
        return compose(f"concat({{}}, {{}}, axis={axis})", *parts)

    def stacked(self, scope: Scope, element: str, shape: Shape, depth: int) -> Term:
        axis = self.random.choice([axis for axis, extent in enumerate(shape) if extent.text in ("2", "3")])
        pieces = [self.term(scope, element, replaced(shape, axis), depth) for _ in range(int(shape[axis].text))]
        return compose(f"stack({'{}, ' * len(pieces)}axis={axis})", *pieces)

    def rolled(self, scope: Scope, element: str, shape: Shape, depth: int) -> Term:
        shift = self.position(scope) if self.chance(0.6) else self.random.choice(("1", "-1", "3"))
        form = f"roll({{}}, {shift}, axis={self.random.randrange(len(shape))})"
        return compose(form, self.term(scope, element, shape, depth))

    def padded(self, scope: Scope, element: str, shape: Shape, depth: int) -> Term:
        """A part of a padded array that is as large as the array."""
        axes = self.random.sample(range(len(shape)), self.random.randint(1, len(shape)))
        before, after = self.random.choice(("0", "1", "2", "5", "k & 3")), self.random.randint(1, 4)
        mode = self.random.choice(('mode="edge"', 'mode="reflect"', 'mode="wrap"', "value=0", "value=3"))
        option = f", axis={axes[0] if len(axes) == 1 else tuple(sorted(axes))}" if len(axes) < len(shape) else ""
        starts = [self.random.randint(0, after) if axis in axes else 0 for axis in range(len(shape))]
        parts = ", ".join(f"{start}:{start} + {extent.count}" for start, extent in zip(starts, shape, strict=True))
        operand = self.term(scope, element, shape, depth)
        return compose(f"pad({{}}, ({before}, {after}), {mode}{option})[{parts}]", operand, bound=operand.bound + 3)

    def centred(self, scope: Scope, element: str, shape: Shape, depth: int) -> Term:
        first, second = (limited(self.term(scope, element, shape, depth), SUMMED) for _ in range(2))
        form = f"({{}} - {element}(sum({{}}, axis={self.random.randrange(len(shape))}, keepdims=true)))"
        return compose(form, first, second, bound=EXACT)

    def with_nans(self, scope: Scope, operand: Term, shape: Shape) -> Term:
        if is_integer(operand.element) or self.chance(0.6):
            return operand
        return compose("where({1}, nan, {0})", operand, self.condition(scope, shape, 0))

    def sorted(self, scope: Scope, element: str, shape: Shape, depth: int) -> Term:
        operand = self.term(scope, element, shape, depth)
        if self.chance(0.5):
            return compose("sort({})", operand)
        return converted(compose("argsort({})", self.with_nans(scope, operand, shape), element="i64"), element)

    def searched(self, scope: Scope, element: str, shape: Shape, depth: int) -> Term:
        key, length = self.real_element(), self.shape(scope, 1)
        table = self.with_nans(scope, self.term(scope, key, length, depth), length)
        values = self.with_nans(scope, self.term(scope, key, shape, depth), shape)
        form = f'searchsorted(sort({{}}), {{}}, side="{self.random.choice(("left", "right"))}")'
        return converted(compose(form, table, values, element="i64"), element)

    def cumulative(self, scope: Scope, element: str, shape: Shape, depth: int) -> Term:
        option = f", axis={self.random.randrange(len(shape))}"
        if self.chance(0.7):
            operand = limited(self.term(scope, element, shape, depth), SUMMED)
            return compose(f"{element}(cumsum({{}}{option}))", operand, bound=EXACT)
        if is_integer(element):
            return compose(f"{element}(cumprod({{}} | 1{option}))", self.term(scope, element, shape, depth))
        units = f"{element}(-1), {element}({'1j' if is_complex(element) else '1'})"
        return compose(f"cumprod(where({{}}, {units}){option})", self.condition(scope, shape, depth), element=element)

    def folded(self, name: str, option: str, scope: Scope, element: str, shape: Shape, depth: int) -> Term:
        """A call of `reduce` or `scan` on operands of this shape."""
        operand = limited(self.term(scope, element, shape, depth), SUMMED)
        bodies = [LAST, FIRST, "x + y", SEGMENTED, *((AFFINE, AFFINE, "x ^ y") if is_integer(element) else ())]
        body = self.random.choice(bodies)
        function = closure("x, y", plain(body))
        if body == AFFINE:
            first = compose("{} | 1", self.term(scope, element, shape, 0))
            form = f"{name}({{2}}, (1, 0), ({{1}}, {{0}}){option})[1]"
        elif body == SEGMENTED:
            first = self.condition(scope, shape, 0)
            form = f"{name}({{2}}, (false, 0), ({{1}}, {{0}}){option})[1]"
        else:
            return compose(f"{name}({{1}}, 0, {{0}}{option})", operand, function, bound=EXACT)
        return compose(form, operand, first, function, bound=EXACT)

    def user_scan(self, scope: Scope, element: str, shape: Shape, depth: int) -> Term:
        return self.folded("scan", f", axis={self.random.randrange(len(shape))}", scope, element, shape, depth)

    def user_reduction(self, scope: Scope, element: str, shape: Shape, depth: int) -> Term:
        larger, option = self.with_reduced_axes(scope, shape, 2)
        return self.folded("reduce", option, scope, element, larger, depth)
