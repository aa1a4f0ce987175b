"""The extents that random programs use, and the slices and indices that lead from one to another."""

from dataclasses import dataclass
from functools import cache

CONSTANTS = (2, 3, 4, 8, 17)


@dataclass(frozen=True)
class Extent:
    """`text` means the same in both languages. It is at most `size`, which is a size's name or a number."""

    text: str
    size: str
    # For an extent that is known only as the length of this slice of a whole size.
    window: str = ""

    @property
    def is_constant(self) -> bool:
        return self.text.isdigit()

    @property
    def count(self) -> str:
        """For places where a negative number does not mean 0."""
        return self.text if self.text == self.size else f"max({self.text}, 0)"


Shape = tuple[Extent, ...]


def whole(size: str | int) -> Extent:
    return Extent(str(size), str(size))


def replaced(shape: Shape, axis: int, *extents: Extent) -> Shape:
    return (*shape[:axis], *extents, *shape[axis + 1 :])


def parts_of(size: str) -> list[Extent]:
    return [Extent(form.format(size), size) for form in ("{} - 1", "{} - 2", "{} // 2", "({} + 1) // 2")]


def window_of(size: str, window: str) -> Extent:
    return Extent(f"len(arange({size})[{window}])", size, window)


@cache
def slices(source: Extent, target: Extent) -> list[str]:
    """Slices that take `target` elements out of `source`, whatever the sizes are. The likelier ones are repeated."""
    if source == target:
        return [":", ":", ":", "::-1"]
    if source.is_constant and target.is_constant:
        have, want = int(source.text), int(target.text)
        spans = [(step, (want - 1) * step + 1) for step in (1, 2, 3)]
        return [f"{start}:{start + span}:{step}" for step, span in spans for start in range(have - span + 1)]
    size = source.size
    if size != target.size:
        return []
    if target.window:
        return [target.window] if source.text == size else []
    return {
        (size, f"{size} - 1"): ["1:", ":-1", "1:", ":-1", ":0:-1", "-2::-1"],
        (size, f"{size} - 2"): ["2:", "1:-1", ":-2", "-2:0:-1"],
        (f"{size} - 1", f"{size} - 2"): ["1:", ":-1"],
        (size, f"{size} // 2"): ["1::2", ":-1:2", f":{size} // 2", f"({size} + 1) // 2:", "-2::-2"],
        (size, f"({size} + 1) // 2"): ["::2", "::-2", f"{size} // 2:"],
        (f"{size} - 1", f"{size} // 2"): ["::2"],
    }.get((source.text, target.text), [])


def affine_indices(counter: str, count: Extent, extent: Extent) -> list[str]:
    """Indices that stay inside `extent`, and never repeat, while `counter` runs from 0 to `count`."""
    if count != extent and not slices(extent, count):
        return []
    indices = [counter] * 4 + [f"{extent.text} - 1 - {counter}"]
    if count != extent and not count.window:
        if "//" in count.text:
            indices += [f"2 * {counter}"] * 2
        if extent.text == extent.size and "+" not in count.text:
            indices += [f"{counter} + 1"] * 3
    return indices
