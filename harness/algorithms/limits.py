"""Refusing at once what a method cannot take."""

from harness.core.errors import Unsupported
from harness.core.graph import Graph


def require_nodes_for(k: int | None, graph: Graph) -> None:
    if k is not None and k > graph.n_nodes:
        raise Unsupported(f"k = {k:,} groups need as many nodes, but the graph has {graph.n_nodes:,}")


def require_at_most(count: int, limit: int, what: str, parameter: str) -> None:
    """For a method whose time explodes. `parameter` is the one that sets the limit."""
    if count > limit:
        raise Unsupported(f"too large for this method: {count:,} {what}, while {parameter} is {limit:,}")
