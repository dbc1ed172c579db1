"""The closed RC75 experiment, at all its levels, against igraph and exact integers."""

import math
import shutil

import igraph
import numpy as np
import pandas as pd
import pyarrow.parquet as pq
import pytest

import harness
from harness.cli import main

ONE_TRIAL = {"trials": 1}  # nothing here depends on how good Infomap's answer is


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    out = tmp_path_factory.mktemp("out")
    folder = harness.run(
        "closed_rc75", out, 2, overrides={"algorithms.infomap": {"params": ONE_TRIAL}}
    ).folder
    # Without the store, and elsewhere: the folder must be whole by itself.
    return harness.load(shutil.copytree(folder, tmp_path_factory.mktemp("copy") / folder.name))


def integer_surprise(graph, labels):
    pairs, edges = math.comb(graph.n_nodes, 2), graph.n_edges
    inner_pairs = sum(math.comb(size, 2) for size in np.bincount(labels).tolist())
    inner = int(np.sum(labels[graph.edges[:, 0]] == labels[graph.edges[:, 1]]))
    total = term = math.comb(inner_pairs, inner) * math.comb(pairs - inner_pairs, edges - inner)
    for j in range(inner, min(inner_pairs, edges)):
        term = term * (inner_pairs - j) * (edges - j) // ((j + 1) * (pairs - inner_pairs - edges + j + 1))
        total += term
        if term << 80 < total:
            break
    return math.log10(math.comb(pairs, edges)) - math.log10(total)


def test_every_row_is_ok_and_agrees_with_igraph(results):
    assert results.table["status"].tolist() == ["ok"] * 303
    in_igraph = {}
    for place, row in results.table.iterrows():
        network, labels = results.network(place), results.partition(place).labels.tolist()
        for method in ("vi", "nmi"):
            for end in ("initial", "final"):
                expected = igraph.compare_communities(getattr(network, end).labels.tolist(), labels, method)
                assert row[f"{method}_{end}"] == pytest.approx(expected, abs=1e-9)
        if row["conversion"] not in in_igraph:
            in_igraph = {row["conversion"]: network.graph.to_igraph()}
        assert row["modularity"] == pytest.approx(in_igraph[row["conversion"]].modularity(labels))
        assert row["vi_gap"] == pytest.approx(row["gap_split"] + row["gap_merge"], abs=1e-8)


def test_surprise_agrees_with_exact_integers(results):
    for place in range(0, 303, 16):
        expected = integer_surprise(results.network(place).graph, results.partition(place).labels)
        assert results.table.at[place, "surprise"] == pytest.approx(expected, rel=1e-9)


def test_the_selection_is_the_better_member_at_the_cost_of_both(results):
    wide = results.table.pivot(index="conversion", columns="algorithm")
    members = ["infomap", "scluster"]
    assert wide["surprise", "max_surprise"].tolist() == wide["surprise"][members].max(axis=1).tolist()
    assert wide["seconds", "max_surprise"].tolist() == pytest.approx(
        wide["seconds"][members].sum(axis=1).tolist()
    )
    for _, row in wide.iterrows():
        assert row["partition_id", row["chosen", "max_surprise"]] == row["partition_id", "max_surprise"]


def test_a_rows_seed_repeats_its_answer(results):
    for place in (120, 121):
        row = results.table.loc[place]
        params = ONE_TRIAL if row["algorithm"] == "infomap" else {}
        found = harness.detect(results.network(place).graph, row["algorithm"], seed=row["seed"], **params)
        assert found == results.partition(place)


def test_the_folder_keeps_the_path_once_and_can_be_redrawn(results, capsys):
    assert pq.read_metadata(results.folder / "networks.parquet").num_rows == 1
    figure = results.figures[0]
    assert figure.with_suffix(".pdf").exists() and figure.with_suffix(".svg").exists()
    figure.unlink()
    assert main(["report", str(results.folder)]) == 0
    assert figure.exists() and "merging" in capsys.readouterr().out
    pd.testing.assert_frame_equal(harness.load(results.folder).table, results.table)
    assert "<img" in results._repr_html_()
