"""Each adapter against its library, called by hand, and the traps of those libraries."""

import random
from dataclasses import replace
from functools import partial
from itertools import product

import igraph
import infomap
import leidenalg
import networkx as nx
import numpy as np
import pytest
from hypothesis import given

from harness.core.errors import Unsupported
from harness.core.graph import Graph
from harness.core.partition import Partition
from tests.algorithms.running import answer, detect
from tests.graphs import cliques, from_networkx, karate, ring, small_graphs

TANGLE = from_networkx(nx.connected_watts_strogatz_graph(40, 4, 0.3, seed=1))
WEIGHTED = replace(TANGLE, weights=np.resize([0.5, 1.5], TANGLE.n_edges))  # a mean of 1

IN_IGRAPH = {
    "louvain": lambda graph, weights: graph.community_multilevel(weights),
    "leiden": lambda graph, weights: graph.community_leiden("modularity", weights),
    "fast_greedy": lambda graph, weights: graph.community_fastgreedy(weights).as_clustering(),
    "leading_eigenvector": lambda graph, weights: graph.community_leading_eigenvector(weights=weights),
    "walktrap": lambda graph, weights: graph.community_walktrap(weights).as_clustering(),
    "label_propagation": lambda graph, weights: graph.community_label_propagation(weights),
    "spinglass": lambda graph, weights: graph.community_spinglass(weights=weights),
    "edge_betweenness": lambda graph, weights: graph.community_edge_betweenness(
        weights=weights
    ).as_clustering(),
}


def modularity(graph, partition):
    return nx.community.modularity(graph.to_networkx(), partition.communities)


def counts(hierarchy):
    return [hierarchy.level(index).n_communities for index in range(hierarchy.n_levels)]


@pytest.mark.parametrize("graph", [TANGLE, WEIGHTED], ids=["plain", "weighted"])
@pytest.mark.parametrize("name", IN_IGRAPH)
def test_igraph_gives_the_same_answer_at_the_same_seed(name, graph):
    ours = detect(name, graph, seed=7)
    random.seed(7)
    theirs = IN_IGRAPH[name](graph.to_igraph(), "weight" if graph.weighted else None)
    assert ours == Partition.from_labels(theirs.membership)


@pytest.mark.parametrize("graph", [TANGLE, WEIGHTED], ids=["plain", "weighted"])
def test_infomap_and_leidenalg_give_the_same_answer_at_the_same_seed(graph):
    modules = infomap.run(graph.to_networkx(), two_level=True, num_trials=10, seed=7).modules()
    assert detect("infomap", graph, seed=7) == Partition.from_labels([modules[node] for node in range(40)])
    settings = {"weights": "weight" if graph.weighted else None, "seed": 7}
    theirs = leidenalg.find_partition(graph.to_igraph(), leidenalg.ModularityVertexPartition, **settings)
    assert detect("leiden", graph, seed=7, library="leidenalg") == Partition.from_labels(theirs.membership)
    theirs = leidenalg.find_partition(
        graph.to_igraph(), leidenalg.CPMVertexPartition, resolution_parameter=0.2, **settings
    )
    ours = detect("cpm", graph, seed=7, library="leidenalg", resolution=0.2)
    assert ours == Partition.from_labels(theirs.membership)


@pytest.mark.parametrize(
    ("name", "params"),
    [
        ("infomap", {"trials": 1}),
        ("louvain", {}),
        ("leiden", {}),
        ("leiden", {"library": "leidenalg"}),
        ("cpm", {}),
        ("label_propagation", {}),
        ("spinglass", {"spins": 5}),
        ("spectral", {"k": 12, "restarts": 1}),
    ],
)
def test_seeds_reach_the_library(name, params):
    graph = from_networkx(nx.random_regular_graph(3, 30, seed=1))
    first, again, *others = (detect(name, graph, seed, **params) for seed in (1, 1, 2, 3))
    assert first == again
    assert any(other != first for other in others)


def test_a_user_of_igraph_sees_no_change_in_its_random_numbers():
    random.seed(5)
    expected = igraph.Graph.Erdos_Renyi(30, m=40).get_edgelist()
    random.seed(5)
    detect("louvain", TANGLE)
    assert igraph.Graph.Erdos_Renyi(30, m=40).get_edgelist() == expected


def test_infomap_returns_the_finest_level():
    assert detect("infomap", ring(64, 4)).n_communities == 64
    nested = answer("infomap", ring(64, 4), two_level=False)
    assert counts(nested)[0] == nested.usual.n_communities == 64 > counts(nested)[-1]


def test_louvain_keeps_its_passes_and_answers_with_the_last():
    levels = answer("louvain", ring(64, 4))
    assert counts(levels)[0] == 64 > counts(levels)[-1] == levels.usual.n_communities


def test_cpm_leaves_the_choice_of_resolution_to_surprise():
    levels = answer("cpm", ring(64, 4))
    assert levels.usual is None and levels.n_levels > 1
    assert detect("cpm", ring(64, 4)).sizes.tolist() == [4] * 64


def test_leading_eigenvector_keeps_each_split():
    levels = answer("leading_eigenvector", karate())
    assert counts(levels) == [4, 3, 2, 1]
    for count in (2, 3):
        theirs = karate().to_igraph().community_leading_eigenvector(count)
        assert levels.level(4 - count) == Partition.from_labels(theirs.membership)
    assert counts(answer("leading_eigenvector", cliques(4, 3, 1))) == [3]


def test_leading_eigenvector_starts_again_when_the_eigensolver_fails(monkeypatch):
    class FailsOnce:
        failures = [igraph.InternalError("ARPACK did not converge")]  # noqa: RUF012

        def community_leading_eigenvector(self, network, *args, **options):
            if self.failures:
                raise self.failures.pop()
            return igraph._igraph.GraphBase.community_leading_eigenvector(network, *args, **options)

    monkeypatch.setattr(igraph, "GraphBase", FailsOnce())
    assert detect("leading_eigenvector", karate()).n_communities == 4


@pytest.mark.parametrize("name", ["fast_greedy", "walktrap", "edge_betweenness"])
@given(graph=small_graphs(weighted=True))
def test_a_tree_answers_with_its_level_of_highest_modularity(name, graph):
    tree = answer(name, graph)
    assert counts(tree)[-1] == graph.components().max() + 1
    if graph.n_edges:
        best = max(modularity(graph, tree.level(index)) for index in range(tree.n_levels))
        assert modularity(graph, tree.usual) == pytest.approx(best, abs=1e-9)


def test_fast_greedy_on_weighted_karate_has_the_published_sizes():
    edges = np.array(list(nx.karate_club_graph().edges(data="weight")))
    found = detect("fast_greedy", Graph.from_edges(edges[:, :2], weights=edges[:, 2]))
    assert sorted(found.sizes) == [5, 11, 18]


def test_edge_betweenness_cuts_the_light_edges():
    cycle = Graph.from_edges([(node, (node + 1) % 6) for node in range(6)], weights=[1, 9, 9, 1, 9, 9])
    assert detect("edge_betweenness", cycle).communities == [{0, 4, 5}, {1, 2, 3}]


def test_spinglass_is_not_capped_at_25_communities():
    assert detect("spinglass", ring(28, 7)).n_communities > 25


def test_spinglass_judges_a_component_by_the_whole_graph():
    cycle = nx.cycle_graph(6)
    assert detect("spinglass", from_networkx(cycle)).n_communities > 1
    beside_a_clique = from_networkx(nx.disjoint_union(cycle, nx.complete_graph(12)))
    assert detect("spinglass", beside_a_clique).sizes.tolist() == [6, 12]


@pytest.mark.parametrize("unit", [1e-10, 1e4])
@pytest.mark.parametrize("name", ["spinglass", "leading_eigenvector"])
def test_the_unit_of_weight_does_not_matter(name, unit):
    found = detect(name, replace(karate(), weights=np.full(78, unit)))
    assert modularity(karate(), found) > 0.39


@pytest.mark.parametrize("unit", [1e-300, 1e-170, 1e170, 1e305])
@pytest.mark.parametrize(
    ("name", "params"),
    [*((name, {}) for name in IN_IGRAPH if name != "spinglass"), ("leiden", {"library": "leidenalg"})],
)
def test_an_extreme_unit_of_weight_gives_the_same_answer(name, params, unit):
    counts = from_networkx(nx.karate_club_graph()).derive(weights=np.resize([1.0, 2, 3, 7], 78))
    assert detect(name, counts.derive(weights=counts.weights * unit), **params) == detect(
        name, counts, **params
    )


@pytest.mark.parametrize("unit", [1e-170, 1, 1e170])
@pytest.mark.parametrize("library", ["igraph", "leidenalg", "native"])
def test_the_resolution_of_cpm_is_in_the_unit_of_weight(library, unit):
    graph = ring(6).derive(weights=np.full(66, 3 * unit))
    assert detect("cpm", graph, resolution=2.9 * unit, library=library).n_communities == 6
    assert detect("cpm", graph, resolution=3.1 * unit, library=library).n_communities == 30


@pytest.mark.parametrize("library", ["igraph", "leidenalg"])
def test_leiden_maximises_directed_modularity(library):
    arcs = [(0, 2), (1, 3), (4, 0), (4, 1), (4, 5), (5, 3), (5, 6), (6, 1), (6, 4), (6, 5)]
    graph = Graph.from_edges(arcs, directed=True)
    quality = partial(nx.community.modularity, graph.to_networkx())
    best = max(quality(Partition.from_labels([0, *rest]).communities) for rest in product(range(3), repeat=6))

    def best_found(given):
        return max(
            quality(detect("leiden", given, seed, library=library).communities) for seed in range(1, 9)
        )

    assert best_found(graph) == pytest.approx(best)
    assert best_found(graph.undirected()) < best - 0.001


def test_both_libraries_reach_the_same_directed_modularity_with_weights():
    rng = np.random.default_rng(1)
    arcs = np.argwhere(rng.random((150, 150)) < np.outer(*rng.pareto(1.5, (2, 150)) + 0.3) / 100)
    graph = Graph.from_edges(arcs, 150, weights=rng.integers(1, 4, len(arcs)), directed=True)
    ours, theirs = (
        modularity(graph, detect("leiden", graph, library=each)) for each in ("igraph", "leidenalg")
    )
    assert ours == pytest.approx(theirs, abs=0.01)


def test_optimal_reaches_the_known_maximum():
    assert modularity(karate(), detect("optimal", karate())) == pytest.approx(0.419790, abs=1e-6)


def test_slow_methods_refuse_large_graphs():
    with pytest.raises(Unsupported, match="200 nodes, while max_nodes is 120"):
        detect("optimal", ring(40))
    with pytest.raises(Unsupported, match="11,175 edges, while max_edges is 10,000"):
        detect("edge_betweenness", cliques(150))


def test_walktrap_refuses_what_memory_cannot_hold(monkeypatch):
    monkeypatch.setattr("harness.core.resources.machine_memory", lambda: 10**6)
    assert detect("walktrap", ring(200)).n_communities > 1
    with pytest.raises(Unsupported, match="walktrap needs"):
        detect("walktrap", from_networkx(nx.star_graph(1000)))
