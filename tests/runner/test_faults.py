"""Whatever befalls a run, the same command ends in the same table as an undisturbed one."""

import errno
import json
import os
import random
import signal
import time
from contextlib import suppress
from pathlib import Path

import pandas as pd
import psutil
import pytest

import harness
from harness.cli import main
from harness.runner.storage import disk
from tests.experiments import answers, are_gone, config, run, start, start_imported, wait_until, write

pytestmark = pytest.mark.usefixtures("workplace", "warm_workers")

# It leaves a mark for each run, and takes its time while the file `slow` is there.
PLUGIN = """
    import os, time
    def f(graph, rng):
        os.chdir(os.path.dirname(__file__))
        with open("marks", "a") as marks:
            print(os.getpid(), file=marks)
        time.sleep(0.02 if os.path.exists("slow") else 99 if os.path.exists("stuck") else 0)
        return rng.integers(3, size=graph.n_nodes)
"""
ARGUMENTS = ("run", "c.yaml", "--out", "out", "-j", "2")


def prepare(replicates):
    write("p.py", PLUGIN)
    write("c.yaml", json.dumps(config({"mine": "p.py:f", "random": None}, replicates=replicates)))
    expected = answers(run("c.yaml", "undisturbed").table)
    Path("marks").write_text("")
    return expected


def marks():
    return Path("marks").read_text().split()


def assert_ends_in(expected):
    pd.testing.assert_frame_equal(answers(run("c.yaml").table), expected)


@pytest.mark.slow
def test_twenty_random_kills():
    expected, chance = prepare(150), random.Random(1)
    Path("slow").touch()
    for attempt in range(20):
        before, process = len(marks()), start_imported(*ARGUMENTS[:-1], "1")
        if attempt % 3 == 0:  # the others fall on reading the config and the store, and on starting a worker
            wait_until(lambda: len(marks()) > before + 20 or not process.is_alive())  # noqa: B023
        time.sleep(chance.uniform(0, 0.3))
        sign, family = chance.choice([signal.SIGKILL, signal.SIGKILL, signal.SIGTERM]), []
        with suppress(psutil.NoSuchProcess):
            family = psutil.Process(process.pid).children(recursive=True)
            psutil.Process(process.pid).send_signal(sign)
        process.join()
        wait_until(lambda: are_gone(family))  # noqa: B023
    Path("slow").unlink()
    done = len(marks())
    assert_ends_in(expected)
    assert len(marks()) - done < 300, "finished work was lost"


@pytest.mark.slow
@pytest.mark.parametrize("sign", [signal.SIGINT, signal.SIGKILL])
def test_a_stop_waits_for_no_run_keeps_what_was_finished_and_leaves_no_process(sign):
    expected = prepare(60)
    Path("slow").touch()
    process = start(*ARGUMENTS, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler))
    wait_until(lambda: len(marks()) > 20)
    Path("stuck").touch()
    Path("slow").unlink()
    time.sleep(0.5)
    family, finished = psutil.Process(process.pid).children(recursive=True), len(marks()) - 2
    process.send_signal(sign)
    output = process.communicate(timeout=30)[0]
    assert process.returncode == {signal.SIGINT: 130, signal.SIGKILL: -9}[sign] and "Traceback" not in output
    wait_until(lambda: are_gone(family))
    Path("stuck").unlink()
    Path("marks").write_text("")
    assert_ends_in(expected)
    assert len(marks()) == 120 - finished if sign == signal.SIGINT else len(marks()) < 120


@pytest.mark.slow
def test_a_killed_worker_and_a_second_command_at_once():
    expected = prepare(40)
    Path("slow").touch()
    first = start(*ARGUMENTS)
    os.kill(int(wait_until(marks)[0]), signal.SIGKILL)
    second = run("c.yaml")
    assert first.communicate() and first.returncode == 0
    pd.testing.assert_frame_equal(answers(second.table), expected)
    assert len(marks()) <= 81


@pytest.mark.parametrize(
    "damage", [lambda data: data[:-9], lambda data: data[:200] + bytes([data[200] ^ 1]) + data[201:]]
)
def test_a_damaged_segment_is_set_aside_reported_and_recomputed(damage, capsys):
    expected = prepare(1)
    Path("undisturbed").rename("out")
    segment = min(Path("out/.store").rglob("*.parquet"))
    segment.write_bytes(damage(segment.read_bytes()))
    assert_ends_in(expected)
    assert "is damaged" in capsys.readouterr().err and Path(f"{segment}.damaged").exists()


@pytest.mark.parametrize(
    ("code", "victim"), [(errno.ENOSPC, ".store"), (errno.ENOSPC, "networks.parquet"), (errno.EROFS, "")]
)
def test_a_full_or_read_only_disk_is_a_clear_error_and_leaves_no_half_table(
    code, victim, monkeypatch, capsys
):
    expected = prepare(1)
    assert main([*ARGUMENTS[:4], "-j1", "--only", "random"]) == 0

    def refuse(source, target, replace=Path.replace):
        if victim in str(target):
            raise OSError(code, os.strerror(code), str(target))
        return replace(source, target)

    with monkeypatch.context() as patch:
        patch.setattr(disk.Path, "replace", refuse)
        assert main([*ARGUMENTS[:4], "-j1"]) == 2
    assert os.strerror(code) in capsys.readouterr().err
    if victim == "networks.parquet":
        with pytest.raises(harness.InputError, match="stopped while being written"):
            harness.load("out/c")
    else:
        assert harness.load("out/c").manifest["incomplete"]
    assert_ends_in(expected)
