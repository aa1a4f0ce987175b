"""Times small calls and the thread pool with small_calls.c, each in a process of its own, and prints the tables."""

from dataclasses import dataclass
from pathlib import Path

from harness.compiler import succeed

from .catalog import FOLDER, KERNELS
from .compilers import C_COMPILERS, build_arr, build_c
from .machine import core_count, describe_machine
from .markdown import number, print_table, ratio

SHORT = 16
SIZES = (1, 10, 100, 1000, 10_000, 30_000, 100_000, 300_000, 10**6, 10**7, 10**8)
UNIT_MICROSECONDS = (0, 1, 10, 100)
THREADS_PER_CORE = 8


@dataclass
class Timer:
    folder: Path
    seconds: float

    def ns(self, what: str, amount: int, threads: int, compiler: str = "gcc") -> float:
        return float(succeed(self.folder / compiler, str(self.seconds), str(threads), what, str(amount)))

    def beside_openmp(self, what: str, amount: int, threads: int) -> list[float]:
        """The microseconds of arrayc, and of each C compiler's OpenMP."""
        theirs = [self.ns(f"{what}-openmp", amount, threads, compiler) for compiler in C_COMPILERS]
        return [ns / 1e3 for ns in (self.ns(f"{what}-arrayc", amount, threads), *theirs)]


def print_short_call(timer: Timer, cores: int) -> None:
    rows = [["arrayc", number(timer.ns("add-arrayc", SHORT, cores))]]
    rows += [[f"a loop, by {name}", number(timer.ns("add-loop", SHORT, 1, name))] for name in C_COMPILERS]
    print_table(f"One call of `add` on {SHORT} elements:", ["function", "ns"], rows)


def print_sizes(timer: Timer, cores: int, sizes: list[int]) -> None:
    rows = []
    for size in sizes:
        one, every = (timer.ns("add-arrayc", size, threads) for threads in (1, cores))
        rows.append([f"{size:,}", number(one), number(every), ratio(one / every)])
    print_table("Nanoseconds of `add`:", ["elements", "1 thread", f"{cores} threads", "speed-up"], rows)


def print_regions(timer: Timer, cores: int) -> None:
    """arrayc's caller does a unit itself if no worker has taken it, so empty units alone would flatter it."""
    rows = [[str(unit), *map(number, timer.beside_openmp("region", unit, cores))] for unit in UNIT_MICROSECONDS]
    titles = ["a unit lasts", "arrayc", *(f"{name}'s OpenMP" for name in C_COMPILERS)]
    print_table(f"Microseconds of a parallel region with one unit for each of {cores} threads:", titles, rows)


def print_crowding(timer: Timer, cores: int, sizes: list[int]) -> None:
    rows = []
    for size in sizes:
        calm, crowded = (timer.beside_openmp("add", size, threads) for threads in (cores, THREADS_PER_CORE * cores))
        cells = [f"{number(more)} ({ratio(more / less)})" for less, more in zip(calm, crowded, strict=True)]
        rows.append([f"{size:,}", *cells])
    titles = ["elements", "arrayc", *(f"{name}'s OpenMP" for name in C_COMPILERS)]
    caption = f"Microseconds of `add` on {THREADS_PER_CORE * cores} threads, and as a multiple of those on {cores}:"
    print_table(caption, titles, rows)


def run_small_calls(folder: Path, cpu: str, small: bool) -> None:
    build_arr(KERNELS["add"].source, folder / "add.a")
    for compiler in C_COMPILERS:
        build_c(compiler, cpu, folder / compiler, FOLDER / "small_calls.c", folder / "add.a", f"-I{folder}")
    timer, cores = Timer(folder, 0.003 if small else 0.45), core_count()
    sizes = [size for size in SIZES if not small or size <= 10**6]
    print(f"{describe_machine(cpu)}.\n")
    print_short_call(timer, cores)
    print_sizes(timer, cores, sizes)
    print_regions(timer, cores)
    print_crowding(timer, cores, [size for size in sizes if size >= 10**5])
