import math
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy.stats import false_discovery_control, fisher_exact

from harness.analysis.coherence import coherence
from harness.analysis.enrichment import enrich
from harness.core.errors import InputError
from harness.core.partition import Cover, Partition
from harness.formats.annotations import Annotations

nodes = st.integers(0, 11)
covers = st.lists(st.sets(nodes, min_size=1), max_size=4).map(lambda groups: Cover.from_groups(groups, 12))
# Names from 12 on are not nodes, and a name may be repeated.
term_sets = st.dictionaries(st.sampled_from("pqrs"), st.lists(st.integers(0, 14))).map(
    lambda sets: {"t": [0], **sets}
)
HALVES = Partition.from_labels([0, 0, 0, 1, 1, 1]).named(tuple("abcdef"))


@given(covers, term_sets, st.sampled_from(["annotated", "nodes", [0, 1, 2, 3, 3, 4, 5, 12, 13, 20]]))
def test_equal_to_fishers_test_and_its_correction(cover, sets, background):
    result = enrich(cover, Annotations.of(sets), background=background)
    named = set().union(*sets.values())
    universe = {"annotated": named & set(range(12)), "nodes": set(range(12))}.get(str(background)) or set(
        background
    )
    tests = {}
    for number, community in enumerate(cover.communities):
        for term, holders in sets.items():
            if (inside := community & universe) and (marked := set(holders) & universe):
                cells = [
                    [len(inside & marked), len(inside - marked)],
                    [len(marked - inside), len(universe - inside - marked)],
                ]
                fold = len(inside & marked) / len(inside) / (len(marked) / len(universe))
                p = fisher_exact(cells, alternative="greater").pvalue
                tests[number, term] = [cells[0][0], len(inside), len(marked), len(universe), fold, p]
    for test, q in zip(
        tests.values(), false_discovery_control([test[-1] for test in tests.values()]), strict=True
    ):
        test.append(q)

    columns = ["overlap", "community_size", "term_size", "background_size", "fold", "p", "q"]
    table = result.table.set_index(["community", "term"])[columns]
    assert {key: list(row) for key, row in table.iterrows()} == {
        key: approx(test) for key, test in tests.items() if test[0]
    }
    assert table.p.is_monotonic_increasing and result.n_tests == len(tests)
    assert set(result.unmatched) == set(map(str, named - universe - set(range(12))))
    assert result.background.startswith(f"the {len(universe)} ")


def test_a_p_value_too_small_for_a_float_keeps_its_logarithm():
    halves = Partition.from_labels(np.arange(4000) // 2000)
    best = enrich(halves, Annotations.of({"first": range(2000)}), background="nodes").table.iloc[0]
    assert best.p == 0 and best.log10_p == approx(-math.log10(math.comb(4000, 2000)))
    assert best.log10_q == approx(best.log10_p + math.log10(2))


def test_nothing_in_common_is_an_error_that_shows_both_sides():
    with pytest.raises(InputError, match="they have 'A', 'B', and the nodes are 'a', 'b', 'c' and 3 more"):
        enrich(HALVES, Annotations.of({"t": ["A", "B"]}))
    with pytest.raises(InputError, match="no name in the background"):
        enrich(HALVES, Annotations.of({"t": ["a"]}), background=["A"])
    with pytest.raises(InputError, match="did you mean 'nodes'"):
        enrich(HALVES, Annotations.of({"t": ["a"]}), background="node")


def mean_jaccard(group, sets):
    terms = [own for node in group if (own := {term for term in sets if node in sets[term]})]
    similarities = [len(one & other) / len(one | other) for one, other in combinations(terms, 2)]
    return np.mean(similarities) if similarities else np.nan


@given(covers, term_sets)
def test_coherence_pair_by_pair(cover, sets):
    table = coherence(cover, Annotations.of(sets), draws=3, largest_test=4)
    expected = [mean_jaccard(group, sets) for group in cover.communities]
    np.testing.assert_allclose(table.coherence, expected)
    assert table.p.isna().tolist() == np.isnan(expected).tolist()


def test_random_groups_approach_the_law_of_all_groups():
    sets = {"x": list("abc"), "y": list("abd"), "z": list("def"), "w": list("ae")}
    everyone = np.array([mean_jaccard(group, sets) for group in combinations("abcdef", 3)])
    table = coherence(HALVES, Annotations.of(sets), draws=2000, seed=1)
    for row in table.itertuples():
        assert (row.random_mean, row.random_sd) == approx((everyone.mean(), everyone.std()), abs=0.01)
        assert row.p == approx(np.mean(everyone >= row.coherence - 1e-12), abs=0.03)
    first, again, other = (coherence(HALVES, Annotations.of(sets), draws=50, seed=seed) for seed in (1, 1, 2))
    assert first.equals(again) and not first.equals(other)


def test_a_large_community_is_tested_on_a_sample():
    halves = Partition.from_labels(np.arange(200) // 100)
    sets = {"first": range(100), "second": range(100, 200)}
    row = coherence(halves, Annotations.of(sets), draws=99, largest_test=30).iloc[0]
    assert (row.annotated, row.tested, row.coherence, row.p) == (100, 30, 1, 0.01)
