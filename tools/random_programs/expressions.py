"""Random expressions of a given element type and shape: operators, indexing, comprehensions and reductions."""

from .choices import ELEMENTS, INTEGERS, Choices, Form
from .extents import Shape, whole
from .scopes import Scope, Variable
from .terms import (
    EXACT,
    FACTOR,
    SUMMED,
    Term,
    compose,
    converted,
    is_complex,
    is_inexact,
    is_integer,
    limited,
    over,
    plain,
    subscripted,
    type_text,
)

COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")


class Expressions(Choices):
    def forms(self, element: str, shape: Shape) -> dict[Form, float]:
        """The ways to make a number or an array of them, each with its weight."""
        forms: dict[Form, float] = {self.binary: 10, self.unary: 1, self.cast: 1.5, self.selection: 1.5}
        forms |= {self.conditional: 1, self.mixed: 0.4 * is_integer(element)}
        if len(shape) < 3:
            forms |= {self.reduction: 1.5, self.product: 0.3}
        if shape:
            return forms | {self.comprehension: 3, self.generator: 0.3, self.sliced: 1.5, self.made: 0.5}
        return forms | {self.guarded_element: 1, self.generator: 1, self.sliced: 0.3}

    def term(self, scope: Scope, element: str, shape: Shape, depth: int) -> Term:
        self.spend(scope, shape)
        if element == "bool":
            return self.condition(scope, shape, depth)
        if depth > 0:
            return self.weighted(self.forms(element, shape))(scope, element, shape, depth - 1)
        if not shape and self.chance(0.1):
            return self.literal(element)
        if not shape and self.chance(0.1):
            return converted(plain(f"({self.position(scope)})"), element)
        return self.leaf(scope, element, shape)

    def leaf(self, scope: Scope, element: str, shape: Shape) -> Term:
        """Later variables are likelier, so that statements feed each other."""
        for _ in range(8):
            variable = self.random.choices(scope.variables, range(2, len(scope.variables) + 2))[0]
            if found := self.view(scope, variable, shape):
                return converted(found, element)
        if not shape:
            return converted(plain("k"), element)
        return self.comprehension(scope, element, shape, 0)

    def broadcast(self, scope: Scope, element: str, shape: Shape, depth: int) -> Term:
        """Something that stretches to the shape."""
        if self.chance(0.15):
            return self.literal(element)
        kept = [self.chance(0.8) for _ in shape]
        part = self.term(scope, element, tuple(each for each, keep in zip(shape, kept, strict=True) if keep), depth)
        if kept == sorted(kept):
            return part
        return compose(f"{{}}[{', '.join(':' if keep else 'none' for keep in kept)}]", part)

    def condition(self, scope: Scope, shape: Shape, depth: int) -> Term:
        if depth > 0 and self.chance(0.3):
            operator = self.random.choice(("&", "|", "^") if shape else ("and", "or", "and not", "^"))
            form = f"({{}} {operator} {{}})"
            operands = (self.condition(scope, shape, depth - 1) for _ in range(2))
            return compose(form, *operands, python=form if shape else f"truth{form}")
        if not shape and self.chance(0.35):
            return plain(f"({self.position(scope)} {self.random.choice(COMPARISONS)} {self.position(scope)})", "bool")
        if not shape and depth > 0 and self.chance(0.1):
            return compose(self.random.choice(("any({})", "all({})")), self.condition(scope, self.shape(scope, 1), 0))
        if self.chance(0.15):
            return self.leaf(scope, "bool", shape)
        element = self.element()
        comparison = self.random.choice(COMPARISONS[:2] if is_complex(element) else COMPARISONS)
        left, right = self.term(scope, element, shape, depth - 1), self.broadcast(scope, element, shape, depth - 1)
        return compose(f"({{}} {comparison} {{}})", left, right, element="bool")

    def binary(self, scope: Scope, element: str, shape: Shape, depth: int) -> Term:
        operands = [
            self.term(scope, element, shape, depth),
            self.broadcast(scope, element, shape, depth - self.chance(0.5)),
        ]
        self.random.shuffle(operands)
        forms = ["({} + {})", "({} - {})", "({} * {})"] * 3
        if not is_complex(element):
            forms += ["min({}, {})", "max({}, {})"]
        if is_integer(element):
            forms += ["({} ^ {})", "({} ^ {})", "({} & {})", "({} | {})", "({} << ({} & 7))", "({} >> {})"]
            return compose(self.random.choice([*forms, "({} // ({} | 1))", "({} % ({} | 1))"]), *operands)
        left, right = (limited(operand, FACTOR) for operand in operands)
        form = self.random.choice(forms)
        product = left.bound * right.bound * (2 if is_complex(element) else 1)
        return compose(form, left, right, bound=product if "*" in form else left.bound + right.bound)

    def mixed(self, scope: Scope, element: str, shape: Shape, depth: int) -> Term:
        """An operator on two integer types. No signed type holds a `u64`."""
        types = self.random.choices([each for each in INTEGERS if each != "u64"], k=2)
        form = self.random.choice(("{} + {}", "{} * {}", "{} ^ {}", "max({}, {})", "{} // ({} | 1)"))
        return compose(f"{element}({form})", *(self.term(scope, each, shape, depth) for each in types), element=element)

    def unary(self, scope: Scope, element: str, shape: Shape, depth: int) -> Term:
        forms = ["(-{})", "abs({})", "sign({})"] if element[0] != "u" else []
        if is_complex(element):
            forms = ["(-{})", "conj({})", "({} * 1j)"]
        elif is_integer(element):
            count = self.random.randint(1, 9)
            forms += ["(~{})", *(f"({{}} {operator} {count})" for operator in ("//", "%", ">>", "*", "**"))]
        return compose(self.random.choice(forms), self.term(scope, element, shape, depth))

    def cast(self, scope: Scope, element: str, shape: Shape, depth: int) -> Term:
        return converted(self.term(scope, self.random.choice((*ELEMENTS, "bool", "bool")), shape, depth), element)

    def selection(self, scope: Scope, element: str, shape: Shape, depth: int) -> Term:
        arms = (self.broadcast(scope, element, shape, depth) for _ in range(2))
        return compose("where({}, {}, {})", self.condition(scope, shape, depth), *arms, element=element)

    def conditional(self, scope: Scope, element: str, shape: Shape, depth: int) -> Term:
        first, second = (self.term(scope, element, shape, depth) for _ in range(2))
        return compose("({} if {} else {})", first, self.condition(scope, (), depth), second)

    def guarded_element(self, scope: Scope, element: str, shape: Shape, depth: int) -> Term:
        """An index that is often out of range, in an arm that is then not evaluated."""
        arrays = [variable for variable in scope.variables if variable.shape]
        if not arrays:
            return self.literal(element)
        array, position = self.random.choice(arrays), self.position(scope)
        loaded = array.at(*(self.index(scope, extent) for extent in array.shape[:-1]), plain(position))
        form = f"({{}} if 0 <= {position} < {array.shape[-1].text} else {{}})"
        return compose(form, converted(loaded, element), self.term(scope, element, shape, depth - 1))

    def with_reduced_axes(self, scope: Scope, shape: Shape, most: int) -> tuple[Shape, str]:
        """The shape of an operand that reduces to this one, and the option that says how."""
        count = most if len(shape) < 2 and self.chance(0.25) else 1
        axes = sorted(self.random.sample(range(len(shape) + count), count))
        larger = list(shape)
        for axis, extent in zip(axes, self.shape(scope.repeating(*shape[:1]), count), strict=True):
            larger.insert(axis, extent)
        return tuple(larger), f", axis={axes[0] if count == 1 else tuple(axes)}" if shape else ""

    def reduction(self, scope: Scope, element: str, shape: Shape, depth: int) -> Term:
        names = ["sum"] * 3 + ["prod"] * is_integer(element)
        name = self.random.choice(names if is_complex(element) else [*names, "min", "max", "argmin", "argmax"])
        larger, option = self.with_reduced_axes(scope, shape, 1 if "arg" in name else 2)
        operand = self.term(scope, element, larger, depth)
        if "arg" in name:
            return converted(compose(f"{name}({{}}{option})", operand, element="i64"), element)
        if name in ("min", "max"):
            return compose(f"{name}({{}}{option})", operand)
        return compose(f"{element}({name}({{}}{option}))", limited(operand, SUMMED), bound=EXACT)

    def product(self, scope: Scope, element: str, shape: Shape, depth: int) -> Term:
        inner = self.extent(scope)
        self.spend(scope, (inner, *shape))
        split = self.random.randint(0, 1) if len(shape) == 1 else len(shape) // 2
        form, shapes = "({} @ {})", [(*shape[:split], inner), (inner, *shape[split:])]
        if len(shape) == 2 and self.chance(0.3):
            form, shapes = "outer({}, {})", [shape[:1], shape[1:]]
        factors = (limited(self.term(scope, element, each, depth), SUMMED) for each in shapes)
        return compose(form, *factors, bound=EXACT)

    def sliced(self, scope: Scope, element: str, shape: Shape, depth: int) -> Term:
        """A part of a computed array."""
        larger = tuple(whole(extent.size) for extent in shape) or self.shape(scope, 1)
        operand = self.term(scope, element, larger, depth)
        if not shape:
            return subscripted(operand, self.index(scope, larger[0]))
        part = self.view(scope, Variable("{0}", element, larger), shape)
        return compose(part.arr, operand, python=part.python) if part else self.leaf(scope, element, shape)

    def made(self, scope: Scope, element: str, shape: Shape, depth: int) -> Term:
        if len(shape) == 1 and shape[0].text in ("2", "3", "4"):
            items = [self.term(scope, element, (), depth - 1) for _ in range(int(shape[0].text))]
            form = f"[{', '.join(['{}'] * len(items))}]"
            return compose(form, *items, python=f"{element}({form})")
        if len(shape) == 1 and self.chance(0.5):
            return converted(plain(f"arange({shape[0].text})"), element)
        return compose(f"full({type_text(element, shape)}, {{}})", self.term(scope, element, (), depth))

    def comprehension(self, scope: Scope, element: str, shape: Shape, depth: int) -> Term:
        rank = len(shape) if depth == 0 or self.chance(0.7) else self.random.randint(1, len(shape))
        counters = {self.fresh("i"): extent for extent in shape[:rank]}
        for counter, extent in counters.items():
            scope = scope.counting(counter, extent)
        item = self.term(scope, element, shape[rank:], depth)
        ranges = ", ".join(f"{counter} in 0..{extent.text}" for counter, extent in counters.items())
        python = f"build({type_text(element, shape)}, {rank}, lambda {', '.join(counters)}: {{}})"
        return compose(f"[{{}} for {ranges}]", item, python=python)

    def generator(self, scope: Scope, element: str, shape: Shape, depth: int) -> Term:
        ranges: dict[str, Term] = {}
        for _ in range(1 + self.chance(0.25)):
            counter, extent = self.fresh("i"), self.extent(scope)
            ranges[counter] = self.range(scope, extent)
            scope = scope.counting(counter, extent)
        clauses = over(ranges)
        if self.chance(0.3):
            clauses = compose("{} if {}", clauses, self.condition(scope, (), 1))
        item = self.term(scope, element, shape, depth)
        name = "sum" if is_complex(element) or self.chance(0.75) else self.random.choice(("min", "max"))
        if name == "sum" and is_inexact(element):
            item = limited(item, SUMMED)
        python = f"fold({name}, {element}[{', '.join(extent.text for extent in shape) or '()'}], [{{}} {{}}])"
        return compose(f"{element}({name}({{}} for {{}}))", item, clauses, python=python, bound=EXACT)
