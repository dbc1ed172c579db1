"""UVCluster's partitions: a clique grows from a random free node until it is maximal.

The candidates, free nodes linked to every member, are a bit set of which only the words that are not
empty are kept. That is as compact as a bit set on dense graphs, and as short as a list on sparse ones.
"""

import numpy as np

from harness.algorithms.jerarca.bits import bit, count_bits, nth_bit
from harness.algorithms.jerarca.cliques import Cliques
from harness.algorithms.jerarca.distances import Rows
from harness.algorithms.jerarca.free_nodes import free_all, pick_free
from harness.core.graph import Graph
from harness.core.jit import kernel
from harness.core.random_stream import below


class GrownCliques(Cliques):
    """Draws UVCluster's partitions of one graph."""

    def __init__(self, graph: Graph) -> None:
        super().__init__(graph)
        owners, columns = np.nonzero(self.links)
        self.columns = Rows.of(owners, columns, self.n_nodes)
        self.words = self.links[owners, columns]

    def draw(self, seeds: np.ndarray, labels: np.ndarray) -> None:
        queue, is_free = np.empty(self.n_nodes, np.uint32), np.empty(self.n_nodes, np.uint8)
        free, columns, candidates = np.empty((3, self.links.shape[1]), np.uint64)
        counts_before, stream = np.empty(len(free), np.int64), np.empty(1, np.uint64)
        scratch = stream, queue, is_free, free, columns, candidates, counts_before
        _draw(self.links, *self.columns, self.words, seeds, labels, *scratch)


@kernel
def _draw(
    links: np.ndarray,
    starts: np.ndarray,
    link_columns: np.ndarray,
    link_words: np.ndarray,
    seeds: np.ndarray,
    labels: np.ndarray,
    stream: np.ndarray,
    queue: np.ndarray,
    is_free: np.ndarray,
    free: np.ndarray,
    columns: np.ndarray,
    candidates: np.ndarray,
    counts_before: np.ndarray,
) -> None:
    for draw in range(len(seeds)):
        stream[0] = seeds[draw]
        free_all(queue, is_free)
        for place in range(len(free)):
            free[place] = ~np.uint64(0)
        n_free = length = len(queue)
        while n_free:
            first, length = pick_free(stream, queue, length, is_free, n_free)
            member, n_words, n_candidates = np.uint64(first), np.uint64(0), 0
            for entry in range(starts[member], starts[first + 1]):
                column = np.uint64(link_columns[np.uint64(entry)])
                word = link_words[np.uint64(entry)] & free[column]
                columns[n_words], candidates[n_words], counts_before[n_words] = column, word, n_candidates
                n_words += np.uint64(word != 0)
                n_candidates += count_bits(word)
            while True:
                labels[draw, member], is_free[member] = first, 0
                free[member >> np.uint64(6)] ^= bit(member)
                n_free -= 1
                if n_candidates == 0:
                    break
                rank, chosen = below(stream, n_candidates), np.uint64(0)
                for later in range(np.uint64(1), n_words):
                    chosen += np.uint64(counts_before[later] <= rank)
                member = columns[chosen] * np.uint64(64) + nth_bit(
                    candidates[chosen], rank - counts_before[chosen]
                )

                n_before, n_words, n_candidates = n_words, np.uint64(0), 0
                for old in range(n_before):
                    column = columns[old]
                    word = candidates[old] & links[member, column]
                    columns[n_words], candidates[n_words], counts_before[n_words] = column, word, n_candidates
                    n_words += np.uint64(word != 0)
                    n_candidates += count_bits(word)
