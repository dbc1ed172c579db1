"""The compiled loop behind `Graph.adjacency`."""

import numpy as np

from harness.core.jit import kernel


@kernel
def fill_rows(
    edges: np.ndarray, edge_weights: np.ndarray, free: np.ndarray, neighbours: np.ndarray, weights: np.ndarray
) -> None:
    """`free` is each row's next empty place. The edges are sorted, so each row comes out sorted."""
    for edge in range(len(edges)):
        for end in range(2):
            node = edges[edge, end]
            neighbours[free[node]] = edges[edge, 1 - end]
            weights[free[node]] = edge_weights[edge]
            free[node] += 1
