import igraph
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster.hierarchy import cut_tree, linkage

from harness.core.answers import as_communities
from harness.core.errors import InputError
from harness.core.hierarchy import Dendrogram
from harness.core.partition import Cover, Partition


@given(st.lists(st.integers(-2, 30), min_size=1))
def test_labels_are_numbered_by_first_appearance(labels):
    assert Partition.from_labels(labels).labels.tolist() == pd.factorize(np.array(labels))[0].tolist()


@pytest.mark.parametrize(
    "value",
    [
        ["x", "x", "y"],
        np.array([7.0, 7.0, 2.0]),
        [{"c"}, {"a", "b"}],
        {"c": 0, "a": 1, "b": 1},
        pd.Series({"c": 0, "a": 1, "b": 1}),
        pd.Series([1, 1, 0]),
        igraph.VertexClustering(igraph.Graph(3), [0, 0, 1]),
        Partition.from_labels([0, 1, 1]).named("cab"),
    ],
)
def test_every_form_gives_the_same_partition(value):
    assert as_communities(value, "abc", overlapping=False).labels.tolist() == [0, 0, 1]


@pytest.mark.parametrize(
    ("value", "message"),
    [
        (None, "not NoneType"),
        ([0, 1], "2 labels"),
        ([0, None, 1], "node 1 has no label"),
        ([0, np.nan, 1], "node 1 has no label"),
        ([0.1, 0.2, 0.3], "whole numbers"),
        (np.eye(3), "one value per node"),
        ([{0, 1}, {1, 2}], "several communities: 1"),
        ([{0, 1}], "no community: 2"),
        ([{0, 1}, {2, 3}], "not in the graph: 3"),
    ],
)
def test_a_wrong_answer_names_its_cause(value, message):
    with pytest.raises(InputError, match=message):
        as_communities(value, range(3), overlapping=False)


def test_a_cover_is_kept_where_one_is_meant():
    cover = as_communities([{1, 2}, {0, 1}], range(4), overlapping=True)
    assert isinstance(cover, Cover) and cover.communities == [{0, 1}, {1, 2}]


def test_levels_of_a_dendrogram_are_those_of_scipy():
    tree = linkage(np.random.default_rng(1).random((20, 2)), "average")
    dendrogram = Dendrogram(20, tree[:, :2])
    for index, labels in enumerate(cut_tree(tree).T):
        assert dendrogram.level(index) == Partition.from_labels(labels)
