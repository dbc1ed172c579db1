"""What UVCluster and RCluster share. Their clusters are cliques, so only linked nodes are ever together."""

from collections.abc import Callable

import numpy as np

from harness.algorithms.jerarca.distances import Rows, Sampler
from harness.core.graph import Graph
from harness.core.jit import kernel
from harness.core.resources import require_memory

BLOCK = 64  # partitions compared at once: enough to fill vector registers, few enough to stay in cache


def node_type(graph: Graph) -> type[np.unsignedinteger]:
    """Narrow numbers compare faster, and more of them stay in cache."""
    return np.uint16 if graph.n_nodes < 2**16 else np.uint32


def clique_sampler(graph: Graph, draw: Callable[[np.ndarray, np.ndarray], None]) -> Sampler:
    """`draw(streams, labels)` fills one row of labels, none above n, from each random stream."""
    lower, higher = graph.edges.T
    pairs = Rows.of(higher, lower, graph.n_nodes)
    label_type = node_type(graph)

    def count_together(seeds: np.ndarray) -> np.ndarray:
        together = np.zeros(graph.n_edges, np.int32)
        labels = np.empty((BLOCK, graph.n_nodes), label_type)
        by_node = np.empty((graph.n_nodes, BLOCK), label_type)
        for start in range(0, len(seeds), BLOCK):
            streams = seeds[start : start + BLOCK, None].copy()
            draw(streams, labels)
            np.copyto(by_node, labels.T)
            _count_equal(*pairs, by_node, len(streams), together)
        return together

    return Sampler(pairs, count_together)


def link_matrix(graph: Graph) -> np.ndarray:
    """The adjacency matrix as bits: node j is bit `j % 64` of entry `[i, j // 64]`."""
    n_nodes = graph.n_nodes
    require_memory(n_nodes**2 / 8, f"the adjacency matrix of {n_nodes:,} nodes")
    links = np.zeros((n_nodes, (n_nodes + 63) // 64), np.uint64)
    for one, other in (graph.edges.T, graph.edges.T[::-1]):
        np.add.at(links, (one, other // 64), np.uint64(1) << (other % 64).astype(np.uint64))
    return links


@kernel
def _count_equal(
    starts: np.ndarray, partners: np.ndarray, labels: np.ndarray, n_drawn: int, together: np.ndarray
) -> None:
    for node in range(len(labels)):
        for pair in range(starts[node], starts[node + 1]):
            partner, equal = partners[np.uint64(pair)], np.uint16(0)
            for draw in range(BLOCK):  # a fixed length and narrow numbers make it a few vector instructions
                is_drawn = np.uint16(draw) < np.uint16(n_drawn)
                equal = np.uint16(equal + (is_drawn & (labels[node, draw] == labels[partner, draw])))
            together[np.uint64(pair)] += equal
