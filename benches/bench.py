"""What every section shares: the settings, a scratch folder and the log of raw runs."""

import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TextIO, TypeVar

from timing import Command, Run, repeated, with_own_peak

ROOT = Path(__file__).resolve().parent.parent
COLUMNS = "section planner case status wall_s cpu_s peak_kb plan_length search_only_s"

T = TypeVar("T")
Reader = Callable[[Run, Path], Run]


@dataclass
class Bench:
    """One section's run. A case is named `domain/problem`."""

    section: str
    corpus: Path
    questwright: Path
    limit: int | None
    scratch: Path
    log: TextIO
    timed_out: set[tuple[str, str]] = field(default_factory=set)

    def some(self, items: Sequence[T]) -> list[T]:
        """All the items, or `limit` of them, evenly spread."""
        count = min(len(items), self.limit or len(items))
        return [items[index * len(items) // count] for index in range(count)]

    def write(self, name: str, text: str) -> Path:
        path = self.scratch / name
        path.write_text(text, encoding="utf-8")
        return path

    def ours(
        self, case: str, *arguments: str | Path, read: Reader | None = None
    ) -> Run:
        return self.measure("questwright", case, [self.questwright, *arguments], read)

    def peer(self, planner: str, case: str, command: Command, read: Reader) -> Run:
        """Measure another planner, unless it has timed out in this domain."""
        key = (planner, case.split("/")[0])
        if key in self.timed_out:
            self.record(planner, case, Run("skipped"))
            return Run("skipped")
        run = self.measure(planner, case, command, read)
        if run.status == "limit":
            self.timed_out.add(key)
        return run

    def measure(
        self, planner: str, case: str, command: Command, read: Reader | None
    ) -> Run:
        """Log every run of the command, and return the fastest, or one that failed."""
        with tempfile.TemporaryDirectory(dir=self.scratch) as name:
            folder = Path(name)
            runs = repeated(command, folder)
            if read:
                runs = [read(run, folder) if run.ok else run for run in runs]
            runs.sort(key=lambda run: (run.ok, run.wall_s))
            runs[0] = with_own_peak(runs[0], command, folder)
        for run in runs:
            self.record(planner, case, run, with_peak=run is runs[0])
        return runs[0]

    def record(
        self, planner: str, case: str, run: Run, with_peak: bool = False
    ) -> None:
        print(
            self.section,
            planner,
            case,
            run.status,
            f"{run.wall_s:.6f}",
            f"{run.cpu_s:.6f}",
            run.peak_kb if with_peak else "",
            "" if run.plan is None else len(run.plan),
            "" if run.search_s is None else run.search_s,
            sep="\t",
            file=self.log,
            flush=True,
        )
