from itertools import combinations_with_replacement

import numpy as np
import pytest
from scipy.stats import entropy, ks_2samp

from harness.benchmarks.broken_stick import broken_stick
from harness.core.errors import InputError
from tests.benchmarks.making import make


def evenness(sizes):
    return entropy(sizes, base=np.shape(sizes)[-1], axis=-1)


def sticks_by_rejection(n_nodes, n_groups, count):
    cuts = np.sort(np.random.default_rng(0).integers(n_nodes + 1, size=(count, n_groups - 1)))
    sizes = np.diff(cuts, prepend=0, append=n_nodes)
    return sizes[sizes.min(axis=1) >= 2]


@pytest.mark.parametrize(("pielou", "largest", "edges"), [(0.75, 196, 25_000), (0.5, 354, 63_700)])
def test_the_published_settings_are_disjoint_cliques(pielou, largest, edges):
    network = make("rc", pielou=pielou, largest=largest)
    sizes = network.truth.sizes
    assert (sizes.sum(), len(sizes), sizes.max()) == (512, 16, largest)
    assert network.realised["pielou"] == pytest.approx(evenness(sizes))
    assert evenness(sizes) == pytest.approx(pielou, abs=0.005)
    assert network.realised["mixing"] == 0
    assert network.graph.n_edges == (sizes * (sizes - 1) // 2).sum() == pytest.approx(edges, rel=0.05)


def test_equal_and_pinned_sizes():
    assert make("rc", pielou=1).truth.sizes.tolist() == [32] * 16
    assert sorted(make("rc", sizes=[5, 2, 9], nodes=16).truth.sizes) == [2, 5, 9]


@pytest.mark.parametrize("pielou", [None, 0.8])
def test_sizes_follow_the_broken_stick_given_the_request(pielou):
    expected = sticks_by_rejection(512, 16, 100_000)
    if pielou:
        expected = expected[abs(evenness(expected) - pielou) <= 0.005]
    rng = np.random.default_rng(1)
    drawn = np.array([broken_stick(512, 16, pielou, None, rng) for _ in range(40 if pielou else 1000)])
    for summary in (np.max, np.median):
        assert ks_2samp(summary(drawn, axis=1), summary(expected, axis=1), method="asymp").pvalue > 0.001


@pytest.mark.parametrize(("n_nodes", "n_groups", "largest"), [(9, 2, None), (24, 4, None), (30, 5, 12)])
def test_a_request_is_refused_only_if_no_sizes_meet_it(n_nodes, n_groups, largest, monkeypatch):
    monkeypatch.setattr("harness.benchmarks.broken_stick._walk", lambda sizes, *_: sizes)
    every = combinations_with_replacement(range(2, (largest or n_nodes) + 1), n_groups)
    possible = evenness([sizes for sizes in every if sum(sizes) == n_nodes and largest in (None, sizes[-1])])
    for pielou in np.arange(0.4, 1, 0.0037):
        request = (n_nodes, n_groups, pielou, largest, np.random.default_rng(1))
        if np.any(abs(possible - pielou) <= 0.005):
            sizes = broken_stick(*request)
            assert (sum(sizes), len(sizes)) == (n_nodes, n_groups)
            assert min(sizes) >= 2
            assert evenness(sizes) == pytest.approx(pielou, abs=0.005)
        else:
            with pytest.raises(InputError, match=f"from {possible.min():.3f} to {possible.max():.3f}"):
                broken_stick(*request)


@pytest.mark.parametrize(
    ("n_nodes", "n_groups", "pielou"), [(512, 16, 0.14), (512, 16, 0.999), (10**5, 2000, 0.3)]
)
def test_sizes_that_no_stick_would_give(n_nodes, n_groups, pielou):
    sizes = broken_stick(n_nodes, n_groups, pielou, None, np.random.default_rng(1))
    assert sum(sizes) == n_nodes
    assert min(sizes) >= 2
    assert evenness(sizes) == pytest.approx(pielou, abs=0.005)


@pytest.mark.parametrize(
    ("params", "cause"),
    [
        ({"pielou": 0.1}, "from 0.138 to 1.000"),
        ({"pielou": 1, "largest": 196}, "largest 196, pielou can be from"),
        ({"largest": 20}, "between 32 and 482"),
        ({"nodes": 20}, "at least 32 nodes"),
        ({"sizes": [3, 4], "nodes": 512}, "sizes give 7"),
        ({"nodes": 10**8}, "GB"),
    ],
)
def test_impossible_requests_say_what_would_do(params, cause):
    with pytest.raises(InputError, match=cause):
        make("rc", **params)
