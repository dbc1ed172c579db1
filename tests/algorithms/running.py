"""Calling a built-in algorithm by name, as the runner does."""

from harness.algorithms import ALGORITHMS, call
from harness.metrics.cut import cut


def answer(name, graph, seed=1, **params):
    algorithm = ALGORITHMS[name]
    return call(algorithm, graph, seed, algorithm.check(params))


def detect(name, graph, seed=1, **params):
    return cut(graph, answer(name, graph, seed, **params))
