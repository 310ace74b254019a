"""How time and memory grow when a generated world is made ten times the size."""

import re
import subprocess
from collections.abc import Iterator
from pathlib import Path

import generated
from bench import Bench
from report import Row, mb, ms
from timing import Run

MOST_GROWTH = 15
STEPS_PER_QUEST = 10


def world_of(bench: Bench, steps: int) -> Path:
    return bench.write(f"steps-{steps}.ron", generated.world(steps // STEPS_PER_QUEST))


def export_formats(bench: Bench) -> list[str]:
    usage = subprocess.check_output([bench.questwright, "export", "--help"], text=True)
    formats: str = re.findall(r"possible values: ([^\]]+)", usage)[0]
    return formats.replace(",", " ").split()


def growth(work: str, small: Run, large: Run, memory: bool = False) -> Row:
    target = f"at most {MOST_GROWTH}×"
    if not (small.ok and large.ok):
        return Row(work, f"{large.status} against {small.status}", target, False)
    if memory:
        ratio = large.peak_kb / small.peak_kb
        both = f"{mb(large.peak_kb)} against {mb(small.peak_kb)}"
    else:
        ratio = large.wall_s / small.wall_s
        both = f"{ms(large.wall_s)} against {ms(small.wall_s)}"
    return Row(work, f"{ratio:.1f}× ({both})", target, ratio <= MOST_GROWTH)


def rows(bench: Bench) -> Iterator[Row]:
    def each(worlds: list[Path], case: str, command: str, *options: str) -> list[Run]:
        return [
            bench.ours(f"{world.stem}/{case}", command, world, *options)
            for world in worlds
        ]

    worlds = [world_of(bench, 100), world_of(bench, 1000)]
    small, large = each(worlds, "adapt", "adapt", "--add", generated.EXTRA_QUEST)
    work = "A quest added to 1,000 steps"
    yield Row(work, ms(large.charged_s), "about a second", large.charged_s <= 1)
    yield growth(f"{work} against 100: time", small, large)
    yield growth(f"{work} against 100: memory", small, large, memory=True)

    worlds = [world_of(bench, 500), world_of(bench, 5000)]
    small, large = each(worlds, "check", "check")
    yield growth("`check`, 5,000 steps against 500", small, large)
    for name in bench.some(export_formats(bench)):
        small, large = each(worlds, name, "export", "--format", name, "-o", "export")
        yield growth(f"`export --format {name}`, 5,000 steps against 500", small, large)
