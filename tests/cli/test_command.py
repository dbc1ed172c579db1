import subprocess
import sys

import pytest

from harness.cli import main
from harness.plugins.code import CATALOGUES
from tests.experiments import write

pytestmark = pytest.mark.usefixtures("workplace", "warm_workers")


def test_help_imports_no_heavy_library():
    script = "import sys, harness.cli; harness.cli.main(['--help']); print(*sys.modules)"
    words = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "reproduce" in words and not {"numpy", "pandas", "numba", "rich"} & set(words)


def test_list_describes_every_entry(capsys):
    for catalogue in CATALOGUES.values():
        for name, component in catalogue.items():
            assert main(["list", name]) == 0
            text = capsys.readouterr().out
            assert component.summary and component.summary in text
            assert all(
                each.description and each.description in text for each in component.parameters.values()
            ), name
    assert main(["list"]) == main(["list", "karate"]) == main(["list", "closed_gn"]) == 0
    assert main(["list", "pots"]) == 2 and "'potts'" in capsys.readouterr().err


def test_exit_statuses(capsys):
    write(
        "p.py",
        "import time\ndef slow(graph, rng): time.sleep(0.01); return [0] * 128\ndef bad(graph, rng): 1 / 0",
    )
    write("c.yaml", "benchmarks: gn\nalgorithms:\n  slow: {use: 'p.py:slow', timeout: 5ms}\n  bad: p.py:bad")
    assert main(["run", "c.yaml", "-j1", "--only", "slow"]) == 0
    assert main(["run", "c.yaml", "-j1"]) == 1
    assert "ZeroDivisionError" in capsys.readouterr().out
    assert main(["report", "c.yaml"]) == 0
    for arguments in (
        ["run", "closed_rc76"],
        ["run", "c.yaml", "--only", "slo"],
        ["report", "closed_gn"],
        ["run"],
    ):
        assert main(arguments) == 2
    errors = capsys.readouterr().err
    assert (
        "did you mean 'closed_rc75'" in errors
        and "did you mean 'slow'" in errors
        and "Traceback" not in errors
    )
