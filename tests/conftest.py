import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

# Seeded and quick. No deadline, because the first example may compile a kernel.
settings.register_profile(
    "quick", derandomize=True, deadline=None, max_examples=30, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def reference_data():
    """Public data that the project may not ship."""
    default = Path(__file__).parents[2] / "shared" / "data"
    folder = Path(os.environ.get("HARNESS_REFERENCE_DATA", default))
    if not folder.is_dir():
        pytest.skip("no reference data: name its folder in HARNESS_REFERENCE_DATA")
    return folder
