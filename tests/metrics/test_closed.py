import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy.stats import entropy

from harness.benchmarks.blocks import gn
from harness.benchmarks.caveman import rc
from harness.benchmarks.closed import closed_path
from harness.core.graph import Graph
from harness.core.network import Network
from harness.core.partition import Cover, Partition
from harness.metrics import METRICS
from harness.metrics.closed import score_closed, verdict
from tests.graphs import two_triangles
from tests.metrics.cases import partitions

A, B = Partition.from_labels([0, 0, 0, 1, 1, 1]), Partition.from_labels([0, 1, 0, 2, 2, 2])
NETWORK = Network(two_triangles(), initial=A, final=B)


def judged(network, labels):
    return score_closed(network, Partition.from_labels(labels), [], 0.02).values


def test_columns():
    values, reasons = score_closed(NETWORK, A, [METRICS["nmi"], METRICS["modularity"]], 0.02)
    assert not reasons
    assert values.pop("triangle_holds") is True and values.pop("verdict") == "consistent"
    assert values == approx(
        {
            "nmi_initial": 1, "nmi_final": 0.813290, "nmi_endpoints": 0.813290, "modularity": 5 / 14,
            "vi_initial": 0, "vi_final": 0.318257, "vi_endpoints": 0.318257, "vi_mean": 0.318257 / 2,
            "vi_gap": 0, "gap_split": 0, "gap_merge": 0, "gap_allowed": 0.02 * 0.318257,
            "surprise": 2.854306, "surprise_planted": 2.854306,
        },
        abs=1e-6,
    )  # fmt: skip


def test_a_cover_has_the_same_columns_and_no_verdict():
    metrics = [METRICS["omega"]]
    values, reasons = score_closed(NETWORK, Cover.from_groups([[0, 1, 2], [3, 4]], 6), metrics, 0.02)
    assert set(values) == set(score_closed(NETWORK, A, metrics, 0.02).values)
    assert (
        set(reasons) == {name for name in values if values[name] is None} >= {"verdict", "vi_gap", "surprise"}
    )
    assert values["omega_initial"] == approx(12 / 17)


@given(st.integers(1, 14).flatmap(lambda n_nodes: st.tuples(*[partitions(n_nodes)] * 3)))
def test_the_gap_and_its_parts_follow_their_definitions(three):
    i, f, e = (each.labels for each in three)
    network = Network(Graph.from_edges([], len(e)), initial=three[0], final=three[1])

    def h(*labels):
        return entropy(np.unique(np.column_stack(labels), axis=0, return_counts=True)[1])

    values = judged(network, e)
    assert values["gap_split"] == approx(2 * (h(i, f, e) - h(i, f)), abs=1e-12)
    assert values["gap_merge"] == approx(2 * (h(i, e) + h(f, e) - h(i, f, e) - h(e)), abs=1e-12)
    assert values["vi_gap"] == approx(values["gap_split"] + values["gap_merge"], abs=1e-12)
    trivial = [judged(network, labels)["vi_gap"] / 2 for labels in (0 * e, range(len(e)))]
    assert values["gap_allowed"] == approx(min(0.02 * values["vi_endpoints"], *trivial), abs=1e-12)


@pytest.mark.parametrize(
    ("surprise", "holds", "expected"),
    [
        (97.9, True, "suboptimal"),
        (98.1, True, "near"),
        (99.999, False, "near"),
        (100 - 1e-11, True, "consistent"),
        (120, True, "consistent"),
        (100, False, "foreign"),
    ],
)
def test_verdicts(surprise, holds, expected):
    assert verdict(surprise, 100, holds, 0.02) == expected


@pytest.mark.parametrize("base", [gn, lambda rng: rc(rng, pielou=0.75, largest=196)], ids=["gn", "rc75"])
def test_answers_that_ignore_the_graph_are_not_consistent(base):
    for seed in range(50):
        rng = np.random.default_rng(seed)
        path = closed_path(base(rng), rng)
        initial, final = path.initial.labels, path.final.labels
        nodes = np.arange(len(initial))
        for conversion in (0, 30, 50, 60, 80, 100):
            network = path.level(conversion)
            for trivial in (0 * nodes, nodes):
                values = judged(network, trivial)
                assert not values["triangle_holds"] and values["verdict"] != "consistent"
            values = judged(network, initial)
            assert values["triangle_holds"]
            if conversion != 50:
                assert (values["verdict"] == "consistent") == (conversion < 50)

        start = path.level(0)
        intersection = judged(start, initial * len(nodes) + final)
        assert intersection["vi_gap"] == 0 and intersection["verdict"] == "suboptimal"
        shattered = np.where(initial == path.initial.sizes.argmin(), len(nodes) + nodes, initial)
        assert judged(start, shattered)["verdict"] in ("near", "suboptimal")
        assert judged(path.level(100), final)["verdict"] == "consistent"
