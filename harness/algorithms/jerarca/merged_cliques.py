"""RCluster's partitions: merge a random pair of clusters whose union is a clique, until there is none.

Each cluster has a leader, so a pair that can merge owns exactly one edge: that between its leaders.
A uniform choice among any edges that include all those, ignored if it fails, is thus a uniform choice
among the pairs. A pair that cannot merge never will, so no edge needs a second try.
"""

import numpy as np

from harness.algorithms.jerarca.bits import bit
from harness.algorithms.jerarca.cliques import Cliques
from harness.algorithms.jerarca.distances import Rows
from harness.core.graph import Graph
from harness.core.jit import kernel
from harness.core.random_stream import below

# Blind tries, per node, before the edges still worth trying are listed. It affects only the speed.
BLIND_TRIES = 2


class MergedCliques(Cliques):
    """Draws RCluster's partitions of one graph."""

    def __init__(self, graph: Graph) -> None:
        super().__init__(graph)
        # An edge's first end leads the merged cluster. If that is the lesser, more edges drop out.
        degrees = graph.degrees[graph.edges]
        edges = np.where(degrees[:, :1] <= degrees[:, 1:], graph.edges, graph.edges[:, ::-1])
        self.edges = edges[np.argsort(edges[:, 0], kind="stable")].astype(np.uint32)
        self.starts = Rows.of(*self.edges.T, self.n_nodes).starts

    def draw(self, seeds: np.ndarray, labels: np.ndarray) -> None:
        scratch = np.empty(1, np.uint64), np.empty(self.n_nodes, np.uint8), np.empty(self.n_nodes, np.uint32)
        _draw(self.links, self.starts, self.edges, seeds, labels, *scratch, np.empty_like(self.edges))


@kernel(inline=True)
def _all_linked(links: np.ndarray, ring: np.ndarray, one: int, other: int) -> bool:
    """Whether the clusters of two leaders form a clique together."""
    left = one
    while True:
        left, right = ring[left], other
        while True:
            right = ring[right]
            if not links[left, np.uint64(right) >> np.uint64(6)] & bit(right):
                return False
            if right == other:
                break
        if left == one:
            return True


@kernel
def _draw(
    links: np.ndarray,
    starts: np.ndarray,
    edges: np.ndarray,
    seeds: np.ndarray,
    labels: np.ndarray,
    stream: np.ndarray,
    leads: np.ndarray,
    ring: np.ndarray,
    untried: np.ndarray,
) -> None:
    """`ring` leads from each node to the next of its cluster, in a circle."""
    n_nodes = len(ring)
    for draw in range(len(seeds)):
        stream[0] = seeds[draw]
        for node in range(n_nodes):
            leads[node], ring[node] = 1, node

        for _ in range(min(BLIND_TRIES * n_nodes, len(edges))):
            edge = np.uint64(below(stream, len(edges)))
            one, other = edges[edge, 0], edges[edge, 1]
            if leads[one] & leads[other] and _all_linked(links, ring, one, other):
                leads[other], ring[one], ring[other] = 0, ring[other], ring[one]

        n_untried = np.uint64(0)
        for node in range(n_nodes):
            if leads[node]:
                for entry in range(starts[node], starts[node + 1]):
                    other = edges[np.uint64(entry), 1]
                    untried[n_untried, 0], untried[n_untried, 1] = node, other
                    n_untried += leads[other]

        while n_untried:
            edge = np.uint64(below(stream, np.int64(n_untried)))
            one, other = untried[edge, 0], untried[edge, 1]
            n_untried -= np.uint64(1)
            untried[edge, 0], untried[edge, 1] = untried[n_untried, 0], untried[n_untried, 1]
            if leads[one] & leads[other] and _all_linked(links, ring, one, other):
                leads[other], ring[one], ring[other] = 0, ring[other], ring[one]

        for node in range(n_nodes):
            if leads[node]:
                labels[draw, node], member = node, ring[node]
                while member != node:
                    labels[draw, member], member = node, ring[member]
