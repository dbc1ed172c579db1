import math
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from harness.config.load import load_experiment
from harness.config.sources import shipped_configs
from harness.core.errors import InputError
from tests.experiments import write

pytestmark = pytest.mark.usefixtures("workplace")
BASE = "benchmarks:\n  gn:\nalgorithms:\n  louvain:\n"


def load(text, *overrides, **options):
    write("c.yaml", text)
    return load_experiment("c.yaml", overrides, **options)


def work(experiment):
    entries = (*experiment.benchmarks, *experiment.algorithms)
    return [(entry.label.lower(), [point.call.key for point in entry.points]) for entry in entries]


@pytest.mark.parametrize("name", shipped_configs())
def test_every_shipped_config_is_valid(name):
    assert load_experiment(name).name == name


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (BASE + "  infomapp:\n", r"c.yaml:5: unknown algorithm 'infomapp'; did you mean 'infomap'\?"),
        (BASE + "replicate: 3\n", r"c.yaml:5: .*did you mean 'replicates'"),
        (BASE + "metrics: [vi,\n  suprise]\n", r"c.yaml:6: .*did you mean 'surprise'"),
        (BASE + "  scluster:\n    params:\n      iteration: 5\n", r"c.yaml:7: .*did you mean 'iterations'"),
        (BASE + "  scluster: {params: {iterations: 0}}\n", r":5: iterations should be greater"),
        (BASE + "  scluster: {params: {iterations: true}}\n", r":5: iterations should be a number"),
        (BASE + "  scluster: {params: {iterations: 10:50}}\n", r":5: iterations .*'10:50'"),
        (BASE + "  scluster: {iterations: 5}\n", r":5: 'iterations' is a parameter"),
        (BASE + "  scluster: {runs:5}\n", r":5: put a space after the colon"),
        (BASE + "  louvain:\n", r":5: the key 'louvain' is repeated; it is on line 4 too"),
        (BASE + "  infomap: {runs: 3, by: nmi}\n", r":5: .*truth of the very networks.*tune"),
        (BASE + "  scluster: {cut: vi}\n", r":5: .*truth of the very networks"),
        (BASE + "  best: {best_of: [louvian]}\n", r":5: .*did you mean 'louvain'"),
        (BASE + "  a: {best_of: [b]}\n  b: {best_of: [a]}\n", r"among its own"),
        (BASE + "  infomap: {tune: {by: nmi}}\n", r":5: `tune` needs a `grid`"),
        (BASE + "  mine: {command: 'run {edges} > {output}'}\n", r":5: .*never a shell line"),
        (BASE + "  mine: {command: [cp, '{edge}', '{output}']}\n", r":5: .*did you mean 'edges'"),
        (BASE + "  mine: {command: [no-such, '{edges}', '{output}']}\n", r":5: there is no program"),
        (BASE + "  mine: {use: 'absent.py:f'}\n", r":5: there is no file .*absent.py"),
        (BASE + "  clique_percolation: {params: {k: truth}}\n", r":5: .*not a number of groups"),
        (BASE + "timeout: soon\n", r":5: timeout should be a time"),
        (BASE + "memory: 4\n", r":5: memory should be a size with a unit"),
        (BASE + "name: ../elsewhere\n", r":5: the name"),
        (BASE + "name: .store\n", r":5: the name"),
        (BASE + "extends: c.yaml\n", r":5: c.yaml extends itself"),
        (BASE + "extends: closed_rc57\n", r":5: .*did you mean 'closed_rc"),
        (BASE + "seed: !!python/object:os.system x\n", r":5: the YAML tag"),
        (BASE + "\tinfomap:\n", r":5: .*tabs"),
        (BASE.replace("gn:", "gn: {sweep: {mu: 0:1:0.1}}"), r":2: write mu as a list"),
        (BASE.replace("gn:", "gn: {sweep: {convertion: [1]}}"), r":2: .*did you mean 'conversion'"),
        (BASE.replace("gn:", "gn: {sweep: {conversion: [101]}}"), r":2: conversion should be less"),
        (BASE.replace("gn:", "gn: {sweep: {mu: [0.1, 0.10]}}"), r":2: mu has the value 0.1 twice"),
        (BASE.replace("gn:", "gn: {sweep: {conversion: 1, rewiring: 1}}"), r":2: .*not both"),
        (BASE.replace("gn:", "gn: {random_start: true}"), r":2: .*sweep `conversion`"),
        ("", "at least one entry under `benchmarks`"),
        ("- gn\n", "should be `key: value` pairs"),
    ],
)
def test_an_error_names_its_line_and_cause(text, message):
    with pytest.raises(InputError, match=message):
        load(text)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("#" * 1_000_001, "1,000,000 bytes"),
        ("a: " + "[" * 40 + "]" * 40, "30 deep"),
        ("a: " + "[" * 600, "30 deep"),
        ("a: &a [*a]", "30 deep"),
        (
            "a0: &a0 x\n" + "".join(f"a{i}: &a{i} [{f'*a{i - 1},' * 9}]\n" for i in range(1, 10)),
            "200,000 values",
        ),
        (BASE.replace("gn:", "gn: {sweep: {mu: {from: 0, to: 1, step: 1e-12}}}"), "100,000 values"),
        (BASE + "  cpm: {grid: {a: {from: 1, to: 999}, b: {from: 1, to: 999}}}", "limit is 100,000"),
        (BASE + "  infomap: {runs: 10000}\nreplicates: 10000", "limit is 10,000,000"),
    ],
    ids=range(8),
)
def test_a_limit_is_named(text, message):
    with pytest.raises(InputError, match=message):
        load(text)


def test_yaml_does_not_retype_values():
    experiment = load("""
        name: 1.10
        benchmarks:
          on: {use: gn, sweep: {mu: {from: 0.1, to: 0.3, step: 0.1}}}
          no: {use: gn, params: {mu: 1e-3}}
        algorithms: louvain
        timeout: 1h30m
        memory: 1.5 GB
    """)
    swept, fixed = experiment.benchmarks
    assert (experiment.name, swept.label, fixed.label) == ("1.10", "on", "no")
    assert [point.values["mu"] for point in swept.points] == [0.1, 0.2, 0.3]
    assert fixed.points[0].call.params["mu"] == 0.001
    assert experiment.algorithms[0].limits == (5400, 1500)


@pytest.mark.parametrize(
    "content",
    [
        BASE.replace("\n", "\r\n").encode("utf-8-sig"),
        BASE.encode("utf-16"),
        BASE.title().encode(),
        b"---\n# title\n\nbenchmarks: [gn]\nalgorithms:\n  - louvain\n",
        b'{"benchmarks": {"gn": null}, "algorithms": {"louvain": {"use": "louvain", "params": {}}}}',
    ],
)
def test_a_config_means_the_same_however_it_is_saved(content):
    Path("other.yaml").write_bytes(content)
    assert work(load_experiment("other.yaml")) == work(load(BASE))


def test_a_default_and_the_same_value_stated_are_one_call():
    default = load("benchmarks: lfr\nalgorithms: infomap")
    stated = load(
        "benchmarks: {lfr: {params: {mean_degree: 20}}}\nalgorithms: {infomap: {params: {trials: 10.0}}}"
    )
    assert work(default) == work(stated)


def test_extends_merges_mappings_replaces_lists_and_removes_with_false():
    experiment = load("""
        extends: closed_rc75
        benchmarks: {rc75: {params: {largest: 200}, sweep: {conversion: [0, 50], nodes: [500]}}}
        algorithms: {max_surprise: false, scluster: , louvain: }
        metrics: [ari]
    """)
    (benchmark,) = experiment.benchmarks
    params = benchmark.points[0].call.params
    assert (experiment.name, experiment.seed, list(experiment.metrics)) == ("c", 2012, ["ari", "nmi"])
    assert (benchmark.levels, params["largest"], params["pielou"], params["nodes"]) == (
        (0, 50),
        200,
        0.75,
        500,
    )
    assert [entry.label for entry in experiment.algorithms] == ["infomap", "scluster", "louvain"]
    assert experiment.algorithms[1].cut.name == "surprise"


def test_a_path_is_relative_to_the_file_that_wrote_it():
    write("base/net.tsv", "0\t1\n")
    write("base/b.yaml", "benchmarks: {mine: {use: file, params: {path: net.tsv}}}\nalgorithms: louvain")
    call = load("extends: base/b.yaml").benchmarks[0].points[0].call
    assert call.params["path"] == Path("base/net.tsv").absolute() == call.files[0].path


def test_set_and_quick():
    overrides = ["replicates=7", "benchmarks.rc75.params.pielou=0.8", "algorithms.infomap.timeout=none"]
    full = load_experiment("closed_rc75", overrides)
    assert (full.replicates, full.benchmarks[0].points[0].call.params["pielou"]) == (7, 0.8)
    assert [entry.limits.seconds for entry in full.algorithms[:2]] == [math.inf, 600]
    quick = load_experiment("closed_rc75", overrides, quick=True)
    assert (quick.name, quick.replicates) == ("closed_rc75-quick", 2)
    assert quick.benchmarks[0].levels == tuple(range(0, 101, 10))
    with pytest.raises(InputError, match=r"--set sede=1: .*did you mean 'seed'"):
        load_experiment("closed_rc75", ["sede=1"])


RICH = shipped_configs()["closed_rc75"].read_text() + "tolerance: 0.1\nmemory: 1GB\n"
RICH = RICH.replace("infomap:", "infomap: {grid: {trials: [1, 2]}, tune: {by: nmi}, runs: 2}")
PIECES = [
    *"{}[]:,-#&*!|>'\"\n\t\0 0",
    "false",
    "null",
    "1e999",
    "truth",
    "{a: 1}",
    "[]",
    "<<: ",
    "use: ",
    "-1",
]


@settings(max_examples=300)
@given(
    st.lists(st.tuples(st.integers(0, len(RICH)), st.integers(0, 12), st.sampled_from(PIECES)), max_size=2)
)
def test_an_altered_config_gives_an_experiment_or_a_clear_error(edits):
    text = RICH
    for place, length, piece in edits:
        text = text[:place] + piece + text[place + length :]
    with suppress(InputError):
        assert load(text).algorithms


def leaves(tree, trail=()):
    for key, value in tree.items():
        yield (*trail, key)
        if isinstance(value, dict):
            yield from leaves(value, (*trail, key))


@pytest.mark.parametrize(
    "value", [None, True, False, -1, 1e99, "", "x", "\0", [], [[]], [{}], {}, {"x": [1]}]
)
def test_any_value_in_any_place_gives_an_experiment_or_a_clear_error(value):
    tree = {key: item for key, item in load(RICH).resolved.items() if key != "description"}
    extra = [
        ("algorithms", "scluster", key) for key in ("use", "command", "depends", "params", "grid", "weighted")
    ]
    extra += [("benchmarks", "rc75", key) for key in ("reference", "weighted")] + [
        ("extends",),
        ("description",),
    ]
    tree["benchmarks"]["rc75"]["sweep"]["conversion"]["step"] = 50
    for trail in [*leaves(tree), *extra]:
        with suppress(InputError):
            assert load_experiment(tree, {".".join(trail): value}).algorithms


def test_a_short_entry_keeps_its_method_and_a_list_replaces_a_section():
    write("mine.py", "def louvain(graph, rng): ...")
    (entry,) = load(
        "benchmarks: gn\nalgorithms: {louvain: mine.py:louvain}", "algorithms.louvain.runs=3"
    ).algorithms
    assert entry.runs == 3 and "function" in entry.points[0].call.code.identity
    experiment = load("extends: closed_rc75\nalgorithms: [leiden, mine.py:louvain]")
    assert [entry.label for entry in experiment.algorithms] == ["leiden", "louvain"]


def test_a_parameter_named_like_a_change_cannot_be_swept():
    write("mine.py", "def small_world(rng, *, rewiring=0.0): ...")
    with pytest.raises(InputError, match="rename the parameter"):
        load("algorithms: louvain\nbenchmarks: {ws: {use: 'mine.py:small_world', sweep: {rewiring: [0.1]}}}")
