from itertools import combinations

import numpy as np
import pytest

from harness.benchmarks.agm import agm
from harness.benchmarks.blocks import sbm
from harness.core.errors import InputError
from harness.core.partition import Cover
from tests.benchmarks.making import assert_simple, edge_set, make


def assert_link_frequencies(draw, expected, n_draws=400):
    """Each pair's frequency is within four standard errors, which for 0 and 1 means exactly."""
    rng, counts = np.random.default_rng(1), np.zeros_like(expected)
    for _ in range(n_draws):
        counts[tuple(draw(rng).graph.edges.T)] += 1
    expected = np.triu(expected, 1)
    assert np.all(abs(counts / n_draws - expected) <= 4 * np.sqrt(expected * (1 - expected) / n_draws))


@pytest.mark.parametrize(
    ("params", "matrix"),
    [
        ({"p_in": [0.5, 1.0, 0.1], "p_out": 0.3}, [[0.5, 0.3, 0.3], [0.3, 1, 0.3], [0.3, 0.3, 0.1]]),
        ({}, [[0, 0.8, 0.45], [0.8, 0.6, 1], [0.45, 1, 0.2]]),
    ],
)
def test_each_pair_has_its_block_probability(params, matrix):
    labels = np.repeat([0, 1, 2], [3, 2, 4])
    params = params or {"matrix": matrix}
    assert_link_frequencies(
        lambda rng: sbm(rng, sizes=[3, 2, 4], **params), np.array(matrix)[labels][:, labels]
    )


def test_group_probabilities():
    truth = make("sbm", nodes=20_000, probabilities=[0.1, 0, 0.9], p_in=0, p_out=0).truth
    assert sorted(truth.sizes) == pytest.approx([2000, 18_000], abs=170)


def test_a_sparse_model_costs_only_its_edges():
    network = make("sbm", nodes=400_000, communities=40_000, p_in=0.01, p_out=1e-7)
    assert network.graph.n_edges == pytest.approx(20_000 + 8000, rel=0.03)


@pytest.mark.parametrize("mu", [0, 0.3, 1])
def test_gn_has_its_degree_and_mixing(mu):
    networks = [make("gn", seed, mu=mu) for seed in range(30)]
    assert networks[0].truth.sizes.tolist() == [32] * 4
    assert np.mean([each.realised["mean_degree"] for each in networks]) == pytest.approx(16, abs=0.25)
    assert np.mean([each.realised["mixing"] for each in networks]) == pytest.approx(mu, abs=0.01)


def test_the_random_graph_has_no_structure():
    assert make("random_graph").truth is None
    network = make("random_graph", communities=4)
    assert network.graph.n_edges == 10_000
    assert network.realised["mixing"] == pytest.approx(0.75, abs=0.02)
    assert edge_set(make("random_graph", nodes=7, mean_degree=6).graph) == set(combinations(range(7), 2))


def test_agm_gives_an_overlap_two_chances():
    groups, missed = [[0, 1, 2, 3], [2, 3, 4, 5]], np.full((7, 7), 0.9)
    for group in groups:
        missed[np.ix_(group, group)] *= 0.5
    assert_link_frequencies(lambda rng: agm(rng, nodes=7, groups=groups, p_in=0.5, p_out=0.1), 1 - missed)


def test_agm_at_probability_one_is_a_union_of_cliques():
    network = make("agm", nodes=60, communities=5, overlapping_nodes=12, memberships=3, p_in=1)
    assert_simple(network.graph)
    assert isinstance(network.truth, Cover)
    assert np.bincount(network.truth.memberships).tolist() == [0, 48, 0, 12]
    cliques = {pair for group in network.truth.groups for pair in combinations(group.tolist(), 2)}
    assert edge_set(network.graph) == cliques


def test_agm_density_falls_with_size_by_default():
    graph = make("agm", nodes=2000, overlapping_nodes=0).graph
    assert graph.n_edges == pytest.approx(10 * 19_900 * 1.3 * 200**-0.6, rel=0.03)


@pytest.mark.parametrize(
    ("name", "params", "cause"),
    [
        ("gn", {"mean_degree": 40}, "at most 31"),
        ("gn", {"nodes": 129}, "that does is 128"),
        ("sbm", {"matrix": [[0.1, 0.2], [0.3, 0.1]]}, "row 1, column 2"),
        ("sbm", {"matrix": [[0.1, 0.2], [0.2]]}, "square"),
        ("sbm", {"matrix": [[0.1]], "p_out": 0.1}, "not both"),
        ("sbm", {"matrix": [[0.1]], "sizes": [3, 4]}, "sizes gives 2, matrix gives 1"),
        ("sbm", {"probabilities": [0.5, 0.4]}, "not 0.9"),
        ("sbm", {"sizes": [3, 4], "nodes": 8}, "add up to 7"),
        ("sbm", {"nodes": 10**7}, "GB"),
        ("random_graph", {"nodes": 10}, "at most 9"),
        ("agm", {"memberships": 11}, "at most 10"),
        ("agm", {"nodes": 50}, "overlapping_nodes can be at most 50"),
        ("agm", {"groups": [[0, 500]]}, "at least 501"),
        ("agm", {"p_in": [0.5]}, "10 communities"),
    ],
)
def test_impossible_settings_say_what_would_do(name, params, cause):
    with pytest.raises(InputError, match=cause):
        make(name, **params)
