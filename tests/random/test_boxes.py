"""The box that `stage` and `compute_at` find for random indices holds every element that is read."""

from pathlib import Path
from random import Random

import numpy as np
import pytest

from harness.compiler import ARRAYC, succeed
from harness.library import Library

EXPORTS = 25
SIZE = 61
FORMS = (
    "({a} + {b})", "({a} - {b})", "({a} * {c})", "({a} // {d})", "(({a} + {d}) // {d})", "({a} % {d})", "({a} * k)",
    "min({a}, {b})", "max({a}, {b})", "({a} if {b} < {c} else {c})", "({a} * n // 7)", "({a} * {b})",
)  # fmt: skip
LOOPS = ("", "split(j, j, s, 3)", "split(i, i, s, 4)", "split(j, j, s, 2).reorder(j, i)", "collapse(i, j, i)")


def index(random, depth):
    if depth == 0:
        return random.choice(("i", "i", "j", "j", "j", "k", "n", "2", "3"))
    operands = {"a": index(random, depth - 1), "b": index(random, random.randrange(depth))}
    return random.choice(FORMS).format(**operands, c=random.randint(-3, 4), d=random.randint(1, 4))


def moving_index(random):
    """One that changes with both loops while it is in range."""
    while True:
        text = index(random, random.randint(1, 3))
        grid = np.array(eval(f"[[{text} for j in range(13)] for i in range(11)]", {"n": SIZE, "k": 5}))
        grid = grid.clip(-1, SIZE)
        if np.diff(grid, axis=0).any() and np.diff(grid, axis=1).any() and len(np.unique(grid)) > 3:
            return text


def export(name, random):
    """An index that is out of range is not read."""
    indices = [moving_index(random) for _ in range(random.randint(1, 2))]
    element = " + ".join(f"(p[{each}] if 0 <= {each} < n else 0)" for each in indices)
    loops = random.choice(LOOPS)
    site = "j" if "reorder" in loops else random.choice("i" if "collapse" in loops else "iij")
    placement = random.choice((f"out.stage(p, {site})", f"p.compute_at(out, {site})"))
    if site == "j" and "reorder" not in loops and random.random() < 0.7:
        placement = "p.compute_at(out, j).store_at(out, i)"
    source = f"""export fn {name}(x: i64[n], k: i64) -> i64[11, 13] {{
        let p = x * x + 1
        let out = [{element} for i in 0..11, j in 0..13]
        return out
    }}
    schedule {name} {{ out.serial(i){"." if loops else ""}{loops}; {placement} }}
    """
    return source, element


@pytest.mark.parametrize("seed", range(4))
def test_random_indices(seed, tmp_path):
    random = Random(seed)
    exports = {f"f{number}": export(f"f{number}", random) for number in range(EXPORTS)}
    source = "".join(text for text, _ in exports.values())
    Path(tmp_path / "boxes.arr").write_text(source)
    succeed(ARRAYC, tmp_path / "boxes.arr", "--cpu=native", "-o", tmp_path / "boxes.so")
    library = Library(tmp_path / "boxes.so", source)
    x = np.arange(SIZE) * 7 + 3
    for name, (text, element) in exports.items():
        for k in (-2, 0, 5):
            known = {"p": x * x + 1, "n": SIZE, "k": k}
            want = eval(f"[[{element} for j in range(13)] for i in range(11)]", known)
            assert library.call(name, x, k).tolist() == want, text
