"""Blurring a network, for open benchmarks, and replacing it by a random one, for controls.

In a directed graph the edges are its arcs, and the pairs are ordered.
"""

from dataclasses import replace
from fractions import Fraction

import numpy as np

from harness.benchmarks.pairs import unlinked_pairs, with_edges
from harness.benchmarks.realised import realised
from harness.benchmarks.rewiring.curveball import ROUNDS, mix
from harness.benchmarks.rewiring.stubs import edges_of, split_nodes, stubs_of
from harness.core.errors import InputError
from harness.core.graph import Graph
from harness.core.network import Network


def degrade(network: Network, percent: float, rng: np.random.Generator) -> Network:
    """Remove `percent` per cent of the edges, and rewire as many per cent of the rest. All nodes stay."""
    graph = network.graph
    kept = ~_some_edges(graph, "degradation", percent, rng)
    weights = None if graph.weights is None else graph.weights[kept]
    thinned = graph.derive(edges=graph.edges.compress(kept, axis=0), weights=weights)
    return rewire(replace(network, graph=thinned), percent, rng)


def rewire(network: Network, percent: float, rng: np.random.Generator) -> Network:
    """Take out `percent` per cent of the edges, and put them, with their weights, on uniform unlinked pairs.

    The pairs just vacated are among those, so 100 gives a uniform random graph.
    """
    graph = network.graph
    moved = _some_edges(graph, "rewiring", percent, rng)
    rewired = replace(network, graph=_scattered(graph, moved, rng))
    return replace(rewired, realised=realised(rewired))


def random_like(graph: Graph, rng: np.random.Generator) -> Graph:
    """A uniform random graph with the same nodes, as many edges, and the same weights in a random order."""
    return _scattered(graph, np.ones(graph.n_edges, bool), rng)


def degree_preserving(graph: Graph, rng: np.random.Generator) -> Graph:
    """A random simple graph in which each node keeps its degree. The weights are dealt out at random.

    It is drawn by a Markov chain that tends to the uniform law. A node's total weight is not kept. With
    directions it keeps its in- and out-degree; a directed triangle that no swap can turn round stays.
    """
    split, node_of = split_nodes(graph)
    stubs, groups = stubs_of(split.edges, split.degrees), None
    if graph.directed:  # senders trade with senders, receivers with receivers, and no node with itself
        stubs, groups = stubs._replace(layers=np.arange(3) * graph.n_nodes), node_of[:, None]
    mix(stubs, rng, groups, 3 * ROUNDS)  # real networks have far more uneven degrees than a community of LFR
    pairs = edges_of(stubs, node_of)
    weights = None if graph.weights is None else graph.weights[rng.permutation(graph.n_edges)]
    return with_edges(graph, pairs, weights)


def _some_edges(graph: Graph, name: str, percent: float, rng: np.random.Generator) -> np.ndarray:
    if not 0 <= percent <= 100:
        raise InputError(f"{name} is in per cent, from 0 to 100; got {percent:g}")
    count = Fraction(str(percent)) * graph.n_edges // 100  # in floats, 2.3% of 3,000 would be 68
    chosen = np.zeros(graph.n_edges, bool)
    chosen[rng.choice(graph.n_edges, count, replace=False, shuffle=False)] = True
    return chosen


def _scattered(graph: Graph, moved: np.ndarray, rng: np.random.Generator) -> Graph:
    kept = graph.edges.compress(~moved, axis=0)
    placed = unlinked_pairs(graph.n_nodes, graph.n_edges - len(kept), rng, kept, directed=graph.directed)
    weights = None
    if graph.weights is not None:
        weights = np.concatenate((graph.weights[~moved], rng.permutation(graph.weights[moved])))
    return with_edges(graph, np.concatenate((kept, placed)), weights)
