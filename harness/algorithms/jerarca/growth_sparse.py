"""UVCluster's partitions of a sparse graph: a clique grows from a random free node until it is maximal.

The candidates, free nodes linked to every member, are a bit set over the first member's neighbours,
which is usually one word. Each of those neighbours has a mask of the others that it is linked to.
"""

import numpy as np

from harness.algorithms.jerarca.bits import bit, count_bits, nth_bit
from harness.algorithms.jerarca.cliques import clique_sampler
from harness.algorithms.jerarca.distances import Sampler
from harness.algorithms.jerarca.free_nodes import free_all, pick_free
from harness.core.graph import Graph
from harness.core.jit import kernel
from harness.core.random_stream import below
from harness.core.resources import require_memory


def sparse_growth(graph: Graph) -> Sampler:
    n_nodes, starts, neighbours = (
        graph.n_nodes,
        graph.adjacency.starts,
        graph.adjacency.neighbours.view(np.uint32),
    )
    mask_starts = np.concatenate(([0], np.cumsum(graph.degrees * ((graph.degrees + 63) // 64))))
    require_memory(8 * mask_starts[-1], "keeping the links among each node's neighbours")
    masks = np.zeros(mask_starts[-1], np.uint64)
    _fill_masks(starts, neighbours, mask_starts, masks, np.full(n_nodes, -1))

    def draw(streams: np.ndarray, labels: np.ndarray) -> None:
        scratch = np.empty(n_nodes, np.uint32), np.empty(n_nodes, np.uint8), np.empty(n_nodes, np.uint64)
        _draw(starts, neighbours, mask_starts, masks, streams, labels, *scratch)

    return clique_sampler(graph, draw)


@kernel
def _fill_masks(
    starts: np.ndarray,
    neighbours: np.ndarray,
    mask_starts: np.ndarray,
    masks: np.ndarray,
    entries: np.ndarray,
) -> None:
    """`entries` says where each node was last seen in `neighbours`."""
    for node in range(len(entries)):
        start, end, mask = starts[node], starts[node + 1], mask_starts[node]
        for entry in range(start, end):
            entries[neighbours[entry]] = entry
        for neighbour in neighbours[start:end]:
            for other in neighbours[starts[neighbour] : starts[neighbour + 1]]:
                place = entries[other] - start
                if place >= 0:
                    masks[mask + place // 64] |= bit(place)
            mask += (end - start + 63) // 64


@kernel
def _draw(
    starts: np.ndarray,
    neighbours: np.ndarray,
    mask_starts: np.ndarray,
    masks: np.ndarray,
    streams: np.ndarray,
    labels: np.ndarray,
    queue: np.ndarray,
    is_free: np.ndarray,
    candidates: np.ndarray,
) -> None:
    for draw in range(len(streams)):
        stream = streams[draw]
        free_all(queue, is_free)
        n_free = length = len(queue)
        while n_free:
            first, length = pick_free(stream, queue, length, is_free, n_free)
            labels[draw, first], is_free[first] = first, 0
            n_free -= 1
            start, degree = starts[first], starts[first + 1] - starts[first]
            n_words, n_candidates = (degree + 63) >> 6, 0
            for column in range(n_words):
                word = np.uint64(0)
                for place in range(min(64, degree - 64 * column)):
                    neighbour = neighbours[np.uint64(start + 64 * column + place)]
                    word |= np.uint64(is_free[neighbour]) << np.uint64(place)
                candidates[column] = word
                n_candidates += count_bits(word)

            while n_candidates:
                rank, chosen = below(stream, n_candidates), np.uint64(0)
                while rank >= count_bits(candidates[chosen]):
                    rank -= count_bits(candidates[chosen])
                    chosen += np.uint64(1)
                picked = np.int64(chosen * np.uint64(64) + nth_bit(candidates[chosen], rank))
                member, mask = neighbours[np.uint64(start + picked)], mask_starts[first] + picked * n_words
                labels[draw, member], is_free[member] = first, 0
                n_free -= 1
                n_candidates = 0
                for column in range(n_words):
                    candidates[column] &= masks[np.uint64(mask + column)]
                    n_candidates += count_bits(candidates[column])
