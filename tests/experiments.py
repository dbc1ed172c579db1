"""Small experiments, and ways to watch the command from outside."""

import multiprocessing
import subprocess
import sys
import textwrap
import time
from contextlib import suppress
from pathlib import Path

import psutil

import harness

TIMINGS = ["seconds", "wall_seconds", "peak_mb"]
# The command, without figures.
COMMAND = [
    sys.executable,
    "-c",
    "import sys, types; sys.modules['harness.report.build'] = build = types.ModuleType('build');"
    "build.write_report = lambda *_: []; build.preload = lambda: None;"
    "import harness.runner.storage.store as store; store.FLUSH_SECONDS = 0.05; store.MERGE_AT = 4;"
    "from harness.cli import entry_point; entry_point()",
]


def config(algorithms, **changes):
    cliques = {"use": "rc", "params": {"sizes": [4, 5, 6, 9]}, "sweep": {"degradation": [0, 30]}}
    return {"benchmarks": {"cliques": cliques}, "algorithms": algorithms, "metrics": ["nmi"], **changes}


def run(experiment, out="out", jobs=1, **options):
    return harness.run(experiment, out, jobs, **options)


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(textwrap.dedent(text))


def answers(table):
    """The table without what may differ between equal experiments."""
    keys = [name for name in ("benchmark", "replicate", "network_id", "curve", "run") if name in table]
    return table.drop(columns=TIMINGS).sort_values(keys).reset_index(drop=True).sort_index(axis=1)


def start(*arguments, **options):
    return subprocess.Popen(
        [*COMMAND, *arguments], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, **options
    )


def start_imported(*arguments):
    """Forked from a process that has done the command's imports, so that its own work begins at once."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(
        ["harness.cli", "harness.api.experiments", "joblib", "pyarrow.parquet", "rich.console"]
    )
    program = f"import sys; sys.argv[1:] = {arguments}; {COMMAND[-1]}"
    process = context.Process(target=exec, args=(program, {}))
    process.start()
    return process


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return result


def are_gone(processes):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            if process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                return False
    return True
