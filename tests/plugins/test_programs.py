import json
import shutil
from pathlib import Path

import psutil
import pytest

import harness
from harness.cli import main
from tests.experiments import are_gone, config, run, wait_until, write

pytestmark = pytest.mark.usefixtures("workplace", "warm_workers")


def shell(name, script, *more, **keys):
    write(f"{name}.sh", script)
    return {"command": ["sh", f"{name}.sh", "{edges}", "{output}", *more], **keys}


def test_programs_run_under_the_same_rules(workplace):
    write(
        "net.gml",
        "graph ["
        + "".join(f'node [id {i} label "n{i}"]' for i in range(5))
        + "edge [source 0 target 1 weight 2.5] edge [source 2 target 3 weight 1]]",
    )
    pairs = 'echo "$3 $4 $5"; cat "$1"; awk \'{print $1 "\\t" NR; print $2 "\\t" NR}\' "$1" > "$2"'
    entries = {
        "pairs": shell(
            "pairs", pairs, "{nodes}", "seed={seed}", "{text}", params={"text": "$(touch hacked); {seed}"}
        ),
        "busy": shell("busy", "i=0; while [ $i -lt 100000 ]; do i=$((i+1)); done; echo 0 1 2 3 4 > $2"),
        "fails": shell("fails", "echo why >&2; exit 3"),
        "silent": shell("silent", ""),
        "wrong": shell("wrong", "printf '0\\t1\\n9\\t1\\n' > $2"),
        "killed": shell("killed", "kill -SEGV $$"),
        "hangs": shell("hangs", f"sleep 99 & echo $! > {workplace}/pid; wait", timeout=1),
    }
    results = run(config(entries, benchmarks={"file": {"params": {"path": "net.gml"}}}), debug=True)
    table = results.table.set_index("algorithm")
    assert table["status"].tolist() == ["ok", "ok", "error", "error", "error", "crashed", "timeout"]
    assert results.partition(0).communities == [{"n0", "n1"}, {"n2", "n3"}, {"n4"}]
    assert table.at["busy", "seconds"] > 5 * table.at["pairs", "seconds"] > 0
    assert "status 3" in table.at["fails", "error"] and "nothing" in table.at["silent", "error"]
    assert "9" in table.at["wrong", "error"]
    log = (results.folder / "debug.log").read_text()
    assert (
        f"5 seed={table.at['pairs', 'seed']} $(touch hacked); {{seed}}\n0\t1\t2.5\n" in log and "why" in log
    )
    sleeper = int(Path("pid").read_text())
    wait_until(lambda: not psutil.pid_exists(sleeper) or are_gone([psutil.Process(sleeper)]))


def test_a_file_edited_during_a_run_is_never_stored_under_the_old_key(workplace):
    write("k", "1")
    script = f"""
        [ -e {workplace}/edit ] && echo 2 > {workplace}/k
        for node in $(seq 0 127); do echo $node $((node % $(cat {workplace}/k))); done > $2
    """
    experiment = config({"mine": shell("p", script, depends="k")}, benchmarks="gn")
    Path("edit").touch()
    assert "k changed during the run" in run(experiment).table.at[0, "error"]
    Path("edit").unlink()
    assert run(experiment).table.at[0, "n_communities"] == 2
    write("k", "1")
    assert run(experiment).table.at[0, "n_communities"] == 1


def test_exported_networks_and_precomputed_answers(capsys):
    experiment = config({"louvain": None}, replicates=2)
    write("c.yaml", json.dumps(experiment))
    results = run("c.yaml")
    assert main(["export", "c.yaml", "--out", "out", "--where", "degradation=30", "--to", "x"]) == 0
    networks = sorted(Path("x/networks").iterdir())
    assert [path.name.split("_")[:3] for path in networks] == [
        ["cliques", "degradation-30", f"r{n}"] for n in (0, 1)
    ]
    graph = harness.read_graph(networks[0])
    assert (graph.n_nodes, graph.n_edges) == (24, results.table.at[1, "n_edges"])

    shutil.copytree("x/partitions/louvain", "answers")
    experiment["algorithms"] = {"elsewhere": {"use": "precomputed", "params": {"folder": "answers"}}}
    table = run(experiment).table
    assert table["status"].tolist() == ["skipped", "ok"] * 2 and table["seconds"].isna().all()
    assert table["partition_id"][1::2].tolist() == results.table["partition_id"][1::2].tolist()
    shutil.copytree("x/truth", "answers", dirs_exist_ok=True)
    assert run(experiment).table["nmi"][1::2].tolist() == [1, 1]

    networks[0].write_text("edited")
    assert main(["export", "c.yaml", "--out", "out", "--to", "x"]) == 2
    assert networks[0].read_text() == "edited" and "--overwrite" in capsys.readouterr().err


def test_options_and_folders_are_found_and_a_failure_gives_its_last_line():
    write("lib/k", "3")
    script = 'echo "${3#--k=} $4 $5" >&2; cat "${3#--k=}" $4/k >&2; exit 1'
    results = run(
        config({"p": shell("p", script, "--k=lib/k", "./lib", "{{X}}")}, benchmarks="gn"), debug=True
    )
    assert results.table.at[0, "error"].endswith("it last printed: 33")
    assert "/lib {X}" in (results.folder / "debug.log").read_text()


def test_an_isolated_node_that_a_cover_leaves_out_is_in_no_community():
    write("net.tsv", "a\tb\nb\tc\n# isolated: d\n")
    program = shell("p", "printf '# one community a line\\n0 1\\n1 2\\n' > $2", overlapping=True)
    results = run(
        config({"p": program}, benchmarks={"file": {"params": {"path": "net.tsv"}}}, metrics=["covered"])
    )
    assert results.partition(0).communities == [{"a", "b"}, {"b", "c"}]
    assert results.table.at[0, "covered"] == 0.75
