"""How alike the terms of a community's members are, beside those of random groups."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from harness.analysis.enrichment import match_annotations
from harness.core.errors import InputError
from harness.core.jit import kernel
from harness.core.partition import Communities
from harness.formats.annotations import Annotations

if TYPE_CHECKING:
    import pandas as pd
    from scipy.sparse import csr_array

ROUNDING = 1e-9


def coherence(
    communities: Communities,
    annotations: Annotations,
    *,
    draws: int = 999,
    largest_test: int = 250,
    seed: int = 0,
) -> pd.DataFrame:
    """For each community, the mean Jaccard similarity of its members' terms, over all pairs of members.

    Only nodes with a term count, in communities and in the random groups. The columns are `community`,
    `size`, `annotated`, `coherence`, `tested`, `random_mean`, `random_sd` and `p`: the share of random
    groups, counting the community as one, that are at least as coherent. It is not corrected for the number
    of communities. With fewer than two annotated members the values are NaN.

    Args:
        draws: How many random groups of each size.
        largest_test: The time of a draw grows with the square of its size. So a larger community is tested
            on a random sample of this many members, against groups of as many; `tested` is that number.
            Its `coherence` is still that of all its members.
    """
    import pandas as pd

    if draws < 1 or largest_test < 2:
        raise InputError("coherence needs at least one draw, and tests of at least two nodes")
    carried, _ = match_annotations(annotations, communities.node_names or range(communities.n_nodes))
    has_terms = np.diff(carried.indptr) > 0
    groups = [group[has_terms[group]] for group in communities.groups]
    annotated = np.array(list(map(len, groups)), np.int64)
    tested = np.minimum(annotated, largest_test)
    rng, similarities = np.random.default_rng(seed), _similarities(carried)

    whole = np.array([similarities(group)[-1] for group in groups])
    sampled = whole.copy()
    for community in np.flatnonzero(tested < annotated):
        sampled[community] = similarities(rng.choice(groups[community], largest_test, replace=False))[-1]

    # The first k nodes of a random group are a random group too, so one draw serves every size.
    pool, largest = np.flatnonzero(has_terms), tested.max(initial=0)
    by_size = np.array([similarities(rng.choice(pool, largest, replace=False)) for _ in range(draws)]).T
    as_coherent = [
        np.count_nonzero(by_size[size] >= value * (1 - ROUNDING))
        for size, value in zip(tested, sampled, strict=True)
    ]
    columns = {
        "community": np.arange(len(groups)),
        "size": communities.sizes,
        "annotated": annotated,
        "coherence": whole,
        "tested": tested,
        "random_mean": by_size.mean(axis=1)[tested],
        "random_sd": by_size.std(axis=1)[tested],
        "p": np.where(tested > 1, (1 + np.array(as_coherent)) / (1 + draws), np.nan),
    }
    return pd.DataFrame(columns)


def _similarities(carried: csr_array) -> Callable[[np.ndarray], np.ndarray]:
    """A function from a group to the mean similarity among its first k nodes, for k from 0 to them all."""
    starts, terms = carried.indptr.astype(np.int64), carried.indices.astype(np.int32)
    # Each term has a stretch of `holders` with room for all its nodes.
    term_sizes = carried.sum(axis=0)
    firsts, holders = term_sizes.cumsum() - term_sizes, np.empty(len(terms), np.int32)
    ends = firsts.copy()

    def similarities(group: np.ndarray) -> np.ndarray:
        means = np.full(len(group) + 1, np.nan)
        shared, met = np.zeros((2, len(group) + 1), np.int32)
        _running_means(group.astype(np.int64), starts, terms, firsts, ends, holders, shared, met, means)
        return means

    return similarities


@kernel
def _running_means(
    group: np.ndarray,
    starts: np.ndarray,
    terms: np.ndarray,
    firsts: np.ndarray,
    ends: np.ndarray,
    holders: np.ndarray,
    shared: np.ndarray,
    met: np.ndarray,
    means: np.ndarray,
) -> None:
    """Each node meets, term by term, the earlier nodes that share one with it. No other pair costs time."""
    total = 0.0
    for place in range(len(group)):
        node, n_met = group[place], 0
        for entry in range(starts[node], starts[node + 1]):
            term = terms[entry]
            for holder in range(firsts[term], ends[term]):
                earlier = holders[holder]
                met[n_met] = earlier
                n_met += shared[earlier] == 0
                shared[earlier] += 1
            holders[ends[term]] = place
            ends[term] += 1
        for meeting in range(n_met):
            earlier = met[meeting]
            other = group[earlier]
            either = starts[node + 1] - starts[node] + starts[other + 1] - starts[other] - shared[earlier]
            total += shared[earlier] / either
            shared[earlier] = 0
        if place:
            means[place + 1] = total / (place * (place + 1) // 2)
    for node in group:  # empty the stretches for the next group
        for entry in range(starts[node], starts[node + 1]):
            ends[terms[entry]] = firsts[terms[entry]]
