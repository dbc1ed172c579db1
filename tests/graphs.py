"""Small graphs with known answers."""

from itertools import combinations

import networkx as nx
import numpy as np
from hypothesis import strategies as st

from harness.core.graph import Graph


def from_networkx(graph):
    """Without weights."""
    numbered = nx.convert_node_labels_to_integers(graph)
    return Graph.from_edges(list(numbered.edges), len(numbered))


def cliques(*sizes):
    return from_networkx(nx.disjoint_union_all(nx.complete_graph(size) for size in sizes))


def two_triangles():
    """{0, 1, 2} and {3, 4, 5}, joined by the edge 2-3."""
    return Graph.from_edges([(0, 1), (0, 2), (1, 2), (3, 4), (3, 5), (4, 5), (2, 3)])


def ring(count, size=5):
    """Cliques in a ring: node 0 of each is joined to node 1 of the next."""
    joints = [(size * i, size * ((i + 1) % count) + 1) for i in range(count)]
    return Graph.from_edges([*cliques(*[size] * count).edges.tolist(), *joints])


def karate():
    return from_networkx(nx.karate_club_graph())


def karate_factions():
    labels = np.array([club != "Mr. Hi" for _, club in nx.karate_club_graph().nodes(data="club")], int)
    labels[8] = 1
    return labels


@st.composite
def small_graphs(draw, max_nodes=12, weighted=False):
    n_nodes = draw(st.integers(1, max_nodes))
    edges = [pair for pair in combinations(range(n_nodes), 2) if draw(st.booleans())]
    weights = [draw(st.integers(1, 12)) / 4 for _ in edges] if weighted else None
    return Graph.from_edges(edges, n_nodes, weights=weights)
