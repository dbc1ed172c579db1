"""The communities of the user's own network, in this process: finding, scoring and explaining them."""

from __future__ import annotations

from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from annotated_types import Ge

from harness.api.reading import load_network, warn_of, warn_of_reading
from harness.core.errors import InputError
from harness.core.network import Network
from harness.core.parameters import Parameter
from harness.core.partition import Communities
from harness.core.resources import using_threads
from harness.detection.methods import Method, Use
from harness.formats.partitions import match_answer
from harness.formats.tables.columns import ColumnName
from harness.metrics import METRICS, scoring
from harness.plugins.functions import find_code

if TYPE_CHECKING:
    from harness.api.enrichment import Enrichment

_SEED = Parameter("seed", Annotated[int, Ge(0)], 0)
_JOBS = Parameter("jobs", Annotated[int | None, Ge(1)], None)
SILHOUETTE_STEPS = 10**8  # nodes × edges; about a second


def detect(
    graph: Any,
    algorithm: Use = "auto",
    *,
    seed: int = 0,
    cut: Use | None = None,
    jobs: int | None = None,
    weighted: bool = True,
    **params: Any,
) -> Communities:
    """Find the communities of a graph with one method, in this process.

    Args:
        graph: A `Graph`, a dataset's name, or any file or object that `read_graph` takes.
        algorithm: A name from `harness list`, a function, or "file.py:function". The default chooses the
            scale of the communities itself; `examine` also tells how sure that is.
        seed: The same seed gives the same answer.
        cut: The measure that picks a level of a hierarchy; by default the method's usual level.
        jobs: Threads for a method that can use them; all cores by default. It never changes the answer.
        weighted: False drops the graph's weights.
        params: The algorithm's own; `overlapping=True` for a function that returns a cover; and `weight`,
            `encoding` and `directed` as in `read_graph`, unless the algorithm has a parameter of that name.

    Returns:
        A `Partition`, or a `Cover` if the method's communities may overlap. Its `communities` are sets of
            the graph's own node names. A partition's `labels` are in the order of the graph's nodes.

    Examples:
        >>> import networkx as nx
        >>> import harness
        >>> graph = nx.barbell_graph(4, 0)  # two cliques, joined by an edge
        >>> harness.detect(graph, "louvain", resolution=1).communities
        [{0, 1, 2, 3}, {4, 5, 6, 7}]
        >>> harness.detect(graph, "walktrap", cut="surprise").labels.tolist()
        [0, 0, 0, 0, 1, 1, 1, 1]
    """
    reading = {name: params.pop(name) for name in ("weight", "encoding", "directed") if name in params}
    if reading:
        own = find_code("algorithm", algorithm, Path.cwd()).describe().parameters
        params |= {name: reading.pop(name) for name in own if name in reading}
    method = Method.of(algorithm, {**params, "cut": cut})
    read = load_network(graph, weighted=weighted, **reading).graph
    warn_of_reading(graph, read)
    with using_threads(_JOBS.check(jobs)):
        return method.communities(read, _SEED.check(seed))


def score(
    graph: Any,
    partition: Any,
    *,
    truth: Any = None,
    metrics: Use | Iterable[Use] | None = None,
    overlapping: bool = False,
    weighted: bool = True,
    weight: ColumnName | None = None,
    column: ColumnName | None = None,
    truth_column: ColumnName | None = None,
    encoding: str | None = None,
    directed: bool = False,
    largest_component: bool = False,
) -> dict[str, float | None]:
    """Measure how well communities fit a graph, and how near they are to known ones.

    `harness list NAME` gives each measure's formula and paper.

    Args:
        graph: A `Graph`, a dataset's name, or any file or object that `read_graph` takes.
        partition: What `detect` gives, labels in node order, a mapping or Series from node to label, node
            sets, a clustering of igraph or CDlib, a file, a DataFrame, or the name of a node attribute.
        truth: The same, to compare with. It may leave nodes out.
        metrics: Names or functions. By default all built-in ones, but `silhouette` only on a small graph.
        overlapping: Whether node sets or files may put a node in several communities, or in none.
        weighted: False drops the graph's weights.
        weight: The column or edge attribute that holds the weights.
        column: The one that holds the partition, in a table with several.
        truth_column: The one that holds the truth.
        encoding: Of the text files, if they are not UTF-8.
        directed: True keeps the directions, for the measures that use them.
        largest_component: True scores only the largest connected component.

    Returns:
        Each measure's value by name. It is None where the measure is undefined, as most are for a cover.
            With a truth there is also `n_labelled`, the number of nodes that the comparisons count. That is
            left out if `metrics` are named and the truth labels every node.

    Examples:
        >>> import networkx as nx
        >>> import harness
        >>> graph = nx.barbell_graph(3, 0)  # two triangles, joined by an edge
        >>> scores = harness.score(graph, [0, 0, 0, 1, 1, 1], metrics=["modularity", "surprise"])
        >>> round(scores["modularity"], 3), round(scores["surprise"], 3)
        (0.357, 2.854)
        >>> harness.score(graph, [0, 0, 0, 1, 1, 1], truth={0: "a", 1: "a", 5: "b"}, metrics="ari")
        {'ari': 1.0, 'n_labelled': 3}
    """
    network, found, notes = load_scored(
        graph,
        partition,
        truth,
        column=column,
        largest_component=largest_component,
        weighted=weighted,
        overlapping=overlapping,
        weight=weight,
        truth_column=truth_column,
        encoding=encoding,
        directed=directed,
    )
    warn_of_reading(graph, network.graph, notes)
    values = score_network(network, found, metrics).values
    if network.truth is not None and (metrics is None or network.truth.n_labelled < network.graph.n_nodes):
        values["n_labelled"] = network.truth.n_labelled
    return values


def enrich(
    partition: Any,
    annotations: Any,
    *,
    background: str | PathLike[str] | Collection[Hashable] = "annotated",
    overlapping: bool = False,
    column: ColumnName | None = None,
    term_column: ColumnName | None = None,
    encoding: str | None = None,
    draws: int = 999,
    seed: int = 0,
) -> Enrichment:
    """Find the terms, such as pathways, that each community has more of than chance would give it.

    Say that K of the N nodes in the background have a term, and so do k of a community's n. Then

        p = Σ over j ≥ k of C(K, j)·C(N − K, n − j) / C(N, n)

    and q is p corrected over all communities and terms, by Benjamini and Hochberg's method.

    Args:
        partition: What `detect` gives, a file, a DataFrame, a mapping from node to label, or node sets.
        annotations: A GMT or GAF file, a node–term table as a file or a DataFrame, or a mapping from each
            term to its nodes.
        background: "annotated", the nodes with a term; "nodes", all of them; or names, or a file of names.
        overlapping: Whether a node may be in several communities, or in none.
        column: The column that holds the partition, in a table with several.
        term_column: The column that holds the terms, by its heading or by its number, counted from 1.
        encoding: Of the text files, if they are not UTF-8.
        draws: Random groups of each size that coherence is held against; 0 leaves coherence out.
        seed: Decides those draws.

    Returns:
        An object with two DataFrames. `table` has a row for each community and term that share a node.
            `coherence` has a row for each community, and says how alike its members' terms are.

    Examples:
        >>> import harness
        >>> communities = [{"a", "b", "c"}, {"d", "e", "f"}]
        >>> terms = {"red": ["a", "b", "c"], "blue": ["d", "e", "f"]}
        >>> harness.enrich(communities, terms, draws=0).table[["community", "term", "p", "q"]]
           community  term     p    q
        0          0   red  0.05  0.1
        1          1  blue  0.05  0.1
    """
    from harness.api.enrichment import explain

    enrichment = explain(
        partition,
        annotations,
        background=background,
        overlapping=overlapping,
        column=column,
        term_column=term_column,
        encoding=encoding,
        draws=Parameter("draws", Annotated[int, Ge(0)], 0).check(draws),
        seed=_SEED.check(seed),
    )
    warn_of((*enrichment.partition_notes, *enrichment.notes))
    return enrichment


def load_scored(
    graph: Any, value: Any, truth: Any, *, column: ColumnName | None, largest_component: bool, **reading: Any
) -> tuple[Network, Communities, Sequence[str]]:
    """A network, communities of it, and notes on those. They may be of all of it, or of the part kept."""
    whole = load_network(graph, truth, **reading)
    network = whole.largest_component() if largest_component else whole
    match = partial(
        match_answer, overlapping=reading["overlapping"], column=column, encoding=reading["encoding"]
    )
    value = list(value) if isinstance(value, Iterator) else value
    try:
        return network, *match(network.graph, value)[:2]
    except InputError:
        if network is not whole:
            with suppress(InputError):
                found, notes, _ = match(whole.graph, value)
                nodes = whole.graph.largest_component_nodes()
                return network, found.restricted(nodes).named(network.graph.node_names), notes
        raise


def score_network(
    network: Network, communities: Communities, metrics: Use | Iterable[Use] | None
) -> scoring.Scores:
    graph, truth = network.graph, network.truth
    if metrics is None:
        usual = [metric for metric in METRICS.values() if truth is not None or not metric.sees_truth]
        if graph.n_nodes * graph.n_edges <= SILHOUETTE_STEPS:
            return scoring.score(graph, communities, usual, truth)
        quick = scoring.score(graph, communities, [m for m in usual if m.name != "silhouette"], truth)
        reason = {"silhouette": "it is slow at this size, so it is computed only when named"}
        return scoring.Scores({m.name: quick.values.get(m.name) for m in usual}, quick.reasons | reason)
    uses = [metrics] if isinstance(metrics, str) or callable(metrics) else metrics
    named = [find_code("metric", use, Path.cwd()).metric(graph) for use in uses]
    if truth is None and (blind := [metric.name for metric in named if metric.sees_truth]):
        raise InputError(f"{blind[0]} compares with a truth, and none was given")
    return scoring.score(graph, communities, named, truth)
