"""Random statements without blocks. Each gives its lines, and the scope that follows it."""

from dataclasses import replace

from .extents import Extent, Shape, parts_of, replaced
from .function_calls import FunctionCalls
from .lines import Lines, scattered, stored, updated
from .scopes import Scope, Variable
from .terms import EXACT, STORED, SUMMED, Term, along, compose, is_complex, is_inexact, is_integer, limited, plain

Step = tuple[Lines, Scope]


def operators_of(element: str) -> tuple[str, ...]:
    """Those that a reduction can use."""
    if element == "bool":
        return ("^", "|", "&")
    if is_complex(element):
        return ("+",)
    return ("+", "+", "+", "min", "max", *("*^|&" if is_integer(element) else ""))


class Assignments(FunctionCalls):
    def value(self, scope: Scope, element: str, shape: Shape) -> Term:
        return limited(self.term(scope, element, shape, self.random.choice((0, 1, 1, 2, 2, 3))), STORED)

    def declare(self, scope: Scope, variable: Variable, value: Term) -> Step:
        form = f"{'var' if variable.is_mutable else 'let'} {variable.name} = {{}}"
        return [compose(form, value, python=f"{variable.name} = copy({{}})")], scope.declaring(variable)

    def declaration(self, scope: Scope, depth: int) -> Step:
        rank = self.random.choice((0, 0, 0, 1, 1) if scope.counters else (0, 1, 1, 1, 2, 2))
        variable = Variable(self.fresh("v"), self.stored_element(), self.shape(scope, rank), self.chance(0.55))
        return self.declare(scope, variable, self.value(scope, variable.element, variable.shape))

    def filtered_declaration(self, scope: Scope, depth: int) -> Step:
        """Later statements can use the length of this array as an extent."""
        name, element, shape = self.fresh("v"), self.element(), self.shape(scope, 1 + self.chance(0.25))
        value = limited(self.shortened(scope, element, shape, 1), STORED)
        variable = Variable(name, element, replaced(shape, 0, Extent(f"len({name})", shape[0].size)), self.chance(0.3))
        return self.declare(scope, variable, value)

    def closure_declaration(self, scope: Scope, depth: int) -> Step:
        """Python captures by reference, so it is given copies."""
        name, element = self.fresh("f"), self.element()
        function = self.function(scope, [element], element, 1)
        captured = sorted({each.name for each in scope.variables if function.mentions(each.name)})
        python = f"{name} = (lambda {', '.join(captured)}: {{}})({', '.join(f'copy({each})' for each in captured)})"
        line = compose(f"let {name} = {{}}", function, python=python)
        return [line], replace(scope, functions=(*scope.functions, plain(name, element)))

    def assertion(self, scope: Scope, depth: int) -> Step:
        """It holds in most calls."""
        form = f"{{}} or k != {self.random.randint(0, 5)}"
        return [compose(f"assert {form}", self.condition(scope, (), 1), python=f"require({form})")], scope

    def place(self, scope: Scope, variable: Variable) -> tuple[Term, Shape]:
        """A part of the variable, and its shape."""
        shape = []
        for extent in variable.shape:
            if self.chance(0.7 if scope.counters else 0.15):
                continue
            if extent.text in scope.sizes and self.chance(0.5):
                window = self.window(scope)
                fits = window.size == extent.size and self.chance(0.4)
                shape.append(window if fits else self.random.choice(parts_of(extent.size)))
            else:
                shape.append(extent)
        if found := self.view(scope, variable, tuple(shape), may_transpose=False):
            return found, tuple(shape)
        self.spend(scope, variable.shape)
        return variable.at(), variable.shape

    def write(self, scope: Scope, variable: Variable) -> Term:
        target, shape = self.place(scope, variable)
        element = variable.element
        if self.chance(0.3):
            itself = self.view(scope, variable, shape) or target
            other = limited(self.broadcast(scope, element, shape, 1), STORED)
            value = compose("({} ^ {})" if element == "bool" else "({} + {})", itself, other, bound=2 * STORED)
        else:
            value = self.broadcast(scope, element, shape, self.random.choice((0, 1, 2, 2)))
        operator = self.random.choice(operators_of(element))
        if self.chance(0.5) or (operator == "+" and is_inexact(element)):
            return stored(variable, target, limited(value, STORED))
        return updated(variable, target, self.maybe_minus(operator), limited(value, STORED))

    def maybe_minus(self, operator: str) -> str:
        return "-" if operator == "+" and self.chance(0.2) else operator

    def assignment(self, scope: Scope, depth: int) -> Step:
        return [self.write(scope, self.random.choice(scope.mutables()))], scope

    def scatter(self, scope: Scope, variable: Variable, operator: str) -> Term:
        """A write through an array of indices, or through a mask."""
        self.spend(scope, variable.shape)
        if self.chance(0.35):
            rank = self.random.randint(1, len(variable.shape))
            target, shape = variable.at(self.condition(scope, variable.shape[:rank], 1)), variable.shape[rank:]
        else:
            axis = 0 if variable.prefix else self.random.randrange(len(variable.shape))
            count = self.extent(scope.repeating(*replaced(variable.shape, axis)))
            target = variable.at(*along(axis, self.indices(scope, variable.shape[axis], (count,), 1)))
            shape = replaced(variable.shape, axis, count)
            self.spend(scope, shape)
        value = limited(self.broadcast(scope, variable.element, shape, 1), SUMMED if operator else STORED)
        return scattered(target, self.maybe_minus(operator), value)

    def settled(self, scope: Scope, variable: Variable) -> Lines:
        """Brings a variable back within STORED after a sum."""
        if not is_inexact(variable.element):
            return []
        self.spend(scope, variable.shape)
        return [stored(variable, variable.at(), limited(replace(variable.at(), bound=EXACT), STORED))]

    def scatter_assignment(self, scope: Scope, depth: int) -> Step:
        variable = self.random.choice(scope.mutables())
        if not variable.shape:
            return self.assignment(scope, depth)
        operator = self.random.choice(operators_of(variable.element))
        if operator in ("min", "max") or self.chance(0.3):
            return [self.scatter(scope, variable, "")], scope
        return [self.scatter(scope, variable, operator), *self.settled(scope, variable)], scope

    def swap(self, scope: Scope, depth: int) -> Step:
        first, second = self.random.choices(scope.mutables(), k=2)
        if (first.element, first.shape) != (second.element, second.shape) or first == second:
            return self.assignment(scope, depth)
        self.spend(scope, first.shape)
        stores = [
            stored(variable, variable.at(), plain(f"pair[{position}]")).python
            for position, variable in enumerate((first, second))
        ]
        python = "; ".join(["pair = copy({1}), copy({0})", *stores])
        return [compose("{0}, {1} = {1}, {0}", first.at(), second.at(), python=python)], scope

    def accumulation(self, scope: Scope, depth: int) -> Step:
        variable, operator = self.random.choice(scope.accumulators)
        if variable.shape and operator not in ("min", "max") and self.chance(0.12):
            return [self.scatter(scope, variable, operator)], scope
        target, shape = self.place(scope, variable)
        value = limited(self.broadcast(scope, variable.element, shape, 2), SUMMED if operator == "+" else STORED)
        return [updated(variable, target, self.maybe_minus(operator), value)], scope
