"""The supervised child: it performs one job after another until its parent goes away."""

import faulthandler
import gc
import os
import signal
import sys
import traceback
from contextlib import suppress
from pathlib import Path
from tempfile import gettempdir
from typing import Any

from harness.algorithms.adapters.program import ProgramKilled
from harness.core import compiling, notices  # noqa: F401  # or the first job would be timed importing it
from harness.core.errors import InputError, Unsupported
from harness.core.quick_igraph import import_igraph_without_plots
from harness.plugins.files import FileChanged
from harness.plugins.host import Host, hosting
from harness.plugins.reads import ReadLog
from harness.runner.execution import run_job  # noqa: F401  # imported while the parent plans
from harness.runner.execution.messages import Compiling, Done, Failure, FilesRead
from harness.runner.execution.stopwatch import Stopwatch
from harness.runner.execution.system import connection_to_parent, has_children

IDLE_SECONDS = 600  # on a cluster, nothing else tells it that the client has gone
MAX_MESSAGE = 2000
_OUT_OF_MEMORY = ("bad_alloc", "no memory available", "out of memory")


def as_failure(error: BaseException) -> Failure:
    text = str(error)[:MAX_MESSAGE]
    if isinstance(error, FileChanged):
        return Failure("error", text, lasting=False)
    if isinstance(error, InputError):
        place = None if error.path is None else (str(error.path), error.line)
        return Failure(
            "skipped" if isinstance(error, Unsupported) else "error", error.cause[:MAX_MESSAGE], place=place
        )
    if isinstance(error, ProgramKilled):
        return Failure("crashed", f"the program was killed: {signal.strsignal(-error.args[0])}")
    traceback.print_exception(error)
    out_of_memory = isinstance(error, MemoryError) or any(sign in text.lower() for sign in _OUT_OF_MEMORY)
    return Failure(
        "memory" if out_of_memory else "error", f"{type(error).__name__}: {text}".removesuffix(": ")
    )


class _Line:
    """To the parent. Each message names its job, and a process that a job forks can send none."""

    def __init__(self) -> None:
        self.connection, self.job_number, self._pid = connection_to_parent(), 0, os.getpid()

    @property
    def is_forked(self) -> bool:
        return os.getpid() != self._pid

    def send(self, message: Any) -> None:
        if not self.is_forked:
            self.connection.send((self.job_number, message))


def serve() -> None:
    parent = _Line()
    faulthandler.enable()
    import_igraph_without_plots()
    clock = Stopwatch(parent.send)
    read_log = ReadLog(Path(gettempdir()), lambda kind, files: parent.send(FilesRead(kind, files)))
    notices.on_compile.append(lambda: parent.send(Compiling()))
    # What was imported lasts, so no algorithm should spend its time looking there for garbage.
    gc.freeze()
    gc.enable()
    while parent.connection.poll(IDLE_SECONDS):
        parent.job_number, job, mirror = parent.connection.recv()
        failure, exit_status = None, 0
        try:
            with hosting(Host(clock.timing, mirror, read_log)):
                for part in job.perform():
                    if parent.is_forked:
                        break
                    parent.send(part)
        except BaseException as error:  # leidenalg raises bare BaseExceptions, and plugins call exit()
            if parent.is_forked and isinstance(error, SystemExit):
                exit_status = error.code if isinstance(error.code, int) else int(error.code is not None)
            else:
                failure, exit_status = as_failure(error), 1
        for stream in (sys.stdout, sys.stderr):
            with suppress(OSError, ValueError):
                stream.flush()
        if parent.is_forked:
            os._exit(exit_status)
        parent.send(Done(failure, has_children()))


def main() -> None:
    with suppress(EOFError, ConnectionError):
        serve()
