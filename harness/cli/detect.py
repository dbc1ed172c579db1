"""The verb that finds the communities of the user's network."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from harness.cli import network_options as shared
from harness.cli.printing import print_table, say

if TYPE_CHECKING:
    from harness.api.detection import Detection

_ALGORITHM_HELP = (
    "A name from `harness list` or file.py:function, with any settings, as in "
    "scluster:tree=nj,cut=modularity; or jerarca for its 12 analyses. Repeatable. By default a few fast ones."
)
_SHORT = {
    "asymptotic_surprise": "asymptotic",
    "overlapping_modularity": "overlap_mod",
    "mean_memberships": "memberships",
}


def detect(
    graph: shared.GraphSource,
    algorithms: Annotated[
        list[str] | None, Option("-a", "--algorithm", metavar="NAME", help=_ALGORITHM_HELP)
    ] = None,
    truth: shared.Truth = None,
    runs: Annotated[
        int, Option(min=1, metavar="N", help="Keep the best of N runs, and say how far they agree.")
    ] = 1,
    null: Annotated[
        int, Option(min=0, metavar="N", help="Test against N rewirings that keep the degrees; try 99.")
    ] = 0,
    by: Annotated[
        str | None, Option(metavar="MEASURE", help="Rank, choose and test by this, not by Surprise.")
    ] = None,
    seed: shared.Seed = 0,
    unweighted: shared.Unweighted = False,
    overlapping: shared.Overlapping = False,
    out: shared.Out = None,
    overwrite: shared.Overwrite = False,
    no_figures: shared.NoFigures = False,
    all_figures: Annotated[
        bool, Option("--all-figures", help="Draw every answer, not only the best partition, cover and tree.")
    ] = False,
    as_json: shared.AsJson = False,
    jobs: Annotated[
        int | None, Option("-j", "--jobs", min=1, metavar="N", help="Cores; all by default.")
    ] = None,
) -> None:
    """Find the communities of your network, with files and drawings of them."""
    from harness.api.communities import load_network
    from harness.api.detection import examine
    from harness.api.detection_files import FileNames, write_files
    from harness.api.methods import blind_measure, default_methods, parse_methods
    from harness.api.output_folder import OutputFolder, short_name
    from harness.api.search import Search
    from harness.core.errors import InputError
    from harness.core.resources import using_threads
    from harness.metrics.cut import default_criterion

    with redirect_stdout(sys.stderr):  # a user's file may print as it is imported
        methods, measure = parse_methods(algorithms or ()), by and blind_measure(by)
    network = load_network(graph, truth, weighted=not unweighted, overlapping=overlapping)
    if not network.graph.n_edges:
        raise InputError("the network has no edges, so it has no communities to find", graph)
    methods, notes = (methods, []) if methods else default_methods(network.graph)
    search = Search(methods, measure or blind_measure(default_criterion(network.graph).name), runs)
    names = FileNames(short_name(graph), methods)
    folder = OutputFolder.claim(out, f"detect-{names.network}", names.possible(not no_figures), overwrite)
    facts = shared.network_facts(graph, network)
    if not as_json:
        shared.print_network(facts)
        for note in notes:
            say(note)

    with using_threads(jobs), _status_line() as progress:
        detection = examine(network, search, seed, null, progress)
    if not as_json and detection.answers:
        _print_answers(detection, runs, default_measure=not by)
        _print_agreement(detection)
        _print_evidence(detection, runs)
    summary = {"network": facts, "notes": notes, "n_runs": runs, **detection.summary()}
    if detection.answers:
        write_files(detection, names, folder)
        folder.write(names.of_all("summary.json"), shared.json_text(summary) + "\n")
        if not no_figures:
            from harness.api.detection_figures import write_figures

            with _status_line() as progress:
                write_figures(detection, names, folder, progress, all_figures)
    if as_json:
        for answer, found in zip(summary["answers"], detection.answers, strict=True):
            groups = found.communities.groups
            answer["communities"] = [[network.graph.names[node] for node in each.tolist()] for each in groups]
        print(shared.json_text({**summary, "files": folder.written}))
    elif folder.written:
        say(f"\nWrote {len(folder.written)} files to {folder.path}")
        say(f"Table:   {folder.written[0]}")
        for picture in [path for path in folder.written if path.suffix == ".png"][:1]:
            say(f"Figure:  {picture}")
    for run in detection.failures:
        outcome = "failed" if run.status == "error" else "was skipped"
        print(f"{run.method.label} {outcome}: {run.error}", file=sys.stderr)
    if any(run.status == "error" for run in detection.failures):
        raise typer.Exit(1)
    if not detection.answers:
        raise InputError("no method could take this network", graph)


@contextmanager
def _status_line() -> Iterator[Callable[[str], None]]:
    """What is being worked on, on a terminal only."""

    def show(text: str) -> None:
        if sys.stderr.isatty():
            print(f"\r{text[:70]:70}\r", end="", file=sys.stderr, flush=True)

    try:
        yield show
    finally:
        show("")


def _print_answers(detection: Detection, runs: int, default_measure: bool) -> None:
    answers, graph = detection.answers, detection.network.graph
    columns = list(dict.fromkeys(name for found in answers for name in found.scores))
    say()
    print_table(
        ("", "method", "communities", *(_SHORT.get(name, name) for name in columns), "seconds"),
        (
            (
                place,
                each.label,
                each.communities.n_communities,
                *map(each.scores.get, columns),
                f"{each.seconds:.2f}",
            )
            for place, each in enumerate(answers, 1)
        ),
    )
    say()
    first, *others = dict.fromkeys(found.measure.name for found in answers)
    if len(answers) > 1 or runs > 1 or detection.null:
        why = ", the form of Surprise that uses weights" * (
            default_measure and first == "asymptotic_surprise"
        )
        covers = f"; covers follow, by {others[0]}" if others else ""
        say(f"Ranked by {first}{why}{covers}." + f" Each is the best of {runs:,} runs." * (runs > 1))
    if compared := [name for name in ("vi", "nmi", "ari", "onmi", "omega") if name in columns]:
        say(f"Against the known communities: {', '.join(compared)}.")
    if (
        blind := [found.run.method.code.name for found in answers if not found.run.method.weighted]
        * graph.weighted
    ):
        say(f"Found and cut without the weights: {', '.join(dict.fromkeys(blind))}.")


def _print_agreement(detection: Detection) -> None:
    titles = {
        "vi": "VI between the answers (nats; 0 is equal)",
        "onmi": "Overlapping NMI between the answers (1 is equal)",
    }
    for name, table in detection.between.items():
        places = [place for place, row in enumerate(table) if row[place] == row[place]]  # a cover's VI is NaN
        if len(places) > 1:
            say(f"\n{titles[name]}")
            rows = (
                (
                    row + 1,
                    detection.answers[row].label,
                    *(f"{table[row, to]:.3f}" * (to < row) for to in places[:-1]),
                )
                for row in places
            )
            print_table(("", "", *(str(place + 1) for place in places[:-1])), rows)


def _print_evidence(detection: Detection, runs: int) -> None:
    from harness.analysis.stability import UNSTABLE

    if stabilities := {found.label: found.stability for found in detection.answers if found.stability}:
        say(f"\nAgreement between the {runs:,} runs (stability 1: a node never changes companions)")
        print_table(
            (
                "method",
                "distinct answers",
                "by",
                "mean",
                "least",
                "most",
                "node stability",
                f"nodes under {UNSTABLE}",
            ),
            (
                (
                    *(label, each.n_distinct, each.measure.name),
                    *(each.between.mean(), each.between.min(), each.between.max()),
                    *(each.nodes.mean(), int((each.nodes < UNSTABLE).sum())),
                )
                for label, each in stabilities.items()
            ),
        )
    if detection.null:
        kept = "degree" + ", and roughly its weight" * detection.network.graph.weighted
        say(f"\nThe same search in rewirings that keep each node's {kept}")
        tests = detection.null_tests
        print_table(
            ("method", "measure", "network", "rewired: mean", "sd", "p"),
            (
                (label, test.measure.name, test.observed, *test.mean_and_sd, f"{test.p:.3g}")
                for label, test in tests.items()
            ),
        )
        say(f"\n{detection.null.verdict}")
