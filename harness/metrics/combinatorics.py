"""Logarithms of large counts, as kernels."""

import math

import numpy as np

from harness.core.jit import kernel

HALF_LOG_TWO_PI = 0.5 * math.log(2 * math.pi)
NEGLIGIBLE = 1e-17  # a term this much smaller than a sum no longer changes it


@kernel
def _stirling_error(count: float) -> float:
    """What Stirling's formula lacks of ln count!."""
    if count < 30:
        return math.lgamma(count + 1) - (count + 0.5) * math.log(count) + count - HALF_LOG_TWO_PI
    inverse_square = 1 / (count * count)
    return (1 / 12 - (1 / 360 - (1 / 1260 - inverse_square / 1680) * inverse_square) * inverse_square) / count


@kernel
def log_choose(total: int, chosen: int) -> float:
    """ln C(total, chosen), for 0 <= chosen <= total.

    A difference of log-gammas would lose all but two decimals on the pairs of a million nodes.
    """
    whole, few = float(total), float(min(chosen, total - chosen))
    if few == 0:
        return 0.0
    rest = whole - few
    leading = (few + 0.5) * math.log(whole / few) - rest * math.log1p(-few / whole) - 0.5 * math.log(rest)
    return leading - HALF_LOG_TWO_PI + _stirling_error(whole) - _stirling_error(few) - _stirling_error(rest)


@kernel
def log_hypergeometric(total: int, drawn: int, marked: int, hits: int) -> float:
    """ln of the chance that exactly `hits` of the drawn items are marked."""
    return log_choose(marked, hits) + log_choose(total - marked, drawn - hits) - log_choose(total, drawn)


@kernel(inline=True)
def next_ratio(total: int, drawn: int, marked: int, hits: int) -> float:
    """The chance of one more hit, over that of `hits`."""
    return float(marked - hits) * (drawn - hits) / (float(hits + 1) * (total - marked - drawn + hits + 1))


@kernel
def log_upper_tail(total: int, drawn: int, marked: int, hits: int) -> float:
    """ln of the chance that at least `hits` of the drawn items are marked."""
    if hits <= max(0, drawn + marked - total):
        return 0.0
    # Terms shrink only away from the mean. Below it, sum the other tail: that of the unmarked items.
    below_mean = float(hits) * total <= float(drawn) * marked
    if below_mean:
        marked, hits = total - marked, drawn - hits + 1
    term = terms = 1.0
    for count in range(hits, min(drawn, marked)):
        term *= next_ratio(total, drawn, marked, count)
        terms += term
        if term < NEGLIGIBLE * terms:
            break
    tail = log_hypergeometric(total, drawn, marked, hits) + math.log(terms)
    return math.log1p(-math.exp(tail)) if below_mean else tail


@kernel
def sum_log_factorials(counts: np.ndarray) -> float:
    total = 0.0
    for count in counts:
        if count > 1:
            total += math.lgamma(count + 1.0)
    return total


@kernel
def sum_count_log_count(counts: np.ndarray) -> float:
    total = 0.0
    for count in counts:
        if count > 1:
            total += count * math.log(count)
    return total


def pairs_within(sizes: np.ndarray) -> int:
    """How many pairs of items share a group. A Python integer, so that products cannot overflow."""
    return int(sizes @ (sizes - 1)) // 2
