"""Hierarchical planning, beside PandaDealer's recorded runs."""

from collections.abc import Iterator
from statistics import median

import planners
from bench import Bench
from corpus import problems, recorded
from report import Row, at_least, solved, speedups
from timing import Run


def machine_scale(bench: Bench) -> float:
    """Fast Downward's CPU time now over its recorded time, on a problem of each domain."""
    then = recorded(bench.corpus / "peers-solve.tsv", "fd-lama-first", "cpu_s")
    sample = {
        problem.domain: problem
        for problem in problems(bench.corpus, "narrative", "classical")
        if problem.name in then
    }
    ratios = []
    for problem in bench.some(list(sample.values())):
        if (run := planners.fast_downward(bench, problem)).ok:
            ratios.append(run.cpu_s / then[problem.name])
    if not ratios:
        raise SystemExit(
            "Fast Downward solved nothing, so the recorded runs have no scale."
        )
    return median(ratios)


def solve_set(bench: Bench, folder: str) -> dict[str, Run]:
    return {
        problem.name: planners.questwright(bench, problem, "--recipes-only")
        for problem in bench.some(problems(bench.corpus, folder))
    }


def rows(bench: Bench) -> Iterator[Row]:
    scale = machine_scale(bench)
    then = recorded(bench.corpus / "peers-solve.tsv", "pandadealer", "cpu_s")
    ours = solve_set(bench, "hddl")
    panda = {name: then[name] * scale for name in ours if name in then}

    yield Row("Fast Downward's time now to then", f"{scale:.2f}×")
    yield solved("`solve --recipes-only`: solved", ours, least=len(panda))
    work = "`solve --recipes-only`: speed against PandaDealer, median"
    yield at_least(work, speedups(ours, panda), median, 2)
    features = solve_set(bench, "hddl-features")
    yield solved("`solve --recipes-only`: feature tests", features)
