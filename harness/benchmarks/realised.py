"""What a network turned out to be, which is seldom exactly what was asked for."""

import numpy as np

from harness.core.graph import Graph
from harness.core.network import Network
from harness.core.partition import Communities, Cover


def realised(network: Network) -> dict[str, float]:
    """Degrees, community sizes and mixing. A value that is undefined for the network is left out.

    `mixing` and `mixing_sd` are the mean and the spread, over the nodes that have edges, of the share of
    a node's edges whose ends have no community in common. Weights play no part. A level of a closed path
    has `mixing_initial` and `mixing_final` instead.
    """
    graph = network.graph
    values: dict[str, float] = {}
    if graph.n_nodes:
        values["mean_degree"] = 2 * graph.n_edges / graph.n_nodes
        values["min_degree"] = int(graph.degrees.min())
        values["max_degree"] = int(graph.degrees.max())
    if graph.n_edges:
        if network.truth is not None:
            shares = outside_shares(graph, network.truth)
            values |= {"mixing": float(shares.mean()), "mixing_sd": float(shares.std())}
        for name, end in (("mixing_initial", network.initial), ("mixing_final", network.final)):
            if end is not None:
                values[name] = float(outside_shares(graph, end).mean())
    planted = network.initial if network.truth is None else network.truth
    return values if planted is None else values | _size_values(planted)


def pielou_index(sizes: np.ndarray) -> float:
    """The entropy of two or more sizes, over the entropy of as many equal ones."""
    shares = sizes / sizes.sum()
    return min(1.0, float(-(shares * np.log(shares)).sum() / np.log(len(sizes))))


def outside_shares(graph: Graph, communities: Communities) -> np.ndarray:
    """For each node that has edges, the share of them whose ends have no community in common."""
    if isinstance(communities, Cover):
        leaves = ~share_a_community(graph.edges, communities)
    else:
        labels = communities.labels.take(graph.edges)
        leaves = labels[:, 0] != labels[:, 1]
    outside = np.bincount(graph.edges.compress(leaves, axis=0).ravel(), minlength=graph.n_nodes)
    linked = graph.degrees > 0
    return outside[linked] / graph.degrees[linked]


def share_a_community(pairs: np.ndarray, cover: Cover) -> np.ndarray:
    """Whether the two nodes of each pair do."""
    width = cover.n_communities
    keys = np.sort(cover.members.astype(np.int64) * width + np.repeat(np.arange(width), cover.sizes))
    first_key = np.cumsum(cover.memberships) - cover.memberships
    shared = np.zeros(len(pairs), bool)
    undecided = np.arange(len(pairs))
    # Each round looks for the next community of a pair's first node among those of its second.
    for place in range(cover.memberships.max(initial=0)):
        undecided = undecided[(cover.memberships[pairs[undecided, 0]] > place) & ~shared[undecided]]
        first, second = pairs[undecided].astype(np.int64).T
        wanted = keys[first_key[first] + place] + (second - first) * width
        shared[undecided] = keys.take(keys.searchsorted(wanted), mode="clip") == wanted
    return shared


def _size_values(communities: Communities) -> dict[str, float]:
    sizes = communities.sizes
    values: dict[str, float] = {"communities": len(sizes)}
    if len(sizes):
        values |= {"min_size": int(sizes.min()), "max_size": int(sizes.max())}
    if len(sizes) > 1:
        values["pielou"] = pielou_index(sizes)
    if isinstance(communities, Cover):
        values["overlapping_nodes"] = int(np.count_nonzero(communities.memberships > 1))
        values["uncovered_nodes"] = int(np.count_nonzero(communities.memberships == 0))
    return values
