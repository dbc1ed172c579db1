from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.core.component import Metric
from harness.core.errors import InputError, Unsupported
from harness.core.graph import Graph
from harness.core.hierarchy import Dendrogram, Levels
from harness.core.partition import Partition
from harness.metrics import METRICS
from harness.metrics.cut import cut, default_criterion, level_scores
from tests.graphs import cliques, small_graphs, two_triangles
from tests.metrics.cases import value

INCREMENTAL = ["surprise", "asymptotic_surprise", "modularity", "description_length"]
TREE = Dendrogram(6, [[0, 1], [6, 2], [3, 4], [8, 5], [7, 9]])


def chain(n_nodes):
    """Each merge adds the next node."""
    return Dendrogram(n_nodes, [[n_nodes + node - 2 if node > 1 else 0, node] for node in range(1, n_nodes)])


def as_levels(tree):
    return Levels.of([tree.level(index).labels for index in range(tree.n_levels)])


@st.composite
def graphs_and_forests(draw):
    graph = draw(small_graphs(max_nodes=10, weighted=draw(st.booleans())))
    clusters, merges = list(range(graph.n_nodes)), []
    for step in range(max(0, graph.n_nodes - draw(st.integers(1, 3)))):
        merges.append([clusters.pop(draw(st.integers(0, len(clusters) - 1))) for _ in range(2)])
        clusters.append(graph.n_nodes + step)
    return graph, Dendrogram(graph.n_nodes, merges)


@given(graphs_and_forests())
def test_running_totals_equal_scoring_each_level_from_scratch(case):
    graph, tree = case
    for name in [*INCREMENTAL, "coverage", "codelength"]:
        metric = METRICS[name]
        expected = np.array([value(name, graph, tree.level(index)) for index in range(tree.n_levels)], float)
        for hierarchy in (tree, as_levels(tree)):
            np.testing.assert_allclose(level_scores(graph, hierarchy, metric), expected, atol=1e-11)
        if graph.n_edges:
            best = expected.max() if metric.higher_is_better else expected.min()
            assert value(name, graph, cut(graph, tree, metric)) == pytest.approx(best, abs=1e-11)
            assert cut(graph, tree, metric) == cut(graph, as_levels(tree), metric)


@pytest.mark.parametrize("name", INCREMENTAL)
@pytest.mark.parametrize("form", [lambda tree: tree, as_levels])
def test_ties(name, form):
    by = METRICS[name]
    assert cut(cliques(7), form(chain(7)), by).n_communities == 1
    evenly_weighted = Graph.from_edges(cliques(7).edges, weights=[1e9 / 3] * 21)
    assert cut(evenly_weighted, form(chain(7)), by).n_communities == 1
    assert cut(Graph.from_edges([], 5), form(chain(5)), by).n_communities == 5
    assert cut(cliques(1), form(chain(1)), by).n_communities == 1
    assert cut(cliques(6, 1, 1), form(chain(8)), by).sizes.tolist() == [6, 1, 1]


def test_the_usual_level_stands_unless_a_measure_is_named():
    graph, usual = two_triangles(), TREE.level(1)
    assert cut(graph, TREE).labels.tolist() == [0, 0, 0, 1, 1, 1]
    assert cut(graph, replace(TREE, usual=usual)) is usual
    assert cut(graph, replace(TREE, usual=usual), METRICS["modularity"]) == TREE.level(4)
    assert cut(graph, usual, METRICS["modularity"]) is usual


def test_a_weighted_graph_is_cut_by_its_weights():
    edges = cliques(6).edges
    graph = Graph.from_edges(edges, weights=np.where(edges[:, 0] // 3 == edges[:, 1] // 3, 9, 1))
    assert default_criterion(graph).name == "asymptotic_surprise"
    assert cut(graph, TREE) == Partition.from_labels([0, 0, 0, 1, 1, 1])
    assert cut(graph.unweighted(), TREE).n_communities == 1


def test_a_users_measure_passes_over_levels_where_it_fails():
    by = Metric(name="mine", function=lambda partition: 1 / (partition.n_communities - 2))
    assert cut(two_triangles(), TREE, by).n_communities == 3
    assert cut(two_triangles(), TREE, replace(by, higher_is_better=False)).n_communities == 1
    with pytest.raises(Unsupported, match="mine has no value at any level: ZeroDivisionError"):
        cut(two_triangles(), TREE, replace(by, function=lambda graph: 1 / 0))


@pytest.mark.parametrize(("name", "cause"), [("nmi", "sees the truth"), ("evenness", "only describes")])
def test_some_measures_cannot_choose(name, cause):
    with pytest.raises(InputError, match=cause):
        cut(two_triangles(), TREE, METRICS[name])


@pytest.mark.parametrize("merges", [[[0, 6]], [[0, 0]], [[-1, 2]], [[0, 1], [1, 2]]])
def test_a_malformed_tree_is_refused(merges):
    with pytest.raises(InputError, match="each merge"):
        cut(two_triangles(), Dendrogram(6, merges))
