"""Jerarca's two trees share their draws, which take most of the time."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from harness.core.graph import Graph
from harness.core.hierarchy import Answer
from harness.detection.methods import JERARCA
from harness.plugins.code import Call, Code
from harness.plugins.host import current_host
from harness.runner.execution.run_job import RunJob
from harness.runner.execution.supervisor import JobResult


def draws_key(call: Call) -> tuple[object, ...]:
    """Equal for calls that differ at most in the kind of tree that Jerarca builds."""
    if type(call.code) is Code and call.code.name in JERARCA["method"]:
        return call.code.key, call.params["iterations"]
    return call.key, call.code.footprint


@dataclass(frozen=True)
class _FromDistances(Code):
    distances: Any = None

    def answer(self, algorithm: Any, graph: Graph, seed: int, params: Mapping[str, Any]) -> Answer:
        from harness.algorithms.jerarca.methods import build_tree

        with current_host().timed(self.kind, self.name):
            return build_tree(self.distances, params["tree"])


def without_draws(job: RunJob, first_tree: JobResult) -> RunJob:
    """The same job, with the same answer, but on the distances that the first tree came from."""
    code, distances = job.call.code, first_tree.parts[0].whole.extras["distances"]
    reusing = _FromDistances(code.kind, code.name, code.identity, distances=distances)
    return replace(job, call=replace(job.call, code=reusing))
