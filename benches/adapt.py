"""Adapting an old plan, beside LPG-adapt and Fast Downward."""

from collections import Counter
from collections.abc import Iterator
from statistics import geometric_mean

import planners
from bench import Bench
from corpus import problems, recorded
from report import Row, at_least, fastest, ranked, solved, speedups, times
from timing import Run

# How far the total distance may exceed the least possible total.
DISTANCE_SLACK = 5

Plans = dict[str, tuple[str, ...]]


def changes(runs: dict[str, Run], old: Plans, count_removed: bool) -> dict[str, int]:
    """The steps that each solved case of `old` gained, and those it lost if they count."""
    counts = {}
    for name, plan in old.items():
        if runs[name].ok:
            before, after = Counter(plan), Counter(runs[name].plan)
            removed = (before - after).total() if count_removed else 0
            counts[name] = (after - before).total() + removed
    return counts


def total(counts: dict[str, int], cases: int) -> str:
    unsolved = cases - len(counts)
    return f"{sum(counts.values())}" + (
        f" with {unsolved} unsolved" if unsolved else ""
    )


def rows(bench: Bench) -> Iterator[Row]:
    old: Plans = {}
    ours, downward, lpg = {}, {}, {}
    for problem in bench.some(problems(bench.corpus, "adapt")):
        name = problem.name
        old[name] = planners.steps(problem.old_plan.read_text())
        ours[name] = planners.questwright(bench, problem, "--from", problem.old_plan)
        downward[name] = planners.fast_downward(bench, problem)
        lpg[name] = planners.lpg(bench, problem, old[name])

    yield solved("`solve --from`: solved", ours)
    yield Row("Fast Downward, from scratch: solved", times(downward.values()))
    yield Row("LPG-adapt: solved", times(lpg.values()))
    work = "`solve --from`: speed against the faster peer, geometric mean"
    yield at_least(work, speedups(ours, fastest(downward, lpg)), geometric_mean, 10)

    least = recorded(bench.corpus / "peers-adapt.tsv", "mindist", "distance")
    if adds := {name: old[name] for name in old if "/add" in name and name in least}:
        own, scratch, repaired = (
            changes(runs, adds, True) for runs in (ours, downward, lpg)
        )
        best, cases = round(sum(least[name] for name in adds)), len(adds)
        yield Row(
            f"`solve --from`: distance, {cases} `add` cases with a known least",
            f"{total(own, cases)} (least {best}, Fast Downward {total(scratch, cases)},"
            f" LPG-adapt {total(repaired, cases)})",
            f"at most {best + DISTANCE_SLACK}",
            len(own) == cases and sum(own.values()) <= best + DISTANCE_SLACK,
            ranked({name: own[name] - least[name] for name in own}, "{:+.0f}"),
        )
    if swaps := {name: old[name] for name in old if "/swap" in name}:
        own, scratch, repaired = (
            changes(runs, swaps, False) for runs in (ours, downward, lpg)
        )
        cases = len(swaps)
        yield Row(
            f"`solve --from`: steps added, {cases} `swap` cases",
            f"{total(own, cases)} (LPG-adapt {total(repaired, cases)})",
            f"at most Fast Downward's {total(scratch, cases)}",
            len(own) == cases and sum(own.values()) <= sum(scratch.values()),
            ranked({name: own[name] - scratch.get(name, 0) for name in own}, "{:+}"),
        )
