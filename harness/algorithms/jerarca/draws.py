"""From a graph to its secondary distances, on as many threads as are allowed."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np

from harness.algorithms.jerarca.distances import Sampler, SecondaryDistances
from harness.algorithms.jerarca.growth_dense import dense_growth
from harness.algorithms.jerarca.growth_sparse import sparse_growth
from harness.algorithms.jerarca.merging import merging
from harness.algorithms.jerarca.stars import stars
from harness.core.errors import InputError, unknown_name
from harness.core.graph import Graph
from harness.core.resources import require_memory, thread_budget

ITERATIONS_PER_NODE = 10
NODES_PER_BATCH = 2**26  # about a second's work, which is how long an interrupt may have to wait


def growth(graph: Graph) -> Sampler:
    """A graph counts as dense if a row of its bit matrix has no more words than a node has neighbours."""
    return (dense_growth if graph.n_nodes**2 / 64 <= 2 * graph.n_edges else sparse_growth)(graph)


SAMPLERS = {"scluster": stars, "uvcluster": growth, "rcluster": merging}


def secondary_distances(
    graph: Graph, method: str, rng: np.random.Generator, iterations: int | None = None
) -> SecondaryDistances:
    """Draw `iterations` partitions by "scluster", "uvcluster" or "rcluster"; by default 10 per node.

    Each partition has a seed of its own and counts are whole numbers, so the way that threads share
    the work cannot change the result.
    """
    if method not in SAMPLERS:
        raise InputError(unknown_name("method of Jerarca", method, SAMPLERS))
    n_nodes, n_threads = max(graph.n_nodes, 1), thread_budget()
    if iterations is None:
        iterations = ITERATIONS_PER_NODE * n_nodes
    require_memory(8 * iterations, f"drawing {iterations:,} partitions")
    sampler = SAMPLERS[method](graph)
    tie_ranks = rng.permutation(graph.n_nodes)
    seeds = rng.integers(0, 2**64, iterations, np.uint64)

    batches_per_thread = 1 + iterations * n_nodes // (NODES_PER_BATCH * n_threads)
    batches = np.array_split(seeds, batches_per_thread * n_threads)
    together = np.zeros(len(sampler.pairs.nodes), np.int32)
    with ThreadPoolExecutor(n_threads) as pool:
        for counts in (pool.map if n_threads > 1 else map)(sampler.count_together, batches):
            together += counts
    return SecondaryDistances(sampler.pairs, together, iterations, tie_ranks)
