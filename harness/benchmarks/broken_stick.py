"""Community sizes by the broken-stick model, optionally held to an evenness or a largest size."""

from collections.abc import Iterator
from math import ceil, floor, inf, log

import numpy as np

from harness.core.errors import InputError

SMALLEST = 2
PIELOU_TOLERANCE = 0.005

# Pielou's index of k sizes that add up to n is (ln n - L/n) / ln k, where L = Σ s ln s. The search and the
# walk work on that sum, the "load", because each size adds to it by itself.
Window = tuple[float, float]
Runs = list[tuple[int, int]]  # a size, and how many communities have it


def broken_stick(
    n_nodes: int, n_groups: int, pielou: float | None, largest: int | None, rng: np.random.Generator
) -> list[int]:
    """A uniform draw among the sizes that meet the request: exact without one, and else by a walk."""
    spare = n_nodes - SMALLEST * n_groups
    if spare < 0:
        raise InputError(
            f"{n_groups} communities need at least {SMALLEST * n_groups} nodes, and {n_nodes} nodes make "
            f"at most {n_nodes // SMALLEST} communities"
        )
    if pielou is None and largest is None:
        cuts = np.sort(rng.choice(spare + n_groups - 1, n_groups - 1, replace=False))
        return (np.diff(cuts, prepend=-1, append=spare + n_groups - 1) - 1 + SMALLEST).tolist()
    if largest is not None and not ceil(n_nodes / n_groups) <= largest <= spare + SMALLEST:
        raise InputError(
            f"with {n_nodes} nodes in {n_groups} communities, largest must be between "
            f"{ceil(n_nodes / n_groups)} and {spare + SMALLEST}; got {largest}"
        )
    pinned = [] if largest is None else [largest]
    total, count, cap = n_nodes - sum(pinned), n_groups - len(pinned), largest or n_nodes
    pinned_load = sum(size * log(size) for size in pinned)

    def index_of(runs: Runs) -> float:
        return (log(n_nodes) - (_load(runs) + pinned_load) / n_nodes) / log(n_groups)

    def load_at(index: float) -> float:
        return n_nodes * (log(n_nodes) - index * log(n_groups)) - pinned_load

    window = (-inf, inf)
    if pielou is not None:
        window = (load_at(pielou + PIELOU_TOLERANCE), load_at(pielou - PIELOU_TOLERANCE))
    sizes = _search(total, count, cap, window)
    if sizes is None:
        assert pielou is not None
        least, most = index_of(_most_uneven(total, count, cap)), index_of(_most_even(total, count))
        setting = f"{n_nodes} nodes in {n_groups} communities" + (f" and largest {largest}" if pinned else "")
        gap = f", but no whole sizes come within {PIELOU_TOLERANCE} of" if least < pielou < most else "; got"
        raise InputError(f"with {setting}, pielou can be from {least:.3f} to {most:.3f}{gap} {pielou:g}")
    return pinned + (sizes if pielou == 1 else _walk(sizes, cap, window, rng))


def _load(runs: Runs) -> float:
    return sum(times * size * log(size) for size, times in runs)


def _most_even(total: int, count: int) -> Runs:
    size, n_larger = divmod(total, count)
    return [(size + 1, n_larger), (size, count - n_larger)]


def _most_uneven(total: int, count: int, cap: int) -> Runs:
    if total == cap * count:
        return [(cap, count)]
    n_full, rest = divmod(total - SMALLEST * count, cap - SMALLEST)
    return [(cap, n_full), (SMALLEST + rest, 1), (SMALLEST, count - n_full - 1)]


def _search(total: int, count: int, cap: int, window: Window) -> list[int] | None:
    """Some sizes whose load is in the window, or None if there are none.

    Sizes are chosen from the largest down. The most even and the most uneven way to finish bound the load
    of every other way, so few choices are ever tried.
    """
    low, high = window

    def next_sizes(total: int, count: int, cap: int, load: float) -> Iterator[tuple[int, int, int, float]]:
        for size in range(min(cap, total - SMALLEST * (count - 1)), ceil(total / count) - 1, -1):
            yield total - size, count - 1, size, load + size * log(size)

    choices = [iter([(total, count, cap, 0.0)])]
    chosen: list[int] = []  # one cap for each level of `choices`; all but the first are sizes
    while choices:
        if (state := next(choices[-1], None)) is None:
            choices.pop()
            continue
        total, count, cap, load = state
        chosen[len(choices) - 1 :] = [cap]
        even = _most_even(total, count)
        if low <= load + _load(even) <= high:
            return chosen[1:] + [size for size, times in even for _ in range(times)]
        if count > 1 and load + _load(even) < low <= load + _load(_most_uneven(total, count, cap)):
            choices.append(next_sizes(*state))
    return None


def _walk(sizes: list[int], cap: int, window: Window, rng: np.random.Generator) -> list[int]:
    """Move nodes between two communities at a time, staying in the window.

    A move is as likely as its reverse, so the walk tends to the broken stick given the request.
    """
    low, high = window
    load = sum(size * log(size) for size in sizes)
    n_steps = 10_000 + 50 * len(sizes)
    givers, takers = rng.integers(len(sizes), size=(2, n_steps)).tolist()
    for giver, taker, scale in zip(givers, takers, rng.random(n_steps).tolist(), strict=True):
        gives, takes = sizes[giver], sizes[taker]
        moved = floor((gives + takes) ** scale)  # steps of every magnitude, for wide and narrow windows
        gave, took = gives - moved, takes + moved
        if giver != taker and gave >= SMALLEST and took <= cap:
            after = load + gave * log(gave) + took * log(took) - gives * log(gives) - takes * log(takes)
            if low <= after <= high:
                sizes[giver], sizes[taker], load = gave, took, after
    return sizes
