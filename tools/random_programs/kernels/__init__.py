"""Random programs in the shapes that the automatic schedules look for."""

from collections.abc import Callable
from random import Random

from ..program import Program
from .draft import Draft
from .grids import pipeline, time_loop
from .products import filter_loops, nearest, product, product_in_memory
from .rows import fluxes, offset_stores, scan, short_rows, sparse_rows, transposition

FAMILIES: dict[Callable[[Draft], None], int] = {
    time_loop: 9,
    pipeline: 6,
    product: 3,
    product_in_memory: 2,
    filter_loops: 2,
    nearest: 2,
    short_rows: 1,
    transposition: 1,
    scan: 1,
    sparse_rows: 1,
    offset_stores: 1,
    fluxes: 1,
}


def generate_kernel(seed: int) -> Program:
    random = Random(seed)
    family = random.choices(list(FAMILIES), list(FAMILIES.values()))[0]
    draft = Draft(random)
    family(draft)
    return draft.finish(seed, f"{family.__name__}_{seed}")
