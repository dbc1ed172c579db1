"""Communities: a partition puts each node in exactly one, a cover in any number."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, pairwise
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from harness.core.errors import InputError
from harness.core.seeds import digest


class _Communities:
    """What partitions and covers share. Community c is `members[starts[c]:starts[c + 1]]`."""

    members: np.ndarray
    starts: np.ndarray
    n_nodes: int
    node_names: Sequence[Hashable] | None
    digest: str
    labelled: np.ndarray
    extras: Mapping[str, Any]

    @property
    def n_labelled(self) -> int:
        """How many nodes are in some community. A comparison with a truth counts only those of the truth."""
        return int(np.count_nonzero(self.labelled))

    @property
    def n_communities(self) -> int:
        """The number of communities, those of one node included."""
        return len(self.sizes)

    @cached_property
    def sizes(self) -> np.ndarray:
        """Each community's number of nodes."""
        return np.diff(self.starts)

    @property
    def groups(self) -> list[np.ndarray]:
        """Each community's node numbers, in rising order."""
        return [self.members[start:stop] for start, stop in pairwise(self.starts)]

    @property
    def communities(self) -> list[set[Hashable]]:
        """Each community as a set of nodes, under the user's names if the graph has any."""
        names = range(self.n_nodes) if self.node_names is None else self.node_names
        return [{names[node] for node in group.tolist()} for group in self.groups]

    def named(self, names: Sequence[Hashable] | None) -> Self:
        return replace(self, node_names=names)  # type: ignore[type-var]

    @property
    def group_labels(self) -> Sequence[Hashable]:
        """What each community was called in the user's file or object, or else its number."""
        return self.extras.get("labels", range(self.n_communities))

    def with_labels(self, groups: Mapping[Hashable, Iterable[int]]) -> Self:
        """Each community under the label that has exactly its nodes; the first, if several do."""
        label_of = {frozenset(nodes): label for label, nodes in reversed(list(groups.items()))}
        labels = [label_of.get(frozenset(group.tolist()), place) for place, group in enumerate(self.groups)]
        return replace(self, extras={"labels": labels})  # type: ignore[type-var]

    def _names_of(self, nodes: np.ndarray) -> tuple[Hashable, ...] | None:
        names = self.node_names
        return None if names is None else tuple(map(names.__getitem__, nodes.tolist()))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Communities) and self.digest == other.digest

    def __hash__(self) -> int:
        return hash(self.digest)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.n_nodes:,} nodes, {self.n_communities:,} communities)"

    @property
    def member_labels(self) -> np.ndarray:
        """The community of each entry of `members`."""
        return np.repeat(np.arange(self.n_communities), self.sizes)


@dataclass(frozen=True, eq=False, repr=False)
class Partition(_Communities):
    """Communities that hold each node exactly once. Build one with `Partition.from_labels`.

    Attributes:
        labels: One int32 per node. Communities are numbered from 0 in order of first appearance, so
            equal partitions have equal labels.
        extras: What else the method found on the way, by name. It plays no part in equality.

    Examples:
        >>> from harness import Partition
        >>> partition = Partition.from_labels(["red", "red", "blue", "red"])
        >>> partition.labels.tolist(), partition.sizes.tolist()
        ([0, 0, 1, 0], [3, 1])
        >>> partition.communities
        [{0, 1, 3}, {2}]
        >>> partition == Partition.from_labels([7, 7, 5, 7])
        True
    """

    labels: np.ndarray
    node_names: Sequence[Hashable] | None = None
    extras: Mapping[str, Any] = field(default_factory=dict)

    @classmethod
    def from_labels(cls, labels: ArrayLike) -> Partition:
        """From one label for each node: integers, text, or anything else that can be a dictionary key."""
        values = np.asarray(labels)
        if values.ndim != 1:
            raise InputError(f"labels must be one value per node, not an array of shape {values.shape}")
        n_nodes = len(values)
        if not (values.dtype.kind in "iu" and n_nodes and values.min() >= 0 and values.max() <= 4 * n_nodes):
            return cls(_number_by_dictionary(np.asarray(labels, dtype=object).tolist()))
        first_node = np.full(int(values.max()) + 1, n_nodes, np.int32)
        np.minimum.at(first_node, values, np.arange(n_nodes, dtype=np.int32))
        number = np.empty(len(first_node), np.int32)
        number[np.argsort(first_node)] = np.arange(len(first_node))
        return cls(number.take(values))

    @classmethod
    def of_known(cls, labels: ArrayLike) -> Partition:
        """As `from_labels`, and it remembers them as `group_labels`."""
        partition = cls.from_labels(labels)
        a_member = np.empty(partition.n_communities, np.intp)
        a_member[partition.labels] = np.arange(partition.n_nodes)
        return replace(partition, extras={"labels": np.asarray(labels)[a_member].tolist()})

    @property
    def n_nodes(self) -> int:  # type: ignore[override]
        return len(self.labels)

    @cached_property
    def sizes(self) -> np.ndarray:
        """Each community's number of nodes."""
        return np.bincount(self.labels)

    @cached_property
    def members(self) -> np.ndarray:  # type: ignore[override]
        return np.argsort(self.labels, kind="stable").astype(np.int32)

    @cached_property
    def starts(self) -> np.ndarray:  # type: ignore[override]
        return np.concatenate(([0], np.cumsum(self.sizes)))

    @cached_property
    def digest(self) -> str:  # type: ignore[override]
        return digest(self.labels)

    @property
    def labelled(self) -> np.ndarray:  # type: ignore[override]
        """Whether each node is in some community."""
        return np.ones(self.n_nodes, bool)

    def restricted(self, nodes: np.ndarray) -> Partition:
        """The communities among these nodes, which are renumbered from 0 in the order given."""
        return Partition.from_labels(self.labels[nodes]).named(self._names_of(nodes))

    def moved(self, new_number: np.ndarray) -> Partition:
        """The same communities after node i is renumbered `new_number[i]`."""
        labels = np.empty_like(self.labels)
        labels[new_number] = self.labels
        return Partition.from_labels(labels)


@dataclass(frozen=True, eq=False, repr=False)
class Cover(_Communities):
    """Communities that may overlap and may leave nodes out. Build one with `Cover.from_groups`.

    A truth that labels only some of the nodes is a cover too.

    Examples:
        >>> from harness import Cover
        >>> cover = Cover.from_groups([[0, 1, 2], [2, 3]], n_nodes=5)
        >>> cover.communities
        [{0, 1, 2}, {2, 3}]
        >>> cover.memberships.tolist(), cover.n_labelled, cover.overlaps
        ([1, 1, 2, 1, 0], 4, True)
    """

    n_nodes: int
    members: np.ndarray  # int32
    starts: np.ndarray  # int64
    node_names: Sequence[Hashable] | None = None
    extras: Mapping[str, Any] = field(default_factory=dict)

    @classmethod
    def from_groups(cls, groups: Iterable[Iterable[int]], n_nodes: int) -> Cover:
        """Groups of node numbers. Empty groups are dropped, and equal groups count once."""
        listed = [group.tolist() if isinstance(group, np.ndarray) else list(group) for group in groups]
        labels = np.repeat(np.arange(len(listed)), [len(group) for group in listed])
        return cls.from_memberships(np.fromiter(chain.from_iterable(listed), np.int64), labels, n_nodes)

    @classmethod
    def from_memberships(cls, nodes: np.ndarray, labels: np.ndarray, n_nodes: int) -> Cover:
        """Node `nodes[i]` is in the community numbered `labels[i]`. Equal communities count once."""
        if (outside := nodes[(nodes < 0) | (nodes >= n_nodes)]).size:
            raise InputError(f"node {outside[0]} is not in the graph, whose nodes are 0..{n_nodes - 1}")
        codes = np.sort(labels.astype(np.int64) << 32 | nodes.astype(np.int64))
        codes = codes[np.diff(codes, prepend=-1) != 0]
        # Big-endian bytes sort as their numbers do, so communities are ordered by their members.
        packed = (codes & 0xFFFFFFFF).astype(">i4").tobytes()
        ends = 4 * np.flatnonzero(np.diff(codes >> 32, prepend=-1, append=-1))
        ordered = sorted({packed[start:stop] for start, stop in pairwise(ends.tolist())})
        members = np.frombuffer(b"".join(ordered), ">i4").astype(np.int32)
        return cls(n_nodes, members, np.cumsum([0, *map(len, ordered)]) // 4)

    @property
    def labels(self) -> np.ndarray:
        raise InputError(
            "these communities overlap or leave nodes out, so they have no labels: use .communities"
        )

    @cached_property
    def memberships(self) -> np.ndarray:
        """How many communities each node is in."""
        return np.bincount(self.members, minlength=self.n_nodes)

    @cached_property
    def digest(self) -> str:  # type: ignore[override]
        return digest(self.n_nodes, self.members, self.starts)

    @property
    def labelled(self) -> np.ndarray:  # type: ignore[override]
        """Whether each node is in some community."""
        return self.memberships > 0

    @property
    def overlaps(self) -> bool:
        """False for a partition of only some of the nodes."""
        return bool(self.memberships.max(initial=0) > 1)

    def restricted(self, nodes: np.ndarray) -> Partition | Cover:
        """The communities among these nodes, which are renumbered from 0 in the order given."""
        number = np.full(self.n_nodes, -1)
        number[nodes] = np.arange(len(nodes))
        members = number[self.members]
        kept = members >= 0
        cover = Cover.from_memberships(members[kept], self.member_labels[kept], len(nodes))
        return cover.named(self._names_of(nodes)).simplest()

    def moved(self, new_number: np.ndarray) -> Cover:
        """The same communities after node i is renumbered `new_number[i]`."""
        return Cover.from_memberships(new_number[self.members], self.member_labels, self.n_nodes)

    def simplest(self) -> Partition | Cover:
        """A partition if each node is in exactly one community, and otherwise this cover."""
        if np.any(self.memberships != 1):
            return self
        labels = np.empty(self.n_nodes, np.int32)
        labels[self.members] = self.member_labels
        return Partition.from_labels(labels).named(self.node_names)


Communities = Partition | Cover


def is_missing(label: object) -> bool:
    return label is None or str(label == label) != "True"  # NaN and pandas' NA do not equal themselves


def _number_by_dictionary(labels: list[Hashable]) -> np.ndarray:
    numbers: dict[Hashable, int] = {}
    numbered = np.array([numbers.setdefault(label, len(numbers)) for label in labels], np.int32)
    for label, number in numbers.items():
        if is_missing(label):
            raise InputError(f"node {np.argmax(numbered == number)} has no label, only {label!r}")
    return numbered
