import subprocess
import sys

import numpy as np
import pytest

from harness.core.component import Metric
from harness.core.errors import InputError
from harness.core.graph import Graph
from harness.core.partition import Cover, Partition
from harness.metrics import METRICS
from harness.metrics.scoring import score
from tests.graphs import two_triangles

SPLIT = Partition.from_labels([0, 0, 0, 1, 1, 1])
OVERLAPPING = Cover.from_groups([[0, 1, 2, 3], [2, 3, 4, 5]], 6)


def scored(function, truth=None):
    values, reasons = score(two_triangles(), SPLIT, [Metric(name="mine", function=function)], truth)
    return values["mine"], reasons.get("mine")


def test_a_users_measure_names_its_inputs_in_any_order():
    assert scored(lambda partition, graph, scale=2: scale * graph.n_edges / partition.n_communities) == (
        7,
        None,
    )
    assert scored(lambda *, truth: truth.sizes[0], SPLIT) == (3, None)
    assert type(scored(lambda: np.float32(0.5))[0]) is float


@pytest.mark.parametrize(
    ("function", "reason"),
    [
        (lambda graph: 1 / 0, "ZeroDivisionError: division by zero"),
        (lambda graph: sys.exit("stop"), "SystemExit: stop"),
        (lambda graph: None, "returned NoneType, not a number"),
        (lambda graph: "0.5", "returned str, not a number"),
        (lambda graph: graph.degrees, "returned ndarray, not a number"),
        (lambda graph: np.nan, "returned nan"),
        (lambda graph: np.inf, "returned inf"),
        (lambda grahp: 1, "did you mean 'graph'"),
        (lambda truth: 1, "no truth"),
    ],
)
def test_a_measure_that_fails_is_null_with_the_reason(function, reason):
    result, given_reason = scored(function)
    assert result is None and reason in given_reason


def test_a_cover_is_never_flattened():
    metrics = [METRICS[name] for name in ("nmi", "modularity", "omega")]
    values, reasons = score(two_triangles(), OVERLAPPING, metrics, SPLIT)
    assert values["nmi"] is values["modularity"] is None and set(reasons) == {"nmi", "modularity"}
    assert "overlap" in reasons["modularity"]
    _, reasons = score(two_triangles(), SPLIT, metrics, OVERLAPPING)
    assert list(reasons) == ["nmi"] and "true communities overlap" in reasons["nmi"]


def test_sizes_must_match():
    short = Partition.from_labels([0, 1])
    with pytest.raises(InputError, match="the partition has 2 nodes, but the graph has 6"):
        score(two_triangles(), short, [METRICS["surprise"]])
    with pytest.raises(InputError, match="the truth has 2 nodes"):
        score(two_triangles(), SPLIT, [METRICS["vi"]], short)


def test_a_graph_without_nodes_has_no_scores():
    nothing = Partition.from_labels([])
    assert set(score(Graph.from_edges([]), nothing, METRICS.values(), nothing).reasons) == set(METRICS)


def test_loading_every_measure_imports_no_heavy_library():
    code = (
        "import sys, harness.metrics.closed, harness.metrics.cut; list(harness.metrics.METRICS.values());"
        "print([name for name in ('pandas', 'scipy.sparse', 'scipy.special') if name in sys.modules])"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"
