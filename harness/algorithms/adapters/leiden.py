"""The Leiden algorithm, for modularity and for the constant Potts model."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Annotated, Literal

import numpy as np
from annotated_types import Ge, Gt
from numpy.typing import ArrayLike

from harness.algorithms.adapters.igraph_bridge import seeded_igraph, weight_unit
from harness.algorithms.adapters.igraph_methods import Resolution
from harness.algorithms.local_moving import native
from harness.core.citation import Citation
from harness.core.component import Algorithm
from harness.core.graph import Graph
from harness.core.hierarchy import Levels
from harness.core.seeds import library_seed

Iterations = Annotated[int | None, Ge(1), "rounds of the whole algorithm; null runs until one gains nothing"]
Library = Annotated[
    Literal["igraph", "leidenalg", "native"],
    "whose implementation runs; native is this project's, and the fastest",
]

LIBRARIES = ("igraph", "leidenalg")
TRAAG_2019 = Citation(
    "Traag, V. A. and Waltman, L. and van Eck, N. J.",
    2019,
    "From Louvain to Leiden: guaranteeing well-connected communities",
    "Scientific Reports",
    "9",
    "5233",
)
TRAAG_2011 = Citation(
    "Traag, V. A. and Van Dooren, P. and Nesterov, Y.",
    2011,
    "Narrow scope for resolution-limit-free community detection",
    "Physical Review E",
    "84",
    "016114",
)


@Algorithm(
    later_parameters=("library",),
    libraries=LIBRARIES,
    citations=(TRAAG_2019,),
    directed=True,
    cost="about O(m) per iteration",
)
def leiden(
    graph: Graph,
    rng: np.random.Generator,
    *,
    resolution: Resolution = 1.0,
    iterations: Iterations = 2,
    library: Library = "igraph",
) -> ArrayLike:
    """Louvain with a refinement before each contraction, which keeps communities connected.

    Maximises modularity, which on a directed graph is Leicht and Newman's. (igraph's own default is the
    constant Potts model at resolution 1, which leaves every node alone: see `cpm`.) It reports no levels, so
    there is none to cut.

    `library: native` refuses directions. Its θ is 0.01 of the mean weight, and in a large graph its random
    order keeps short runs of consecutive nodes together.
    """
    return _optimise(graph, rng, "modularity", [resolution], iterations, library)[0]


@Algorithm(
    later_parameters=("library",),
    libraries=LIBRARIES,
    citations=(TRAAG_2011, TRAAG_2019),
    cost="about O(m) per resolution and iteration",
)
def cpm(
    graph: Graph,
    rng: np.random.Generator,
    *,
    resolution: Annotated[float | None, Gt(0), "least density of a community; by default a scan"] = None,
    steps: Annotated[int, Ge(2), "resolutions in the scan"] = 20,
    iterations: Iterations = 2,
    library: Library = "igraph",
) -> Levels:
    """The constant Potts model: each pair in a community earns its weight and pays the resolution.

    It has no resolution limit, but no resolution suits every graph. So by default it is optimised at
    geometrically spaced resolutions, from 0.9 of the heaviest weight down to half the graph's density. Each
    is a level, and the usual answer is the one of highest Surprise. The optimiser is Leiden, where the
    paper used Louvain. Directions make no difference to the model: opposite arcs add up.
    """
    if not graph.n_edges:
        return Levels.of([np.arange(graph.n_nodes)], usual=0)
    if resolution is not None:
        return Levels.of(_optimise(graph, rng, "CPM", [resolution], iterations, library), usual=0)
    density = graph.edge_weights.sum() / (graph.n_nodes * (graph.n_nodes - 1) / 2)
    scan = np.geomspace(0.9 * graph.edge_weights.max(), density / 2, steps).tolist()
    return Levels.of(_optimise(graph, rng, "CPM", scan, iterations, library))


def _optimise(
    graph: Graph,
    rng: np.random.Generator,
    objective: Literal["modularity", "CPM"],
    resolutions: Iterable[float],
    iterations: int | None,
    library: str,
) -> Sequence[ArrayLike]:
    """The labels at each resolution."""
    if library == "native":
        return native.leiden(graph, rng, objective, resolutions, iterations)
    if objective == "CPM":  # its resolution is a weight
        unit = weight_unit(graph)
        resolutions = [each / unit for each in resolutions]
    with seeded_igraph(graph, rng) as (network, weights):
        settings = {"weights": weights, "n_iterations": iterations or -1}
        if library == "igraph" and graph.directed and graph.n_edges:
            # igraph 1.0's "modularity" is not the directed one, but its Potts model with these weights is.
            leaving, arriving = (network.strength(mode=mode, weights=weights) for mode in ("out", "in"))
            settings |= {"node_weights": leaving, "node_in_weights": arriving}
            found = [
                network.community_leiden("CPM", resolution=each / sum(leaving), **settings)
                for each in resolutions
            ]
        elif library == "igraph":
            found = [network.community_leiden(objective, resolution=each, **settings) for each in resolutions]
        else:
            import leidenalg

            cpm_model, modularity = leidenalg.CPMVertexPartition, leidenalg.RBConfigurationVertexPartition
            model, seed = cpm_model if objective == "CPM" else modularity, library_seed(rng)
            found = [
                leidenalg.find_partition(network, model, resolution_parameter=each, seed=seed, **settings)
                for each in resolutions
            ]
    return [each.membership for each in found]
