"""A claim, and the rule that gives its outcome."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from harness.analysis.statistics import mean, student_margin
from harness.thesis.quantities import ROUNDING

OUTCOMES = HOLDS, PARTLY, FAILS = "holds", "partly", "fails"


class Measured(NamedTuple):
    """A mean, half the width of its 95% interval (NaN for one replicate), and the networks behind it."""

    mean: float
    margin: float
    n_networks: int


def measured(by_replicate: ArrayLike, n_networks: int | None = None) -> Measured:
    values = np.atleast_1d(np.asarray(by_replicate, float))
    return Measured(float(mean(values)), float(student_margin(values)), n_networks or len(values))


def over_levels(table: pd.DataFrame) -> Measured:
    """The levels of a replicate may share a base network, so only replicates count as independent."""
    return measured(table.mean(), table.size)


def pooled(parts: Sequence[Measured], weights: Sequence[float] | None = None) -> Measured:
    """A weighted sum of independent parts; by default their mean, whatever the replicates of each."""
    shares = np.array(weights or [1 / len(parts)] * len(parts))
    means, margins, counts = np.array(parts).T
    return Measured(float(shares @ means), math.hypot(*shares * margins), int(counts.sum()))


class Tolerance(NamedTuple):
    size: float
    unit: str = ""
    relative: bool = False


SCORE = Tolerance(0.02)  # NMI, Rand, modularity and entropy
POINTS = Tolerance(5, "%")  # a share of networks, or a level of conversion or degradation
MU = Tolerance(0.1)
COUNT = Tolerance(0.05, relative=True)
SURPRISE = Tolerance(0.01, relative=True)


class Test(NamedTuple):
    words: str
    passed: bool


NO_DIRECTION = Test("", False)


@dataclass(frozen=True)
class Claim:
    """One line of the claims table. Without `holds` it is shown but not judged, as timings are.

    Attributes:
        direction: Whether it holds partly, should its size be wrong.
    """

    text: str
    published: str
    measured: Measured
    holds: Test | None = None
    direction: Test = NO_DIRECTION
    note: str = ""

    @property
    def outcome(self) -> str | None:
        if self.holds is None:
            return None
        return HOLDS if self.holds.passed else PARTLY if self.direction.passed else FAILS

    @property
    def rule(self) -> str:
        if self.holds is None:
            return ""
        return f"Holds if {self.holds.words}" + f"; partly if {self.direction.words}" * bool(
            self.direction.words
        )


def equals(
    text: str,
    published: float | tuple[float, float],
    found: Measured,
    tolerance: Tolerance,
    direction: Test = NO_DIRECTION,
    note: str = "",
) -> Claim:
    """The claim that a mean has a value, or lies in a range."""
    low, high = published if isinstance(published, tuple) else (published, published)
    allowed = tolerance.size * (high if tolerance.relative else 1) + ROUNDING
    size = (
        f"{tolerance.size:.0%}"
        if tolerance.relative
        else f"{tolerance.size:g}{' points' * bool(tolerance.unit)}"
    )
    holds = Test(f"within {size}", low - allowed <= found.mean <= high + allowed)
    shown = "–".join(f"{end:g}" for end in dict.fromkeys((low, high))) + tolerance.unit
    return Claim(text, shown, found, holds, direction, note)


def exceeds(
    text: str, published: str, found: Measured, bound: float, direction: Test = NO_DIRECTION, note: str = ""
) -> Claim:
    """A claim that the source puts in words, read as a mean above a bound."""
    return Claim(
        text, published, found, Test(f"above {bound:g}", found.mean > bound + ROUNDING), direction, note
    )


def mostly(share: Measured) -> Test:
    return Test("over 50%", share.mean > 50)


def lasts_until(true: pd.DataFrame) -> Measured:
    """The last level of the unbroken run of true values from the first; 0 for a replicate without one."""
    return measured(true.cummin().mul(true.index, axis=0).max(), true.size)
