import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from harness.core.graph import Graph
from harness.metrics.combinatorics import log_choose
from harness.metrics.surprise import exact_surprise
from tests.graphs import cliques, karate, karate_factions, two_triangles
from tests.metrics.cases import value

SPLIT = [0, 0, 0, 1, 1, 1]


def by_big_integers(n_pairs, n_edges, inner_pairs, inner_edges):
    counts = range(inner_edges, min(inner_pairs, n_edges) + 1)
    ways = sum(math.comb(inner_pairs, j) * math.comb(n_pairs - inner_pairs, n_edges - j) for j in counts)
    return math.log10(math.comb(n_pairs, n_edges)) - math.log10(ways)


@settings(max_examples=150)
@given(st.data(), st.sampled_from([10, 400, 10**6, 5 * 10**11, 10**15]))
def test_surprise_equals_exact_arithmetic(data, n_pairs):
    n_edges, inner_pairs = data.draw(st.integers(0, min(n_pairs, 150))), data.draw(st.integers(0, n_pairs))
    inner_edges = data.draw(st.integers(max(0, n_edges + inner_pairs - n_pairs), min(n_edges, inner_pairs)))
    counts = n_pairs, n_edges, inner_pairs, inner_edges
    assert exact_surprise(*counts) == approx(by_big_integers(*counts), abs=1e-10)


@pytest.mark.parametrize("inner_edges", [0, 60, 99, 100, 101, 140, 400])
def test_surprise_on_both_sides_of_the_mean(inner_edges):
    counts = 4000, 400, 1000, inner_edges
    assert exact_surprise(*counts) == approx(by_big_integers(*counts), abs=1e-11)


def test_log_choose_keeps_its_digits():
    for total in (1, 29, 30, 61, 1000, 5 * 10**11):
        for chosen in {0, 1, min(total, 29), min(total, 31), total - 1, total}:
            assert log_choose(total, chosen) == approx(math.log(math.comb(total, chosen)), rel=1e-13)


def test_known_values_of_surprise():
    assert value("surprise", two_triangles(), SPLIT) == approx(2.854306, abs=1e-6)
    assert value("surprise", cliques(3, 3), SPLIT) == approx(3.6994, abs=1e-4)
    assert value("surprise", cliques(*[32] * 16), np.arange(512) // 32) == approx(12996.0835155, abs=1e-7)
    factions = karate_factions()
    assert value("surprise", karate(), factions) == approx(13.6130, abs=1e-4)
    assert value("asymptotic_surprise", karate(), factions) == approx(25.77, abs=0.01)
    factions[8] = 0
    assert value("surprise", karate(), factions) == approx(12.7912, abs=1e-4)


@pytest.mark.parametrize("name", ["surprise", "asymptotic_surprise", "significance"])
def test_trivial_partitions_and_graphs_score_zero(name):
    assert value(name, karate(), [0] * 34) == value(name, karate(), range(34)) == 0
    assert value(name, Graph.from_edges([], 6), SPLIT) == value(name, cliques(6), SPLIT) == 0


def test_sparse_communities_are_never_rewarded():
    bipartite = Graph.from_edges([(left, right) for left in range(3) for right in range(3, 6)])
    assert str(value("surprise", bipartite, SPLIT)) == "0.0"
    assert value("significance", bipartite, SPLIT) < 0
    assert value("asymptotic_surprise", two_triangles(), [0, 1, 2, 0, 1, 2]) == approx(-1.562005, abs=1e-6)


def test_only_the_asymptotic_form_uses_weights():
    plain = two_triangles()
    weighted = Graph.from_edges(
        plain.edges, weights=[1 if edge == [2, 3] else 2 for edge in plain.edges.tolist()]
    )
    assert value("asymptotic_surprise", plain, SPLIT) == approx(3.137756, abs=1e-6)
    assert value("asymptotic_surprise", weighted, SPLIT) == approx(7.980853, abs=1e-6)
    for name, expected in {
        "surprise": 2.854306,
        "significance": 4.572840,
        "description_length": 10.540064,
    }.items():
        assert value(name, plain, SPLIT) == value(name, weighted, SPLIT) == approx(expected, abs=1e-6)


def test_known_description_lengths():
    assert value("description_length", two_triangles(), [0] * 6) == approx(10.5613, abs=1e-4)
    assert value("description_length", karate(), karate_factions()) == approx(224.6285, abs=1e-4)
    assert value("description_length", karate(), [0] * 34) == approx(226.7049, abs=1e-4)


def test_a_million_nodes_in_pairs():
    nodes = np.arange(10**6)
    matching = Graph.from_edges(nodes.reshape(-1, 2))
    n_pairs, n_edges = math.comb(10**6, 2), 500_000
    expected = np.log10((n_pairs - nodes[:n_edges]) / (1 + nodes[:n_edges])).sum()
    assert value("surprise", matching, nodes // 2) == approx(expected, rel=1e-13)
    assert value("surprise", matching, nodes // 500_000) == approx(n_edges * math.log10(2), rel=1e-5)
    assert value("modularity", matching, nodes // 500_000) == approx(0.5)
