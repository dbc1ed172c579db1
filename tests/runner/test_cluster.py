"""A real Dask scheduler and two workers, as separate processes on loopback."""

import importlib
import json
import os
import shutil
import subprocess
import sys
import threading
from pathlib import Path

import pandas as pd
import psutil
import pytest

import harness
from harness.runner.execution import cluster as module
from tests.experiments import answers, are_gone, config, run, start, wait_until, write

pytest.importorskip("distributed")
pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("workplace", "warm_workers")]


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cluster")
    shared = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    shared += ["--scheduler-file", "scheduler.json"]
    path = f"{folder / 'bin'}{os.pathsep}{os.environ['PATH']}"

    def launch(*arguments):
        command = [sys.executable, "-m", "dask", *arguments, *shared]
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        return subprocess.Popen(command, cwd=folder, env=os.environ | {"PATH": path}, **quiet)

    processes = [
        launch("scheduler", "--port", "0"),
        *(launch("worker", "--nthreads", "1", "--no-nanny") for _ in range(2)),
    ]
    try:
        file = folder / "scheduler.json"
        wait_until(lambda: file.exists() and file.read_text().endswith("}"))
        yield json.loads(file.read_text())["address"], processes[1:], folder / "bin"
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_plugins_and_files_travel_and_a_lost_workers_runs_are_redone(cluster, workplace, monkeypatch):
    address, workers, _ = cluster
    write("own/helper.py", "K = 3")
    write("own/p.py", f"""
        import os, time
        def f(graph, rng):
            from helper import K
            open("{workplace}/started", "a").close()
            time.sleep(0.05)
            return rng.integers(K, size=graph.n_nodes)
    """)  # fmt: skip
    write("own/p.sh", "awk '{print $1, 0; print $2, 0}' $1 | sort -u > $2")
    write("own/net.tsv", "a\tb\nb\tc\nc\td\nd\te\n")
    entries = {"mine": {"use": "own/p.py:f", "runs": 15}, "random": None}
    entries["program"] = {"command": ["sh", "own/p.sh", "{edges}", "{output}"]}
    experiment = config(entries, benchmarks={"gn": None, "file": {"params": {"path": "own/net.tsv"}}})
    expected = run(experiment, "local").table
    assert set(expected["status"]) == {"ok"}

    # The files vanish once the client has read them, so the workers can have only what they are sent.
    script, perform = Path("own/p.sh").read_bytes(), module.ClusterExecutor.perform
    monkeypatch.setattr(module, "_read_unchanged", lambda _: script)
    monkeypatch.setattr(
        module.ClusterExecutor, "perform", lambda *given: shutil.rmtree("own") or perform(*given)
    )
    Path("started").unlink()
    killer = threading.Thread(
        target=lambda: wait_until((workplace / "started").exists) and workers[0].kill(), daemon=True
    )
    killer.start()
    table = run(experiment, "remote", dask=address).table
    killer.join()
    pd.testing.assert_frame_equal(answers(table), answers(expected))


def test_a_worker_with_other_versions_is_refused(cluster, monkeypatch):
    versions = module.installed_versions() | {"igraph": "0.1"}
    monkeypatch.setattr(module, "installed_versions", lambda: versions)
    with pytest.raises(harness.InputError, match=r"worker has igraph .* this machine has 0.1"):
        run(config(["random"]), dask=cluster[0])


def test_a_worker_that_cannot_see_the_clients_files(cluster):
    """This path leads to each process's own working folder, so the workers find nothing there."""
    if not (here := Path("/proc/self/cwd")).exists():
        pytest.skip("needs Linux")
    write("p.py", """
        from pathlib import Path
        def beside(name): return int(Path(__file__).with_name(name).read_text())
        def listed(graph, rng): return [node % beside("k") for node in range(graph.n_nodes)]
        def unlisted(graph, rng): return [node % beside("other") for node in range(graph.n_nodes)]
        def metric(partition): return beside("value")
    """)  # fmt: skip
    write("program.py", "import sys, helper\nopen(sys.argv[2], 'w').write(helper.ANSWER)")
    write("helper.py", "ANSWER = ''.join(f'{node} {node % 5}\\n' for node in range(128))")
    for name, text in {"k": "3", "other": "4", "value": "7"}.items():
        write(name, text)
    entries = {"listed": {"use": "p.py:listed", "depends": "k"}, "unlisted": "p.py:unlisted"}
    entries["program"] = {
        "command": ["{python}", "program.py", "{edges}", "{output}"],
        "depends": "helper.py",
    }
    metrics = [{"use": "p.py:metric", "depends": "value"}]
    write("c.yaml", json.dumps(config(entries, benchmarks="gn", metrics=metrics)))
    table = run(here / "c.yaml", dask=cluster[0]).table.set_index("algorithm")
    assert table.loc[["listed", "program"], ["n_communities", "metric"]].values.tolist() == [[3, 7], [5, 7]]
    assert "list it under `depends`" in table.at["unlisted", "error"]


def test_a_workers_program_must_be_the_clients_and_may_be_rebuilt(cluster, monkeypatch, workplace):
    def build(folder, k):
        write(folder / "finder", f"#!/bin/sh\nseq 0 127 | awk '{{print $1, $1 % {k}}}' > $2\n")
        (folder / "finder").chmod(0o700)

    monkeypatch.setenv("PATH", str(workplace / "bin"), prepend=os.pathsep)
    experiment = config({"p": {"command": ["finder", "{edges}", "{output}"]}}, benchmarks="gn")
    for k in (2, 3):
        build(workplace / "bin", k)
        with pytest.raises(harness.InputError, match="worker has the program finder"):
            run(experiment, dask=cluster[0])
        build(cluster[2], k)
        assert run(experiment, dask=cluster[0]).table["n_communities"].tolist() == [k]


def test_a_killed_commands_run_ends_on_the_cluster(cluster, workplace):
    write("p.py", f"""
        import os, time
        def f(graph, rng):
            open("{workplace}/pid", "w").write(str(os.getpid()))
            time.sleep(99)
    """)  # fmt: skip
    write("c.yaml", "benchmarks: gn\nalgorithms: [p.py:f]")
    command = start("run", "c.yaml", "-j1", "--dask", cluster[0])
    running = psutil.Process(int(wait_until(lambda: Path("pid").exists() and Path("pid").read_text())))
    command.kill()
    command.communicate()
    wait_until(lambda: are_gone([running]), seconds=30)


def test_a_scheduler_without_harness_is_named_as_the_cause(cluster, monkeypatch):
    class Foreign(module._Sealed):
        def __reduce__(self):
            return importlib.import_module, ("a_module_that_the_scheduler_lacks",)

    monkeypatch.setattr(module, "_Sealed", Foreign)
    with pytest.raises(harness.InputError, match="needs this same harness installed"):
        run(config(["random"]), dask=cluster[0])
