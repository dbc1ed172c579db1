from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from harness.analysis import statistics


@given(st.lists(st.integers(-4, 4), min_size=1, max_size=9))
def test_wilcoxon_counts_every_change_of_signs(differences):
    kept = np.array([difference for difference in differences if difference])
    ranks = stats.rankdata(np.abs(kept))
    observed = abs(np.sign(kept) @ ranks)
    extreme = [abs(np.dot(signs, ranks)) >= observed for signs in product((-1, 1), repeat=len(kept))]
    assert statistics.wilcoxon(np.array(differences, float)) == pytest.approx(np.mean(extreme))


@pytest.mark.parametrize(("count", "method"), [(40, "exact"), (300, "approx")])
def test_wilcoxon_agrees_with_scipy(count, method):
    differences = np.random.default_rng(1).normal(0.2, size=count)
    expected = stats.wilcoxon(differences, method=method).pvalue
    assert statistics.wilcoxon(differences) == pytest.approx(expected)


def test_friedman_agrees_with_scipy_when_there_are_ties():
    scores = np.random.default_rng(2).integers(4, size=(12, 5))
    ranks = np.array([statistics.ranks(block) for block in scores])
    assert statistics.friedman(ranks) == pytest.approx(stats.friedmanchisquare(*scores.T).pvalue)
    assert statistics.friedman(np.full((6, 3), 2.0)) == 1


def test_holm():
    adjusted = statistics.holm(np.array([0.09375, 0.03125, 0.0625]))
    assert adjusted.tolist() == [0.125, 0.09375, 0.125]


@pytest.mark.parametrize("n_algorithms", [2, 3, 5, 10, 14])
def test_the_replicates_needed_are_the_fewest_that_can_show_a_difference(n_algorithms):
    needed, n_pairs = statistics.replicates_needed(n_algorithms), n_algorithms * (n_algorithms - 1) / 2
    least = [n_pairs * statistics.wilcoxon(np.arange(1.0, count + 1)) for count in (needed, needed - 1)]
    assert least[0] <= 0.05 < least[1]


def test_student_margin_skips_missing_values():
    margins = statistics.student_margin(np.array([[1, 2, 4, np.nan], [1, np.nan, np.nan, np.nan]]))
    assert margins[0] == pytest.approx(stats.t.ppf(0.975, 2) * stats.sem([1, 2, 4]))
    assert np.isnan(margins[1])


def test_bootstrap_intervals_of_ten_replicates_cover_the_mean():
    samples = np.random.default_rng(3).normal(size=(400, 10))
    covered = [low < 0 < high for low, high in map(statistics.bootstrap_interval, samples)]
    assert 0.92 < np.mean(covered) < 0.98
