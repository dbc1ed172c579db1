"""Running several methods and choosing among their runs, alike for a graph and for its rewirings."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import redirect_stdout
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
from numba.core import event

from harness.analysis.null_model import COVER_MEASURE, merit
from harness.api.methods import Method
from harness.core.component import Metric
from harness.core.errors import InputError, Unsupported
from harness.core.graph import Graph
from harness.core.hierarchy import Answer
from harness.core.partition import Communities
from harness.core.resources import thread_budget
from harness.core.seeds import derive_seed
from harness.metrics.scoring import score
from harness.plugins.code import Code

if TYPE_CHECKING:
    from harness.algorithms.jerarca.distances import SecondaryDistances

Result = TypeVar("Result")
Progress = Callable[[str], None]

WORTH_PROCESSES = 4.0  # seconds of work; starting them costs about half that


@dataclass(frozen=True, eq=False)
class Run:
    """One method, once.

    Attributes:
        status: `ok`, `skipped` if the method cannot take the graph, or `error`.
        merit: Its score, turned so that higher is better: -inf if it has none, and NaN if the run failed.
        distances: Those behind an analysis of `jerarca`.
    """

    method: Method
    seed: int
    status: str = "ok"
    error: str | None = None
    seconds: float = 0.0
    answer: Answer | None = None
    communities: Communities | None = None
    merit: float = np.nan
    distances: SecondaryDistances | None = None


@dataclass(frozen=True)
class Search:
    """`by` chooses among runs and ranks the methods that give partitions."""

    methods: Sequence[Method]
    by: Code
    n_runs: int

    def measure(self, method: Method) -> Metric:
        return COVER_MEASURE if method.code.describe().overlapping else self.by.describe()

    def once(self, graph: Graph, seed: int, progress: Progress = lambda text: None) -> list[Run]:
        """A run of each method. One that fails does not stop the others."""
        shared: dict[Any, Any] = {}
        runs = []
        for method in self.methods:
            progress(method.label)
            start, compiling = time.perf_counter(), event.TimingListener()
            try:
                # What a user's function prints is not our output.
                with redirect_stdout(sys.stderr), event.install_listener("numba:compiler_lock", compiling):
                    run = self._run(method, graph, seed, shared)
            except Unsupported as error:
                run = Run(method, seed, "skipped", str(error))
            except (Exception, SystemExit) as error:
                kind = "" if isinstance(error, InputError) else f"{type(error).__name__}: "
                run = Run(method, seed, "error", f"{kind}{error}")
            seconds = time.perf_counter() - start - (compiling.duration if compiling.done else 0)
            runs.append(replace(run, seconds=seconds))
        return runs

    def repeated(self, graph: Graph, seed: int, progress: Progress = lambda text: None) -> list[list[Run]]:
        """Each method's runs. The first has the seed itself, so that `harness.detect` gives the same."""
        rounds = [self.once(graph, seed, progress)]
        seeds = [derive_seed("run", seed, number) for number in range(1, self.n_runs)]
        for runs in spread(partial(self.once, graph), seeds):
            rounds.append(runs)
            progress(f"run {len(rounds):,} of {self.n_runs:,}")
        return [list(runs) for runs in zip(*rounds, strict=True)]

    def merits(self, rewiring: Callable[[int], Graph], seed: int, number: int) -> list[float]:
        """Each method's best merit in one rewiring."""
        found = self.repeated(rewiring(number), derive_seed("search of a rewiring", seed, number))
        return [best_of(runs).merit for runs in found]

    def _run(self, method: Method, graph: Graph, seed: int, shared: dict[Any, Any]) -> Run:
        distances = None
        if method.in_jerarca:
            distances, answer = _jerarca_tree(method, graph, seed, shared)
        else:
            answer = method.run(graph, seed)
        found, measure = method.communities(graph, answer), self.measure(method)
        with self.by.loaded():
            value = score(graph, found, [measure]).values[measure.name]
        worth = -np.inf if value is None else float(merit(measure, value))
        return Run(method, seed, answer=answer, communities=found, merit=worth, distances=distances)


def best_of(runs: Sequence[Run]) -> Run:
    """The first of the best; or the first failure, since the best of the rest would hide it."""
    return max(runs, key=lambda run: (run.status != "ok", run.status == "ok" and run.merit))


def spread(work: Callable[[int], Result], items: Sequence[int]) -> Iterator[Result]:
    """The results in order, from other processes once the work proves long.

    Threads would not do: igraph and Infomap hold the interpreter's lock, and igraph has one generator.
    """
    for done, item in enumerate(items, 1):
        start = time.perf_counter()
        yield work(item)
        left = len(items) - done
        if min(thread_budget(), left) > 1 and (time.perf_counter() - start) * left > WORTH_PROCESSES:
            from joblib import Parallel, delayed

            pool = Parallel(min(thread_budget(), left), return_as="generator", max_nbytes=None)
            yield from pool(map(delayed(work), items[done:]))
            return


def _jerarca_tree(
    method: Method, graph: Graph, seed: int, shared: dict[Any, Any]
) -> tuple[SecondaryDistances, Answer]:
    """What `method.run` gives, but one set of draws serves both trees, and one tree both cuts."""
    from harness.algorithms.jerarca.draws import secondary_distances
    from harness.algorithms.jerarca.methods import build_tree

    name, iterations, tree = method.code.name, method.params["iterations"], method.params["tree"]
    if (name, iterations) not in shared:
        rng = np.random.default_rng(seed)
        shared[name, iterations] = secondary_distances(graph.unweighted(), name, rng, iterations)
    if (name, iterations, tree) not in shared:
        shared[name, iterations, tree] = build_tree(shared[name, iterations], tree)
    return shared[name, iterations], shared[name, iterations, tree]
