"""Seeding the generators that users' code draws from without being handed one."""

import random

import numpy as np

from harness.core.jit import kernel


def _seed(seed: int) -> None:
    random.seed(seed)
    np.random.seed(seed)


_seed_compiled = kernel(_seed)


def seed_globally(seed: int) -> None:
    """Python's and numpy's, which networkx and igraph use, and the two that numba keeps for compiled code."""
    _seed(seed)
    _seed_compiled(seed)
