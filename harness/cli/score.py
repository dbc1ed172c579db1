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
    overlapping: shared.Overlapping = False,
    unweighted: shared.Unweighted = False,
    as_json: shared.AsJson = False,
) -> None:
    """Measure communities that were found elsewhere."""
    from harness.api.communities import communities_of, load_network, score_network
    from harness.metrics import METRICS

    network = load_network(graph, truth, weighted=not unweighted, overlapping=overlapping)
    communities = communities_of(partition, network.graph, overlapping)
    with redirect_stdout(sys.stderr):  # a user's measure may print
        values, reasons = score_network(network, communities, metrics)
    facts = shared.network_facts(graph, network)
    if as_json:
        found = {"network": facts, "n_communities": communities.n_communities}
        print(shared.json_text({**found, **values, "reasons": reasons}))
        return
    shared.print_network(facts)
    say(f"{partition}: {communities.n_communities:,} communities\n")
    directions = {True: "higher", False: "lower", None: ""}
    print_table(
        ("measure", "value", "better"),
        (
            (name, value, directions[METRICS[name].higher_is_better] if name in METRICS else "")
            for name, value in values.items()
            if value is not None
        ),
    )
    for reason in dict.fromkeys(reasons.values()):
        say(f"\nNo {', '.join(name for name in reasons if reasons[name] == reason)}: {reason}.")
    if network.graph.weighted and values.get("surprise") is not None:
        say("\nsurprise counts edges; asymptotic_surprise and modularity use the weights.")
