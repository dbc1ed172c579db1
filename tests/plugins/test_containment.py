"""Whatever the user's code does, it changes no other result, is timed in full, and ends with its run."""

import json
import os
import signal
from pathlib import Path

import psutil
import pytest

from harness.cli import main
from tests.experiments import answers, are_gone, config, run, start, wait_until, write
from tests.plugins.test_functions import defined_in_a_notebook

pytestmark = pytest.mark.usefixtures("workplace", "warm_workers")

CLIQUES = {"rc": {"params": {"sizes": [4, 5]}}}


@pytest.mark.parametrize("in_the_child", ["sys.exit(0)", "return [0] * graph.n_nodes", "raise KeyError"])
def test_a_forked_child_cannot_answer_for_any_run(in_the_child):
    write("p.py", f"""
        import os, sys
        def f(graph, rng):
            if os.fork() == 0:
                {in_the_child}
            os.wait()
            return range(graph.n_nodes)
    """)  # fmt: skip
    table = run(config(["p.py:f", "infomap"], benchmarks=CLIQUES)).table
    assert table["n_communities"].tolist() == [9, 2] and table.at[1, "nmi"] == 1


@pytest.mark.parametrize(
    "array", ["partition.sizes", "partition.labels", "truth.members", "graph.degrees", "table.counts"]
)
def test_a_metric_cannot_alter_what_others_score(array):
    write("m.py", f"def m({array.partition('.')[0]}):\n    {array}[::-1].sort()\n    return 1")
    others = ["significance", "nmi", "modularity"]
    table = run(config(["louvain"], metrics=["m.py:m", *others])).table
    assert table[others].equals(run(config(["louvain"], metrics=others), "clean").table[others])
    assert table["notes"].str.contains("read-only").all()


def test_a_metric_is_seeded():
    write("m.py", "import random, numpy\ndef m(partition): return random.random() + numpy.random.random()")
    one, other = (run(config(["random"], metrics=["m.py:m"]), out).table for out in "ab")
    assert answers(one).equals(answers(other)) and one["m"].nunique() == 2


def test_a_metric_that_hangs_or_crashes_loses_only_its_own_score(computed):
    write("m.py", """
        import os, time
        def slow(partition): return time.sleep(0.6) or 1
        def aborts(partition): os.abort()
    """)  # fmt: skip
    metrics = ["m.py:slow", "m.py:aborts", "nmi"]
    experiment = config(["singletons"], benchmarks=CLIQUES, metrics=metrics, timeout=0.2)
    row = run(experiment).table.loc[0]
    assert row["status"] == "ok" and row["nmi"] > 0 and 0 < row["wall_seconds"] < 0.2
    assert "slow: passed the time limit" in row["notes"] and "aborts: the worker process died" in row["notes"]
    assert computed(experiment) == "Nothing to compute."
    assert computed(experiment | {"timeout": 60}) == "Computed 1 scoring."
    assert computed.results.table.at[0, "slow"] == 1


def test_a_benchmark_is_under_the_limits(capsys):
    write("b.py", "def endless(rng):\n    while True: pass")
    write("c.yaml", "benchmarks: [b.py:endless]\nalgorithms: random\ntimeout: 0.1")
    assert main(["run", "c.yaml", "-j1"]) == 2 and "time limit" in capsys.readouterr().err


@pytest.mark.slow
def test_pools_work_on_a_plugins_functions_and_their_time_and_reads_count(computed):
    write("p.py", """
        import multiprocessing, time
        import joblib
        def burn(seconds):
            k, until = int(open("k").read()), time.process_time() + seconds
            while k == 3 and time.process_time() < until: pass
            return k
        def stripes(graph, k): return [node % k for node in range(graph.n_nodes)]
        def loky(graph, rng): return stripes(graph, joblib.Parallel(2)([joblib.delayed(burn)(0.5)] * 2)[0])
        def spawn(graph, rng):
            with multiprocessing.get_context("spawn").Pool(1) as pool:
                return stripes(graph, pool.apply(burn, (1,)))
    """)  # fmt: skip
    write("k", "3")
    write("c.yaml", json.dumps(config(["p.py:loky", "p.py:spawn"], benchmarks=CLIQUES, timeout=60)))
    table = run("c.yaml").table
    assert table["n_communities"].tolist() == [3, 3] and (table["seconds"] >= 1).all()
    write("k", "4")
    assert run("c.yaml", only="loky").table["status"].tolist() == ["ok", "pending"]


def test_a_notebooks_cached_helper_travels():
    source = """import functools
@functools.cache
def depth(node): return 0 if node < 2 else 1 + depth(node // 2)
def f(graph, rng): return [depth(node) for node in range(graph.n_nodes)]"""
    method = defined_in_a_notebook(source, "<1>")
    assert run(config([method], benchmarks=CLIQUES)).table["n_communities"].tolist() == [4]


def test_check_fails_a_method_that_keeps_its_first_answer(capsys):
    write("p.py", """
        KEPT = {}
        def f(graph, rng): return KEPT.setdefault(graph.n_nodes, rng.integers(3, size=graph.n_nodes))
    """)  # fmt: skip
    assert main(["check", "p.py:f"]) == 1
    (failed,) = (line for line in capsys.readouterr().out.splitlines() if line.startswith("FAIL"))
    assert "from one run" in failed


def escaping(workplace, wait, **keys):
    """`timeout` puts its program in another process group."""
    write("p.sh", f"timeout 1h sh -c 'echo $$ > {workplace}/pid; exec sleep 99' &\n{wait}")
    return config({"p": {"command": ["sh", "p.sh", "{edges}", "{output}"], **keys}}, benchmarks=CLIQUES)


def assert_the_program_ends():
    pid = int(Path("pid").read_text())
    wait_until(lambda: not psutil.pid_exists(pid) or are_gone([psutil.Process(pid)]), seconds=20)


@pytest.mark.parametrize(("wait", "status"), [("wait", "timeout"), ("sleep 0.3", "error")])
def test_no_process_outlives_its_run(workplace, wait, status):
    assert run(escaping(workplace, wait, timeout=1)).table.at[0, "status"] == status
    assert_the_program_ends()


def test_no_process_outlives_a_killed_command(workplace):
    write("c.yaml", json.dumps(escaping(workplace, "wait")))
    process = start("run", "c.yaml", "-j1")
    wait_until(lambda: Path("pid").exists() and Path("pid").read_text())
    process.send_signal(signal.SIGKILL)
    process.communicate()
    assert_the_program_ends()


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk_is_the_machines_fault_and_is_not_stored(workplace, capsys):
    write("p.sh", f"set -e\n[ ! -e {workplace}/full ] || seq 9 > /dev/full\nseq 0 8 | sed 's/$/ 0/' > $2")
    entry = {"command": ["sh", "p.sh", "{edges}", "{output}"]}
    write("c.yaml", json.dumps(config({"p": entry}, benchmarks=CLIQUES)))
    Path("full").touch()
    assert main(["run", "c.yaml", "--out", "out"]) == 2 and "No space left" in capsys.readouterr().err
    Path("full").unlink()
    assert run("c.yaml").table["status"].tolist() == ["ok"]


def test_a_message_that_cannot_be_encoded_is_an_error_row():
    name = os.fsdecode(b"caf\xe9")
    write("p.py", f"def f(graph, rng): raise ValueError({name!a})\ndef m(graph): raise ValueError({name!a})")
    for _ in range(2):
        table = run(config(["p.py:f", "random"], benchmarks=CLIQUES, metrics=["p.py:m"])).table
        assert table.at[0, "error"] == "ValueError: caf\\udce9" and "caf\\udce9" in table.at[1, "notes"]
