"""Bounding the time and memory of the measures that look at pairs of nodes."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from harness.core.errors import Unsupported

BLOCK_ENTRIES = 2**18
MAX_STEPS = 2e10


def require_time(steps: float) -> None:
    """Scoring has no timeout, so work that would hold up a sweep for many minutes is refused."""
    if steps > MAX_STEPS:
        raise Unsupported(f"it would take about {steps:.1e} steps here, and the limit is {MAX_STEPS:.1e}")


def blocks(entries: np.ndarray) -> Iterator[slice]:
    """Runs of rows that fit in little memory, given each row's number of entries."""
    require_time(entries.sum())
    firsts = np.flatnonzero(np.diff(entries.cumsum() // BLOCK_ENTRIES, prepend=-1))
    return (slice(start, stop) for start, stop in pairwise([*firsts.tolist(), len(entries)]))
