"""The names that a random expression or statement can use."""

from dataclasses import dataclass, field, replace

from .extents import Extent, Shape
from .terms import Term, plain, subscripted


@dataclass(frozen=True)
class Variable:
    """With `prefix`, it stands for the part of an array that has those leading indices."""

    name: str
    element: str
    shape: Shape = ()
    is_mutable: bool = False
    prefix: tuple[str, ...] = ()

    @property
    def is_scalar_name(self) -> bool:
        return not self.shape and not self.prefix

    def at(self, *indices: Term) -> Term:
        every = [*map(plain, self.prefix), *indices]
        whole = plain(self.name, self.element)
        return whole if all(index.arr == ":" for index in every) else subscripted(whole, *every)


@dataclass(frozen=True)
class Scope:
    sizes: tuple[str, ...]
    variables: tuple[Variable, ...]
    # Loop variables, each of which lies between 0 and its extent.
    counters: dict[str, Extent] = field(default_factory=dict)
    # Sizes whose product bounds how often the code here runs.
    trips: tuple[str, ...] = ()
    # Variables that can only be updated, each with its one operator.
    accumulators: tuple[tuple[Variable, str], ...] = ()
    # Closures, each from a scalar to another of the same type.
    functions: tuple[Term, ...] = ()
    # Those of `break`, `continue` and `return` that are allowed.
    jumps: tuple[str, ...] = ()

    def declaring(self, *variables: Variable) -> "Scope":
        return replace(self, variables=(*self.variables, *variables))

    def repeating(self, *extents: Extent) -> "Scope":
        return replace(self, trips=(*self.trips, *(extent.size for extent in extents)))

    def counting(self, counter: str, extent: Extent) -> "Scope":
        return replace(self.repeating(extent), counters=self.counters | {counter: extent})

    def without(self, name: str) -> "Scope":
        return replace(self, variables=tuple(variable for variable in self.variables if variable.name != name))

    def capturable(self) -> "Scope":
        """A closure takes the whole of an array, of which an iteration of a `parfor` may own only a part."""
        return replace(self, variables=tuple(variable for variable in self.variables if not variable.prefix))

    def mutables(self) -> list[Variable]:
        return [variable for variable in self.variables if variable.is_mutable]
