"""How many threads and how much memory a method may use."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache

from harness.core.errors import Unsupported

_threads = ContextVar("threads", default=1)


def thread_budget() -> int:
    """One in an experiment, so that timings are fair. An answer must never depend on it."""
    return _threads.get()


def usable_cores() -> int:
    from joblib import cpu_count  # respects affinity and container quotas

    return cpu_count()


@contextmanager
def using_threads(count: int | None) -> Iterator[None]:
    """Let methods use `count` threads, or all cores for None."""
    token = _threads.set(usable_cores() if count is None else count)
    try:
        yield
    finally:
        _threads.reset(token)


@cache
def machine_memory() -> int:
    """In bytes."""
    import psutil

    return psutil.virtual_memory().total


def require_memory(n_bytes: float, purpose: str) -> None:
    """Refuse before allocating what the machine does not have."""
    if n_bytes > (total := machine_memory()):
        raise Unsupported(f"{purpose} needs {n_bytes / 1e9:,.1f} GB; this machine has {total / 1e9:,.1f} GB")
