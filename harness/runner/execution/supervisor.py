"""Runs jobs in long-lived children, and kills one that passes its limits.

Only a kill stops compiled code, and only a separate process contains a segmentation fault.
"""

from __future__ import annotations

import errno
import math
import os
import shutil
import signal
import sys
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import mkdtemp
from typing import Any, NamedTuple

from harness.config.experiment import Limits
from harness.core.resources import machine_memory
from harness.runner.execution.messages import Compiling, Done, Failure, FilesRead, Tick
from harness.runner.execution.system import Spawned

LOG_TAIL = 16_000  # bytes of a job's output that are kept
_MAX_LOG = 50_000_000
_LOOK_SECONDS = 0.1
_THREAD_VARIABLES = ("OMP", "OPENBLAS", "MKL", "NUMBA", "NUMEXPR", "RAYON")
_OUTSIDE_SIGNALS = (-9, -15)  # SIGKILL and SIGTERM come from the system or a person, not from a bug
# The child must import this very copy of the package, and nothing from the user's working folder.
_START = """import gc, sys
gc.disable()
sys.path[:] = sys.argv[1:]
from harness.runner.execution.worker import main
main()"""


class Stopped(Exception):
    """The pool was closed while a job ran, or nobody waits for the job any more."""


@dataclass
class JobResult:
    """The parts that a job gave before it ended, and how it ended.

    Attributes:
        reads: For each kind of component, the files that the user's code read.
    """

    parts: list[Any] = field(default_factory=list)
    failure: Failure | None = None
    cost: dict[str, float] = field(default_factory=dict)
    log: str = ""
    reads: dict[str, dict[str, str]] = field(default_factory=dict)


class Listener(NamedTuple):
    """Whoever waits for a job: what to tell them of a compilation, and whether they have gone away."""

    on_compile: Callable[[], None] = lambda: None
    has_left: Callable[[], bool] = lambda: False


@dataclass
class _Meter:
    """What the component that is running has used, as seen from outside. It stands still between ticks."""

    component: tuple[str, str] = ("", "")
    baseline_mb: float | None = None
    peak_mb: float = 0.0
    spent: float = 0.0
    started: float = 0.0

    @property
    def is_running(self) -> bool:
        return self.baseline_mb is not None

    @property
    def seconds(self) -> float:
        return self.spent + (time.monotonic() - self.started if self.is_running else 0)

    @property
    def metric(self) -> str | None:
        kind, name = self.component
        return name if kind == "metric" and self.is_running else None

    def hear(self, tick: Tick) -> None:
        self.spent, self.baseline_mb, self.started = self.seconds, tick.baseline_mb, time.monotonic()
        if tick.starts:
            self.component, self.spent, self.peak_mb = tick.starts, 0.0, 0.0


class Worker:
    """A child process, as its supervisor sees it."""

    def __init__(self) -> None:
        self.scratch = Path(mkdtemp(prefix="harness-"))
        self._output = (self.scratch / "output.log").open("a+b", buffering=0)
        environment = os.environ | {f"{name}_NUM_THREADS": "1" for name in _THREAD_VARIABLES}
        environment |= dict.fromkeys(("TMPDIR", "TEMP"), str(self.scratch))
        # A fixed hash seed makes a plugin that walks through a set of strings repeatable.
        environment |= {"PYTHONHASHSEED": "0", "PYTHONUNBUFFERED": "1", "VECLIB_MAXIMUM_THREADS": "1"}
        search_path = [entry for entry in sys.path if entry] + [str(Path(__file__).parents[3])]
        self.spawned = Spawned(
            [sys.executable, "-c", _START, *search_path], environment, self._output, self.scratch
        )
        self.exit_status: int | None = None
        self._stopping = threading.Lock()
        self._job_number, self._is_idle = 0, True

    @property
    def is_reusable(self) -> bool:
        return self.exit_status is None and self._is_idle

    def stop(self) -> int:
        with self._stopping:
            if self.exit_status is None:
                self.exit_status = self.spawned.kill(is_idle=self._is_idle)
            return self.exit_status

    def discard(self) -> None:
        self.stop()
        self.spawned.connection.close()
        self._output.close()
        shutil.rmtree(self.scratch, ignore_errors=True)

    def perform(self, job: Any, limits: Limits, mirror: Path | None, listener: Listener) -> JobResult:
        result, meter = JobResult(), _Meter()
        self._job_number, self._is_idle = self._job_number + 1, False
        try:
            self.spawned.connection.send((self._job_number, job, mirror))
            self._follow(result, limits, meter, listener)
        except (EOFError, OSError):
            status = self.stop()
            how = signal.strsignal(-status) if status < 0 else f"exit status {status}"
            result.failure = Failure("crashed", f"the worker process died: {how}", metric=meter.metric)
        if not self._is_idle or (result.failure and result.failure.status == "memory"):
            self.stop()
        if size := self._output.seek(0, os.SEEK_END):
            self._output.seek(max(0, size - LOG_TAIL))
            result.log = self._output.read(LOG_TAIL).decode(errors="replace")
            self._output.truncate(0)
        if result.failure:
            self._blame_the_machine(result.failure.message + result.log[-1000:])
        return result

    def _blame_the_machine(self, last_words: str) -> None:
        """A full disk says nothing of the method, so it stops the command and is never stored."""
        for code in (errno.ENOSPC, errno.EDQUOT):
            if os.strerror(code) in last_words:
                raise OSError(code, os.strerror(code), str(self.scratch.parent))

    def _follow(self, result: JobResult, limits: Limits, meter: _Meter, listener: Listener) -> None:
        connection = self.spawned.connection
        while True:
            left = limits.seconds - meter.seconds if meter.is_running else math.inf
            # A look at a process tree takes milliseconds, so look seldom if only the machine limits it.
            patience = _LOOK_SECONDS if limits.megabytes < math.inf or meter.seconds < 1 else 0.5
            if connection.poll(max(0.0, min(left, patience))):
                number, message = connection.recv()
                if number != self._job_number:
                    raise EOFError  # nothing more that this worker says can be trusted
                match message:
                    case Tick():
                        if message.cost:
                            result.cost = message.cost | {
                                "peak_mb": max(message.cost["peak_mb"], meter.peak_mb)
                            }
                        meter.hear(message)
                    case Compiling():
                        listener.on_compile()
                    case FilesRead():
                        result.reads.setdefault(message.kind, {}).update(message.files)
                    case Done():
                        result.failure, self._is_idle = message.failure, not message.left_processes
                        return
                    case _:
                        result.parts.append(message)
                continue
            if listener.has_left():
                raise Stopped
            if self._output.seek(0, os.SEEK_END) > _MAX_LOG:
                self._output.truncate(0)
            if self.spawned.process.poll() is not None and not connection.poll():
                raise EOFError  # a process that it forked still holds the connection open
            if meter.baseline_mb is None:
                continue
            meter.peak_mb = max(meter.peak_mb, self.spawned.resident_mb() - meter.baseline_mb)
            allowed_mb = min(limits.megabytes, 0.9 * machine_memory() / 1e6)
            if failure := past_limit(meter.seconds, meter.peak_mb, Limits(limits.seconds, allowed_mb)):
                result.failure = failure._replace(metric=meter.metric)
                result.cost = result.cost or {"wall_seconds": meter.seconds, "peak_mb": meter.peak_mb}
                return


def past_limit(wall_seconds: float, peak_mb: float, limits: Limits) -> Failure | None:
    if wall_seconds >= limits.seconds:
        return Failure("timeout", f"passed the time limit of {limits.seconds:g} s")
    if peak_mb > limits.megabytes:
        return Failure("memory", f"passed the memory limit of {limits.megabytes:,.0f} MB")
    return None


class Pool:
    """Lends each calling thread a worker. Closing it ends them all at once."""

    def __init__(self, on_compile: Callable[[], None] = lambda: None) -> None:
        self._on_compile = on_compile
        self._idle: list[Worker] = []
        self._busy: set[Worker] = set()
        self._lock = threading.Lock()
        self._closed = False

    def start(self, count: int) -> None:
        """Let workers do their imports before they are needed."""
        with self._lock:
            for _ in range(count - len(self._idle) - len(self._busy)):
                self._idle.insert(0, Worker())

    def perform(
        self,
        job: Any,
        limits: Limits,
        mirror: Path | None = None,
        has_left: Callable[[], bool] = lambda: False,
    ) -> JobResult:
        # A worker that was killed from outside, or had left for lack of work, says nothing of this job.
        for _ in range(2):
            worker = self._borrow()
            try:
                outcome = worker.perform(job, limits, mirror, Listener(self._on_compile, has_left))
            finally:
                self._give_back(worker)
            died = outcome.failure is not None and outcome.failure.status == "crashed"
            if not (died and worker.exit_status in (*_OUTSIDE_SIGNALS, 0)):
                break
        return outcome

    def _borrow(self) -> Worker:
        with self._lock:
            if self._closed:
                raise Stopped
            worker = self._idle.pop() if self._idle else Worker()
            self._busy.add(worker)
            return worker

    def _give_back(self, worker: Worker) -> None:
        with self._lock:
            self._busy.remove(worker)
            if worker.is_reusable and not self._closed:
                self._idle.append(worker)
            else:
                worker.discard()
            if self._closed:
                raise Stopped

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for worker in self._busy:  # the thread that borrowed it still reads its connection
                worker.stop()
                shutil.rmtree(worker.scratch, ignore_errors=True)
            while self._idle:
                self._idle.pop().discard()
