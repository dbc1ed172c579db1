"""Secondary distances: the share of random partitions that separate two nodes."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np


class Rows(NamedTuple):
    """Node i's row is `nodes[starts[i]:starts[i + 1]]`.

    Unsigned indices spare kernels the test for a negative one.
    """

    starts: np.ndarray  # int64
    nodes: np.ndarray  # uint32

    @classmethod
    def of(cls, owners: np.ndarray, nodes: np.ndarray, n_nodes: int) -> "Rows":
        """From entries in any order, and the node in whose row each stands."""
        codes = np.sort(owners.astype(np.int64) << 32 | nodes)
        return cls(np.searchsorted(codes, np.arange(n_nodes + 1) << 32), codes.astype(np.uint32))


class Sampler(NamedTuple):
    """One method's way to draw partitions of one graph.

    Attributes:
        pairs: For each node, the lower nodes that it may share a cluster with.
        count_together: Draws one partition per seed, and counts how often each pair shares a cluster.
            Several threads may call it at once.
    """

    pairs: Rows
    count_together: Callable[[np.ndarray], np.ndarray]


@dataclass(frozen=True, eq=False)
class SecondaryDistances:
    """Only pairs that can share a cluster are kept; any other pair is at distance 1.

    Attributes:
        pairs: For each node, the lower nodes that it may share a cluster with.
        together: int32; how many partitions put each of those pairs in one cluster.
        iterations: How many partitions were drawn.
        tie_ranks: A random permutation of the nodes. It settles ties in a tree, so that node order does not.
    """

    pairs: Rows
    together: np.ndarray
    iterations: int
    tie_ranks: np.ndarray

    @property
    def n_nodes(self) -> int:
        return len(self.tie_ranks)

    def lower_rows(self) -> Iterator[np.ndarray]:
        """For each node i, its distances to nodes 0..i-1. The first row is empty."""
        for node in range(self.n_nodes):
            span = slice(*self.pairs.starts[node : node + 2])
            row = np.ones(node)
            row[self.pairs.nodes[span]] = (self.iterations - self.together[span]) / self.iterations
            yield row
