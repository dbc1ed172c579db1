"""Handing jobs to supervised children on this machine."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any, NamedTuple, Protocol

from harness.config.experiment import Limits
from harness.core.resources import usable_cores
from harness.runner.supervisor import Outcome, Pool


class Order(NamedTuple):
    """`tag` stays with the caller, and comes back with the outcome."""

    tag: Any
    job: Any
    limits: Limits


class Executor(Protocol):
    def perform(self, orders: Iterable[Order]) -> Iterator[tuple[Any, Outcome]]:
        """Outcomes as they finish. Orders are drawn only a few ahead."""


class LocalExecutor:
    """joblib's threads each tend one child, so no second layer of processes is needed."""

    def __init__(self, pool: Pool, jobs: int | None) -> None:
        self.pool, self._jobs = pool, jobs

    @cached_property
    def jobs(self) -> int:
        return self._jobs or usable_cores()

    def perform(self, orders: Iterable[Order]) -> Iterator[tuple[Any, Outcome]]:
        from joblib import Parallel

        def tend(order: Order) -> tuple[Any, Outcome]:
            return order.tag, self.pool.perform(order.job, order.limits)

        parallel = Parallel(self.jobs, backend="threading", return_as="generator_unordered", batch_size=1)
        return parallel((tend, (order,), {}) for order in orders)
