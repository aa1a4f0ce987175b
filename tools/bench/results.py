"""What a run found, and its JSON form."""

import dataclasses
import json
import statistics
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from pathlib import Path

from .catalog import PEERS


@dataclass
class Measurement:
    """Of one implementation of one kernel. Unless the status is "ok", the numbers mean nothing."""

    status: str = "ok"  # or "wrong" or "failed"
    ms: float = 0
    startup_seconds: float = 0  # imports, compilation and the first call, in the process that is timed
    scratch_mib: float = 0  # only of arrayc


@dataclass
class Row:
    """All about one kernel."""

    name: str
    group: str
    compile_seconds: float = 0
    memory_ms: float = 0  # the time in which the machine streams the kernel's least bytes
    arithmetic_ms: float = 0  # the time of its least operations at the peak rate
    measurements: dict[str, Measurement] = field(default_factory=dict)

    def ms(self, who: str) -> float | None:
        found = self.measurements.get(who)
        return found.ms if found and found.status == "ok" and found.ms else None

    def best(self, peers: Collection[str] = PEERS) -> str | None:
        times = {peer: ms for peer in peers if (ms := self.ms(peer))}
        return min(times, key=times.__getitem__, default=None)

    def speedup(self, peers: Collection[str] = PEERS) -> float | None:
        """How many times as fast as the best of these peers arrayc is."""
        ours, theirs = self.ms("arrayc"), self.ms(self.best(peers) or "")
        return theirs / ours if ours and theirs else None


def mean_speedup(rows: Iterable[Row], peers: Collection[str] = PEERS) -> float | None:
    """The geometric mean, of the rows that have a speed-up."""
    ratios = [ratio for row in rows if (ratio := row.speedup(peers))]
    return statistics.geometric_mean(ratios) if ratios else None


@dataclass
class Run:
    machine: str
    versions: dict[str, str]
    peaks: dict[str, float]  # by a title that names the unit
    rows: list[Row]

    def save(self, path: Path) -> None:
        path.write_text(json.dumps(dataclasses.asdict(self), indent=1) + "\n")

    @staticmethod
    def load(path: Path) -> "Run":
        run = json.loads(path.read_text())
        for row in run["rows"]:
            row["measurements"] = {who: Measurement(**fields) for who, fields in row["measurements"].items()}
        return Run(**run | {"rows": [Row(**row) for row in run["rows"]]})
