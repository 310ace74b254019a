"""Planning from scratch, beside Fast Downward and LPG."""

from collections.abc import Iterator
from statistics import geometric_mean, mean, median

import planners
from bench import Bench
from corpus import problems
from report import Row, at_least, at_most, fastest, mb, ranked, solved, speedups, times
from timing import Run


def lengths(ours: dict[str, Run], theirs: dict[str, Run]) -> Row:
    own = {name: len(run.plan or ()) for name, run in ours.items()}
    peer = {name: len(theirs[name].plan or ()) for name in own}
    return Row(
        "`solve`: mean plan length",
        f"{mean(own.values()):.1f}",
        f"at most Fast Downward's {mean(peer.values()):.1f}",
        sum(own.values()) <= sum(peer.values()),
        ranked({name: own[name] - peer[name] for name in own}, "{:+} steps"),
    )


def rows(bench: Bench) -> Iterator[Row]:
    ours, downward, lpg = {}, {}, {}
    for problem in bench.some(problems(bench.corpus, "narrative", "classical")):
        ours[problem.name] = planners.questwright(bench, problem)
        downward[problem.name] = planners.fast_downward(bench, problem)
        lpg[problem.name] = planners.lpg(bench, problem)

    yield solved("`solve`: solved", ours)
    yield Row("Fast Downward: solved", times(downward.values()))
    yield Row("LPG: solved", times(lpg.values()))
    gains = speedups(ours, fastest(downward, lpg))
    work = "`solve`: speed against the faster peer"
    yield at_least(f"{work}, geometric mean", gains, geometric_mean, 10)
    yield at_least(f"{work}, worst problem", gains, min, 1)
    searches = {name: run.search_s for name, run in downward.items() if run.search_s}
    work = "`solve`: speed against Fast Downward's search alone, median"
    yield at_least(work, speedups(ours, searches), median, 2)

    both = {name: run for name, run in ours.items() if run.ok and downward[name].ok}
    if not both:
        return
    yield lengths(both, downward)
    own_kb = median(run.peak_kb for run in both.values())
    peer_kb = median(downward[name].peak_kb for name in both)
    yield Row("`solve`: peak memory, median", f"{mb(own_kb)} against {mb(peer_kb)}")
    memory = {name: run.peak_kb / downward[name].peak_kb for name, run in both.items()}
    work = "`solve`: peak memory against Fast Downward"
    yield at_most(f"{work}, median", memory, median, 0.5)
    yield at_most(f"{work}, worst problem", memory, max, 0.5)
