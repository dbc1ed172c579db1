"""The command as a whole, in wall time on two cores. PERF_FULL=1 adds 200,000 runs and Dask."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import pandas as pd
import psutil

from perf.timing import Row, peer_path, skipped, speed_row

HARNESS = [sys.executable, "-m", "harness"]
PLAIN_JOBLIB = (
    "from joblib import Parallel, delayed; Parallel(2, batch_size=1)(delayed(abs)(i) for i in range(2000))"
)


class Cost(NamedTuple):
    seconds: float
    parent_mb: float
    tree_mb: float


def cost(command: list[str], folder: str) -> Cost:
    start, parent, tree = time.perf_counter(), 0, 0
    process = psutil.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    looks = 0
    while process.poll() is None:
        if looks % 25 == 0:
            with suppress(psutil.Error):
                sizes = [each.memory_info().rss for each in (process, *process.children(recursive=True))]
                parent, tree = max(parent, sizes[0]), max(tree, sum(sizes))
        looks += 1
        time.sleep(0.01)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return Cost(time.perf_counter() - start, parent / 1e6, tree / 1e6)


def run(config: str, folder: str, out: str, *more: str) -> Cost:
    return cost([*HARNESS, "run", config, "-j", "2", "--out", out, *more], folder)


def share_row(work: str, peer: str, part: float, whole: float, target: str) -> Row:
    return Row(work, peer, f"{part / whole:.2f} of its time ({part:.3g} s against {whole:.3g} s)", target)


def rows() -> Iterator[Row]:
    with TemporaryDirectory() as folder:
        run("closed_rc75", folder, "warm", "--quick")
        yield from flagship(folder)
        first = min(run(trivial(folder, 2000), folder, f"idle{turn}") for turn in range(3))
        plain = min(cost([sys.executable, "-c", PLAIN_JOBLIB], folder) for _ in range(3))
        yield share_row(
            "2,000 runs that do nothing, with the report", "plain joblib", first.seconds, plain.seconds, "6"
        )
        if os.environ.get("PERF_FULL") == "1":
            yield from scale(folder)
            yield dask_row(folder)


def flagship(folder: str) -> Iterator[Row]:
    work, program = "`harness run closed_rc75`, from an empty folder", peer_path("JERARCA")
    script = [sys.executable, str(Path(__file__).with_name("plain_script.py")), str(program)]
    ours, theirs = [], []
    for turn in range(2):
        ours.append(run("closed_rc75", folder, f"flagship{turn}"))
        theirs += [cost(script, folder)] if program else []
    first, again = min(ours), min(run("closed_rc75", folder, "flagship0") for _ in range(2))
    peer = "a joblib script with infomap and the authors' C++"
    yield (
        speed_row(work, peer, first.seconds, min(theirs).seconds, "2.5x")
        if theirs
        else skipped(work, "JERARCA")
    )
    yield share_row(
        "The same again, with nothing to compute", "the first run", again.seconds, first.seconds, "0.2"
    )
    yield Row(
        "Its peak memory, summed over all processes",
        "",
        f"{max(each.tree_mb for each in ours):,.0f} MB",
        "1 GB",
    )


def trivial(folder: str, n_runs: int) -> str:
    benchmark = {"use": "rc", "params": {"sizes": [3, 4, 5]}}
    config = {
        "benchmarks": {"tiny": benchmark},
        "algorithms": {"one_community": {"runs": n_runs}},
        "metrics": ["nmi"],
    }
    Path(folder, f"trivial{n_runs}.yaml").write_text(json.dumps(config))
    return f"trivial{n_runs}.yaml"


def sweep(folder: str, n_runs: int) -> str:
    """Tiny networks, 20 to a closed path, with ten runs on each that all give different answers."""
    path = {"use": "rc", "params": {"sizes": [5, 7, 9]}, "sweep": {"conversion": list(range(0, 100, 5))}}
    config = {"benchmarks": {"tiny": path}, "algorithms": {"random": {"runs": 10}}, "metrics": ["nmi"]}
    Path(folder, f"sweep{n_runs}.yaml").write_text(json.dumps(config | {"replicates": n_runs // 200}))
    return f"sweep{n_runs}.yaml"


def scale(folder: str) -> Iterator[Row]:
    small, config = run(sweep(folder, 20_000), folder, "small"), sweep(folder, 200_000)
    large = run(config, folder, "large")
    yield share_row("200,000 trivial runs", "20,000", large.seconds, small.seconds, "12")
    files = sum(path.is_file() for path in Path(folder, "large").rglob("*"))
    yield Row(
        "Their parent process and files",
        "",
        f"{large.parent_mb:,.0f} MB, {files} files",
        "1 GB, a few hundred",
    )
    for verb in ("plan", "run"):
        again = cost([*HARNESS, verb, config, "--out", "large"], folder)
        yield share_row(f"`{verb}` on that store", "the first run", again.seconds, large.seconds, "0.1")


def dask_row(folder: str) -> Row:
    from distributed import LocalCluster

    run("published", folder, "warm", "--quick", "--set", "replicates=1")
    local = run("published", folder, "local")
    with LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
    ) as cluster:
        remote = run("published", folder, "remote", "--dask", cluster.scheduler_address)
    one, other = (
        pd.read_parquet(Path(folder, out, "published", "results.parquet")) for out in ("local", "remote")
    )
    assert one["partition_id"].equals(other["partition_id"])
    return share_row(
        "`published` on two Dask workers, same partitions", "`-j 2`", remote.seconds, local.seconds, "1.3"
    )
