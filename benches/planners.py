"""Run each planner on a problem, and read its plan."""

import re
import sys
import sysconfig
from dataclasses import replace
from pathlib import Path

from bench import Bench
from corpus import Problem
from timing import Command, Run

PACKAGES = Path(sysconfig.get_path("purelib"))


def steps(plan: str) -> tuple[str, ...]:
    """The actions of a plan, whether or not its lines are numbered."""
    found = re.findall(r"^[\d.: \t]*\(([^()]+)\)", plan.lower(), re.MULTILINE)
    return tuple(" ".join(step.split()) for step in found)


def with_plan_file(run: Run, path: Path) -> Run:
    if not path.exists() or "no solution" in (text := path.read_text()):
        return replace(run, status="no plan")
    return replace(run, plan=steps(text))


def questwright(bench: Bench, problem: Problem, *options: str | Path) -> Run:
    def read(run: Run, _: Path) -> Run:
        return replace(run, plan=steps(run.output))

    solve: Command = ["solve", problem.domain, problem.path, "--format", "plan"]
    return bench.ours(problem.name, *solve, *options, read=read)


def fast_downward(bench: Bench, problem: Problem) -> Run:
    def read(run: Run, folder: Path) -> Run:
        if total := re.search(r"Total time: ([\d.e-]+)s", run.output):
            run = replace(run, search_s=float(total[1]))
        return with_plan_file(run, folder / "sas_plan")

    driver = PACKAGES / "up_fast_downward/downward/fast-downward.py"
    command: Command = [sys.executable, driver, "--alias", "lama-first"]
    command += [problem.domain, problem.path]
    return bench.peer("fast-downward", problem.name, command, read)


def lpg(bench: Bench, problem: Problem, old: tuple[str, ...] | None = None) -> Run:
    """LPG, or LPG-adapt if there is an old plan."""

    def read(run: Run, folder: Path) -> Run:
        return with_plan_file(run, folder / "plan")

    command: Command = [PACKAGES / "up_lpg/lpg", "-o", problem.domain]
    command += [
        "-f",
        problem.path,
        "-n",
        "1",
        "-seed",
        "1",
        "-v",
        "off",
        "-out",
        "plan",
    ]
    if old is None:
        return bench.peer("lpg", problem.name, command, read)
    lines = [f"{index}: ({step.upper()}) [1]\n" for index, step in enumerate(old)]
    command += ["-input_plan", bench.write("old.plan", "".join(lines))]
    return bench.peer("lpg-adapt", problem.name, command, read)
