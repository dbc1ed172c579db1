"""A fingerprint of the code behind each revision number. `python -m tests.revisions` records them anew."""

import ast
import json
from functools import cache
from pathlib import Path

from harness.core.seeds import digest
from harness.plugins.code import CATALOGUES
from harness.runner import network_job, run_job

ROOT = Path(__file__).parents[1]
RECORD = ROOT / "tests" / "revisions.json"
# Core's plain data types are left out: nearly everything imports them.
CORE_LOGIC = ("harness.core.random_stream", "harness.core.disjoint_set", "harness.core.seeds")


@cache
def read(module):
    """The module's code without comments and docstrings, and the modules of ours that it imports."""
    path = ROOT / module.replace(".", "/")
    tree = ast.parse((path / "__init__.py" if path.is_dir() else path.with_suffix(".py")).read_bytes())
    imports = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom) and (node.module or "").startswith("harness."):
            names = [f"{node.module}.{alias.name}" for alias in node.names]
            imports |= {
                name if (ROOT / f"{name.replace('.', '/')}.py").exists() else node.module for name in names
            }
        elif isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            node.value = ast.Constant("")
    return [getattr(node, "id", None) or words(node) for node in ast.walk(tree)], imports


def words(node):
    plain = [value for _, value in ast.iter_fields(node) if isinstance(value, str | int | float)]
    return [type(node).__name__, *plain]


def fingerprint(module, layers):
    reached, waiting = set(), [module]
    while waiting:
        reached.add(name := waiting.pop())
        waiting += [other for other in read(name)[1] - reached if other.startswith((*layers, *CORE_LOGIC))]
    return digest([read(name)[0] for name in sorted(reached)])[:12]


def current():
    # A package's own module is its catalogue, and a new line there changes no answer.
    layers = ("harness.algorithms.", "harness.benchmarks.", "harness.metrics.", "harness.formats.")
    found = {
        f"{kind} {name}": f"{component.revision} {fingerprint(component.function.__module__, layers)}"
        for kind, catalogue in CATALOGUES.items()
        for name, component in catalogue.items()
    }
    return found | {
        job.__name__: f"{job.REVISION} {fingerprint(job.__name__, layers)}" for job in (network_job, run_job)
    }


if __name__ == "__main__":
    RECORD.write_text(json.dumps(current(), indent=0, sort_keys=True) + "\n")
