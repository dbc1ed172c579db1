"""SCluster's partitions, whose clusters are stars: a centre and those of its neighbours still free.

Pairs are never counted one partition at a time. A centre's turns are logged on pages, each with one word
per node of its neighbourhood and one bit per turn, set if the centre took that node. One AND of two
words then counts a pair over 64 turns.
"""

import numpy as np

from harness.algorithms.jerarca.bits import count_bits
from harness.algorithms.jerarca.distances import Rows, Sampler
from harness.algorithms.jerarca.free_nodes import free_all, pick_free
from harness.core.graph import Graph
from harness.core.jit import kernel
from harness.core.resources import require_memory, thread_budget

LOG_WORDS = 2**19  # at least; a log that stays in cache is quicker to count
FEW_NODES = 1000  # up to here, keeping every pair is quicker than finding those within two steps
NO_PAGE = 0  # the word before a page links to the centre's previous one, so none starts at 0


def stars(graph: Graph) -> Sampler:
    n_nodes, reach = graph.n_nodes, _closed_neighbourhoods(graph)
    pairs = _all_pairs(n_nodes) if n_nodes <= FEW_NODES else _pairs_within_two_steps(reach)
    # Counting a log takes a pass over all pairs, so with many of them it pays to count less often.
    log_words = LOG_WORDS + len(pairs.nodes) // 4 + 4 * (len(reach.nodes) + n_nodes)

    def count_together(seeds: np.ndarray) -> np.ndarray:
        together, log = np.zeros(len(pairs.nodes), np.int32), np.empty(log_words, np.uint64)
        queue, is_free = np.empty(n_nodes, np.uint32), np.empty(n_nodes, np.uint8)
        streams = seeds[:, None].copy()
        while len(streams):
            last_page, turns, places, totals, shared = np.zeros((5, n_nodes), np.int64)
            n_drawn = _draw(*reach, streams, queue, is_free, log, last_page, turns)
            _count(*reach, log, last_page, places, totals, shared, *pairs, together)
            streams = streams[n_drawn:]
        return together

    return Sampler(pairs, count_together)


def _closed_neighbourhoods(graph: Graph) -> Rows:
    """Each node with its neighbours, in rising order."""
    starts, neighbours, _ = graph.adjacency
    own_places = starts[:-1] + np.bincount(graph.edges[:, 1], minlength=graph.n_nodes)
    nodes = np.insert(neighbours, own_places, np.arange(graph.n_nodes))
    return Rows(starts + np.arange(graph.n_nodes + 1), nodes.view(np.uint32))


def _all_pairs(n_nodes: int) -> Rows:
    columns = np.broadcast_to(np.arange(n_nodes, dtype=np.uint32), (n_nodes, n_nodes))
    return Rows(np.append(0, np.arange(n_nodes).cumsum()), columns[np.tri(n_nodes, k=-1, dtype=bool)])


def _pairs_within_two_steps(reach: Rows) -> Rows:
    n_nodes = len(reach.starts) - 1
    walks = np.add.reduceat(np.diff(reach.starts)[reach.nodes], reach.starts[:-1])
    at_most = int(np.minimum(walks, np.arange(n_nodes)).sum())
    require_memory(at_most * (8 + 4 * thread_budget()), "counting the pairs of nodes within two steps")
    starts, nodes = np.zeros(n_nodes + 1, np.int64), np.empty(at_most + 1, np.uint32)
    _list_lower_partners(*reach, np.full(n_nodes, -1), starts, nodes)
    return Rows(starts, nodes[: starts[-1]])


@kernel
def _list_lower_partners(
    starts: np.ndarray, reach: np.ndarray, seen_by: np.ndarray, pair_starts: np.ndarray, partners: np.ndarray
) -> None:
    n_pairs = 0
    for node in range(len(seen_by)):
        for centre in reach[starts[node] : starts[node + 1]]:
            for partner in reach[starts[centre] : starts[centre + 1]]:
                if partner >= node:
                    break
                partners[np.uint64(n_pairs)] = partner
                n_pairs += seen_by[partner] != node
                seen_by[partner] = node
            if n_pairs - pair_starts[node] == node:  # every lower node is listed
                break
        pair_starts[node + 1] = n_pairs


@kernel
def _draw(
    starts: np.ndarray,
    reach: np.ndarray,
    streams: np.ndarray,
    queue: np.ndarray,
    is_free: np.ndarray,
    log: np.ndarray,
    last_page: np.ndarray,
    turns: np.ndarray,
) -> int:
    """Log one partition per stream for as long as another is sure to fit, and return how many did."""
    n_nodes, n_used = len(queue), 0
    for n_drawn in range(len(streams)):
        if n_used + len(reach) + n_nodes > len(log):
            return n_drawn
        stream = streams[n_drawn]
        free_all(queue, is_free)
        n_free = length = n_nodes
        while n_free:
            centre, length = pick_free(stream, queue, length, is_free, n_free)
            first, size = starts[centre], starts[centre + 1] - starts[centre]
            turn = np.uint64(turns[centre] & 63)
            turns[centre] += 1
            if turn == 0:
                log[n_used] = last_page[centre]
                last_page[centre] = n_used + 1
                for place in range(size):
                    log[np.uint64(n_used + 1 + place)] = 0
                n_used += size + 1
            page = last_page[centre]
            for place in range(size):
                node = reach[np.uint64(first + place)]
                taken = is_free[node]
                is_free[node] = 0
                log[np.uint64(page + place)] |= np.uint64(taken) << turn
                n_free -= taken
    return len(streams)


@kernel
def _count(
    starts: np.ndarray,
    reach: np.ndarray,
    log: np.ndarray,
    last_page: np.ndarray,
    places: np.ndarray,
    totals: np.ndarray,
    shared: np.ndarray,
    pair_starts: np.ndarray,
    partners: np.ndarray,
    together: np.ndarray,
) -> None:
    """Add the log to `together`, one node's row at a time. `places`, `totals` and `shared` start as zeros."""
    for node in range(len(places)):
        for centre in reach[starts[node] : starts[node + 1]]:
            own_place = places[centre]  # nodes come in rising order, as they stand in a neighbourhood
            places[centre] += 1
            page = last_page[centre]
            if page == NO_PAGE or own_place == 0:
                continue
            while page != NO_PAGE:
                own_turns = log[page + own_place]
                for place in range(own_place):
                    shared[place] += count_bits(own_turns & log[np.uint64(page + place)])
                page = np.int64(log[page - 1])
            first = starts[centre]
            for place in range(own_place):
                totals[reach[np.uint64(first + place)]] += shared[place]
                shared[place] = 0
        for pair in range(pair_starts[node], pair_starts[node + 1]):
            partner = partners[np.uint64(pair)]
            together[np.uint64(pair)] += totals[partner]
            totals[partner] = 0
