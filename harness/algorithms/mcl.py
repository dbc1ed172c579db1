"""Markov clustering (MCL). A row of the matrix of flows holds the chances of a step from one node."""

from typing import Annotated, NamedTuple

import numpy as np
from annotated_types import Gt

from harness.core.citation import Citation
from harness.core.component import Algorithm
from harness.core.graph import Graph
from harness.core.jit import kernel
from harness.core.resources import require_memory

# The defaults of the author's program.
CUTOFF = 1e-4
SELECTED, RECOVERED, ENOUGH_MASS = 1100, 1400, 0.9
SETTLED, MAX_ROUNDS = 1e-4, 10_000

LONGEST_ROW = 2 * RECOVERED  # with ties; around a hub, keeping them all would fill the matrix
BLOCK_ENTRIES = 2**20

VAN_DONGEN_2008 = Citation(
    "van Dongen, S.",
    2008,
    "Graph clustering via a discrete uncoupling process",
    "SIAM Journal on Matrix Analysis and Applications",
    "30",
    "121–141",
)


class Flows(NamedTuple):
    """A sparse matrix by rows. Unsigned indices spare numba's test for negative ones."""

    starts: np.ndarray  # uint64
    targets: np.ndarray  # uint32
    chances: np.ndarray  # float32, as in the program; none is zero


@Algorithm(
    libraries=("scipy.sparse.csgraph",),
    citations=(VAN_DONGEN_2008,),
    cost="O(n k²) a round, where pruning keeps k to about 1,400",
)
def mcl(
    graph: Graph,
    rng: np.random.Generator,
    *,
    inflation: Annotated[float, Gt(1), "higher gives smaller communities"] = 2.0,
) -> np.ndarray:
    """Markov clustering: where a random walk ends up if its likelier steps are strengthened again and again.

    Each node gets a loop as heavy as its heaviest edge. A round squares the matrix of the walk, prunes
    each node's chances, and raises them to the power `inflation`. In the limit every node flows to a few
    attractors, and those that flow to the same ones are a community. It uses no random numbers, and at the
    default inflation it shatters networks whose communities are weak.

    Pruning is as in the author's program: chances below 1/10,000 go, and the largest 1,100 stay, or the
    largest 1,400 if more than a tenth of the mass would be lost. The program also keeps all that tie with
    the last of those; here no node keeps more than 2,800, so memory is linear in the nodes.
    """
    if not graph.n_edges:
        return np.arange(graph.n_nodes)
    flows = _first_flows(graph)
    for _ in range(MAX_ROUNDS):
        flows, chaos = _next_flows(flows, inflation)
        if chaos < SETTLED:
            break
    return _basins(flows)


def _first_flows(graph: Graph) -> Flows:
    from scipy.sparse import eye_array

    flows = graph.to_scipy()
    flows.data /= np.repeat(flows.max(axis=1).toarray(), np.diff(flows.indptr))
    flows += eye_array(graph.n_nodes, format="csr")
    flows.data /= np.repeat(flows.sum(axis=1), np.diff(flows.indptr))
    flows = flows.astype(np.float32)
    flows.eliminate_zeros()
    return Flows(flows.indptr.astype(np.uint64), flows.indices.astype(np.uint32), flows.data)


def _next_flows(flows: Flows, inflation: float) -> tuple[Flows, float]:
    """One round, a block of rows at a time. The chaos is 0 once each row is flat."""
    n_nodes = len(flows.starts) - 1
    lengths, chaos = np.zeros(n_nodes, np.int64), np.zeros(n_nodes)
    targets, chances, done = [], [], 0
    room = min(BLOCK_ENTRIES, n_nodes**2 + LONGEST_ROW)
    while done < n_nodes:
        block = np.empty(room, np.uint32), np.empty(room, np.float32)
        done, used = _fill_block(flows, inflation, done, *block, lengths, chaos)
        targets.append(block[0][:used])
        chances.append(block[1][:used])
        require_memory(8 * len(flows.targets) + 16 * lengths.sum(), "Markov clustering")
    starts = np.append(0, lengths.cumsum()).astype(np.uint64)
    return Flows(starts, np.concatenate(targets), np.concatenate(chances)), chaos.max()


@kernel
def _fill_block(
    flows: Flows,
    inflation: float,
    first: int,
    new_targets: np.ndarray,
    new_chances: np.ndarray,
    lengths: np.ndarray,
    chaos: np.ndarray,
) -> tuple[int, int]:
    """Expand, prune and inflate rows until the block is full. Returns the next row and the entries used."""
    n_nodes, used = len(lengths), 0
    sums, met = np.zeros(n_nodes), np.empty(n_nodes + 1, np.uint32)
    for node in range(first, n_nodes):
        if used + LONGEST_ROW > len(new_targets):
            return node, used
        n_met = _two_steps(flows, node, sums, met)
        row = np.empty(n_met, np.float32)  # rounding lets sums that differ only in their order tie
        for place in range(n_met):
            row[place], sums[met[place]] = sums[met[place]], 0
        n_kept = _prune(row, met)
        kept = row[:n_kept]
        largest, squares, total, start = kept.max(), 0.0, 0.0, used
        for place in range(n_kept):
            ratio = np.float64(kept[place]) / largest
            inflated = ratio * ratio if inflation == 2 else ratio**inflation  # the default, many times faster
            new_targets[used], new_chances[used] = met[place], inflated
            squares, total = squares + np.float64(kept[place]) ** 2, total + inflated
            used += inflated > 1e-30  # anything less might round to zero
        new_chances[start:used] /= total
        lengths[node], chaos[node] = used - start, n_kept * (largest - squares / _at_least(kept, 0.0)[1])
    return n_nodes, used


@kernel
def _two_steps(flows: Flows, node: int, sums: np.ndarray, met: np.ndarray) -> int:
    """Put the node's row of the square in `sums`, list its targets in `met`, and return their number."""
    starts, targets, chances = flows
    n_paths, n_met = np.int64(0), 0
    for middle in targets[starts[node] : starts[node + 1]]:
        n_paths += np.int64(starts[middle + 1] - starts[middle])
    crowded = n_paths > len(sums)  # then one look at every sum costs less than listing targets on the way
    for step in range(starts[node], starts[node + 1]):
        middle, chance = targets[step], np.float64(chances[step])
        if crowded:
            for place in range(starts[middle], starts[middle + 1]):
                sums[targets[place]] += chance * chances[place]
            continue
        for place in range(starts[middle], starts[middle + 1]):
            target = targets[place]
            met[np.uint64(n_met)] = target
            n_met += sums[target] == 0
            sums[target] += chance * chances[place]
    if crowded:
        for target in range(len(sums)):
            met[np.uint64(n_met)] = target
            n_met += sums[target] > 0
    return n_met


@kernel
def _prune(row: np.ndarray, targets: np.ndarray) -> int:
    """Move the chances that stay, and their targets, to the front. Returns their number."""
    bar = CUTOFF
    count, mass = _at_least(row, bar)
    if count < RECOVERED and mass < ENOUGH_MASS:
        bar = _kth_largest(row, RECOVERED)
    elif count > SELECTED:
        bar = _kth_largest(row, SELECTED)
        if _at_least(row, bar)[1] < ENOUGH_MASS:
            bar = max(CUTOFF, _kth_largest(row, RECOVERED))
    room_for_ties, n_kept = LONGEST_ROW - np.count_nonzero(row > bar), 0
    for place in range(len(row)):
        chance = row[place]
        row[n_kept], targets[n_kept] = chance, targets[place]
        room_for_ties -= chance == bar
        n_kept += (chance > bar) | ((chance == bar) & (room_for_ties >= 0))
    return n_kept


@kernel
def _at_least(row: np.ndarray, bar: float) -> tuple[int, float]:
    """The number and the sum of the chances that reach the bar."""
    count, mass = 0, 0.0
    for chance in row:
        count += chance >= bar
        mass += chance * np.float64(chance >= bar)
    return count, mass


@kernel
def _kth_largest(values: np.ndarray, k: int) -> float:
    return values.min() if len(values) <= k else np.partition(values, len(values) - k)[len(values) - k]


def _basins(flows: Flows) -> np.ndarray:
    """Attractors that flow to one another form a system. A node that flows to several joins the largest."""
    n_nodes, starts = len(flows.starts) - 1, flows.starts.astype(np.int64)
    steps = np.column_stack((np.repeat(np.arange(n_nodes), np.diff(starts)), flows.targets))
    attractors = np.zeros(n_nodes, bool)
    attractors[flows.targets[steps[:, 0] == steps[:, 1]]] = True
    systems = Graph.from_edges(steps[attractors[steps[:, 0]]], n_nodes).components()
    ranks = np.argsort(np.argsort(-np.bincount(systems, attractors), kind="stable"))
    return np.minimum.reduceat(ranks[systems][flows.targets], starts[:-1])
