"""Kernels made of stencils: loops over time steps, and pipelines."""

from collections.abc import Sequence

from .draft import Draft, listed
from .stencils import COUNTERS, Stencil

GRIDS = (("n",), ("n",), ("n", "m"), ("n", "m"), ("n", "m"), ("n", "m"), ("n", "m", "p"))


def set_border(draft: Draft, arrays: Sequence[str], rank: int) -> None:
    """Assigns one row or column, mostly from its neighbour."""
    target, source = draft.pick(*arrays), draft.pick(*arrays)
    axis = ":, " * draft.pick(0, 0, rank - 1)
    here, there = draft.pick(("0", "1"), ("-1", "-2"), ("0", "1"), ("-1", "-2"), ("1", "3"), ("0", "-2"), ("-1", "-1"))
    if not axis and draft.chance(0.2):
        here = there = "n // 2"
    value = draft.pick(f"{source}[{axis}{there}]", f"{source}[{axis}{there}]", "1", f"{draft.element}(t % 5)")
    draft.say(f"{target}[{axis}{here}] {draft.pick('=', '=', '+=')} {draft.bounded(value) if '[' in value else value}")


def time_step(draft: Draft, arrays: Sequence[str], fixed: Sequence[str], extents: Sequence[str]) -> None:
    for position, target in enumerate(arrays):
        other = arrays[position - 1]
        sources = draft.pick([other], [other], [other, target], [other, other, *fixed])
        if draft.chance(0.2):
            draft.say(f"let flux = {Stencil(draft, sources, extents).whole()}")
            sources = ["flux", *sources[1:]]
        if other != target and draft.chance(0.2):
            draft.say(f"{other} = {target}")
        Stencil(draft, sources, extents).assign(target)
        while draft.chance(0.25):
            set_border(draft, arrays, len(extents))
    if len(arrays) > 1 and draft.chance(0.3):
        first, last = arrays[0], arrays[-1]
        draft.say(draft.pick(f"{first}, {last} = {last}, {first}", f"{first} = {last}"))


def time_loop(draft: Draft) -> None:
    draft.most_work = 1 << 22
    extents = draft.pick(*GRIDS)
    arrays = ["u", "v", "w"][: draft.pick(1, 1, 1, 2, 2, 3)]
    for name in arrays:
        is_in_place = draft.chance(0.5)
        draft.take(name if is_in_place else f"{name}0", extents, is_in_place)
        if not is_in_place:
            draft.say(f"var {name} = {name}0")
            if name == "u" or draft.chance(0.5):
                draft.give(name, extents)
    draft.take("f", extents)
    with draft.block(f"for t in {draft.pick('0..k', '0..k', '0..k', '1..k + 1', '0..k step 2', '0..3', '0..4')}"):
        time_step(draft, arrays, ["f"], extents)


def halved(draft: Draft, source: str, extents: Sequence[str]) -> tuple[str, list[str]]:
    counters, halves = COUNTERS[: len(extents)], [f"({extent}) // 2" for extent in extents]
    even, odd = (listed([f"2 * {counter}{rest}" for counter in counters]) for rest in ("", " + 1"))
    ranges = listed([f"{counter} in 0..{half}" for counter, half in zip(counters, halves, strict=True)])
    return f"[{draft.bounded(f'{source}[{even}] - {source}[{odd}]')} for {ranges}]", halves


def pipeline(draft: Draft) -> None:
    draft.most_work = 1 << 20
    extents = list(draft.pick(*GRIDS))
    draft.take("a", extents)
    # The stages that have the present extents, the latest first.
    alike = ["a"]
    for position in range(draft.pick(1, 2, 2, 3, 3, 4)):
        name, stencil = f"stage{position}", Stencil(draft, [alike[0], *alike], extents)
        match draft.pick("whole", "whole", "whole", "interior", "interior", "interior", "assign", "halved"):
            case "whole":
                draft.say(f"let {name} = {stencil.whole()}")
            case "interior":
                draft.say(f"let {name} = {stencil.interior()}")
                extents, alike = stencil.interior_extents(), []
            case "assign":
                draft.say(f"var {name} = {draft.zeros(extents)}")
                stencil.assign(name)
            case _:
                value, extents = halved(draft, alike[0], extents)
                draft.say(f"let {name} = {value}")
                alike = []
        alike.insert(0, name)
        if position == 0 and draft.chance(0.1):
            draft.give(name, extents)
    match draft.pick("return", "return", "return", "sum", "assign"):
        case "return":
            draft.give(alike[0], extents)
        case "sum":
            draft.give(f"sum(i64({Stencil(draft, alike, extents).whole()}))", [], "i64")
        case _:
            draft.output("out", extents)
            Stencil(draft, alike, extents).assign("out")
