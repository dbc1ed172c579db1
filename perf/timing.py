"""What every comparison shares: timing side by side, and one row of the printed table."""

import os
import resource
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Row:
    work: str
    peer: str
    measured: str
    target: str = ""


def cpu_seconds() -> float:
    """Of this process and its finished children, so that a peer may be another program."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def best_times(
    *calls: Callable[[], object], repeats: int = 3, clock: Callable[[], float] = cpu_seconds
) -> list[float]:
    """Each call's least time. The calls take turns, so that noise falls on all alike."""
    best = [float("inf")] * len(calls)
    for _ in range(repeats):
        for place, call in enumerate(calls):
            start = clock()
            call()
            best[place] = min(best[place], clock() - start)
    return best


def speed_row(work: str, peer: str, ours: float, theirs: float, target: str = "") -> Row:
    return Row(work, peer, f"{theirs / ours:.2f}x ({ours:.3g} s against {theirs:.3g} s)", target)


def peer_path(variable: str) -> Path | None:
    """A peer's program or data, from an environment variable."""
    value = os.environ.get(variable)
    return Path(value).resolve() if value else None


def skipped(work: str, variable: str) -> Row:
    return Row(work, "", f"skipped: {variable} is not set")
