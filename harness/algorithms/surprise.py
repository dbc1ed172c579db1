"""Maximising Surprise directly."""

import math
from dataclasses import dataclass
from typing import Annotated, Literal, NamedTuple

import numpy as np

from harness.algorithms.moves.ledger import (
    TOLERANCE,
    MassGraph,
    each_alone,
    inner_totals,
    on_linked_nodes,
    with_masses,
)
from harness.algorithms.moves.pieces import components
from harness.algorithms.moves.refinement import anneal, leiden_pass
from harness.core.component import Algorithm
from harness.core.graph import Graph
from harness.core.random_stream import new_stream
from harness.metrics.surprise import ALDECOA, TRAAG_ASYMPTOTIC, asymptotic, exact_surprise


class Effort(NamedTuple):
    starts: int
    rounds: int
    sweeps: int
    hot: float = 0.3
    cold: float = 0.05


EFFORTS = {"normal": Effort(8, 3, 50), "high": Effort(16, 8, 200)}


class Candidate(NamedTuple):
    labels: np.ndarray
    score: float
    resolution: float


@dataclass(frozen=True)
class Objective:
    graph: MassGraph
    n_pairs: int
    weight: float
    weighted: bool

    def assess(self, labels: np.ndarray) -> Candidate:
        inner, pairs = inner_totals(self.graph, labels)
        if self.weighted:
            score = asymptotic(self.n_pairs, self.weight, round(pairs), inner)
        else:
            score = exact_surprise(self.n_pairs, round(self.weight), round(pairs), round(inner))
        return Candidate(labels, score, self._tangent(inner, pairs))

    def _tangent(self, inner: float, pairs: float) -> float:
        outer = self.weight - inner
        dense, sparse = (inner + 0.5) / (pairs + 1), (outer + 0.5) / (self.n_pairs - pairs + 1)
        if abs(dense - sparse) < TOLERANCE:
            return dense
        if self.weighted:
            return (dense - sparse) / math.log(dense / sparse)
        per_pair = math.log((1 - sparse) / (1 - dense))
        return per_pair / (per_pair + math.log(dense / sparse))


@Algorithm(citations=(ALDECOA, TRAAG_ASYMPTOTIC), cost="a few hundred sweeps, each linear in the edges")
def surprise(
    graph: Graph,
    rng: np.random.Generator,
    *,
    effort: Annotated[Literal["normal", "high"], "high searches about ten times as long"] = "normal",
) -> np.ndarray:
    """Searches directly for the partition of highest Surprise.

    On a weighted graph it goes by the weighted asymptotic form.
    """

    def search(linked: Graph) -> np.ndarray:
        nodes = with_masses(linked, np.ones(linked.n_nodes))
        objective = Objective(nodes, math.comb(graph.n_nodes, 2), linked.edge_weights.sum(), graph.weighted)
        return _maximise(objective, EFFORTS[effort], new_stream(rng)).labels

    return on_linked_nodes(graph, search)


def _best(*candidates: Candidate) -> Candidate:
    return max(candidates, key=lambda candidate: candidate.score)


def _climb(
    objective: Objective, labels: np.ndarray, resolution: float, passes: int, stream: np.ndarray
) -> Candidate:
    best = objective.assess(leiden_pass(objective.graph, labels, resolution, stream)[0])
    for _ in range(passes - 1):
        found = objective.assess(leiden_pass(objective.graph, best.labels, best.resolution, stream)[0])
        if found.score <= best.score:
            break
        best = found
    return best


def _maximise(objective: Objective, effort: Effort, stream: np.ndarray) -> Candidate:
    graph = objective.graph
    repeats = max(1, 2000 // (len(graph.neighbours) + 20))
    best = objective.assess(components(graph))
    density = objective.weight / objective.n_pairs
    for resolution in np.geomspace(density, 0.95 * graph.weights.max(), effort.starts * repeats + 1)[1:]:
        best = _best(best, _climb(objective, each_alone(len(graph.masses)), resolution, 3, stream))
    for _ in range(effort.rounds):
        labels = best.labels.copy()
        anneal(graph, labels, best.resolution, np.geomspace(effort.hot, effort.cold, effort.sweeps), stream)
        best = _best(best, _climb(objective, labels, best.resolution, 10, stream))
    return best
