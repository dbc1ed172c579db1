"""UVCluster's partitions of a dense graph: a clique grows from a random free node until it is maximal.

The candidates, free nodes linked to every member, are a bit set over all nodes. Each pick must wait for
the one before, so many partitions are drawn side by side, in lanes, one node per step in each.
"""

import numpy as np

from harness.algorithms.jerarca.bits import bit, count_bits, nth_bit
from harness.algorithms.jerarca.cliques import clique_sampler, link_matrix
from harness.algorithms.jerarca.distances import Sampler
from harness.core.graph import Graph
from harness.core.jit import kernel
from harness.core.random_stream import below


def dense_growth(graph: Graph) -> Sampler:
    links = link_matrix(graph)
    everyone = np.packbits(np.arange(64 * links.shape[1]) < graph.n_nodes, bitorder="little").view("<u8")

    def draw(streams: np.ndarray, labels: np.ndarray) -> None:
        free = np.repeat(everyone[:, None], len(streams), axis=1)
        per_lane = np.zeros((4, len(streams)), np.int64)
        _draw(links, streams, labels, free, free.copy(), np.empty(len(streams), np.uint64), *per_lane)

    return clique_sampler(graph, draw)


@kernel
def _draw(
    links: np.ndarray,
    streams: np.ndarray,
    labels: np.ndarray,
    free: np.ndarray,
    candidates: np.ndarray,
    chosen_words: np.ndarray,
    chosen_places: np.ndarray,
    ranks: np.ndarray,
    n_candidates: np.ndarray,
    n_clusters: np.ndarray,
) -> None:
    """`free` and `candidates` have one column per lane. A lane without candidates starts a new cluster."""
    n_nodes, n_words = links.shape
    for n_free in range(n_nodes, 0, -1):
        for lane in range(len(streams)):
            n_clusters[lane] += n_candidates[lane] == 0
            ranks[lane] = below(streams[lane], n_candidates[lane] if n_candidates[lane] else n_free)

        for column in range(n_words):
            for lane in range(len(streams)):
                all_free, linked, rank = free[column, lane], candidates[column, lane], ranks[lane]
                word = linked if n_candidates[lane] else all_free
                if rank >= 0:  # true for the last time at the word that holds the candidate of that rank
                    chosen_words[lane], chosen_places[lane] = word, 64 * column + rank
                candidates[column, lane], ranks[lane] = word, rank - count_bits(word)

        for lane in range(len(streams)):
            chosen_column, rank = np.uint64(chosen_places[lane] >> 6), chosen_places[lane] & 63
            member = chosen_column * np.uint64(64) + nth_bit(chosen_words[lane], rank)
            labels[lane, member] = n_clusters[lane]
            free[chosen_column, lane] ^= bit(member)
            n_left = 0
            for column in range(n_words):
                word = candidates[column, lane] & links[member, column]
                candidates[column, lane] = word
                n_left += count_bits(word)
            n_candidates[lane] = n_left
