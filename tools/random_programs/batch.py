"""Compiles many programs as one file, and checks each in a process of its own."""

import multiprocessing
import shutil
import signal
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from multiprocessing.connection import Connection
from pathlib import Path

from .arena import Arena
from .comparison import Comparison, Failure, sizes_for
from .executors import PLAIN_BUILD, PROBE, Build, Emulated, Interpreter, Library, RefusalError
from .program import Program, Sizes

LIBRARY = Path(__file__).with_name("library.arr")
IMPORT = f'import "{LIBRARY.name}"\n'
# A level that the CPU lacks runs as the best one that it has.
BUILDS = (PLAIN_BUILD, *(Build("-O2", cpu) for cpu in ("x86-64-v4", "x86-64-v3", "x86-64")))
SECONDS_PER_PROGRAM = 120


def refusal(error: RefusalError, build: Build | None) -> Failure:
    """Its kind is the first message, less its position and numbers."""
    status, _, messages = str(error).partition("\n")
    first = messages.partition("\n")[0].rpartition("error: ")[2]
    return Failure(f"{status} ({''.join(filter(lambda letter: not letter.isdigit(), first))[:60]})", messages, build)


def compare_here(
    program: Program, sizes: Sequence[Sizes], interpreter: Interpreter, paths: dict[Build, Path], report: Connection
) -> None:
    """Reports each call before making it, so that the last report explains a crash. It is None if all went well."""
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    signal.alarm(SECONDS_PER_PROGRAM)
    report.send(Failure("crash of the tester"))
    with ExitStack() as stack:
        libraries: dict[Build, Library | Emulated] = {
            build: stack.enter_context(Emulated(path, build.target, interpreter.arena))
            if build.target
            else Library(path, build)
            for build, path in paths.items()
        }
        comparison = Comparison(program, interpreter, libraries, report.send)
        report.send(next((failure for each in sizes for failure in comparison.failures(each)), None))


def compare(
    program: Program, sizes: Sequence[Sizes], interpreter: Interpreter, paths: dict[Build, Path]
) -> Failure | None:
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)
    child = context.Process(target=compare_here, args=(program, sizes, interpreter, paths, sender))
    child.start()
    sender.close()
    last: Failure | None = None
    with receiver, suppress(EOFError):
        while True:
            last = receiver.recv()
    child.join()
    if child.exitcode:
        return replace(last or Failure("crash"), kind=f"{last.kind if last else 'crash'} with status {child.exitcode}")
    return last


def write_source(programs: Sequence[Program], folder: Path) -> Path:
    source = folder / "random.arr"
    source.write_text("\n".join([IMPORT, *(program.arr for program in programs), PROBE]))
    shutil.copy(LIBRARY, folder)
    return source


def check_together(
    programs: Sequence[Program], builds: Sequence[Build], sizes: Sizes | None = None
) -> Failure | list[Failure | None]:
    """The failure of the whole file to compile, or else the first failure of each program."""
    if PLAIN_BUILD not in builds and any(program.calls for program in programs):
        builds = [PLAIN_BUILD, *builds]
    with tempfile.TemporaryDirectory() as folder:
        source = write_source(programs, Path(folder))
        paths = {build: Path(folder, f"{position}.so") for position, build in enumerate(builds)}
        compiled: dict[tuple[str, str], Path] = {}
        build = None
        try:
            with Interpreter(source, Arena(Path(folder, "arena"))) as interpreter:
                for build, path in paths.items():
                    if (build.options, build.target) in compiled:
                        shutil.copy(compiled[build.options, build.target], path)
                    else:
                        build.compile(source, path)
                    compiled[build.options, build.target] = path
                return [
                    compare(each, [sizes] if sizes else each.calls or [*sizes_for(each)], interpreter, paths)
                    for each in programs
                ]
        except RefusalError as error:
            return refusal(error, build)


def check_alone(program: Program, builds: Sequence[Build], sizes: Sizes | None) -> Failure | None:
    found = check_together([program], builds, sizes)
    return found if isinstance(found, Failure) else found[0]


def failures(programs: Sequence[Program], builds: Sequence[Build] = BUILDS) -> Iterator[tuple[Program, Failure]]:
    """A file that does not compile is halved until the program at fault is alone."""
    found = check_together(programs, builds)
    if not isinstance(found, Failure):
        yield from ((program, failure) for program, failure in zip(programs, found, strict=True) if failure)
    elif len(programs) == 1:
        yield programs[0], found
    else:
        half = len(programs) // 2
        apart = [*failures(programs[:half], builds), *failures(programs[half:], builds)]
        yield from apart or [(programs[0], replace(found, kind=f"with the next {len(programs) - 1}, {found.kind}"))]
