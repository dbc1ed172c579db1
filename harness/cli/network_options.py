"""The arguments and lines that `detect`, `score` and `enrich` share."""

from __future__ import annotations

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from harness.cli.printing import say

if TYPE_CHECKING:
    from harness.core.network import Network

GraphSource = Annotated[str, Argument(help="A network file, or a dataset such as karate.")]
Truth = Annotated[str | None, Option(metavar="FILE", help="Known communities: a file or a node attribute.")]
Overlapping = Annotated[
    bool, Option("--overlapping", help="A file of communities may put a node in several, or in none.")
]
Unweighted = Annotated[bool, Option("--unweighted", help="Drop the weights.")]
AsJson = Annotated[bool, Option("--json", help="Print JSON, and nothing else.")]
Seed = Annotated[int, Option(min=0, metavar="N", help="The same seed gives the same answer.")]
Out = Annotated[
    Path | None, Option(metavar="DIR", help="For the files; by default a new folder in results/.")
]
Overwrite = Annotated[bool, Option("--overwrite", help="Replace files that are there.")]
NoFigures = Annotated[bool, Option("--no-figures", help="Draw nothing.")]


def network_facts(source: str, network: Network) -> dict[str, Any]:
    graph, truth = network.graph, network.truth
    return {
        "source": source,
        "n_nodes": graph.n_nodes,
        "n_edges": graph.n_edges,
        "weighted": graph.weighted,
        "n_isolated": int((graph.degrees == 0).sum()),
        "notes": list(graph.notes),
        "n_true_communities": None if truth is None else truth.n_communities,
    }


def print_network(facts: dict[str, Any]) -> None:
    kind = "weighted" if facts["weighted"] else "unweighted"
    say(f"{facts['source']}: {facts['n_nodes']:,} nodes, {facts['n_edges']:,} edges, {kind}")
    for note in facts["notes"]:
        say(note, indent=2)
    for key, what in (("n_isolated", "nodes without an edge"), ("n_true_communities", "known communities")):
        if facts[key]:
            say(f"{what}: {facts[key]:,}", indent=2)


def json_text(value: Any) -> str:
    return json.dumps(value, indent=2, allow_nan=False, default=str)
