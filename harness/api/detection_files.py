"""The files that `harness detect` writes."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count

from harness.api.detection import Detection, Found
from harness.api.methods import Method
from harness.api.output_folder import OutputFolder, figure_names
from harness.core.graph import Graph
from harness.core.hierarchy import Dendrogram
from harness.formats import writers

_JERARCA_WORDS = {
    **{"scluster": "SCluster", "uvcluster": "UVCluster", "rcluster": "RCluster"},
    **{"upgma": "Upgma", "nj": "NJ", "surprise": "H", "modularity": "Q"},
}
DRAWINGS = ("network", "matrix", "tree", "stability")


@dataclass(frozen=True)
class FileNames:
    """Every name follows from the command alone, so that a clash is found before the work."""

    network: str
    methods: Sequence[Method]

    @cached_property
    def stems(self) -> dict[str, str]:
        stems: dict[str, str] = {}
        for method in self.methods:
            plain = re.sub(r"[^a-z0-9_]+", "-", method.label.lower())[-100:].strip("-")
            choices = (f"{self.network}_{plain}" + f"-{n}" * (n > 1) for n in count(1))
            stems[method.label] = next(stem for stem in choices if stem not in stems.values())
        return stems

    def of_all(self, what: str) -> str:
        return f"{self.network}.{what}"

    def of_jerarca(self, method: Method) -> dict[str, str]:
        """By suffix; as in football_partitionH_SCluster_Upgma.txt."""
        assert method.cut is not None
        draws, tree, by = (
            _JERARCA_WORDS[word] for word in (method.code.name, method.params["tree"], method.cut.name)
        )
        draws += str(method.params["iterations"] or "")
        partition = f"{self.network}_partition{by}_{draws}_{tree}"
        return {
            **{suffix: f"{partition}.{suffix}" for suffix in ("txt", "att", "csv")},
            "nwk": f"{self.network}_tree_{draws}_{tree}.nwk",
            "meg": f"{self.network}_distances_{draws}.meg",
        }

    def possible(self, figures: bool) -> Iterator[str]:
        yield from map(self.of_all, ("communities.csv", "stability.csv", "summary.json"))
        yield from figure_names(self.of_all("null")) * figures
        for method in self.methods:
            stem = self.stems[method.label]
            yield from (
                self.of_jerarca(method).values() if method.in_jerarca else (f"{stem}.tsv", f"{stem}.nwk")
            )
            for drawing in DRAWINGS * figures:
                yield from figure_names(f"{stem}.{drawing}")


def write_files(detection: Detection, names: FileNames, folder: OutputFolder) -> None:
    graph, answers = detection.network.graph, detection.answers
    columns = {found.label: found.communities for found in answers}
    folder.write(names.of_all("communities.csv"), writers.node_table_csv(columns))
    if stabilities := {found.label: found.stability.nodes for found in answers if found.stability}:
        cells = [[f"{value:.4f}" for value in values.tolist()] for values in stabilities.values()]
        rows = [["id", *stabilities], *zip(map(str, graph.names), *cells, strict=True)]
        text = io.StringIO()
        csv.writer(text, quoting=csv.QUOTE_ALL, lineterminator="\n").writerows(
            map(writers.spreadsheet_text, row) for row in rows
        )
        folder.write(names.of_all("stability.csv"), text.getvalue())
    for found in answers:
        files = _jerarca_files if found.run.method.in_jerarca else _plain_files
        for name, content in files(found, graph, names):
            if folder.path / name not in folder.written:  # analyses share trees and distances
                folder.write(name, content)


def link_names(graph: Graph) -> list[str]:
    return [f"{graph.names[one]}--{graph.names[other]}" for one, other in graph.edges.tolist()]


def _plain_files(found: Found, graph: Graph, names: FileNames) -> Iterator[tuple[str, Iterable[str]]]:
    stem = names.stems[found.label]
    yield f"{stem}.tsv", writers.communities_text(found.communities)
    if isinstance(found.run.answer, Dendrogram):
        yield f"{stem}.nwk", writers.newick_text(found.run.answer, graph.names)
    elif found.links and graph.n_edges:
        yield f"{stem}.nwk", writers.newick_text(found.links.tree, link_names(graph))


def _jerarca_files(found: Found, graph: Graph, names: FileNames) -> Iterator[tuple[str, Iterable[str]]]:
    from harness.metrics import METRICS
    from harness.metrics.scoring import score

    run, name = found.run, names.of_jerarca(found.run.method)
    assert run.distances is not None and isinstance(run.answer, Dendrogram)
    # Without weights, as the tree was cut.
    values = score(graph.unweighted(), found.communities, [METRICS["surprise"], METRICS["modularity"]]).values
    scores = {title.capitalize(): value for title, value in values.items() if value is not None}
    yield name["txt"], writers.members_text(found.communities, scores)
    yield name["att"], writers.attribute_text(found.communities, name["att"].removesuffix(".att"))
    yield name["csv"], writers.node_table_csv(found.communities)
    yield name["nwk"], writers.newick_text(run.answer, graph.names)
    yield (
        name["meg"],
        writers.mega_lines(run.distances.lower_rows(), graph.names, name["meg"].removesuffix(".meg")),
    )
