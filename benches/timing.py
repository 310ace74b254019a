"""Time one process, from its start to its exit."""

import contextlib
import os
import resource
import signal
import subprocess
import time
from dataclasses import dataclass, replace
from pathlib import Path

LIMIT_S = 10.0
REPEAT_UNDER_S = 0.1
GNU_TIME = Path("/usr/bin/time")

Command = list[str | Path]


@dataclass(frozen=True)
class Run:
    """A measured process. Its status is `ok`, `limit`, `skipped`, `no plan` or `exit N`."""

    status: str
    wall_s: float = 0.0
    cpu_s: float = 0.0
    peak_kb: int = 0
    output: str = ""
    plan: tuple[str, ...] | None = None
    search_s: float | None = None

    @property
    def ok(self) -> bool:
        return self.status == "ok"

    @property
    def charged_s(self) -> float:
        """The time, where a failure costs the whole limit however soon it came."""
        return self.wall_s if self.ok else LIMIT_S


def once(command: Command, folder: Path) -> Run:
    """Run the command in `folder`, ending it and its children at the limit."""
    stdout = folder / "stdout"
    with stdout.open("wb") as sink:
        start = time.perf_counter()
        process = subprocess.Popen(
            command,
            cwd=folder,
            stdin=subprocess.DEVNULL,
            stdout=sink,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )

        def end(*_: object) -> None:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)

        signal.signal(signal.SIGALRM, end)
        signal.setitimer(signal.ITIMER_REAL, LIMIT_S)
        try:
            _, ending, usage = os.wait4(process.pid, 0)
            wall_s = time.perf_counter() - start
        except KeyboardInterrupt:
            end()
            raise
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)
    process.returncode = os.waitstatus_to_exitcode(ending)
    status = f"exit {process.returncode}" if process.returncode else "ok"
    return Run(
        "limit" if wall_s >= LIMIT_S else status,
        wall_s,
        usage.ru_utime + usage.ru_stime,
        usage.ru_maxrss,
        stdout.read_text(errors="replace"),
    )


def repeated(command: Command, folder: Path) -> list[Run]:
    """One run, or three if it is quick."""
    runs = [once(command, folder)]
    if runs[0].ok and runs[0].wall_s < REPEAT_UNDER_S:
        runs += [once(command, folder) for _ in range(2)]
    return runs


def with_own_peak(run: Run, command: Command, folder: Path) -> Run:
    """Correct a peak that may be this script's and not the command's.

    Linux carries a peak across `exec`, so `wait4` reports no child as smaller than
    its parent. Such a command runs once more, untimed, as a child of GNU time.
    """
    floor_kb = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    if not run.ok or run.peak_kb > 1.05 * floor_kb or not GNU_TIME.exists():
        return run
    peak = folder / "peak"
    if not once([GNU_TIME, "-f", "%M", "-o", peak, *command], folder).ok:
        return run
    return replace(run, peak_kb=int(peak.read_text()))
