"""Every command and code block in the README and the manual runs."""

import os
import re
import shlex
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from harness.api import experiments, export
from harness.cli import main
from harness.config.load import load_experiment

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r'^```(bash|python|yaml)(?: title="(.+?)")?\n(.*?)^```', re.MULTILINE | re.DOTALL)


def shortened(config, overrides=(), quick=False):
    """With the few levels and replicates of --quick, but under its own name."""
    experiment = load_experiment(config, overrides, quick=True)
    benchmarks = [
        replace(each, points=each.points[:2], levels=each.levels[::2]) for each in experiment.benchmarks
    ]
    name = experiment.name if quick else experiment.name.removesuffix("-quick")
    return replace(experiment, name=name, benchmarks=tuple(benchmarks), replicates=1)


def run_commands(text):
    script = []
    for line in [*text.replace("\\\n", " ").splitlines(), "harness --version"]:
        if not line.startswith(("harness ", "make ")) or re.search("[>|] ", line):
            script.append(line)
            continue
        if any(script):
            path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
            subprocess.run(["sh", "-ec", "\n".join(script)], check=True, env=os.environ | {"PATH": path})
            script = []
        program, *arguments = shlex.split(line, comments=True)
        if program == "make":  # only what it would do: `make test` cannot run inside itself
            subprocess.run(["make", "-n", "-C", ROOT, *arguments], check=True, capture_output=True)
        else:
            assert main(arguments) == 0, line


@pytest.mark.parametrize(
    "page", [page for page in PAGES if BLOCK.search(page.read_text())], ids=lambda page: page.stem
)
def test_page(page, tmp_path, monkeypatch, warm_workers):
    monkeypatch.chdir(tmp_path)
    for module in (experiments, export):
        monkeypatch.setattr(module, "load_experiment", shortened)
    names = {"__name__": "__main__"}
    for language, file, text in BLOCK.findall(page.read_text()):
        if file:
            Path(file).write_text(text)
        if language == "yaml":
            Path(file or "block.yaml").write_text(text)
            assert load_experiment(file or "block.yaml").algorithms
        elif language == "bash":
            run_commands(text)
        elif not file:
            exec(compile(text, page.name, "exec"), names)


def test_the_manual_builds_strictly(tmp_path):
    command = [sys.executable, "-m", "mkdocs", "build", "--strict", "--site-dir", tmp_path]
    result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stderr
    assert "Ronhovde" in (tmp_path / "catalogue" / "index.html").read_text()
