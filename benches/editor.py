"""The editor's figures, which `editor.rs` measures and judges."""

import subprocess
from collections.abc import Iterator

from bench import ROOT, Bench
from report import HEADER, Row
from scale import world_of


def rows(bench: Bench) -> Iterator[Row | str]:
    worlds = [str(world_of(bench, steps)) for steps in (100, 500, 5000)]
    command = ["cargo", "bench", "--bench", "editor", "--", *worlds]
    done = subprocess.run(
        command, cwd=ROOT, stdout=subprocess.PIPE, text=True, check=False
    )
    for line in done.stdout.splitlines():
        if line.startswith("|") and line not in HEADER.splitlines():
            yield line
    if done.returncode:
        yield Row(
            "The editor's benchmark", f"exit {done.returncode}", "finishes", False
        )
