"""One stencil, in the many ways to write it and to treat its borders."""

from collections.abc import Callable, Sequence

from .draft import Draft, listed, plus

Offsets = tuple[int, ...]
COUNTERS = ("i", "j", "l")
CLAMPS = ("clip({index}, 0, {extent} - 1)", "min(max({index}, 0), {extent} - 1)", "max(0, min({extent} - 1, {index}))")
WRAPS = ("({index}) % {extent}", "({index} + {extent}) % {extent}")
MIRROR = "max(min(abs({index}), 2 * {extent} - 2 - ({index})), 0)"


class Stencil:
    """It reads arrays that all have these extents."""

    def __init__(self, draft: Draft, sources: Sequence[str], extents: Sequence[str]) -> None:
        self.draft, self.sources = draft, sources
        self.extents = [extent if extent.isalnum() else f"({extent})" for extent in extents]
        self.counters = COUNTERS[: len(extents)]
        # How far it reaches on each axis, before and after.
        self.reach = [self.draw_reach() for _ in extents]

    def draw_reach(self) -> tuple[int, int]:
        radius = self.draft.pick(0, 1, 1, 1, 1, 1, 2, 2, 3, 4, 9)
        return (radius, self.draft.pick(0, 1, 2)) if self.draft.chance(0.3) else (radius, radius)

    def combined(self, read: Callable[[str, Offsets], str]) -> str:
        """The first two terms have the furthest offsets."""
        draft = self.draft
        taps = [tuple(-before for before, _ in self.reach), tuple(after for _, after in self.reach)]
        for _ in range(draft.pick(0, 1, 2, 3)):
            taps.append(tuple(draft.pick(0, draft.random.randint(-before, after)) for before, after in self.reach))
        terms = [draft.pick("", "", "2 * ", "3 * ") + read(draft.pick(*self.sources), tap) for tap in taps]
        return draft.bounded(terms[0] + "".join(f" {draft.pick('+', '+', '-')} {term}" for term in terms[1:]))

    def ranges(self, is_interior: bool = False) -> list[str]:
        margins = self.reach if is_interior else [(0, 0)] * len(self.reach)
        axes = zip(self.counters, self.extents, margins, strict=True)
        return [f"{counter} in {before}..{plus(extent, -after)}" for counter, extent, (before, after) in axes]

    def interior_extents(self) -> list[str]:
        return [plus(extent, -sum(reach)) for extent, reach in zip(self.extents, self.reach, strict=True)]

    def window(self, array: str, offsets: Offsets = ()) -> str:
        """The interior, moved by the offsets."""
        axes = zip(self.reach, offsets or [0] * len(self.reach), strict=True)
        slices = [f"{before + offset or ''}:{offset - after or ''}" for (before, after), offset in axes]
        return f"{array}[{listed(slices)}]"

    def element(self, array: str, offsets: Offsets) -> str:
        return f"{array}[{listed([plus(*axis) for axis in zip(self.counters, offsets, strict=True)])}]"

    def rolled(self, array: str, offsets: Offsets) -> str:
        for axis, offset in enumerate(offsets):
            array = f"roll({array}, {-offset}, axis={axis})" if offset else array
        return array

    def is_inside(self, offsets: Offsets) -> str:
        axes = zip(self.counters, offsets, self.extents, strict=True)
        tests = [f"0 <= {plus(counter, offset)} < {extent}" for counter, offset, extent in axes if offset]
        return " and ".join(tests) or "true"

    def is_at_border(self) -> str:
        tests = []
        for counter, extent, (before, after) in zip(self.counters, self.extents, self.reach, strict=True):
            tests.append(f"{counter} == 0" if before == 1 else f"{counter} < {before}")
            tests.append(f"{counter} == {extent} - 1" if after == 1 else f"{counter} >= {plus(extent, -after)}")
        return " or ".join(tests)

    def moved_inside(self, array: str, offsets: Offsets, forms: Sequence[str]) -> str:
        indices = [
            form.format(index=plus(counter, offset), extent=extent) if offset else counter
            for counter, offset, extent, form in zip(self.counters, offsets, self.extents, forms, strict=True)
        ]
        return f"{array}[{listed(indices)}]"

    def summed_window(self, forms: Sequence[str]) -> str:
        """A generator along one axis, whose radius may be known only at run time."""
        axis, radius = self.draft.random.randrange(len(forms)), self.draft.pick("1", "2", "5", "(k % 7)")
        indices = list(self.counters)
        indices[axis] = forms[axis].format(index=f"{indices[axis]} + d", extent=self.extents[axis])
        total = f"sum({self.sources[0]}[{listed(indices)}] for d in -{radius}..{radius} + 1)"
        return self.draft.bounded(self.draft.narrowed(total))

    def anywhere(self) -> str:
        """The value of an element, even one at a border."""
        draft = self.draft
        forms = [draft.pick(*CLAMPS, *CLAMPS, *WRAPS, MIRROR) for _ in self.extents]
        match draft.pick("moved", "moved", "moved", "tested", "fixed", "window"):
            case "moved":
                return self.combined(lambda array, offsets: self.moved_inside(array, offsets, forms))
            case "tested":
                return self.combined(lambda array, at: f"({self.element(array, at)} if {self.is_inside(at)} else 1)")
            case "fixed":
                own = f"{self.sources[0]}[{listed(self.counters)}]"
                return f"{own} if {self.is_at_border()} else {self.combined(self.element)}"
        return self.summed_window(forms)

    def padded(self) -> str:
        name, array = f"padded_{self.sources[0]}", self.sources[0]
        mode = self.draft.pick("constant", "edge", "edge", "reflect", "wrap")
        self.reach = [self.reach[0]] * len(self.reach)
        self.draft.say(f'let {name} = pad({array}, {self.reach[0]}, mode="{mode}")')
        return self.combined(lambda _, offsets: self.window(name, offsets))

    def whole(self) -> str:
        """An array with the same extents."""
        match self.draft.pick("roll", "pad", "elements", "elements", "elements"):
            case "roll":
                return self.combined(self.rolled)
            case "pad":
                return self.padded()
        return f"[{self.anywhere()} for {listed(self.ranges())}]"

    def interior(self) -> str:
        """An array without the borders."""
        if self.draft.chance(0.6):
            return self.combined(self.window)
        return f"[{self.combined(self.element)} for {listed(self.ranges(is_interior=True))}]"

    def assign(self, target: str) -> None:
        draft, operator = self.draft, self.draft.pick("=", "=", "=", "+=", "-=")
        is_apart = target not in self.sources
        own = f"{target}[{listed(self.counters)}]"
        match draft.pick("interior", "interior", "whole", "loops" if is_apart or draft.chance(0.2) else "interior"):
            case "interior":
                draft.say(f"{self.window(target)} {operator} {self.interior()}")
            case "whole":
                draft.say(f"{target} {operator} {self.whole()}")
            case _:
                is_interior = draft.chance(0.6)
                with draft.loops(self.ranges(is_interior), is_apart):
                    draft.say(f"{own} {operator} {self.combined(self.element) if is_interior else self.anywhere()}")
