"""Communities as sparse matrices, for the measures that compare covers."""

from __future__ import annotations

from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from harness.core.partition import Communities

if TYPE_CHECKING:
    from scipy.sparse import csr_array


def same_groups(one: Communities, other: Communities) -> bool:
    # Both kinds list their communities in the order of their first members.
    return np.array_equal(one.starts, other.starts) and np.array_equal(one.members, other.members)


def incidence(communities: Communities) -> csr_array:
    """A row for each community, with a 1 in the column of each member."""
    from scipy.sparse import csr_array

    ones = np.ones(len(communities.members), np.int64)
    shape = communities.n_communities, communities.n_nodes
    return csr_array((ones, communities.members, communities.starts), shape=shape)


class Kinds(NamedTuple):
    """Nodes of one kind are in the same communities in both covers, so one can stand for them all.

    Attributes:
        counts: How many nodes there are of each kind.
        truth: A row for each kind, with a 1 in the column of each true community that it is in.
        found: Likewise for the other cover.
    """

    counts: np.ndarray
    truth: csr_array
    found: csr_array

    @classmethod
    def of(cls, truth: Communities, found: Communities) -> Kinds:
        from scipy.sparse import vstack

        by_node = vstack([incidence(truth), incidence(found)], format="csr").T.tocsr()
        packed, ends = by_node.indices.tobytes(), by_node.indptr.astype(np.int64) * by_node.indices.itemsize
        first_alike: dict[bytes, int] = {}
        spans = enumerate(pairwise(ends.tolist()))
        firsts = [first_alike.setdefault(packed[start:stop], node) for node, (start, stop) in spans]
        nodes, counts = np.unique(firsts, return_counts=True)
        rows = by_node[nodes]
        return cls(counts, rows[:, : truth.n_communities], rows[:, truth.n_communities :])
