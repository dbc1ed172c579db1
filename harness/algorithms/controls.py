"""Answers that ignore the edges. They show what a measure awards for knowing nothing."""

import math
from typing import Annotated

import numpy as np
from annotated_types import Ge

from harness.algorithms.limits import require_nodes_for
from harness.core.component import Algorithm
from harness.core.graph import Graph


@Algorithm(weighted=False, cost="O(n)")
def one_community(graph: Graph, rng: np.random.Generator) -> np.ndarray:
    """Control: all nodes together."""
    return np.zeros(graph.n_nodes, np.int32)


@Algorithm(weighted=False, cost="O(n)")
def singletons(graph: Graph, rng: np.random.Generator) -> np.ndarray:
    """Control: each node by itself.

    NMI rates this answer well when the true groups are small, which AMI and ARI do not.
    """
    return np.arange(graph.n_nodes)


@Algorithm(weighted=False, cost="O(n)")
def random(
    graph: Graph,
    rng: np.random.Generator,
    *,
    k: Annotated[int | None, Ge(1), "number of groups; by default √n, rounded"] = None,
) -> np.ndarray:
    """Control: nodes dealt at random into groups of equal size."""
    require_nodes_for(k, graph)
    return rng.permutation(graph.n_nodes) % (k or max(1, round(math.sqrt(graph.n_nodes))))
