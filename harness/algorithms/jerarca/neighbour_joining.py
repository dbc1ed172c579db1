"""Neighbour joining (Saitou & Nei 1987), exact, but without reading the whole matrix for each join.

The pair to join has the least `distance[i, j] - spread[i] - spread[j]`, where a cluster's spread is the
sum of its distances over the number of clusters less two. Each row keeps a lower bound on its least
`distance[i, j] - spread[j]`, and is read again only if the bound says that it could hold the best pair.
"""

import numpy as np

from harness.algorithms.jerarca.distances import SecondaryDistances
from harness.algorithms.jerarca.midpoint import root_at_midpoint
from harness.core.hierarchy import Dendrogram
from harness.core.jit import kernel
from harness.core.resources import require_memory


def neighbour_joining(distances: SecondaryDistances) -> Dendrogram:
    """The tree, rooted at the midpoint of its longest path. Negative branch lengths count as 0."""
    n_nodes, ranks = distances.n_nodes, distances.tie_ranks
    if n_nodes < 2:
        return Dendrogram(n_nodes, np.empty((0, 2)), np.empty((0, 2)))
    require_memory(8 * n_nodes**2 + 24 * len(distances.together), f"neighbour joining of {n_nodes:,} nodes")
    # Rows stand in order of tie rank, so a tie may go to the first pair found.
    matrix = np.full((n_nodes, n_nodes), float(distances.iterations))
    owners, partners = np.repeat(ranks, np.diff(distances.pairs.starts)), ranks[distances.pairs.nodes]
    matrix[owners, partners] = matrix[partners, owners] = distances.iterations - distances.together
    np.fill_diagonal(matrix, 0)

    joins, lengths = np.empty((n_nodes - 1, 2), np.int64), np.zeros((n_nodes - 1, 2))
    spreads, bounds = np.zeros(n_nodes), np.full(n_nodes, -np.inf)
    _join(matrix, matrix.sum(axis=1), spreads, bounds, np.argsort(ranks), joins, lengths)
    return root_at_midpoint(Dendrogram(n_nodes, joins, np.maximum(lengths, 0) / distances.iterations))


@kernel
def _best_pair(matrix: np.ndarray, spreads: np.ndarray, bounds: np.ndarray, n_open: int) -> tuple[int, int]:
    """The best row and its column, which is lower. Tightens the bound of each row that it reads."""
    promising = 1
    for row in range(2, n_open):
        if bounds[row] - spreads[row] < bounds[promising] - spreads[promising]:
            promising = row
    best, best_row, best_column = np.inf, 1, 0
    for turn in range(n_open):
        row = turn if turn else promising  # row 0 is empty
        if bounds[row] - spreads[row] < best:
            least, least_column = np.inf, 0
            for column in range(row):
                value = matrix[np.uint64(row), column] - spreads[column]
                if value < least:
                    least, least_column = value, column
            bounds[row] = least
            if least - spreads[row] < best:
                best, best_row, best_column = least - spreads[row], row, least_column
    return best_row, best_column


@kernel
def _join(
    matrix: np.ndarray,
    sums: np.ndarray,
    spreads: np.ndarray,
    bounds: np.ndarray,
    names: np.ndarray,
    joins: np.ndarray,
    lengths: np.ndarray,
) -> None:
    """Fill `joins` and `lengths`. The open clusters always fill the matrix's first rows."""
    n_nodes, joined, moved = len(names), 0, 0
    for step in range(n_nodes - 2):
        n_open = n_nodes - step
        rise = 0.0
        for row in range(n_open):
            spread = sums[row] / (n_open - 2)
            if row != joined:
                rise = max(rise, spread - spreads[row])
            spreads[row] = spread
        for row in range(n_open):
            bounds[row] -= rise
        for changed in (joined, moved):
            bounds[changed] = -np.inf
            for row in range(changed + 1, n_open):
                bounds[row] = min(bounds[row], matrix[changed, row] - spreads[changed])

        # The new cluster takes the place of one of the pair, and the last cluster moves to the other's.
        moved, joined = _best_pair(matrix, spreads, bounds, n_open)
        gap, lean = matrix[joined, moved], spreads[joined] - spreads[moved]
        joins[step, 0], joins[step, 1] = names[joined], names[moved]
        lengths[step, 0], lengths[step, 1] = (gap + lean) / 2, (gap - lean) / 2
        total = 0.0
        for row in range(n_open):
            if row != joined and row != moved:
                both = matrix[joined, row] + matrix[moved, row]
                matrix[joined, row] = matrix[row, joined] = (both - gap) / 2
                sums[row] -= (both + gap) / 2
                total += (both - gap) / 2
        sums[joined], names[joined] = total, n_nodes + step
        last = n_open - 1
        for row in range(last):
            matrix[moved, row] = matrix[row, moved] = matrix[last, row]
        sums[moved], spreads[moved], names[moved] = sums[last], spreads[last], names[last]
    joins[-1, 0], joins[-1, 1], lengths[-1, 0] = names[0], names[1], matrix[0, 1]
