import os
import subprocess
import sys

import pytest

CALLEE = "from harness.core.jit import kernel\n@kernel\ndef inner():\n    return {}\n"
CALLER = """
from harness.core.jit import kernel
from callee import inner
@kernel
def outer():
    return inner()
print(outer(), len(outer.compiled.stats.cache_hits))
"""


@pytest.fixture
def value_and_hits(tmp_path):
    (tmp_path / "callee.py").write_text(CALLEE.format(1))
    (tmp_path / "caller.py").write_text(CALLER)

    def run(cache=tmp_path / "cache"):
        environment = os.environ | {"NUMBA_CACHE_DIR": str(cache), "PYTHONDONTWRITEBYTECODE": "1"}
        return subprocess.check_output(
            [sys.executable, tmp_path / "caller.py"], env=environment, text=True
        ).strip()

    return run


def test_the_cache_survives_damage_and_follows_an_edit_to_a_called_kernel(value_and_hits, tmp_path):
    assert value_and_hits() == "1 0"
    for path in (tmp_path / "cache").rglob("*.nb?"):
        path.write_bytes(b"")
    assert [value_and_hits(), value_and_hits()] == ["1 0", "1 1"]
    (tmp_path / "callee.py").write_text(CALLEE.format(2))
    assert value_and_hits() == "2 0"


def test_reading_a_config_does_not_import_numba():
    program = """
import sys
from harness.config.load import load_experiment
load_experiment("standard")
assert "harness.algorithms.auto.method" in sys.modules and "numba" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", program], check=True)
