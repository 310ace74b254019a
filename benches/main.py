"""Measure Questwright beside other planners, and print a Markdown table of the targets.

Times are of the whole process, the best of three if under 100 ms, with a 10 s limit.
A case that Questwright fails counts as 10 s. Every run goes to target/benchmark.tsv.
"""

import argparse
import os
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path

import adapt
import editor
import hddl
import samples
import scale
import solve
from bench import COLUMNS, ROOT, Bench
from report import HEADER, Row, misses
from timing import GNU_TIME

SECTIONS: dict[str, Callable[[Bench], Iterable[Row | str]]] = {
    "solve": solve.rows,
    "adapt": adapt.rows,
    "hddl": hddl.rows,
    "samples": samples.rows,
    "scale": scale.rows,
    "editor": editor.rows,
}


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="benches/run", description=__doc__)
    parser.add_argument(
        "corpus", metavar="CORPUS", type=Path, help="the folder of problems"
    )
    parser.add_argument(
        "sections",
        metavar="SECTION",
        nargs="*",
        help=f"{', '.join(SECTIONS)} (default: all)",
    )
    parser.add_argument(
        "--limit", metavar="N", type=int, help="try only N cases of each list"
    )
    parser.add_argument("--check-usage", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_intermixed_args()
    if not options.corpus.is_dir():
        parser.error(f"{options.corpus} is not a folder")
    if unknown := [name for name in options.sections if name not in SECTIONS]:
        parser.error(f"no section `{unknown[0]}`; choose from {', '.join(SECTIONS)}")
    if options.limit is not None and options.limit < 1:
        parser.error("--limit must be at least 1")
    return options


def main() -> None:
    options = arguments()
    if options.check_usage:
        return
    binary = shutil.which(os.environ.get("QUESTWRIGHT", ""))
    if not binary:
        raise SystemExit("QUESTWRIGHT does not name a program.")
    if not GNU_TIME.exists():
        print(f"Without {GNU_TIME}, small memory peaks read too high.", file=sys.stderr)
    corpus, questwright = options.corpus.resolve(), Path(binary).resolve()

    judged = []
    with (
        tempfile.TemporaryDirectory() as scratch,
        (ROOT / "target/benchmark.tsv").open("w", encoding="utf-8") as log,
    ):
        print(*COLUMNS.split(), sep="\t", file=log)
        print(HEADER, flush=True)
        for name in options.sections or SECTIONS:
            bench = Bench(name, corpus, questwright, options.limit, Path(scratch), log)
            for row in SECTIONS[name](bench):
                print(row, flush=True)
                if isinstance(row, Row):
                    judged.append(row)
    if worst := misses(judged):
        print("\nThe worst cases of each missed target:\n", *worst, sep="\n")


if __name__ == "__main__":
    main()
