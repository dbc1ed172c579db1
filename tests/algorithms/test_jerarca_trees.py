from collections import Counter
from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest
from Bio.Phylo.TreeConstruction import DistanceMatrix, DistanceTreeConstructor
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster.hierarchy import cophenet, linkage
from scipy.spatial.distance import squareform

from harness.algorithms.jerarca.distances import Rows, SecondaryDistances
from harness.algorithms.jerarca.draws import secondary_distances
from harness.algorithms.jerarca.methods import build_tree
from harness.algorithms.jerarca.midpoint import root_at_midpoint
from harness.core.hierarchy import Dendrogram
from tests.graphs import cliques

seeds = st.integers(0, 10**6)


def random_distances(seed, n_nodes, iterations=10**9, density=1.0):
    """The distances, and how many partitions separate each pair, as a square matrix."""
    rng = np.random.default_rng(seed)
    owners, partners = np.nonzero(np.tril(rng.random((n_nodes, n_nodes)) < density, -1))
    together = rng.integers(0, iterations + 1, len(owners), np.int32)
    apart = iterations * (1 - np.eye(n_nodes, dtype=np.int64))
    apart[owners, partners] = apart[partners, owners] = iterations - together
    pairs = Rows.of(owners, partners, n_nodes)
    return SecondaryDistances(pairs, together, iterations, rng.permutation(n_nodes)), apart


def measure(tree):
    """The path length between each two leaves, and for each vertex its distance to each leaf under it."""
    paths, under = np.zeros((tree.n_nodes, tree.n_nodes)), [{leaf: 0.0} for leaf in range(tree.n_nodes)]
    for pair, lengths in zip(tree.merges, tree.lengths, strict=True):
        left, right = (
            {k: v + extra for k, v in under[c].items()} for c, extra in zip(pair, lengths, strict=True)
        )
        for one in left:
            for other in right:
                paths[one, other] = paths[other, one] = left[one] + right[other]
        under.append(left | right)
    return paths, under


@given(seeds, st.integers(2, 60), st.sampled_from([0.03, 0.2, 1.0]))
def test_upgma_is_scipys_average_linkage(seed, n_nodes, density):
    distances, apart = random_distances(seed, n_nodes, density=density)
    tree, expected = build_tree(distances, "upgma"), linkage(squareform(apart / 10**9), "average")
    assert np.allclose(squareform(measure(tree)[0]), cophenet(expected), rtol=0, atol=1e-12)
    untied = expected[:, 2] < 1 - 1e-12
    assert np.array_equal(np.sort(tree.merges[untied]), expected[untied, :2])


@given(seeds, st.integers(2, 14), st.integers(1, 3), st.sampled_from([0.2, 1.0]))
def test_upgma_merges_a_closest_pair_despite_ties(seed, n_nodes, iterations, density):
    distances, apart = random_distances(seed, n_nodes, iterations, density)
    members = {node: [node] for node in range(n_nodes)}

    def mean(one, other):
        block = apart[np.ix_(members[one], members[other])]
        return Fraction(int(block.sum()), block.size)

    for name, (one, other) in enumerate(build_tree(distances, "upgma").merges, n_nodes):
        assert mean(one, other) == min(mean(*pair) for pair in combinations(members, 2))
        members[name] = members.pop(one) + members.pop(other)
    assert len(members) == 1


@given(seeds, st.integers(2, 40))
def test_neighbour_joining_is_biopythons(seed, n_nodes):
    distances, apart = random_distances(seed, n_nodes)
    rows = [(apart[node, : node + 1] / 10**9).tolist() for node in range(n_nodes)]
    expected = DistanceTreeConstructor().nj(DistanceMatrix([str(node) for node in range(n_nodes)], rows))
    expected_paths = np.zeros((n_nodes, n_nodes))
    for clade in expected.find_clades():
        inside = np.isin(range(n_nodes), [int(leaf.name) for leaf in clade.get_terminals()])
        expected_paths += max(clade.branch_length or 0, 0) * (inside[:, None] != inside)
    assert np.allclose(measure(build_tree(distances, "nj"))[0], expected_paths, rtol=0, atol=1e-12)


@given(seeds, st.integers(2, 30), st.sampled_from([1, 2, 10**9]), st.sampled_from([0.1, 1.0]))
def test_neighbour_joining_is_rooted_midway_and_split_from_the_root(seed, n_nodes, iterations, density):
    tree = build_tree(random_distances(seed, n_nodes, iterations, density)[0], "nj")
    assert sorted(tree.merges.ravel()) == list(range(2 * n_nodes - 2))
    assert (tree.lengths >= 0).all()
    paths, under = measure(tree)
    assert max(under[-1].values()) == pytest.approx(paths.max() / 2)
    depths = [under[-1][min(fork)] - fork[min(fork)] for fork in under[n_nodes:]]
    assert (np.diff(depths) <= 1e-12).all()


def test_a_tree_without_length_can_be_rooted():
    tree = root_at_midpoint(Dendrogram(4, [(0, 1), (2, 3), (4, 5)], np.zeros((3, 2))))
    assert sorted(measure(tree)[1][-1]) == [0, 1, 2, 3]


@pytest.mark.parametrize("tree", ["upgma", "nj"])
@pytest.mark.parametrize("graph", [cliques(4), cliques(1, 1, 1, 1)], ids=["clique", "no edges"])
def test_ties_favour_no_node(tree, graph):
    draws = (secondary_distances(graph, "scluster", np.random.default_rng(seed)) for seed in range(600))
    first_merges = Counter(frozenset(build_tree(distances, tree).merges[0]) for distances in draws)
    assert len(first_merges) == 6
    assert all(60 < count < 140 for count in first_merges.values())
