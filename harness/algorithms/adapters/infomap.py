"""Infomap, by its authors' package."""

from typing import Annotated

import numpy as np
from annotated_types import Ge

from harness.core.component import Algorithm
from harness.core.graph import Graph
from harness.core.hierarchy import Levels
from harness.core.papers import ROSVALL
from harness.core.seeds import library_seed


@Algorithm(directed=True, libraries=("infomap",), citations=(ROSVALL,), cost="about O(m) per trial")
def infomap(
    graph: Graph,
    rng: np.random.Generator,
    *,
    trials: Annotated[int, Ge(1), "independent searches; the shortest code wins"] = 10,
    two_level: Annotated[bool, "false lets modules nest, and keeps every depth as a level"] = True,
) -> np.ndarray | Levels:
    """The partition that gives the shortest description of a random walk (the map equation).

    Runs the `infomap` package. The defaults, two levels and ten trials, are those of the published
    comparisons and not the package's own. With nested modules the usual answer is the finest level.
    Where communities are weak, the shortest code has a single module. In a directed graph the walk follows
    the arcs, as with the package's `--directed`; the measure `codelength` describes that walk.
    """
    import infomap as package

    if not graph.n_edges:
        return np.arange(graph.n_nodes)
    network, isolated = package.Network(), np.flatnonzero(graph.degrees == 0)
    network.add_nodes(isolated.tolist())  # links alone would lose them
    network.add_links(graph.edges if graph.weights is None else np.column_stack((graph.edges, graph.weights)))
    flow_model = "directed" if graph.directed else "undirected"
    result = package.run(
        network,
        flow_model=flow_model,
        two_level=two_level,
        num_trials=trials,
        seed=library_seed(rng),
        num_threads=1,
    )
    modules_of = result.multilevel_modules()  # in the order of the tree, not of the nodes
    by_depth = np.array([modules_of[node] for node in range(graph.n_nodes)]).T
    if graph.directed:  # the package may put an isolated node, which carries no flow, in any module
        by_depth[:, isolated] = by_depth.max() + 1 + isolated
    return by_depth[0] if two_level else Levels.of(list(by_depth[::-1]), usual=0)
