"""A starting point: replace the body of `my_method` with your own algorithm."""

from collections import Counter

import numpy as np

from harness import Graph


def my_method(graph: Graph, rng: np.random.Generator, *, sweeps: int = 10) -> list[int]:
    """Each node takes the label that weighs most among its neighbours.

    `graph` has `n_nodes`, `edges` and `weights`, and `to_networkx()`, `to_igraph()` and `to_scipy()`.
    Take all random numbers from `rng`. Keyword arguments are parameters, which the config can set.
    Return one label per node, or a list of node sets.
    """
    network = graph.to_networkx()
    labels = list(range(graph.n_nodes))
    for _ in range(sweeps):
        for node in rng.permutation(graph.n_nodes).tolist():
            votes: Counter[int] = Counter()
            for neighbour, edge in network.adj[node].items():
                votes[labels[neighbour]] += edge.get("weight", 1)
            most = max(votes.values(), default=0)
            leaders = [label for label, count in votes.items() if count == most]
            if leaders and labels[node] not in leaders:
                labels[node] = leaders[rng.integers(len(leaders))]
    return labels
