import math

import infomap
import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from pytest import approx
from sklearn.metrics import silhouette_score

from harness.core.graph import Graph
from harness.metrics import workload
from harness.metrics.silhouette import hop_distances, mean_silhouette
from tests.graphs import cliques, karate, karate_factions, ring, two_triangles
from tests.metrics.cases import partitioned_graphs, value

SPLIT = [0, 0, 0, 1, 1, 1]


@pytest.mark.parametrize(
    ("name", "expected"),
    {
        "modularity": 5 / 14, "codelength": 2.320730, "silhouette": 0.55, "coverage": 6 / 7,
        "conductance": 1 / 7, "evenness": 1, "covered": 1, "mean_memberships": 1,
    }.items(),
)  # fmt: skip
def test_two_triangles(name, expected):
    assert value(name, two_triangles(), SPLIT) == approx(expected, abs=1e-6)


def test_other_known_values():
    assert value("codelength", two_triangles(), [0] * 6) == approx(2.556657, abs=1e-6)
    assert value("modularity", ring(6), np.arange(30) // 5) == approx(0.742424, abs=1e-6)
    assert value("evenness", cliques(4), [0, 0, 1, 2]) == approx(1.5 / math.log2(3))


@pytest.mark.parametrize("unit", [1, 1e-200, 1e200])
def test_modularity_uses_weights_in_any_unit(unit):
    path = Graph.from_edges([(0, 1), (1, 2), (2, 3)], weights=[3 * unit, unit, 3 * unit])
    assert value("modularity", path, [0, 0, 1, 1]) == approx(5 / 14)
    assert value("modularity", path.unweighted(), [0, 0, 1, 1]) == approx(1 / 6)


@given(partitioned_graphs().filter(lambda case: case[0].n_edges))
def test_agreement_with_igraph_and_networkx(case):
    graph, partition = case
    expected = graph.to_igraph().modularity(partition.labels.tolist(), graph.edge_weights.tolist())
    assert value("modularity", graph, partition) == approx(expected, abs=1e-12)
    theirs = graph.to_networkx()
    inner = sum(theirs.subgraph(group).size("weight") for group in partition.communities)
    assert value("coverage", graph, partition) == approx(inner / theirs.size("weight"))
    linked = [group for group in partition.communities if nx.volume(theirs, group)]
    if len(linked) > 1:
        expected = np.mean([nx.conductance(theirs, group, weight="weight") for group in linked])
        assert value("conductance", graph, partition) == approx(expected, abs=1e-12)
    else:
        assert value("conductance", graph, partition) is None


@pytest.mark.parametrize("weighted", [False, True])
def test_codelength_equals_infomap(weighted):
    rng = np.random.default_rng(1)
    graph = Graph.from_edges(karate().edges, weights=rng.uniform(0.1, 5, 78) if weighted else None)
    for labels in (karate_factions(), rng.integers(0, 6, 34)):
        theirs = infomap.Infomap("--two-level --silent --no-infomap")
        theirs.add_links(list(zip(*graph.edges.T.tolist(), graph.edge_weights.tolist(), strict=True)))
        result = theirs.run(initial_partition=dict(enumerate(labels.tolist())))
        assert value("codelength", graph, labels) == approx(result.codelength, abs=1e-9)


@given(partitioned_graphs().filter(lambda case: 1 < case[1].n_communities < case[0].n_nodes))
def test_silhouette_equals_scikit_learn(case):
    graph, partition = case
    distances = np.array(graph.to_igraph().distances(), float)
    distances[np.isinf(distances)] = distances[np.isfinite(distances)].max() + 1
    expected = approx(silhouette_score(distances, partition.labels, metric="precomputed"), abs=1e-12)
    assert np.array_equal(hop_distances(graph), distances)
    assert value("silhouette", graph, partition) == expected
    assert mean_silhouette(hop_distances(graph), partition.labels) == expected


@pytest.mark.parametrize("n_edges", [0, 100, 200, 3000])
def test_distances_from_more_sources_than_a_word_has_bits(n_edges):
    graph = Graph.from_edges(np.random.default_rng(1).integers(150, size=(n_edges, 2)), 150)
    distances = np.array(graph.to_igraph().distances(), float)
    distances[np.isinf(distances)] = distances[np.isfinite(distances)].max() + 1
    assert np.array_equal(hop_distances(graph), distances)


def test_silhouette_in_blocks_finds_the_longest_path_in_any_of_them(monkeypatch):
    monkeypatch.setattr(workload, "BLOCK_ENTRIES", 10)
    graph = Graph.from_edges([(0, 1), (2, 3), (3, 4), (4, 5), (5, 6)])
    labels = [0, 0, 0, 1, 1, 1, 1]
    assert value("silhouette", graph, labels) == approx(mean_silhouette(hop_distances(graph), labels))


def test_what_is_undefined_is_null():
    for name in ("modularity", "codelength", "coverage", "conductance"):
        assert value(name, Graph.from_edges([], 6), SPLIT) is None
    for name in ("silhouette", "conductance", "evenness"):
        assert value(name, two_triangles(), [0] * 6) is None
    assert value("silhouette", Graph.from_edges([], 200_000), np.arange(200_000) % 2) is None
