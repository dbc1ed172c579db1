"""The graph that every algorithm sees: simple, with nodes 0..n-1, and undirected unless asked."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from harness.core.adjacency import fill_rows
from harness.core.edges import checked_pairs, checked_weights, pair_codes, pairs_from_codes, simplify
from harness.core.errors import InputError, Remark
from harness.core.seeds import digest

if TYPE_CHECKING:
    import igraph
    import networkx
    import scipy.sparse

MAX_NODES = 100_000_000


class Adjacency(NamedTuple):
    """Node i's neighbours, in rising order, are `neighbours[starts[i]:starts[i + 1]]`."""

    starts: np.ndarray  # int64
    neighbours: np.ndarray  # int32
    weights: np.ndarray  # float64; ones if the graph has none


@dataclass(frozen=True, eq=False, repr=False)
class Graph:
    """A graph without loops or repeated edges, whose nodes are numbered from 0. It cannot be changed.

    Build one with `Graph.from_edges` or `read_graph`. The plain constructor trusts that its edges are in
    order.

    Attributes:
        n_nodes: The number of nodes, isolated ones included.
        edges: Read-only int32 array of shape (m, 2). Each edge stands once, smaller end first, sorted.
            In a directed graph each row is an arc, from its first node to its second.
        weights: One positive number per edge, or None.
        node_names: The user's name of each node, or None. `names` always gives some.
        attributes: Node attributes from the file or object, one value per node.
        notes: What was symmetrised, merged or dropped on the way in.
        directed: Whether the edges are arcs. Opposite arcs are then two rows.
        ordered: False if nobody chose the nodes' order, as in an edge list, so that labels need names.

    Examples:
        >>> from harness import Graph
        >>> graph = Graph.from_edges([(1, 0), (1, 2)], names=["Ana", "Bo", "Cy"])
        >>> graph
        Graph(3 nodes, 2 edges, unweighted)
        >>> graph.edges.tolist(), graph.degrees.tolist()
        ([[0, 1], [1, 2]], [1, 2, 1])
        >>> list(graph.to_networkx(names=True).edges)
        [('Ana', 'Bo'), ('Bo', 'Cy')]
    """

    n_nodes: int
    edges: np.ndarray
    weights: np.ndarray | None = None
    node_names: tuple[Hashable, ...] | None = None
    attributes: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    directed: bool = False
    ordered: bool = True

    def __post_init__(self) -> None:
        for array in (self.edges, self.weights):
            if array is not None:
                array.flags.writeable = False

    def __reduce__(self) -> tuple[type[Graph], tuple[Any, ...]]:
        # Leaves the cached adjacency behind, which is larger than the graph.
        return Graph, tuple(getattr(self, each.name) for each in fields(self))

    def __repr__(self) -> str:
        kind = "weighted" if self.weighted else "unweighted"
        if self.directed:
            kind += ", directed"
        return f"Graph({self.n_nodes:,} nodes, {self.n_edges:,} edges, {kind})"

    @classmethod
    def from_edges(
        cls,
        edges: ArrayLike,
        n_nodes: int | None = None,
        *,
        weights: ArrayLike | None = None,
        names: Sequence[Hashable] | None = None,
        attributes: Mapping[str, Sequence[Any]] | None = None,
        directed: bool = False,
    ) -> Graph:
        """A graph from integer pairs, in any order and direction.

        Self-loops and edges of weight 0 are dropped, and their nodes kept. Without weights, repeats are one
        edge. With weights they add up, unless every edge is listed in both directions with the same weight:
        then each counts once. With `directed`, each pair is an arc, and opposite arcs stay apart.

        Args:
            edges: Pairs of node numbers, counted from 0.
            n_nodes: By default the number of names, or else one more than the highest node number.
            weights: One for each pair.
            names: One for each node, all different.
            attributes: For each attribute's name, a value for each node.
            directed: True keeps the directions.

        Examples:
            >>> from harness import Graph
            >>> Graph.from_edges([(0, 1), (1, 0), (1, 2)], weights=[2, 3, 1]).weights.tolist()
            [5.0, 1.0]
        """
        pairs = checked_pairs(edges)
        needed = int(pairs.max()) + 1 if len(pairs) else 0
        if n_nodes is None:
            n_nodes = needed if names is None else len(names)
        if needed > n_nodes:
            raise InputError(f"an edge has node {needed - 1}, but there are only {n_nodes} nodes")
        if n_nodes > MAX_NODES:
            raise InputError(f"{n_nodes:,} nodes are past the limit of {MAX_NODES:,}")
        if names is not None and not len(names) == len(set(names)) == n_nodes:
            raise InputError(f"{n_nodes} nodes need as many different names, not {len(set(names))}")
        simple, merged_weights, notes = simplify(pairs, checked_weights(weights, len(pairs)), directed)
        node_names = None if names is None else tuple(names)
        return cls(int(n_nodes), simple, merged_weights, node_names, attributes or {}, notes, directed)

    @property
    def n_edges(self) -> int:
        """The number of edges; in a directed graph, of arcs."""
        return len(self.edges)

    @property
    def weighted(self) -> bool:
        return self.weights is not None

    @property
    def names(self) -> Sequence[Hashable]:
        """Each node's name, or its number if the graph has no names."""
        return range(self.n_nodes) if self.node_names is None else self.node_names

    @cached_property
    def digest(self) -> str:
        """Identifies the structure, weights and directions. Names play no part."""
        parts = (self.n_nodes, self.edges, self.weights)
        return digest(*parts, "directed") if self.directed else digest(*parts)

    @cached_property
    def degrees(self) -> np.ndarray:
        """Each node's number of edges; in a directed graph, of arcs in and out."""
        return np.bincount(self.edges.ravel(), minlength=self.n_nodes)

    @cached_property
    def strengths(self) -> np.ndarray:
        """Each node's total weight; its degree if the graph has no weights."""
        if self.weights is None:
            return self.degrees.astype(np.float64)
        return np.bincount(self.edges.ravel(), np.repeat(self.weights, 2), self.n_nodes).astype(np.float64)

    @cached_property
    def edge_weights(self) -> np.ndarray:
        """The weights, or ones. Read-only either way, so a kernel compiles once for both."""
        weights = np.ones(self.n_edges) if self.weights is None else self.weights
        weights.flags.writeable = False
        return weights

    @cached_property
    def adjacency(self) -> Adjacency:
        """The neighbours of each node, whichever way an arc points."""
        if self.directed:
            return self.undirected().adjacency
        starts = np.concatenate(([0], np.cumsum(self.degrees)))
        neighbours, weights = np.empty(2 * self.n_edges, np.int32), np.empty(2 * self.n_edges)
        fill_rows(self.edges, self.edge_weights, starts[:-1].copy(), neighbours, weights)
        return Adjacency(starts, neighbours, weights)

    def derive(self, **changes: Any) -> Graph:
        """This graph with some fields replaced. Every graph that is made from another is made here.

        All other fields carry over, so none is lost by accident. New `edges` must be in a graph's order.
        """
        if all(value is getattr(self, name) for name, value in changes.items()):
            return self
        return replace(self, **changes)

    def unweighted(self) -> Graph:
        """The same graph without its weights."""
        return self.derive(weights=None)

    def anonymous(self) -> Graph:
        """Without names and attributes, which could give the truth away."""
        if self.node_names is None and not self.attributes:
            return self
        return self.derive(node_names=None, attributes={})

    def undirected(self) -> Graph:
        """Opposite arcs become one edge, and their weights add up."""
        return self._without_directions if self.directed else self

    @cached_property
    def _without_directions(self) -> Graph:
        codes, edge_of_arc = np.unique(pair_codes(self.edges), return_inverse=True)
        weights = None if self.weights is None else np.bincount(edge_of_arc, self.weights, len(codes))
        return self.derive(edges=pairs_from_codes(codes), weights=weights, directed=False)

    def subgraph(self, nodes: np.ndarray) -> Graph:
        """These nodes, given in rising order, and the edges among them. Each keeps its name."""
        number = np.full(self.n_nodes, -1, np.int32)
        number[nodes] = np.arange(len(nodes))
        edges = number[self.edges]
        kept = (edges[:, 0] >= 0) & (edges[:, 1] >= 0)
        places, names = nodes.tolist(), self.names
        return self.derive(
            n_nodes=len(nodes),
            edges=edges.compress(kept, axis=0),
            weights=None if self.weights is None else self.weights[kept],
            node_names=tuple(names[node] for node in places),
            attributes={key: [values[node] for node in places] for key, values in self.attributes.items()},
        )

    def components(self) -> np.ndarray:
        """The number of each node's connected component."""
        from scipy.sparse.csgraph import connected_components

        return connected_components(self.to_scipy(), directed=False)[1]

    def largest_component_nodes(self) -> np.ndarray:
        """Their numbers, in rising order. Directions play no part; of equal components, the first wins."""
        components = self.components()
        return np.flatnonzero(components == np.bincount(components, minlength=1).argmax())

    def largest_component(self) -> Graph:
        """The largest connected component. Its nodes keep their names, order and attributes."""
        nodes = self.largest_component_nodes()
        if len(nodes) == self.n_nodes:
            return self
        note = Remark(f"only the largest component is kept: {len(nodes):,} of {self.n_nodes:,} nodes")
        return self.subgraph(nodes).derive(notes=(*self.notes, note))

    def to_scipy(self) -> scipy.sparse.csr_array:
        """The adjacency matrix. It is symmetric, unless the graph is directed: then a row is a source."""
        from scipy.sparse import csr_array

        upper = csr_array((self.edge_weights, tuple(self.edges.T)), shape=(self.n_nodes, self.n_nodes))
        return upper if self.directed else upper + upper.T

    def to_igraph(self, *, names: bool = False) -> igraph.Graph:
        """Weights are the edges' `weight`. With `names`, vertices have their `name` and attributes."""
        import igraph

        graph = igraph.Graph(self.n_nodes, zip(*self.edges.T.tolist(), strict=True), directed=self.directed)
        if self.weights is not None:
            graph.es["weight"] = self.weights.tolist()
        if names:
            for key, values in {**self.attributes, "name": self.names}.items():
                graph.vs[key] = list(values)
        return graph

    def to_networkx(self, *, names: bool = False) -> networkx.Graph:
        """Weights are the edges' `weight`. Nodes are 0..n-1; with `names`, their names, with attributes."""
        import networkx

        nodes = self.names if names else range(self.n_nodes)
        graph = networkx.DiGraph() if self.directed else networkx.Graph()
        graph.add_nodes_from(nodes)
        ends = self.edges.T.tolist()
        if names:
            ends = [[nodes[node] for node in column] for column in ends]
            for key, values in self.attributes.items():
                known = {node: value for node, value in zip(nodes, values, strict=True) if value is not None}
                networkx.set_node_attributes(graph, known, key)
        if self.weights is None:
            graph.add_edges_from(zip(*ends, strict=True))
        else:
            graph.add_weighted_edges_from(zip(*ends, self.weights.tolist(), strict=True))
        return graph


class View(NamedTuple):
    """What of a graph a method is given: its weights or not, its directions or not, and never its names."""

    weighted: bool = True
    directed: bool = False

    def of(self, graph: Graph) -> Graph:
        if not self.directed:
            graph = graph.undirected()
        return (graph if self.weighted else graph.unweighted()).anonymous()
