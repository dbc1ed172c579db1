"""The user's own network."""

from pathlib import Path
from typing import Annotated

import numpy as np

from harness.core.component import Benchmark
from harness.core.network import Network
from harness.formats.graphs import read_graph
from harness.formats.partitions import read_communities


@Benchmark(fixed=True)
def file(
    rng: np.random.Generator,
    *,
    path: Annotated[Path, "the graph, in any format that can be read"],
    truth: Annotated[Path | str | None, "known communities: a file, or a node attribute"] = None,
    overlapping: Annotated[
        bool, "whether the truth may put a node in several communities, or in none"
    ] = False,
    weighted: Annotated[bool, "false drops the file's weights, unchecked"] = True,
) -> Network:
    """A network from your own file, with its known communities if there are any.

    Directions and self-loops are dropped, and repeated edges merged. The truth must name the graph's nodes
    as the graph's file does.
    """
    graph = read_graph(path, weighted=weighted)
    if truth is None:
        return Network(graph)
    known = read_communities(truth, graph.names, attributes=graph.attributes, overlapping=overlapping)
    return Network(graph, known)
