"""From arrays of memberships to a cover."""

from itertools import pairwise

import numpy as np

from harness.core.partition import Cover


def cover_of_rows(labels: np.ndarray, rows: np.ndarray, n_nodes: int) -> Cover:
    """Each row of nodes, such as an edge or a clique, joins the community of its label."""
    codes = np.sort(labels.astype(np.int64)[:, None] << 32 | rows, axis=None)
    codes = codes[np.diff(codes, prepend=-1) != 0]
    bounds = np.flatnonzero(np.diff(codes >> 32, prepend=-1, append=-1)).tolist()
    nodes = (codes & 0xFFFFFFFF).tolist()
    return Cover.from_groups((nodes[start:stop] for start, stop in pairwise(bounds)), n_nodes)
