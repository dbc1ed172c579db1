import os
import subprocess
import sys
import zipfile
from pathlib import Path


def test_a_wheel_holds_all_that_the_command_needs(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=Path(__file__).parents[1], check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    script = """
from harness.cli import main
from harness.config.load import load_experiment
from harness.report.page import template
assert main(["new", "mine"]) == 0 and load_experiment("mine.yaml").algorithms and template()
print(load_experiment("closed_rc75").benchmarks[0].place[0])
"""
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    output = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, env=environment, text=True)
    assert str(tmp_path / "site" / "harness" / "configs") in output
    assert (tmp_path / "site" / "harness" / "py.typed").exists()
