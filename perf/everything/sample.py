"""One network, in each form that the harness or a peer wants. A form is made when first asked for."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import igraph
import networkit
import networkx
import numpy as np
import pandas as pd
import scipy.io
import yaml

import harness
from harness.core.graph import Graph
from harness.core.network import Network
from harness.core.partition import Cover, Partition
from harness.formats.writers import communities_text, edge_list_text

MU = 0.3
LFR_FROM = 300  # a smaller network has groups of ten and a mean degree of 6

networkit.setNumberOfThreads(1)


@dataclass(frozen=True)
class Sample:
    n_nodes: int
    seed: int
    folder: Path

    @cached_property
    def network(self) -> Network:
        if self.n_nodes < LFR_FROM:
            nodes = {"nodes": self.n_nodes, "communities": max(2, self.n_nodes // 10)}
            return harness.generate("gn", seed=self.seed, mu=MU, mean_degree=6, **nodes)
        return harness.generate("lfr", seed=self.seed, mu=MU, nodes=self.n_nodes)

    def graph(self) -> Graph:
        """A new one each time, so that what a graph caches is paid for in every call."""
        return Graph(self.n_nodes, self.network.graph.edges)

    @cached_property
    def labels(self) -> tuple[np.ndarray, np.ndarray]:
        """The truth, and an answer in which three nodes in ten have moved."""
        rng, truth = np.random.default_rng(self.seed), self.network.truth
        assert truth is not None
        return truth.labels, np.where(
            rng.random(self.n_nodes) < 0.3, rng.permutation(truth.labels), truth.labels
        )

    @property
    def n_groups(self) -> int:
        return int(self.labels[0].max()) + 1

    @cached_property
    def covers(self) -> list[Cover]:
        """Those two partitions, with one node in ten also in a second community."""
        rng, covers = np.random.default_rng(self.seed), []
        for labels in self.labels:
            groups = [group.tolist() for group in Partition.from_labels(labels).groups]
            for node in rng.permutation(self.n_nodes)[::10].tolist():
                groups[rng.integers(len(groups))].append(node)
            covers.append(Cover.from_groups(groups, self.n_nodes))
        return covers

    @cached_property
    def igraph(self) -> igraph.Graph:
        return self.graph().to_igraph()

    @cached_property
    def networkx(self) -> Any:
        return self.graph().to_networkx()

    @cached_property
    def networkit(self) -> Any:
        return networkit.GraphFromCoo(tuple(self.graph().edges.T.astype(np.uint64, order="C")), self.n_nodes)

    @cached_property
    def pandas(self) -> pd.DataFrame:
        return pd.DataFrame(self.graph().edges, columns=["source", "target"])

    @cached_property
    def scipy(self) -> Any:
        matrix = self.graph().to_scipy()
        matrix.indices, matrix.indptr = matrix.indices.astype(np.int32), matrix.indptr.astype(np.int32)
        return matrix

    def file(self, name: str) -> str:
        """The path of one of `GRAPH_FILES` or `OTHER_FILES`."""
        path = self.folder / f"{self.n_nodes}-{name}"
        if not path.exists():
            (GRAPH_FILES | OTHER_FILES)[name](self, path)
        return str(path)

    def config(self, benchmark: dict[str, Any], algorithms: str) -> str:
        settings = {"seed": self.seed, "benchmarks": {"network": benchmark}}
        path = self.folder / f"{benchmark['use']}-{self.n_nodes}-{algorithms.replace(' ', '-')}.yaml"
        path.write_text(yaml.safe_dump(settings | {"algorithms": dict.fromkeys(algorithms.split())}))
        return str(path)


def _write_lines(path: Path, line: str, rows: np.ndarray) -> None:
    path.write_text("".join(line.format(*row) + "\n" for row in rows.tolist()))


def _write_terms(sample: Sample, path: Path) -> None:
    """Each node has its true community as a term, and four terms at random."""
    terms = np.random.default_rng(sample.seed).integers(sample.n_nodes // 5, size=(sample.n_nodes, 5))
    terms[:, 0] = sample.labels[0]
    _write_lines(path, "{}\tterm{}", np.column_stack((np.arange(terms.size) // 5, terms.ravel())))


GRAPH_FILES = {
    "edges.txt": lambda sample, path: path.write_text(edge_list_text(sample.graph(), names=False)),
    "names.txt": lambda sample, path: _write_lines(path, "gene{} gene{}", sample.graph().edges),
    "graph.sif": lambda sample, path: _write_lines(path, "gene{} pp gene{}", sample.graph().edges),
    "graph.gml": lambda sample, path: sample.igraph.write_gml(str(path)),
    "graph.graphml": lambda sample, path: sample.igraph.write_graphml(str(path)),
    "graph.gexf": lambda sample, path: networkx.write_gexf(sample.networkx, path, prettyprint=False),
    "graph.net": lambda sample, path: sample.igraph.write_pajek(str(path)),
    "graph.metis": lambda sample, path: networkit.graphio.METISGraphWriter().write(
        sample.networkit, str(path)
    ),
    "graph.mtx": lambda sample, path: scipy.io.mmwrite(
        path, sample.scipy, field="pattern", symmetry="symmetric"
    ),
}
OTHER_FILES = {
    "truth.txt": lambda sample, path: path.write_text(
        communities_text(Partition.from_labels(sample.labels[0]))
    ),
    "found.txt": lambda sample, path: path.write_text(
        communities_text(Partition.from_labels(sample.labels[1]))
    ),
    "terms.txt": _write_terms,
}
