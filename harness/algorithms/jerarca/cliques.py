"""What UVCluster and RCluster share. Their clusters are cliques, so only linked nodes are ever together."""

from abc import ABC, abstractmethod

import numpy as np

from harness.algorithms.jerarca.distances import Rows
from harness.core.graph import Graph
from harness.core.jit import kernel
from harness.core.resources import require_memory

BLOCK = 128  # partitions compared at once: enough to fill vector registers, few enough to stay in cache


class Cliques(ABC):
    """Counts, edge by edge, the partitions that a subclass draws.

    Attributes:
        links: The adjacency matrix as bits: node j is bit `j % 64` of `links[i, j // 64]`.
    """

    def __init__(self, graph: Graph) -> None:
        self.n_nodes = n_nodes = graph.n_nodes
        require_memory(n_nodes**2 / 8, f"the adjacency matrix of {n_nodes:,} nodes")
        owners, neighbours = np.repeat(np.arange(n_nodes), graph.degrees), graph.adjacency.neighbours
        lower = neighbours < owners
        self.pairs = Rows.of(owners[lower], neighbours[lower], n_nodes)
        self.links = np.zeros((n_nodes, (n_nodes + 63) // 64), np.uint64)
        np.add.at(self.links, (owners, neighbours // 64), np.uint64(1) << neighbours.astype(np.uint64) % 64)

    @abstractmethod
    def draw(self, seeds: np.ndarray, labels: np.ndarray) -> None:
        """Fill one row of `labels` (uint32) per seed."""

    def count_together(self, seeds: np.ndarray) -> np.ndarray:
        """How often each of `pairs` shares a cluster, in one partition per seed."""
        together = np.zeros(len(self.pairs.nodes), np.int32)
        labels = np.empty((BLOCK, self.n_nodes), np.uint32)
        for start in range(0, len(seeds), BLOCK):
            block = seeds[start : start + BLOCK]
            self.draw(block, labels)
            _count_equal(*self.pairs, np.ascontiguousarray(labels[: len(block)].T), together)
        return together


@kernel
def _count_equal(starts: np.ndarray, partners: np.ndarray, labels: np.ndarray, together: np.ndarray) -> None:
    for node in range(len(labels)):
        for pair in range(starts[node], starts[node + 1]):
            partner, equal = partners[pair], np.int32(0)
            for draw in range(labels.shape[1]):
                equal = np.int32(equal + (labels[node, draw] == labels[partner, draw]))
            together[pair] += equal
