"""Union-find for kernels. Start from `parent = arange(n)`; join two roots with `parent[a] = b`."""

import numpy as np

from harness.core.jit import kernel


@kernel(inline=True)
def find_root(parent: np.ndarray, item: int) -> int:
    while parent[item] != item:
        parent[item] = parent[parent[item]]
        item = parent[item]
    return item
