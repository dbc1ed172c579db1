"""Inputs that the tests of several measures share."""

from hypothesis import strategies as st

from harness.core.graph import Graph
from harness.core.partition import Communities, Cover, Partition
from harness.metrics import METRICS
from harness.metrics.scoring import score
from tests.graphs import small_graphs


def value(name, graph, found, truth=None):
    """A built-in measure of labels or communities. None must mean undefined, never a crash."""
    found, truth = (
        each if isinstance(each, Communities | None) else Partition.from_labels(each)
        for each in (found, truth)
    )
    values, reasons = score(graph, found, [METRICS[name]], truth)
    assert "Error" not in reasons.get(name, "") and "returned" not in reasons.get(name, "")
    return values[name]


def compare(name, truth, found):
    n_nodes = truth.n_nodes if isinstance(truth, Communities) else len(truth)
    return value(name, Graph.from_edges([], n_nodes), found, truth)


def partitions(n_nodes):
    """Any, and often one community or all singletons."""
    labels = st.integers(1, n_nodes).flatmap(
        lambda count: st.lists(st.integers(0, count), min_size=n_nodes, max_size=n_nodes)
    )
    return st.one_of(labels, st.sampled_from([[0] * n_nodes, list(range(n_nodes))])).map(
        Partition.from_labels
    )


def covers(n_nodes):
    groups = st.lists(st.sets(st.integers(0, n_nodes - 1), min_size=1), max_size=6)
    return groups.map(lambda each: Cover.from_groups(each, n_nodes))


def pairs_of(communities, max_nodes=14):
    return st.integers(1, max_nodes).flatmap(
        lambda n_nodes: st.tuples(communities(n_nodes), communities(n_nodes))
    )


@st.composite
def partitioned_graphs(draw):
    graph = draw(small_graphs(max_nodes=9, weighted=draw(st.booleans())))
    return graph, draw(partitions(graph.n_nodes))
