"""Grids, selections, tuning, being told k, and references."""

import time

import pytest

import harness
from tests.experiments import config, run, write

pytestmark = pytest.mark.usefixtures("workplace", "warm_workers")


def blocks(graph, rng, *, k=1):
    if k == 7:
        raise RuntimeError("unlucky")
    return [node * k // graph.n_nodes for node in range(graph.n_nodes)]


def test_grids_selections_and_told_entries():
    grid = {"use": "louvain", "grid": {"resolution": [0.01, 1, 30]}, "runs": 2}
    entries = {
        "all": grid,
        "best": grid | {"by": "modularity"},
        "shortest": grid | {"by": "description_length"},
        "told": {"use": "random", "params": {"k": "truth"}},
        "shaky": {"use": blocks, "grid": {"k": [2, 7]}, "by": "surprise"},
        "outer": {"best_of": ["told", "shaky", "best"], "by": "modularity"},
    }
    results = run(config(entries))
    table = results.table.query("degradation == 30").set_index("algorithm")
    everything = table.loc["all"]
    assert len(everything) == 6 and everything["curve"].nunique() == 3
    assert table.at["best", "modularity"] == everything["modularity"].max()
    assert table.at["best", "seconds"] == pytest.approx(everything["seconds"].sum())
    assert table.at["shortest", "description_length"] == everything["description_length"].min()
    assert table.at["best", "chosen"].startswith("best (resolution=1.0")
    assert (table.at["told", "n_communities"], table.at["told", "curve"]) == (4, "told (told k)")
    assert table.at["shaky", "status"] == "ok" and "shaky (k=7): error" in table.at["shaky", "error"]
    assert table.at["outer", "chosen"] == "best" and table.at["outer", "told"]
    assert "unlucky" in table.at["outer", "error"]
    assert len(results.candidates) == 2 * (6 + 6 + 2)


def test_best_of_cuts_hierarchies_by_its_own_measure():
    entries = {"scluster": None, "by_q": {"use": "scluster", "cut": "modularity"}}
    entries["best"] = {"best_of": ["scluster"], "by": "modularity"}
    table = run(
        config(
            entries,
            benchmarks={"karate": {"use": "dataset", "params": {"name": "karate"}, "weighted": False}},
        )
    ).table
    by_surprise, by_modularity, best = table["partition_id"]
    assert best == by_modularity != by_surprise


def test_tuning_chooses_on_other_networks():
    tuned = {"use": "louvain", "grid": {"resolution": [30, 1, 100]}, "tune": {"by": "nmi", "replicates": 3}}
    results = run(config({"tuned": tuned}, replicates=2))
    assert results.table["param_resolution"].tolist() == [1] * 4
    assert results.candidates.groupby("param_resolution")["nmi"].mean().idxmax() == 1
    assert len(results.candidates) == 3 * 2 * 3
    assert not set(results.candidates["network_id"]) & set(results.table["network_id"])
    with pytest.raises(harness.InputError, match="other than those reported"):
        run(config({"tuned": tuned}, benchmarks={"dataset": {"params": {"name": "karate"}}}))


def test_a_reference_gives_the_partition_where_none_is_known():
    write("net.tsv", "a\tb\t2\nb\tc\t2\na\tc\t2\nd\te\t2\ne\tf\t2\nd\tf\t2\nc\td\t0.5\n")
    mine = {"use": "file", "params": {"path": "net.tsv"}, "sweep": {"conversion": [0, 100]}}
    random = {"use": "gn", "random_start": True, "sweep": {"conversion": [0, 100]}}
    benchmarks = {"mine": mine, "stated": mine | {"reference": "one_community"}, "random": random}
    results = run(config({"louvain": None, "best": {"best_of": "louvain"}}, benchmarks=benchmarks))
    assert results.network(0).initial.communities == [set("abc"), set("def")]
    assert results.network(2).graph.weights.sum() == 12.5 and results.table.at[2, "vi_final"] == 0
    assert "asymptotic_surprise" in results.table.at[1, "notes"]
    assert results.network(4).initial.n_communities == 1
    start = results.network(8)
    assert start.initial.n_communities > 10 and harness.score(start.graph, start.initial)["modularity"] < 0.3


def test_an_impossible_network_is_an_error_of_the_config_before_any_run():
    write("c.yaml", "algorithms: random\nbenchmarks:\n  gn:\n  rc: {params: {nodes: 10, communities: 9}}")
    with pytest.raises(harness.InputError, match=r"c.yaml:4: rc: "):
        run("c.yaml")


def test_covers_pass_through_the_store():
    benchmark = {"params": {"groups": [[0, 1, 2, 3], [3, 4, 5, 6]], "nodes": 8, "p_in": 1}}
    results = run(config(["clique_percolation"], benchmarks={"agm": benchmark}, metrics=["omega", "nmi"]))
    assert results.partition(0) == results.network(0).truth and results.partition(0).memberships.max() == 2
    row = results.table.loc[0]
    assert row["omega"] == 1 and row.isna()["nmi"] and "nmi: it needs a partition" in row["notes"]


def test_a_reference_that_names_a_selection_is_that_selection_under_its_limits():
    write("net.tsv", "a\tb\nb\tc\na\tc\nd\te\ne\tf\nd\tf\nc\td\n")
    mine = {"use": "file", "params": {"path": "net.tsv"}, "reference": "best"}
    entries = {
        "louvain": None,
        "one_community": None,
        "best": {"best_of": ["louvain", "one_community"], "by": "coverage"},
    }
    assert run(config(entries, benchmarks={"mine": mine})).table["nmi"].tolist() == [0, 1, 1]
    with pytest.raises(harness.InputError, match="time limit"):
        run(config({"best": lambda graph, rng: time.sleep(99)}, benchmarks={"mine": mine}, timeout=0.1))


def test_tuning_refuses_a_benchmark_that_is_the_same_for_every_seed():
    tuned = {"use": "louvain", "grid": {"resolution": [1, 2]}, "tune": {"by": "nmi", "replicates": 1}}
    with pytest.raises(harness.InputError, match="every seed gives this same one"):
        run(config({"tuned": tuned}, benchmarks={"rc": {"params": {"sizes": [4, 5]}}}))


def test_a_method_that_ignores_weights_is_cut_without_them():
    write("net.tsv", "a\tb\t1\nb\tc\t1\na\tc\t1\nd\te\t1\ne\tf\t1\nd\tf\t1\nc\td\t99\n")
    entries = {"uvcluster": {"cut": "modularity"}}
    results = run(config(entries, benchmarks={"file": {"params": {"path": "net.tsv"}}}))
    assert (
        results.partition(0).communities == [set("abc"), set("def")] and not results.table.at[0, "weighted"]
    )


def test_tuning_ranks_failures_last():
    def cautious(graph, rng, *, bold):
        if bold and graph.components().max() != 3:
            raise RuntimeError("too hard")
        return graph.components() if bold else [0] * graph.n_nodes

    tuned = {"use": cautious, "grid": {"bold": [True, False]}, "tune": {"by": "nmi", "replicates": 1}}
    assert not run(config({"tuned": tuned})).table["param_bold"].any()
