"""CPU time and peak memory, of a call in this process and of a command. Linux only."""

import ctypes
import gc
import re
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from harness.core.notices import COMPILING
from perf.timing import best_times

ENOUGH_SECONDS = 0.25  # a call is repeated until it has had this long
MOST_REPEATS = 7

# A child inherits its parent's peak memory, so a small process starts the command.
_LAUNCHER = """
import os, sys
quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ, file_actions=quiet), 0)
print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss)
sys.exit(os.waitstatus_to_exitcode(status))
"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def call_cost(call: Callable[[], object], warm_up: bool) -> Cost:
    """The least time, and how far one call raises the resident memory."""
    if warm_up:
        call()
    gc.freeze()  # or each collection during the call would walk through all the samples
    ctypes.CDLL(None).malloc_trim(0)
    Path("/proc/self/clear_refs").write_text("5")  # resets the peak
    before = _peak_megabytes()
    (first,) = best_times(call, repeats=1)
    megabytes = _peak_megabytes() - before
    (later,) = best_times(call, repeats=min(MOST_REPEATS, int(ENOUGH_SECONDS / first)))
    return Cost(min(first, later), megabytes)


def command_cost(arguments: list[str]) -> Cost:
    """Of `python ARGUMENTS` with its workers, in an empty folder. Memory is that of the largest process."""
    for _ in range(2):  # again if it had to compile
        launch = [sys.executable, "-S", "-c", _LAUNCHER, sys.executable, *arguments]
        with TemporaryDirectory() as folder:
            done = subprocess.run(launch, cwd=folder, capture_output=True, text=True)
        if COMPILING not in done.stderr:
            break
    if done.returncode:
        raise RuntimeError(done.stderr.strip().rpartition("\n")[2])
    seconds, kilobytes = done.stdout.split()
    return Cost(float(seconds), int(kilobytes) / 1000)


def _peak_megabytes() -> float:
    return int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]) / 1000
