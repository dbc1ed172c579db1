"""RCluster's partitions: merge a random pair of clusters whose union is a clique, until there is none.

Each cluster has a leader, so a pair that can merge owns exactly one edge: that between its leaders.
A uniform choice among any edges that include all those, ignored if it fails, is thus a uniform choice
among the pairs. A pair that cannot merge never will, so an edge that has failed may be dropped.

Edges are first tried blindly, while that often succeeds. Then those still worth it are each tried once.
`ring` leads from each node to the next of its cluster, in a circle.
"""

import numpy as np

from harness.algorithms.jerarca.bits import bit
from harness.algorithms.jerarca.cliques import clique_sampler, link_matrix
from harness.algorithms.jerarca.distances import Rows, Sampler
from harness.core.graph import Graph
from harness.core.jit import kernel
from harness.core.random_stream import below, shuffle

BLIND_ROUNDS = 16  # at most; each tries one edge per four nodes. Any number gives the same chances.


def merging(graph: Graph) -> Sampler:
    links, n_nodes = link_matrix(graph), graph.n_nodes
    # An edge's first end leads the merged cluster. If that has the lower degree, more edges drop out.
    degrees = graph.degrees[graph.edges]
    leaders, others = np.where(degrees[:, :1] <= degrees[:, 1:], graph.edges, graph.edges[:, ::-1]).T
    rows = Rows.of(leaders, others, n_nodes)
    edges = np.repeat(np.arange(n_nodes), np.diff(rows.starts)) << 32 | rows.nodes
    n_rounds = min(BLIND_ROUNDS, graph.n_edges // max(n_nodes, 1))

    def draw(streams: np.ndarray, labels: np.ndarray) -> None:
        leads, members = np.empty(n_nodes, np.uint8), np.empty(links.shape[1], np.uint64)
        ring, sizes = np.empty((2, n_nodes), np.uint32)
        scratch = leads, ring, sizes, members, np.empty_like(edges)
        _draw(links, rows.starts, edges, n_rounds, streams, labels, *scratch)

    return clique_sampler(graph, draw)


@kernel(inline=True)
def _ends(edge: int) -> tuple[np.uint32, np.uint32]:
    return np.uint32(edge >> 32), np.uint32(edge)


@kernel(inline=True)
def _linked(links: np.ndarray, one: int, other: int) -> np.int64:
    return np.int64(links[one, np.uint64(other >> 6)] >> np.uint64(other & 63)) & 1


@kernel(inline=True)
def _may_merge(links: np.ndarray, ring: np.ndarray, one: int, other: int) -> np.int64:
    """Tests two members of each cluster. That rules out most pairs, and takes no branch."""
    left, right = ring[one], ring[other]
    return _linked(links, left, other) & _linked(links, one, right) & _linked(links, left, right)


@kernel(inline=True)
def _linked_pair_by_pair(links: np.ndarray, ring: np.ndarray, one: int, other: int) -> bool:
    left, right = one, other
    while _linked(links, left, right):
        right = ring[right]
        if right == other:
            left = ring[left]
            if left == one:
                return True
    return False


@kernel(inline=True)
def _linked_word_by_word(
    links: np.ndarray, ring: np.ndarray, members: np.ndarray, one: int, other: int
) -> bool:
    """The same test, and the quicker one if the other cluster has more members than a row has words."""
    for column in range(len(members)):
        members[column] = 0
    left, right = one, other
    while True:
        members[right >> 6] |= bit(right)
        right = ring[right]
        if right == other:
            break
    while True:
        for column in range(len(members)):
            if members[column] & ~links[left, column]:
                return False
        left = ring[left]
        if left == one:
            return True


@kernel
def _try_in_turn(
    links: np.ndarray,
    leads: np.ndarray,
    ring: np.ndarray,
    sizes: np.ndarray,
    members: np.ndarray,
    edges: np.ndarray,
) -> None:
    for edge in edges:
        one, other = _ends(edge)
        if leads[one] & leads[other] & _may_merge(links, ring, one, other) and (
            _linked_word_by_word(links, ring, members, one, other)
            if sizes[other] > len(members)
            else _linked_pair_by_pair(links, ring, one, other)
        ):
            leads[other], ring[one], ring[other] = 0, ring[other], ring[one]
            sizes[one] += sizes[other]


@kernel
def _draw(
    links: np.ndarray,
    starts: np.ndarray,
    edges: np.ndarray,
    n_rounds: int,
    streams: np.ndarray,
    labels: np.ndarray,
    leads: np.ndarray,
    ring: np.ndarray,
    sizes: np.ndarray,
    members: np.ndarray,
    tries: np.ndarray,
) -> None:
    """Lists are filtered without a branch: each item is written, and the end moves only if it is kept."""
    n_nodes = len(ring)
    for draw in range(len(streams)):
        stream = streams[draw]
        for node in range(n_nodes):
            leads[node], ring[node], sizes[node] = 1, node, 1

        for _ in range(n_rounds):
            n_tries = 0
            for _ in range(n_nodes // 4):
                tries[np.uint64(n_tries)] = edge = edges[np.uint64(below(stream, len(edges)))]
                one, other = _ends(edge)
                n_tries += leads[one] & leads[other]
            _try_in_turn(links, leads, ring, sizes, members, tries[:n_tries])

        n_between_leaders = n_tries = 0
        for node in range(n_nodes):
            if leads[node]:
                for entry in range(starts[node], starts[node + 1]):
                    tries[np.uint64(n_between_leaders)] = edge = edges[np.uint64(entry)]
                    n_between_leaders += leads[_ends(edge)[1]]
        for entry in range(n_between_leaders):
            tries[np.uint64(n_tries)] = edge = tries[entry]
            one, other = _ends(edge)
            n_tries += _may_merge(links, ring, one, other)
        shuffle(stream, tries[:n_tries])
        _try_in_turn(links, leads, ring, sizes, members, tries[:n_tries])

        for node in range(n_nodes):
            if leads[node]:
                labels[draw, node], member = node, ring[node]
                while member != node:
                    labels[draw, member], member = node, ring[member]
