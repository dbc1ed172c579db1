"""From whatever a function or a user hands over to a partition, a cover or a hierarchy."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from harness.core.errors import InputError, some_of
from harness.core.graph import Graph
from harness.core.hierarchy import Answer, Dendrogram, Hierarchy
from harness.core.partition import Communities, Cover, Partition, is_missing


def as_answer(value: Any, graph: Graph, *, overlapping: bool) -> Answer:
    """An algorithm's return value. Its nodes are numbers, since an algorithm sees no names."""
    if hasattr(value, "merges") and hasattr(value, "as_clustering"):  # igraph's VertexDendrogram
        usual = Partition.from_labels(value.as_clustering().membership)
        value = Dendrogram(usual.n_nodes, value.merges, usual=usual)
    if isinstance(value, Hierarchy):
        _check_length(value.level(0).n_nodes, graph.n_nodes)
        return value
    return as_communities(value, range(graph.n_nodes), overlapping=overlapping)


def as_communities(value: Any, names: Sequence[Hashable], *, overlapping: bool) -> Communities:
    """Labels in node order, a mapping from node to label, node sets, or a library's partition object.

    Node sets that overlap or leave nodes out are an error unless `overlapping` says that a cover is meant.
    """
    if isinstance(value, Communities):
        _check_length(value.n_nodes, len(names))
        if value.node_names is None or tuple(value.node_names) == tuple(names):
            return value
        value, overlapping = value.communities, isinstance(value, Cover)
    elif hasattr(value, "subgraphs"):  # igraph's and leidenalg's clusterings and covers
        return as_communities(list(value), range(len(names)), overlapping=overlapping)
    elif hasattr(value, "communities"):  # CDlib's NodeClustering
        value = value.communities
    elif hasattr(value, "to_dict") and hasattr(value, "index") and value.ndim == 1:  # a pandas Series
        in_node_order = value.index.tolist() == list(range(len(names))) and set(value.index) != set(names)
        value = value.tolist() if in_node_order else value.to_dict()

    if isinstance(value, Mapping):
        return from_memberships(value.items(), names, overlapping=False)
    if isinstance(value, np.ndarray) and value.dtype != object:
        return _from_labels(value, len(names))
    if isinstance(value, str | bytes) or not isinstance(value, Iterable):
        raise InputError(f"expected one label per node or a list of node sets, not {type(value).__name__}")
    items = list(value)
    are_groups = [
        issubclass(kind, Iterable) and not issubclass(kind, str | bytes) for kind in set(map(type, items))
    ]
    if all(are_groups):
        pairs = ((node, label) for label, group in enumerate(items) for node in group)
        return from_memberships(pairs, names, overlapping=overlapping)
    if any(are_groups):
        raise InputError("expected one label per node or a list of node sets, not a mixture of the two")
    return _from_labels(items, len(names))


def from_memberships(
    pairs: Iterable[tuple[Hashable, Hashable]], names: Sequence[Hashable], *, overlapping: bool
) -> Communities:
    """Communities from (node, label) pairs."""
    number_of = {name: number for number, name in enumerate(names)}
    groups: dict[Hashable, set[int]] = {}
    unknown = []
    for node, label in pairs:
        try:
            number, group = number_of.get(node), groups.get(label)
        except TypeError:  # one of them cannot be a key
            raise InputError(f"expected a node and its label, not {node!r} and {label!r}") from None
        if group is None:
            if is_missing(label):
                raise InputError(f"node {node!r} has no label, only {label!r}")
            group = groups[label] = set()
        if number is not None:
            group.add(number)
        else:
            unknown.append(node.item() if isinstance(node, np.generic) else node)
    if unknown:
        raise InputError(f"these nodes are not in the graph: {some_of(dict.fromkeys(unknown))}")
    if not overlapping:
        members = np.array([node for group in groups.values() for node in group], np.int64)
        counts = np.bincount(members, minlength=len(names))
        for wrong, problem in (
            (counts > 1, "are in several communities"),
            (counts == 0, "are in no community"),
        ):
            if nodes := [names[node] for node in np.flatnonzero(wrong).tolist()]:
                raise InputError(f"a partition was expected, but these nodes {problem}: {some_of(nodes)}")
    return Cover.from_groups(groups.values(), len(names)).simplest()


def _from_labels(labels: Any, n_nodes: int) -> Partition:
    partition = Partition.from_labels(labels)
    _check_length(partition.n_nodes, n_nodes)
    values = np.asarray(labels)
    if values.dtype.kind == "f" and (fractions := values[values != np.round(values)]).size:
        raise InputError(f"labels must be whole numbers or text, not {fractions[0]:g}")
    return partition


def _check_length(n_labels: int, n_nodes: int) -> None:
    if n_labels != n_nodes:
        raise InputError(f"there are {n_labels:,} labels, but the graph has {n_nodes:,} nodes")
