"""The sample worlds: adding a quest to the campaign, and inventing gadgets."""

import re
from collections.abc import Iterator
from pathlib import Path
from statistics import median

import library
import planners
from bench import ROOT, Bench
from corpus import Problem
from report import Row, at_most, ms, ranked, solved
from timing import Run
from worlds import body, records

CAMPAIGN = ROOT / "sample_worlds/campaign.ron"
EVERYDAY = ROOT / "sample_worlds/everyday.ron"


def additions(world: str) -> dict[str, list[str]]:
    """The options that add each unplayed quest, in place of any that excludes it."""
    played = set(re.findall(r'\bquest: "([^"]+)"', body(world, "storylines")[1]))
    options = {}
    for name, quest in records(world, "quests").items():
        if name not in played:
            rivals = played & set(re.findall(r"not quest-complete\(([^)]+)\)", quest))
            options[name] = [f"--add={name}"] + [
                f"--remove={rival}" for rival in sorted(rivals)
            ]
    return options


def invent(bench: Bench, world: Path, requests: list[str]) -> dict[str, Run]:
    return {
        name: bench.ours(f"{world.stem}/{name}", "gadget", world, "--request", name)
        for name in requests
    }


def timed(work: str, runs: dict[str, Run], allowed_s: float) -> Iterator[Row]:
    seconds = {name: run.charged_s for name, run in runs.items()}
    middle, slowest = median(seconds.values()), max(seconds, key=seconds.__getitem__)
    cases = ranked({name: 1000 * time for name, time in seconds.items()}, "{:.0f} ms")
    yield solved(f"{work}: done", runs)
    target = f"at most {ms(allowed_s)}, a fifth of Fast Downward's"
    yield Row(f"{work}: median", ms(middle), target, middle <= allowed_s, cases)
    yield Row(f"{work}: slowest", f"{ms(seconds[slowest])} ({slowest})")


def rows(bench: Bench) -> Iterator[Row]:
    yardstick = Problem(bench.corpus / "narrative/hyrule/quests5.pddl")
    downward = [planners.fast_downward(bench, yardstick) for _ in range(3)]
    if not all(run.ok for run in downward):
        raise SystemExit(f"Fast Downward did not solve {yardstick.path}.")
    downward_s = min(run.wall_s for run in downward)
    yield Row(f"Fast Downward on `{yardstick.name}`", ms(downward_s))

    quests = list(additions(CAMPAIGN.read_text(encoding="utf-8")).items())
    adapted = {
        name: bench.ours(
            f"campaign/{name}", "adapt", CAMPAIGN, "--storyline=main", *options
        )
        for name, options in bench.some(quests)
    }
    yield from timed("A quest added to the campaign", adapted, downward_s / 5)

    everyday = EVERYDAY.read_text(encoding="utf-8")
    requests = bench.some(list(records(everyday, "requests")))
    small = invent(bench, EVERYDAY, requests)
    yield from timed("A gadget request", small, downward_s / 5)

    tenfold = bench.write("tenfold.ron", library.multiplied(everyday, 10))
    large = invent(bench, tenfold, requests)
    growth = {
        name: large[name].charged_s / run.wall_s
        for name, run in small.items()
        if run.ok
    }
    yield solved("Ten times the library: done", large)
    yield at_most("Ten times the library: time, median", growth, median, 10)
    yield at_most("Ten times the library: time, worst request", growth, max, 10)
