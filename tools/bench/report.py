"""Prints the tables of a run."""

from collections.abc import Collection

from .catalog import GROUPS, PEERS, SCHEDULED_PEERS, STYLE_PREFIX, TITLES
from .markdown import number, print_table, ratio
from .results import Row, Run, mean_speedup


def present(rows: list[Row], implementations: Collection[str]) -> list[str]:
    return [who for who in implementations if any(who in row.measurements for row in rows)]


def styles_of(row: Row) -> list[str]:
    return [who for who in row.measurements if who.startswith(STYLE_PREFIX)]


def cell(row: Row, who: str) -> str:
    """The time, or else the status."""
    if who not in row.measurements:
        return "-"
    return number(row.ms(who)) if row.ms(who) else row.measurements[who].status


def print_times(caption: str, rows: list[Row], rivals: Collection[str], last_title: str) -> None:
    peers = present(rows, rivals)
    columns = [*present(rows, ["arrayc"]), *peers]
    lines = [[row.name, *(cell(row, who) for who in columns), ratio(row.speedup(peers))] for row in rows]
    if mean := mean_speedup(rows, peers):
        lines.append(["geometric mean", "", *(ratio(mean_speedup(rows, [peer])) for peer in peers), ratio(mean)])
    print_table(caption, ["kernel", *(TITLES[who] for who in columns), last_title], lines)


def print_styles(rows: list[Row]) -> None:
    lines = []
    for row in rows:
        first = row.ms("arrayc")
        for who in ["arrayc", *styles_of(row)] if styles_of(row) else []:
            ms, theirs = row.ms(who), row.ms(row.best() or "")
            export = row.name if who == "arrayc" else f"{row.name}_{who.removeprefix(STYLE_PREFIX)}"
            ratios = [ratio(other / ms if other and ms else None) for other in (first, theirs)]
            lines.append([export, cell(row, who), *ratios, f"{row.measurements[who].scratch_mib:.1f}"])
    titles = ["export", "ms", "over the first style", "over the best peer", "scratch, MiB"]
    print_table("The same computation in several styles:", titles, lines)


def print_limits(run: Run) -> None:
    print_table("The hardware:", ["limit", "rate"], [[title, number(rate)] for title, rate in run.peaks.items()])
    lines = []
    for row in run.rows:
        if (ms := row.ms("arrayc")) and (least := max(row.memory_ms, row.arithmetic_ms)):
            bound = "memory" if least == row.memory_ms else "arithmetic"
            lines.append([row.name, number(ms), number(least), bound, f"{least / ms:.0%}"])
    titles = ["kernel", "arrayc", "limit", "set by", "share of the limit"]
    print_table("Milliseconds, beside those that the kernel's least bytes or operations need:", titles, lines)


def print_costs(rows: list[Row]) -> None:
    lines = []
    for row in rows:
        if row.ms("arrayc"):
            numba = row.measurements["numba"].startup_seconds if row.ms("numba") else None
            scratch = f"{row.measurements['arrayc'].scratch_mib:.1f}"
            lines.append([row.name, scratch, str(1 + len(styles_of(row))), number(row.compile_seconds), number(numba)])
    titles = ["kernel", "scratch, MiB", "exports", "arrayc to a .so, s", "Numba's import and first call, s"]
    print_table("Memory beyond the inputs and results, and the time to compile the kernel's file:", titles, lines)


def print_run(run: Run) -> None:
    print(f"{run.machine}.", ", ".join(f"{name} {version}" for name, version in run.versions.items()), end="\n\n")
    for group in GROUPS:
        rows = [row for row in run.rows if row.group == group]
        print_times(f"Milliseconds of the {group} kernels:", rows, PEERS, "over the best peer")
    rows = [row for row in run.rows if present([row], SCHEDULED_PEERS)]
    print_times(
        "Milliseconds beside Halide and TVM, which compile for these sizes:", rows, SCHEDULED_PEERS, "over their best"
    )
    print_styles(run.rows)
    print_limits(run)
    print_costs(run.rows)
    if mean := mean_speedup(run.rows):
        count = sum(row.speedup() is not None for row in run.rows)
        print(f"arrayc over the best peer, as the geometric mean of {count} kernels: {ratio(mean)}")


def print_checks(rows: list[Row]) -> None:
    """For a run that timed nothing."""
    columns = present(rows, TITLES)
    lines = []
    for row in rows:
        styles = ", ".join(f"{who.removeprefix(STYLE_PREFIX)} {cell(row, who)}" for who in styles_of(row))
        lines.append([row.name, *(cell(row, who) for who in columns), styles or "-"])
    print_table("Results on small inputs:", ["kernel", *(TITLES[who] for who in columns), "other styles"], lines)
