"""Seeding the generators that users' code draws from without being handed one."""

import random
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from harness.core.jit import kernel


def _seed(seed: int) -> None:
    random.seed(seed)
    np.random.seed(seed)


_seed_compiled = kernel(_seed)


@contextmanager
def seeded_globally(seed: int) -> Iterator[None]:
    """Python's and numpy's, which networkx and igraph use, and the two that numba keeps for compiled code.

    The first two are put back afterwards, since this may be the user's own process.
    """
    python_state, numpy_state = random.getstate(), np.random.get_state()
    _seed(seed)
    _seed_compiled(seed)
    try:
        yield
    finally:
        random.setstate(python_state)
        np.random.set_state(numpy_state)
