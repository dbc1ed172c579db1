"""The methods that igraph runs. Each gives igraph's own answer at the same seed."""

from typing import Annotated

import numpy as np
from annotated_types import Gt

from harness.algorithms.igraph_bridge import seeded_igraph
from harness.core.citation import Citation
from harness.core.component import Algorithm
from harness.core.graph import Graph
from harness.core.hierarchy import Levels

Resolution = Annotated[float, Gt(0), "weight of the null model; higher gives smaller communities"]

BLONDEL_2008 = Citation(
    "Blondel, V. D. and Guillaume, J.-L. and Lambiotte, R. and Lefebvre, E.",
    2008,
    "Fast unfolding of communities in large networks",
    "Journal of Statistical Mechanics",
    "2008",
    "P10008",
)


@Algorithm(libraries=("igraph",), citations=(BLONDEL_2008,), cost="about O(m)")
def louvain(graph: Graph, rng: np.random.Generator, *, resolution: Resolution = 1.0) -> Levels:
    """Raises modularity by moving single nodes, then contracts the communities and starts again.

    Runs igraph's `community_multilevel`. Each pass is a level, and the usual answer is the last, which has
    the highest modularity. It merges small communities (the resolution limit), so an earlier level is
    often nearer the truth: try `cut: surprise`.
    """
    with seeded_igraph(graph, rng) as (network, weights):
        passes = network.community_multilevel(weights, return_levels=True, resolution=resolution)
    # igraph lists no pass when no move gains anything.
    return Levels.of([each.membership for each in passes] or [np.arange(graph.n_nodes)], usual=-1)
