"""Judge figures against targets, and write them as Markdown."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import partial
from statistics import median

from timing import Run

HEADER = "| Work | Figure | Target | Result |\n|---|---|---|---|"
WORST = 5

Summary = Callable[[Iterable[float]], float]


@dataclass(frozen=True)
class Row:
    """A figure. `met` is None if it has no target; `cases` come worst first."""

    work: str
    figure: str
    target: str = ""
    met: bool | None = None
    cases: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        result = {None: "", True: "met", False: "**missed**"}[self.met]
        return f"| {self.work} | {self.figure} | {self.target} | {result} |"


def ms(seconds: float) -> str:
    return f"{seconds * 1000:,.{1 if seconds < 0.1 else 0}f} ms"


def mb(kilobytes: float) -> str:
    return f"{kilobytes / 1024:.1f} MB"


def ranked(values: Mapping[str, float], form: str, highest: bool = True) -> list[str]:
    names = sorted(values, key=values.__getitem__, reverse=highest)
    return [f"{name} ({form.format(values[name])})" for name in names]


def times(runs: Iterable[Run]) -> str:
    """How many runs succeeded, and their median time."""
    every = list(runs)
    good = [run.wall_s for run in every if run.ok]
    return f"{len(good)} of {len(every)}" + (
        f", median {ms(median(good))}" if good else ""
    )


def solved(work: str, runs: Mapping[str, Run], least: int | None = None) -> Row:
    failed = [f"{name} ({run.status})" for name, run in runs.items() if not run.ok]
    target = "all" if least is None else f"at least {least}"
    met = not failed if least is None else len(runs) - len(failed) >= least
    return Row(work, times(runs.values()), target, met, failed)


def speedups(ours: Mapping[str, Run], theirs: Mapping[str, float]) -> dict[str, float]:
    return {name: seconds / ours[name].charged_s for name, seconds in theirs.items()}


def fastest(*peers: Mapping[str, Run]) -> dict[str, float]:
    """The best time for each case that any peer solved."""
    return {
        name: min(peer[name].charged_s for peer in peers)
        for name in peers[0]
        if any(peer[name].ok for peer in peers)
    }


def bounded(
    work: str, ratios: Mapping[str, float], summary: Summary, bound: float, is_cap: bool
) -> Row:
    target = f"at {'most' if is_cap else 'least'} {bound:g}×"
    if not ratios:
        return Row(work, "nothing to compare", target, False)
    figure = summary(ratios.values())
    is_met = figure <= bound if is_cap else figure >= bound
    cases = ranked(ratios, "{:.2f}×", highest=is_cap)
    return Row(work, f"{figure:.2f}×", target, is_met, cases)


at_least = partial(bounded, is_cap=False)
at_most = partial(bounded, is_cap=True)


def misses(rows: Iterable[Row]) -> list[str]:
    """A list item for each missed target, naming its worst cases."""
    return [
        f"- {row.work}: {', '.join(row.cases[:WORST])}"
        for row in rows
        if row.met is False and row.cases
    ]
