"""What an adapter adds to calling its library. Both sides start from the same array of edges."""

import os
import random
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import igraph
import infomap
import leidenalg
import numpy as np

from harness.algorithms import ALGORITHMS, call
from harness.benchmarks import BENCHMARKS, generate
from harness.core.graph import Graph
from harness.core.hierarchy import Answer, Hierarchy
from harness.core.partition import Partition
from perf.timing import Row, best_times

SEED = 1
NETWORK_SEED = 2  # on the first network igraph's leading eigenvector fails, which leaves nothing to compare
TARGET = "the same answer, in at most 1.20 of the time"


def rows() -> Iterator[Row]:
    graph = _lfr(5000)
    yield _compare("infomap", graph, "infomap", _infomap)
    for name, method in _IN_IGRAPH.items():
        yield _compare(name, graph, "igraph", partial(_igraph, method))
    resolution = {"resolution": 0.1}
    potts = partial(_igraph, lambda network: network.community_leiden("CPM", **resolution))
    yield _compare("cpm", graph, "igraph", potts, **resolution)
    by_leidenalg = partial(
        leidenalg.find_partition, partition_type=leidenalg.ModularityVertexPartition, seed=SEED
    )
    yield _compare("leiden", graph, "leidenalg", partial(_igraph, by_leidenalg), library="leidenalg")

    # These cannot take 5,000 nodes in a minute, or at all.
    full = os.environ.get("PERF_FULL") == "1"
    spinglass = partial(_igraph, igraph.Graph.community_spinglass)
    yield _compare("spinglass", graph if full else _lfr(200), "igraph", spinglass, spins=25)
    betweenness = partial(_igraph, lambda network: network.community_edge_betweenness().as_clustering())
    yield _compare(
        "edge_betweenness", _lfr(100, max_degree=25, max_size=30, mean_degree=12), "igraph", betweenness
    )
    small = Graph.from_edges(igraph.Graph.Famous("Zachary").get_edgelist())
    yield _compare("optimal", small, "igraph", partial(_igraph, igraph.Graph.community_optimal_modularity))


_IN_IGRAPH: dict[str, Callable[[igraph.Graph], igraph.VertexClustering]] = {
    "louvain": lambda network: network.community_multilevel(),
    "leiden": lambda network: network.community_leiden("modularity"),
    "fast_greedy": lambda network: network.community_fastgreedy().as_clustering(),
    "leading_eigenvector": lambda network: network.community_leading_eigenvector(),
    "walktrap": lambda network: network.community_walktrap().as_clustering(),
    "label_propagation": lambda network: network.community_label_propagation(),
}


def _lfr(nodes: int, **params: Any) -> Graph:
    return generate(
        BENCHMARKS["lfr"], NETWORK_SEED, BENCHMARKS["lfr"].check({"nodes": nodes, "mu": 0.3, **params})
    ).graph


def _igraph(method: Callable[[igraph.Graph], igraph.VertexClustering], graph: Graph) -> list[int]:
    random.seed(SEED)
    return method(igraph.Graph(graph.n_nodes, zip(*graph.edges.T.tolist(), strict=True))).membership


def _infomap(graph: Graph) -> list[int]:
    network = infomap.Network().add_nodes(range(graph.n_nodes)).add_links(graph.edges)
    modules = infomap.run(network, two_level=True, num_trials=10, seed=SEED, num_threads=1).modules()
    return [modules[node] for node in range(graph.n_nodes)]


def _compare(
    name: str, graph: Graph, peer: str, library: Callable[[Graph], list[int]], /, **params: Any
) -> Row:
    algorithm = ALGORITHMS[name]
    adapter: Callable[[], Answer] = partial(call, algorithm, graph, SEED, algorithm.check(params))
    answers, labels = [], []
    calls = lambda: answers.append(adapter()), lambda: labels.append(library(graph))
    first = best_times(*calls, repeats=1)
    repeats = int(np.clip(2 / sum(first), 1, 20))
    ours, theirs = np.minimum(first, best_times(*calls, repeats=repeats))
    answer = answers[0].usual if isinstance(answers[0], Hierarchy) else answers[0]
    verdict = "the same answer" if answer == Partition.from_labels(labels[0]) else "ANOTHER ANSWER"
    measured = f"{verdict}, in {ours / theirs:.2f} of the time ({ours:.3g} s against {theirs:.3g} s)"
    return Row(f"{name}, {graph.n_nodes:,} nodes", peer, measured, TARGET)
