"""The verb that measures communities found elsewhere."""

import sys
from contextlib import redirect_stdout
from typing import Annotated

from typer import Argument, Option

from harness.cli import network_options as shared
from harness.cli.printing import print_table, say


def score(
    graph: shared.GraphSource,
    partition: Annotated[str, Argument(help="A file of communities, or a node attribute.")],
    truth: shared.Truth = None,
    metrics: Annotated[
        list[str] | None, Option("-m", "--metric", metavar="NAME", help="Only this measure; repeatable.")
    ] = None,
    column: shared.Column = None,
    truth_column: shared.TruthColumn = None,
    overlapping: shared.Overlapping = False,
    weight: shared.Weight = None,
    unweighted: shared.Unweighted = False,
    directed: shared.Directed = False,
    largest_component: shared.LargestComponent = False,
    encoding: shared.Encoding = None,
    as_json: shared.AsJson = False,
) -> None:
    """Measure communities that were found elsewhere."""
    from harness.api.communities import load_scored, score_network
    from harness.metrics import METRICS

    network, communities, notes = load_scored(
        graph,
        partition,
        truth,
        column=column,
        largest_component=largest_component,
        weighted=not unweighted,
        overlapping=overlapping,
        weight=weight,
        truth_column=truth_column,
        encoding=encoding,
        directed=directed,
    )
    with redirect_stdout(sys.stderr):  # a user's measure may print
        values, reasons = score_network(network, communities, metrics)
    facts = shared.network_facts(graph, network)
    if as_json:
        found = {"network": facts, "n_communities": communities.n_communities}
        say(
            shared.json_text(
                {**found, "n_labelled": facts["n_labelled"], **values, "reasons": reasons, "notes": notes}
            )
        )
        return
    shared.print_network(facts)
    say(f"{partition}: {communities.n_communities:,} communities")
    for note in notes:
        say(note, indent=2)
    say()
    directions = {True: "higher", False: "lower", None: ""}
    print_table(
        ("measure", "value", "better"),
        (
            (name, value, directions[METRICS[name].higher_is_better] if name in METRICS else "")
            for name, value in values.items()
            if value is not None
        ),
    )
    if network.truth is not None:
        say(f"\nComparisons with the truth count the nodes that it labels: {shared.labelled_nodes(facts)}.")
    for reason in dict.fromkeys(reasons.values()):
        say(f"\nNo {', '.join(name for name in reasons if reasons[name] == reason)}: {reason}.")
    if network.graph.weighted and values.get("surprise") is not None:
        say("\nsurprise counts edges; asymptotic_surprise and modularity use the weights.")
