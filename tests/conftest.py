import gc
import os
import shutil
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, settings

# Seeded and quick. No deadline, because the first example may compile a kernel.
settings.register_profile(
    "quick", derandomize=True, deadline=None, max_examples=30, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")

# The tests run in parallel, so a library's idle threads only take the cores from them.
for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
    os.environ.setdefault(variable, "1")
gc.set_threshold(100_000)

BROWSERS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")  # the lightest first
# They start first, so that no core is left with one of them while the others stand idle.
LONGEST_FILES = ("test_faults.py", "test_docs.py", "test_containment.py", "test_cluster.py", "test_site.py")


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: item.path.name not in LONGEST_FILES)


def pytest_collection_finish():
    gc.freeze()  # or each full collection walks every test and imported library


@pytest.fixture(scope="session")
def reference_data():
    """Public data that the project may not ship."""
    default = Path(__file__).parents[2] / "shared" / "data"
    folder = Path(os.environ.get("HARNESS_REFERENCE_DATA", default))
    if not folder.is_dir():
        pytest.skip("no reference data: name its folder in HARNESS_REFERENCE_DATA")
    return folder


@pytest.fixture(scope="module")
def chromium():
    playwright = pytest.importorskip("playwright.sync_api")
    found = filter(None, map(shutil.which, BROWSERS))
    if not (program := next(found, None)):
        pytest.skip("no Chromium on PATH")
    flags = [
        "--disable-gpu",
        "--disable-quic",
        "--disable-background-networking",
        "--disable-component-update",
    ]
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program, args=flags)


@pytest.fixture(scope="session")
def _pool():
    from harness.runner.execution.supervisor import Pool

    with closing(Pool()) as pool:
        yield pool


@pytest.fixture
def warm_workers(_pool, monkeypatch):
    """Runs in this process share their workers, since starting one takes longer than most tests."""
    lent = SimpleNamespace(start=_pool.start, perform=_pool.perform, close=lambda: None)
    monkeypatch.setattr("harness.runner.execution.executors.Pool", lambda *_: lent)


@pytest.fixture
def workplace(tmp_path, monkeypatch):
    """An empty working folder, in which runs draw no figures: those have their own tests, and are slow."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("harness.report.build.write_report", lambda *_: [])
    monkeypatch.setattr("harness.report.build.preload", lambda: None)
    return tmp_path


@pytest.fixture
def computed(capsys):
    """Runs an experiment and gives its last line, which counts the work. It keeps the `results`."""
    from tests.experiments import run

    def work_done(*arguments, **options):
        capsys.readouterr()
        work_done.results = run(*arguments, **options)
        return capsys.readouterr().err.splitlines()[-1]

    return work_done
