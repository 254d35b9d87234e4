"""Times and weighs work, and prints tables of it."""

from __future__ import annotations

import subprocess
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

Command = Sequence[str | Path]
Work = Callable[[], object]

# Each time is the least of this many runs, or of fewer once they have taken that many seconds.
RUNS = 7
PATIENCE = 2.0


def output(command: Command) -> str:
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(f"{' '.join(map(str, command))} failed: {done.stderr}")
    return done.stdout


def milliseconds(work: Work) -> float:
    start = time.perf_counter()
    work()
    return 1000 * (time.perf_counter() - start)


def fastest(*works: Work | Command) -> list[float]:
    """In milliseconds. They take turns, so that a busy machine slows all alike."""

    def once(work: Work | Command) -> float:
        return milliseconds(work if callable(work) else lambda: output(work))

    rounds: list[list[float]] = []
    while len(rounds) < RUNS and sum(map(sum, rounds)) < 1000 * PATIENCE * len(works):
        rounds.append([once(work) for work in works])
    return [min(times) for times in zip(*rounds, strict=True)]


def peak_megabytes(command: Command) -> float:
    """GNU time starts it, since a child of this process would inherit its peak."""
    done = subprocess.run(["time", "--format=%M", *command], capture_output=True, check=True)
    return int(done.stderr.split()[-1]) * 1024 / 1e6


def figure(value: float) -> str:
    """With at least two digits."""
    return f"{value:.0f}" if value >= 9.95 else f"{value:.1f}"


def table(title: str, head: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """As Markdown, row by row."""
    print(f"\n## {title}\n\n| {' | '.join(head)} |\n{'|---' * len(head)}|")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)
