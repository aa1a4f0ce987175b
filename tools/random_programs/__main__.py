"""Checks the random programs of a range of seeds; see docs/random-testing.md."""

import argparse
import sys

from .batch import BUILDS, IMPORT, failures
from .executors import EMULATORS, Build
from .kernels import generate_kernel
from .program import Program, generate
from .scheduling import Tally, with_schedules
from .shrinking import shrink

PROGRAMS_PER_FILE = 10
QUICK_BUILDS: tuple[Build, ...] = (Build("-O2 --cpu=native", "x86-64-v4"),)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m tools.random_programs", description=__doc__)
    parser.add_argument("first", type=int, help="the first seed")
    parser.add_argument("count", type=int, nargs="?", default=1, help="how many seeds")
    parser.add_argument("--quick", action="store_true", help="build only at -O2, for this CPU")
    parser.add_argument("--device", choices=("cuda", "opencl"), help="build only at -O2, for this device")
    parser.add_argument("--target", choices=EMULATORS, help="build at -O0 and -O2 for this machine, and use QEMU")
    parser.add_argument("--kernels", action="store_true", help="write stencils, products and the like, at large sizes")
    parser.add_argument("--schedules", action="store_true", help="give each program random directives")
    parser.add_argument("--stop", action="store_true", help="end at the first failure")
    parser.add_argument("--shrink", type=float, default=60, metavar="SECONDS", help="the time to spend on each failure")
    parser.add_argument("--show", choices=("arr", "python"), help="print the programs instead of running them")
    return parser.parse_args()


def main() -> int:
    options = parse_options()
    seeds = range(options.first, options.first + options.count)
    tally = Tally()

    def make(chosen: range) -> list[Program]:
        programs = [generate_kernel(seed) if options.kernels else generate(seed) for seed in chosen]
        return with_schedules(programs, tally) if options.schedules else programs

    if options.show:
        texts = [getattr(program, options.show) for program in make(seeds)]
        print(*([IMPORT] if options.show == "arr" else []), *texts, sep="\n")
        return 0
    builds = QUICK_BUILDS if options.quick else BUILDS
    if options.device:
        builds = (Build(f"-O2 --cpu=native --device={options.device}", "x86-64-v4"),)
    if options.target:
        builds = (Build("-O0", "", options.target), Build("-O2", "", options.target))
    failed = 0
    for start in range(0, len(seeds), PROGRAMS_PER_FILE):
        programs = make(seeds[start : start + PROGRAMS_PER_FILE])
        for found in failures(programs, builds):
            program, failure = shrink(*found, options.shrink)
            print(f"seed {program.seed}: {failure}\n{program.arr}", flush=True)
            failed += 1
            if options.stop:
                return 1
        print(f"{start + len(programs)} programs, {failed} failed", file=sys.stderr)
    if options.schedules:
        print(tally, file=sys.stderr)
    return int(failed > 0)


if __name__ == "__main__":
    sys.exit(main())
