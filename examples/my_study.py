"""A benchmark and a metric of your own, for my_study.yaml."""

import networkx as nx
import numpy as np

from harness import Graph, Partition


def ring(rng: np.random.Generator, *, cliques: int = 30, size: int = 5) -> tuple[nx.Graph, list[int]]:
    """Cliques in a ring, which modularity merges once there are enough of them."""
    return nx.ring_of_cliques(cliques, size), [node // size for node in range(cliques * size)]


def count_error(graph: Graph, partition: Partition, truth: Partition) -> float:
    """How far the number of communities is from the true one, as a share of it."""
    return abs(partition.n_communities - truth.n_communities) / truth.n_communities
