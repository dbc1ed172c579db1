from typing import get_args

import pooch
import pytest

from harness.benchmarks import BENCHMARKS
from harness.benchmarks.datasets import DATASETS, load_dataset
from harness.core.errors import InputError
from harness.core.partition import Partition
from harness.formats.graphs import read_graph
from harness.formats.partitions import read_communities
from tests.graphs import karate, karate_factions


@pytest.fixture(autouse=True)
def no_downloads(monkeypatch):
    monkeypatch.setattr(pooch, "retrieve", lambda *_, **__: pytest.fail("a test must not download"))


@pytest.fixture
def networks(reference_data, monkeypatch):
    """Fills the cache, and gives the folder of the networks as built elsewhere."""
    monkeypatch.setenv("HARNESS_DATA", str(reference_data / "downloads"))
    return reference_data / "networks"


def named_edges(graph):
    pairs = (frozenset((graph.names[a], graph.names[b])) for a, b in graph.edges.tolist())
    return dict(zip(pairs, graph.edge_weights.tolist(), strict=True))


def test_those_that_need_no_download():
    network = load_dataset("karate")
    assert (network.graph.unweighted().digest, network.graph.weights.sum()) == (karate().digest, 231)
    assert network.truth == Partition.from_labels(karate_factions())
    graph = load_dataset("lesmis").graph
    assert (graph.n_nodes, graph.n_edges, graph.weighted) == (77, 254, True)


def test_football_and_yeast(networks):
    football, yeast = load_dataset("football"), load_dataset("yeast").graph
    assert (football.graph.n_nodes, football.graph.n_edges, football.truth.n_communities) == (115, 613, 12)
    assert (yeast.n_nodes, yeast.n_edges) == (5640, 59748)


def test_cyc2008(networks):
    network, complexes = load_dataset("cyc2008"), load_dataset("cyc2008", overlapping=True).truth
    assert named_edges(network.graph) == named_edges(read_graph(networks / "cyc2008_biogrid.edges.tsv"))
    assert network.truth == read_communities(networks / "cyc2008_biogrid.truth.tsv", network.graph.names)
    assert (complexes.n_communities, complexes.memberships.min()) == (408, 1)
    full = complexes.communities
    assert all(any(group <= each for each in full) for group in network.truth.communities)


def test_nips(networks):
    graph = load_dataset("nips").graph
    assert named_edges(graph) == named_edges(read_graph(networks / "nips2014_2015.edges.tsv"))
    assert (graph.n_nodes, len(set(graph.components()))) == (1843, 275)


def test_names():
    choices = get_args(BENCHMARKS["dataset"].parameters["name"].annotation)[0]
    assert get_args(choices) == tuple(DATASETS)
    with pytest.raises(InputError, match="did you mean 'karate'"):
        load_dataset("karat")
    with pytest.raises(InputError, match="only cyc2008"):
        load_dataset("karate", overlapping=True)
