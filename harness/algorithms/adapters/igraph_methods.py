"""The methods that igraph runs. Each gives igraph's own answer at the same seed."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING, Annotated, Literal

import numpy as np
from annotated_types import Ge, Gt

from harness.algorithms.adapters import igraph_citations as papers
from harness.algorithms.adapters.igraph_bridge import seeded_igraph
from harness.algorithms.limits import require_at_most
from harness.algorithms.local_moving import native
from harness.core.answers import as_answer
from harness.core.component import Algorithm
from harness.core.graph import Graph
from harness.core.hierarchy import Answer, Dendrogram, Levels
from harness.core.papers import GIRVAN_NEWMAN
from harness.core.resources import require_memory

if TYPE_CHECKING:
    import igraph

Resolution = Annotated[float, Gt(0), "weight of the null model; higher gives smaller communities"]

IGRAPH = ("igraph",)
EIGENSOLVER_STARTS = 10
FIRST_SPINS = 25  # igraph's default
CROWDED = 0.75  # with more of the spins in use than this, communities start to share one


@Algorithm(
    later_parameters=("library",), libraries=IGRAPH, citations=(papers.BLONDEL_2008,), cost="about O(m)"
)
def louvain(
    graph: Graph,
    rng: np.random.Generator,
    *,
    resolution: Resolution = 1.0,
    library: Annotated[
        Literal["igraph", "native"], "whose implementation runs; native is this project's, and the faster"
    ] = "igraph",
) -> Levels:
    """Raises modularity by moving single nodes, then contracts the communities and starts again.

    By default it runs igraph's `community_multilevel`. Each pass is a level, and the usual answer is the
    last, which has the highest modularity. It merges small communities (the resolution limit), so an earlier
    level is often nearer the truth: try `cut: surprise`.
    """
    if library == "native":
        return Levels.of(native.louvain(graph, rng, resolution), usual=-1)
    with seeded_igraph(graph, rng) as (network, weights):
        passes = network.community_multilevel(weights, return_levels=True, resolution=resolution)
    # igraph lists no pass when no move gains anything.
    return Levels.of([each.membership for each in passes] or [np.arange(graph.n_nodes)], usual=-1)


@Algorithm(libraries=IGRAPH, citations=(papers.CLAUSET_2004,), cost="O(m d log n) for a tree of depth d")
def fast_greedy(graph: Graph, rng: np.random.Generator) -> Answer:
    """Joins, again and again, the two communities whose union raises modularity most.

    Runs igraph's `community_fastgreedy`. The usual answer is the level of highest modularity. A join is
    never undone, so a few large communities tend to swallow the rest.
    """
    with seeded_igraph(graph, rng) as (network, weights):
        return as_answer(network.community_fastgreedy(weights), graph, overlapping=False)


@Algorithm(libraries=IGRAPH, citations=(papers.NEWMAN_2006,), cost="O(m + n²) per split, at worst")
def leading_eigenvector(graph: Graph, rng: np.random.Generator) -> Levels:
    """Splits communities in two by the signs of the modularity matrix's leading eigenvector.

    Runs igraph's `community_leading_eigenvector`, which leaves out the paper's refinement by single moves.
    Each split is a level, and the usual answer is the finest. The eigensolver's tolerance is absolute, so
    weights are scaled to a mean of 1. If it fails to converge it starts again from another random vector.
    """
    with seeded_igraph(graph, rng, mean_weight_one=True) as (network, weights):
        finest, merges = _eigenvector_splits(network, weights)
        n_components = len(network.connected_components())
    splits = Dendrogram(max(finest, default=-1) + 1, merges)
    n_splits = splits.n_nodes - n_components  # igraph's last merges only join the components
    labels = np.array(finest, np.int32)
    return Levels.of([splits.level(undone).labels[labels] for undone in range(n_splits + 1)], usual=0)


def _eigenvector_splits(network: igraph.Graph, weights: list[float] | None) -> tuple[list[int], np.ndarray]:
    import igraph

    def split() -> tuple[list[int], np.ndarray]:
        # The method of `igraph.Graph` throws the merges away.
        labels, merges, _ = igraph.GraphBase.community_leading_eigenvector(network, -1, weights=weights)
        return labels, np.array(merges)

    for _ in range(EIGENSOLVER_STARTS - 1):
        with suppress(igraph.InternalError):
            return split()
    return split()


@Algorithm(libraries=IGRAPH, citations=(papers.PONS_2006,), cost="O(n² log n) time and O(n²) memory")
def walktrap(
    graph: Graph,
    rng: np.random.Generator,
    *,
    steps: Annotated[int, Ge(1), "length of the random walks"] = 4,
) -> Answer:
    """Joins neighbouring communities from which short random walks end in the same places.

    Runs igraph's `community_walktrap`. The usual answer is the level of highest modularity.
    """
    with seeded_igraph(graph, rng) as (network, weights):
        # Each node keeps a probability for every node that its walks reach; a sample tells how many.
        sample = range(0, graph.n_nodes, graph.n_nodes // 16 + 1)
        reached = sum(network.neighborhood_size(sample, order=steps)) / max(1, len(sample))
        require_memory(8 * reached * graph.n_nodes, "walktrap")
        return as_answer(network.community_walktrap(weights, steps), graph, overlapping=False)


@Algorithm(libraries=IGRAPH, citations=(papers.RAGHAVAN_2007,), cost="O(m) per sweep")
def label_propagation(graph: Graph, rng: np.random.Generator) -> list[int]:
    """Each node takes the commonest label among its neighbours, until none changes.

    Runs igraph's `community_label_propagation`. Answers vary much between seeds, and where communities are
    weak one label takes the whole graph.
    """
    with seeded_igraph(graph, rng) as (network, weights):
        return network.community_label_propagation(weights).membership


@Algorithm(libraries=IGRAPH, citations=(papers.REICHARDT_2006,), cost="O(m + n·spins) per sweep; slow")
def spinglass(
    graph: Graph,
    rng: np.random.Generator,
    *,
    # With two spins igraph may never find a starting temperature.
    spins: Annotated[int | None, Ge(3), "most communities in a component; by default, enough"] = None,
    resolution: Resolution = 1.0,
) -> np.ndarray:
    """Simulated annealing of a Potts spin glass whose ground state has the highest modularity.

    Runs igraph's `community_spinglass`, with three changes. igraph's 25 spins cap the communities at 25, so
    by default the spins double, and the run is repeated, while over three quarters are in use. igraph
    refuses a disconnected graph, so each component runs alone, against the whole graph's null model. Its
    temperatures are absolute, so weights are scaled to a mean of 1.
    """
    labels = np.arange(graph.n_nodes)
    with seeded_igraph(graph, rng, mean_weight_one=True) as (network, weights):
        if weights is not None:
            network.es["weight"] = weights
        for nodes in map(np.array, network.connected_components()):
            if len(nodes) > 1:
                component = network if len(nodes) == graph.n_nodes else network.subgraph(nodes.tolist())
                share = graph.strengths[nodes].sum() / graph.strengths.sum()
                found = np.unique(_anneal(component, spins, resolution * share), return_inverse=True)[1]
                labels[nodes] = nodes[found]  # a component's own node numbers cannot clash with another's
    return labels


def _anneal(component: igraph.Graph, spins: int | None, resolution: float) -> list[int]:
    weights = "weight" if component.is_weighted() else None
    offered = spins or FIRST_SPINS
    while True:
        labels = component.community_spinglass(weights=weights, spins=offered, gamma=resolution).membership
        if spins or len(set(labels)) <= CROWDED * offered:
            return labels
        offered *= 2


@Algorithm(libraries=IGRAPH, citations=(GIRVAN_NEWMAN,), cost="O(n m²)")
def edge_betweenness(
    graph: Graph,
    rng: np.random.Generator,
    *,
    max_edges: Annotated[int, Ge(1), "larger graphs are skipped"] = 10_000,
) -> Answer:
    """Removes, again and again, the edge that most shortest paths cross (Girvan–Newman).

    Runs igraph's `community_edge_betweenness`. The usual answer is the level of highest modularity.
    Weights are strengths, not lengths: paths are counted in hops, and an edge's betweenness is divided by
    its weight (Newman 2004), so heavy edges go last.
    """
    require_at_most(graph.n_edges, max_edges, "edges", "max_edges")
    with seeded_igraph(graph, rng) as (network, weights):
        return as_answer(network.community_edge_betweenness(weights=weights), graph, overlapping=False)


@Algorithm(libraries=IGRAPH, citations=(papers.BRANDES_2008,), cost="exponential at worst; O(n³) memory")
def optimal(
    graph: Graph,
    rng: np.random.Generator,
    *,
    max_nodes: Annotated[int, Ge(1), "larger graphs are skipped"] = 120,
) -> list[int]:
    """The partition of highest modularity, exactly, by integer programming.

    Runs igraph's `community_optimal_modularity`. Fifty nodes take seconds; a hundred may take hours.
    """
    require_at_most(graph.n_nodes, max_nodes, "nodes", "max_nodes")
    with seeded_igraph(graph, rng, mean_weight_one=True) as (network, weights):
        return network.community_optimal_modularity(weights=weights).membership
