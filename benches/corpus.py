"""Find the corpus's problems and its recorded runs."""

import csv
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Problem:
    path: Path

    @property
    def name(self) -> str:
        return f"{self.path.parent.name}/{self.path.stem}"

    @property
    def domain(self) -> Path:
        own = self.path.with_stem(f"{self.path.stem}-domain")
        return own if own.exists() else self.path.with_stem("domain")

    @property
    def old_plan(self) -> Path:
        return self.path.with_suffix(".old.plan")


def problems(corpus: Path, *sets: str) -> list[Problem]:
    return [
        Problem(path)
        for folder in sets
        for path in sorted((corpus / folder).glob("*/*.[ph]ddl"))
        if not path.stem.endswith("domain")
    ]


def recorded(table: Path, planner: str, column: str) -> dict[str, float]:
    """One column of the planner's successful runs, by `domain/problem`."""
    with table.open(newline="") as lines:
        return {
            f"{row['domain']}/{row.get('problem') or row['case']}": float(row[column])
            for row in csv.DictReader(lines, delimiter="\t")
            if row["planner"] == planner
            and (row.get("status") == "ok" or row.get("solved") == "1")
        }
