"""Running several methods on the runner's workers, alike on a network and on its rewirings."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from threading import Lock
from typing import NamedTuple

from harness.config.experiment import Limits
from harness.core.errors import InputError
from harness.core.graph import Graph
from harness.core.hierarchy import Answer
from harness.core.network import Network
from harness.core.partition import Communities
from harness.core.seeds import derive_seed, digest
from harness.core.selection import Candidate, best_first
from harness.detection.methods import Method, Use, blind_measure, default_methods, parse_methods
from harness.detection.second_tree import draws_key, without_draws
from harness.metrics.cut import default_criterion
from harness.plugins.code import Code
from harness.runner.execution.executors import LocalExecutor, Order, perform_job
from harness.runner.execution.run_job import RunJob, Scoring
from harness.runner.execution.supervisor import JobResult
from harness.runner.storage.codec import answer_from, unpack

AUTO_MEASURE = "auto_description_length"
COVER_MEASURE = "overlapping_modularity"  # Surprise is not defined for covers

_measure = cache(lambda name: Code.built_in("metric", name))


@dataclass(frozen=True, eq=False)
class MethodRun:
    """One method, once.

    Attributes:
        status: As in a table of results, or `stopped` if the user did not wait for it.
        answer: With its levels and extras. A run on a rewiring keeps neither this nor `communities`.
        scores: The measures by which it is chosen, ranked and tested.
    """

    method: Method
    number: int
    seed: int
    status: str = "ok"
    error: str | None = None
    seconds: float = 0.0
    answer: Answer | None = None
    communities: Communities | None = None
    partition_id: str = ""
    scores: dict[str, float | None] = field(default_factory=dict)


class _Tag(NamedTuple):
    rewiring: int | None
    runs: list[MethodRun]  # of methods that differ only in their cut, and so share one job
    second_tree: Order | None = None


@dataclass
class Search:
    """What to run, and the runs that have ended so far.

    Attributes:
        by: The measure that the user wants answers ranked, chosen and tested by.
        notes: What the network's size changed of the default methods.
        finished: For the network (None) and for each rewiring, each method's runs by its label.
    """

    graph: Graph
    methods: Sequence[Method]
    by: Code | None = None
    n_runs: int = 1
    seed: int = 0
    limits: Limits = field(default_factory=Limits)
    notes: list[str] = field(default_factory=list)
    finished: dict[int | None, dict[str, list[MethodRun]]] = field(
        default_factory=lambda: defaultdict(lambda: defaultdict(list))
    )

    @classmethod
    def of(
        cls, graph: Graph, uses: Sequence[Use], by: Use | None, n_runs: int, seed: int, limits: Limits
    ) -> Search:
        """Without `uses`, of the default methods."""
        if not graph.n_edges:
            raise InputError("the network has no edges, so it has no communities to find")
        methods, notes = (parse_methods(uses), []) if uses else default_methods(graph)
        return cls(graph, methods, blind_measure(by) if by else None, n_runs, seed, limits, notes)

    @property
    def is_ranked(self) -> bool:
        """Any default measure is one that some method optimises, so nothing is ranked unasked."""
        return self.by is not None or any(method.in_jerarca for method in self.methods)

    def measure(self, method: Method) -> Code:
        """What its answer is ranked and tested by."""
        if method.overlapping and not (self.by and self.by.describe().covers):
            return _measure(COVER_MEASURE)
        return self.by or _measure(default_criterion(self.graph).name)

    def chooser(self, method: Method) -> Code:
        """What the best of its runs is chosen by. Surprise would pull `auto` towards its finest answer."""
        return _measure(AUTO_MEASURE) if method.is_auto and self.by is None else self.measure(method)

    def best(self, method: Method, rewiring: int | None = None) -> MethodRun | None:
        runs = [run for run in self.finished[rewiring][method.label] if run.status == "ok"]
        return next(iter(ranked(sorted(runs, key=lambda run: run.number), self.chooser(method))), None)

    def jobs(self, methods: Sequence[Method], numbers: Iterable[int], threads: int) -> list[Order]:
        """For these runs on the network. The first has the seed itself, as `harness.detect` would."""
        return list(self._orders(self.graph.anonymous(), methods, None, numbers, threads))

    def null_jobs(self, methods: Sequence[Method], count: int) -> Iterator[Order]:
        from harness.benchmarks.rewiring.null_model import rewirings

        rewired = rewirings(self.graph, self.seed)
        for rewiring in range(count):
            yield from self._orders(rewired(rewiring), methods, rewiring, range(self.n_runs), 1)

    def perform(
        self, executor: LocalExecutor, orders: Iterable[Order], say: Callable[[str], None]
    ) -> Iterator[None]:
        """Yields as each job ends. `say` gets what a method printed on the network."""
        lock = Lock()

        def record(tag: _Tag, result: JobResult, earlier_seconds: float = 0.0) -> None:
            seconds = earlier_seconds + result.cost.get("wall_seconds", 0.0)
            with lock:
                for place, run in enumerate(tag.runs):
                    ended = self._ended(replace(run, seconds=seconds), place, result, tag.rewiring)
                    self.finished[tag.rewiring][run.method.label].append(ended)
                if result.log.strip() and tag.rewiring is None:
                    say(result.log.rstrip())
            if tag.second_tree:
                second_tag, job, limits = tag.second_tree
                if not result.failure:
                    job = without_draws(job, result)
                record(second_tag, perform_job(executor.pool, job, limits), 0 if result.failure else seconds)

        return executor.perform(orders, record)

    def _orders(
        self,
        graph: Graph,
        methods: Sequence[Method],
        rewiring: int | None,
        numbers: Iterable[int],
        threads: int,
    ) -> Iterator[Order]:
        first_seed = (
            self.seed if rewiring is None else derive_seed("search of a rewiring", self.seed, rewiring)
        )

        def order(alike: list[Method], number: int, second_tree: Order | None) -> Order:
            seed = derive_seed("run", first_seed, number) if number else first_seed
            codes = {code.name: code for code in (self.measure(alike[0]), *map(self.chooser, alike))}
            cuts, scoring = tuple(method.cut for method in alike), Scoring(tuple(codes.values()), 0)
            wants_whole = rewiring is None or second_tree is not None
            job = RunJob(Network(graph), alike[0].call, seed, None, cuts, scoring, threads, wants_whole)
            runs = [MethodRun(method, number, seed) for method in alike]
            return Order(_Tag(rewiring, runs, second_tree), job, self.limits)

        by_draws: dict[object, dict[str, list[Method]]] = defaultdict(lambda: defaultdict(list))
        for method in methods:
            by_draws[draws_key(method.call)][method.call.key].append(method)
        for number in numbers:
            for by_call in by_draws.values():
                first, *second = by_call.values()
                yield order(first, number, order(second[0], number, None) if second else None)

    def _ended(self, run: MethodRun, place: int, result: JobResult, rewiring: int | None) -> MethodRun:
        if result.failure:
            return replace(run, status=result.failure.status, error=result.failure.text)
        answered, *cuts = result.parts
        scored = cuts[place if answered.is_hierarchy else 0]
        if "error" in scored.facts:
            return replace(run, status="skipped", error=scored.facts["error"])
        blob = scored.blob or answered.blob
        run = replace(run, partition_id=digest(blob), scores=scored.facts["values"])
        if rewiring is not None:
            return run
        communities = answer_from(unpack(blob))
        assert isinstance(communities, Communities)
        return replace(run, answer=answered.whole, communities=communities.named(self.graph.node_names))


def ranked(runs: Iterable[MethodRun], by: Code) -> list[MethodRun]:
    return best_first(
        (Candidate(run.scores[by.name], run.partition_id, "", run) for run in runs), by.describe().sign
    )
