"""How much nearer each node is to its own community than to the next."""

import math

import numpy as np

from harness.core.citation import Citation
from harness.core.component import Metric
from harness.core.errors import Unsupported
from harness.core.graph import Graph
from harness.core.jit import kernel
from harness.core.partition import Partition

# Scoring has no timeout, so work that would take many minutes is refused.
MAX_STEPS = 2 * 10**10

ROUSSEEUW = Citation(
    "Rousseeuw, P. J.",
    1987,
    "Silhouettes: a graphical aid to the interpretation and validation of cluster analysis",
    "Journal of Computational and Applied Mathematics",
    "20",
    "53–65",
)


@Metric(title="Silhouette", bounds=(-1, 1), citations=(ROUSSEEUW,))
def silhouette(graph: Graph, partition: Partition) -> float:
    """The mean over nodes of (b − a) / max(a, b), by shortest paths.

    a is the node's mean distance to the rest of its community, and b the least of its mean distances to
    the others. A node alone scores 0. Distances count edges, since weights are strengths and not lengths;
    nodes with no path are one step farther apart than any with one. It searches from every node, and
    refuses a graph where nodes × (nodes + edges) is above 2·10¹⁰.
    """
    if partition.n_communities < 2:
        raise Unsupported("it needs two communities")
    if graph.n_nodes * (graph.n_nodes + graph.n_edges) > MAX_STEPS:
        raise Unsupported(f"a search from each of {graph.n_nodes:,} nodes would take too long")
    starts, neighbours, _ = graph.adjacency
    room = *np.empty((2, graph.n_nodes), np.int32), np.empty(partition.n_communities, np.int64)
    inputs = starts, neighbours, partition.labels, partition.sizes, *room
    total, longest, connected = _sum_widths(*inputs, graph.n_nodes)
    if not connected:  # only now is the distance between components known
        total, _, _ = _sum_widths(*inputs, longest + 1)
    return total / graph.n_nodes


@kernel
def _sum_widths(
    starts: np.ndarray,
    neighbours: np.ndarray,
    labels: np.ndarray,
    sizes: np.ndarray,
    distance: np.ndarray,
    queue: np.ndarray,
    summed: np.ndarray,
    unreachable: int,
) -> tuple[float, int, bool]:
    """The sum of the nodes' scores, the longest shortest path, and whether the graph is connected."""
    total, longest, reached = 0.0, 0, 0
    for source in range(len(labels)):
        reached = _search(starts, neighbours, source, distance, queue)
        longest = max(longest, distance[queue[reached - 1]])
        own = labels[source]
        if sizes[own] == 1:
            continue
        for community in range(len(sizes)):
            summed[community] = sizes[community] * unreachable
        for place in range(reached):
            summed[labels[queue[place]]] += distance[queue[place]] - unreachable
        inside, nearest = summed[own] / (sizes[own] - 1), math.inf
        for community in range(len(sizes)):
            if community != own:
                nearest = min(nearest, summed[community] / sizes[community])
        total += (nearest - inside) / max(inside, nearest)
    return total, longest, reached == len(labels)


@kernel
def _search(
    starts: np.ndarray, neighbours: np.ndarray, source: int, distance: np.ndarray, queue: np.ndarray
) -> int:
    """Breadth first. It returns how many nodes it reached, and stops early once it has them all."""
    for node in range(len(distance)):
        distance[node] = -1
    distance[source], queue[0] = 0, source
    done, reached = 0, 1
    while done < reached < len(distance):
        node = queue[done]
        done += 1
        for place in range(starts[node], starts[node + 1]):
            if distance[neighbours[place]] < 0:
                distance[neighbours[place]], queue[reached] = distance[node] + 1, neighbours[place]
                reached += 1
    return reached
