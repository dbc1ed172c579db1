import json
from pathlib import Path

import pandas as pd
import pytest
from Bio import Phylo

import harness
from harness.cli import main

pytestmark = pytest.mark.usefixtures("warm_workers")

PLUGIN = """
print("imported")
def broken(graph, rng):
    raise RuntimeError("no luck")
def stripes(graph, rng, *, k=2):
    print("running")
    return [node % k for node in range(graph.n_nodes)]
"""


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("bow.csv").write_text("source,target\na,b\na,$c$\nb,$c$\n$c$,d\n$c$,=e\nd,=e\na,a\n")
    Path("cover.tsv").write_text("node\tcommunity\na\t9\nb\t9\n$c$\t9\n$c$\t4\nd\t4\n=e\t4\n")
    Path("mine.py").write_text(PLUGIN)


@pytest.fixture
def as_json(capsys):
    def run(line, status=0):
        assert main([*line.split(), "--json"]) == status
        return json.loads(capsys.readouterr().out)

    return run


def test_jerarca_is_ranked_by_surprise_and_writes_every_file(as_json):
    answers = as_json("detect karate -a jerarca --unweighted --no-figures --seed 3 --out out")["answers"]
    assert len(answers) == 12
    assert [each["surprise"] for each in answers] == sorted(
        (each["surprise"] for each in answers), reverse=True
    )
    counts = {
        suffix: len(list(Path("out").glob(f"karate_*.{suffix}")))
        for suffix in ["txt", "att", "csv", "nwk", "meg"]
    }
    assert counts == {"txt": 12, "att": 12, "csv": 12, "nwk": 6, "meg": 3}
    assert Phylo.read("out/karate_tree_RCluster_NJ.nwk", "newick").count_terminals() == 34

    alone = harness.detect("karate", "uvcluster", tree="nj", cut="modularity", seed=3)
    for suffix in ("txt", "att", "csv"):
        file = f"out/karate_partitionQ_UVCluster_NJ.{suffix}"
        assert harness.score("karate", file, truth=alone, metrics="vi") == {"vi": 0}


def test_trees_that_share_their_draws_give_what_each_gives_alone_on_rewirings_too():
    def examined(*methods):
        found = harness.examine("karate", methods=methods, runs=2, null=3, seed=5)
        return {
            each.run.method.label: (each.communities, each.null.rewired.tolist()) for each in found.answers
        }

    methods = ("rcluster:tree=nj", "rcluster", "rcluster:iterations=3", "rcluster:overlapping=true")
    assert examined(*methods) == examined(methods[0]) | examined(*methods[1:])


def test_a_failure_leaves_the_others_and_the_json_whole(as_json):
    found = as_json("detect karate -a mine.py:broken -a mine.py:stripes:k=3 --no-figures", status=1)
    assert [(each["algorithm"], each["n_communities"]) for each in found["answers"]] == [
        ("mine.py:stripes:k=3", 3)
    ]
    assert found["failures"][0]["error"] == "RuntimeError: no luck"


def test_nothing_is_overwritten_unasked(capsys):
    line = ["detect", "bow.csv", "-a", "louvain", "--no-figures"]
    assert main(line) == main(line) == 0
    assert sorted(path.name for path in Path("results").iterdir()) == ["detect-bow", "detect-bow-2"]
    Path("bow.summary.json").write_text("mine")
    capsys.readouterr()
    assert main([*line, "--out", "."]) == 2
    assert capsys.readouterr().out == ""
    assert Path("bow.summary.json").read_text() == "mine"
    assert main([*line, "--out", ".", "--overwrite"]) == 0
    assert json.loads(Path("bow.summary.json").read_text())["network"]["notes"][-1] == "self-loops dropped: 1"


def test_runs_and_null_are_reported_and_drawn(capsys):
    assert (
        main(
            [
                "detect",
                "karate",
                "-a",
                "louvain",
                "-a",
                "scluster",
                "--runs",
                "3",
                "--null",
                "5",
                "--out",
                "out",
            ]
        )
        == 0
    )
    printed = capsys.readouterr().out
    for words in (
        "34 nodes, 78 edges",
        "asymptotic_surprise is",
        "without the weights: scluster",
        "No verdict",
    ):
        assert words in printed
    assert pd.read_csv("out/karate.stability.csv", index_col=0).stack().between(0, 1).sum() == 68
    drawn = {path.suffixes[0] for path in Path("out/figures").iterdir()}
    assert drawn == {".network", ".matrix", ".tree", ".stability", ".null"}


def test_covers_pass_through_detect_and_score(as_json):
    line = "detect bow.csv -a link_clustering --truth cover.tsv --overlapping --no-figures --out out"
    (found,) = as_json(line)["answers"]
    assert sorted(map(sorted, found["communities"])) == [["$c$", "=e", "d"], ["$c$", "a", "b"]]
    assert found["partition_density"] == found["omega"] == 1
    scores = as_json(
        "score bow.csv out/bow_link_clustering.tsv --truth cover.tsv --overlapping -m onmi -m surprise"
    )
    assert (scores["onmi"], scores["surprise"]) == (1, None)
    assert "overlap" in scores["reasons"]["surprise"]


def test_enrich_names_communities_as_the_file_does(as_json):
    Path("terms.gmt").write_text("=left\tna\ta\tb\tzzz\nright\tna\td\t=e\t$c$\n")
    found = as_json("enrich cover.tsv terms.gmt --overlapping --out out")
    best = found["enrichment"][0]
    assert (best["label"], best["term"], best["p"]) == ("4", "right", pytest.approx(0.1))
    assert found["unmatched"] == ["zzz"]
    assert "'=left" in Path("out/cover.enrichment.csv").read_text()
    assert Path("out/figures/cover.enrichment.png").exists()


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("detect karat", "nor is it a dataset"),
        ("detect karate -a scluster:nj", "NAME=VALUE"),
        ("detect karate -a scluster:tree=oak", "-a scluster:tree=oak: tree should be"),
        ("detect karate -a jerarca:cut=nmi", "unknown cut"),
        ("detect karate --by nmi", "sees the truth"),
        ("detect karate --out bow.csv/inside", "not a folder"),
        ("score bow.csv cover.tsv", "cover.tsv:5: node '$c$' is in several"),
        ("enrich cover.tsv bow.csv --overlapping --background genome", "no file genome"),
    ],
)
def test_bad_input(line, message, capsys):
    assert main(line.split()) == 2
    assert message in capsys.readouterr().err
    assert not Path("results").exists()
