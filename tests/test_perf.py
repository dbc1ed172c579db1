"""`perf/` needs its peers to run, so only what it takes from this project is checked here."""

import ast
from importlib import import_module
from pathlib import Path


def test_every_name_that_the_timings_import_exists():
    files = (Path(__file__).parents[1] / "perf").rglob("*.py")
    statements = [node for file in files for node in ast.walk(ast.parse(file.read_text("utf-8")))]
    own = [
        node
        for node in statements
        if isinstance(node, ast.ImportFrom) and node.module.startswith(("harness", "tests"))
    ]
    assert len(own) > 50
    for node in own:
        for alias in node.names:
            assert hasattr(import_module(node.module), alias.name) or import_module(
                f"{node.module}.{alias.name}"
            )
