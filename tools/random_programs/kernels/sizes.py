"""The sizes at which a kernel is called."""

import math
from random import Random

from ..program import Sizes

SMALL = (1, 2, 3, 4, 5, 7, 8, 9, 13, 16, 17, 33)
# On both sides of the lengths of vectors, strips, tiles, panels and blocks.
LARGE = (1, 2, 3, 7, 12, 16, 31, 33, 63, 64, 65, 100, 129, 256, 257, 300, 385, 513, 700, 1024, 1100, 2049, 4100, 9001)
LONG = (2047, 4097, 16_384, 33_003, 70_001, 131_072, 300_007, 1_000_003)
# The values of the scalar `k`, which mostly counts time steps.
STEPS = (-1, 0, 1, 2, 3, 4, 5, 6, 7, 9, 12, 17, 22, 35, 70)
ATTEMPTS = 200


def draw(random: Random, names: list[str], lengths: tuple[int, ...]) -> Sizes:
    return {name: random.choice(STEPS if name == "k" else lengths) for name in names}


def work_of(sizes: Sizes) -> int:
    return math.prod(max(size, 1) for size in sizes.values())


def draw_large(random: Random, names: list[str], most_work: int) -> Sizes:
    """The first draw that is near the limit, or else the nearest."""
    lengths = LONG if len(set(names) - {"k"}) == 1 else LARGE
    draws = [draw(random, names, lengths) for _ in range(ATTEMPTS)]
    allowed = [sizes for sizes in draws if work_of(sizes) <= most_work]
    return max(allowed, key=lambda sizes: min(work_of(sizes), most_work // 16))


def draw_sizes(random: Random, names: list[str], most_work: int) -> tuple[Sizes, ...]:
    """Smallest first. The work is the product of the sizes."""
    empty = [draw(random, names, SMALL) | {name: 0} for name in names]
    tiny = [draw(random, names, SMALL[:4]) for _ in range(3)]
    small = [draw(random, names, SMALL) for _ in range(4)]
    large = [draw_large(random, names, limit) for limit in (most_work // 16, most_work // 4, most_work, most_work)]
    return (*empty, *tiny, *small, *large)
