"""GraphML and GEXF."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any
from xml.etree.ElementTree import Element as Tag

import numpy as np

from harness.core.errors import InputError, some_of
from harness.core.resources import require_memory
from harness.formats.graphs.elements import Elements, from_elements
from harness.formats.graphs.records import Reading, Records
from harness.formats.graphs.weights import DROP_WEIGHTS, NAME_THE_WEIGHT
from harness.formats.graphs.xml_edges import AlikeEdges, alike_edges
from harness.formats.graphs.xml_trees import Document, own_text

_OWN = {"node": ("id",), "edge": ("source", "target")}
_GEXF_OWN = ("label", "weight")
_IS_ARC = {"true": True, "directed": True, "false": False, "undirected": False, "mutual": False}
_DRAWN_LABELS = ("NodeLabel", "Label.Text")  # yEd keeps labels in its drawings
_DRAWN = "drawn label"

_Value = tuple[int, str | None, str]  # the place of a node or an edge, an attribute's key, and its value


def parse_xml_graph(data: bytes, reading: Reading) -> Records:
    """The file's first graph. Of nested graphs the leaves are kept."""
    if alike := alike_edges(data):
        with suppress(InputError):  # the whole file then decides, and gives any message its right line
            records = _records(Document(alike.outline), reading, alike)
            return replace(records, lines=lambda place: _line_of_edge(Document(data), place))
    return _records(Document(data), reading)


def _line_of_edge(document: Document, place: int) -> int:
    return document.line(document.root.findall("graph[1]//edge")[place])


def _records(document: Document, reading: Reading, alike: AlikeEdges | None = None) -> Records:
    """With `alike`, the document is its outline."""
    root, graph = document.root, document.root.find("graph")
    if root.tag not in ("graphml", "gexf") or graph is None:
        cause = f"expected a <graph> in <graphml> or <gexf>, but found <{root.tag}>"
        raise InputError(cause, line=document.line(root))
    if (hyperedge := next(graph.iter("hyperedge"), None)) is not None:
        cause = "hyperedges cannot be read; write an edge for each pair"
        raise InputError(cause, line=document.line(hyperedge))

    edge_tags = list(graph.iter("edge"))
    edges, changing = _elements(document, graph, "edge", edge_tags)
    directed = _directions(graph, edge_tags, root.tag)
    if alike:
        if changing or (columns := alike.filled(edges.columns())) is None:
            raise InputError("one edge cannot stand for them all")
        edges = Elements("edge")
        edges.extend(columns, alike.n_edges)
        directed = directed if isinstance(directed, bool) else directed.repeat(alike.n_edges)
    node_tags, notes = _without_containers(list(graph.iter("node")), edges)
    nodes, changing_for_nodes = _elements(document, graph, "node", node_tags)
    if graph.get("mode") == "dynamic":
        notes.append("times are not used, so the network has every node and edge that is ever present")
    if changing_for_nodes:
        notes.append(
            f"node attributes with several values, of which the last is kept: {some_of(changing_for_nodes)}"
        )
    records = from_elements(nodes, edges, directed, reading, notes)
    if reading.weighted and (name := records.column.name) in changing:
        cause = f"this edge's {name!r} has several values, as if it changed with time; give each edge one"
        fixes = f"name another attribute with {NAME_THE_WEIGHT}, or {DROP_WEIGHTS}"
        raise InputError(f"{cause}, {fixes}", line=edges.line(changing[name]))
    return records


def _directions(graph: Tag, edges: list[Tag], dialect: str) -> bool | np.ndarray:
    """An edge may depart from its graph's default."""
    default = "directed" in (graph.get("edgedefault"), graph.get("defaultedgetype"))
    key = "directed" if dialect == "graphml" else "type"
    stated = [edge.get(key, "") for edge in edges]
    if not any(stated):
        return default
    return np.array([_IS_ARC.get(each.lower(), default) for each in stated])


def _without_containers(nodes: list[Tag], edges: Elements) -> tuple[list[Tag], list[str]]:
    """A node that holds others is a group in a drawing, unless it has edges of its own."""
    containers = {node.get("pid") for node in nodes} - {None}
    containers |= {node.get("id") for node in nodes if any(inner is not node for inner in node.iter("node"))}
    if not containers:
        return nodes, []
    joined = containers.intersection([*edges.required("source"), *edges.required("target")])
    kept = [node for node in nodes if node.get("id") in joined or node.get("id") not in containers]
    notes = []
    if len(kept) < len(nodes):
        notes.append(f"nodes that only hold other nodes, left out: {len(nodes) - len(kept):,}")
    if joined:
        notes.append(f"nodes that hold other nodes, kept since they have edges: {len(joined):,}")
    return kept, notes


def _elements(document: Document, graph: Tag, kind: str, tags: list[Tag]) -> tuple[Elements, dict[Any, int]]:
    """Also the attributes of which some element has several values, each with the first such element."""
    is_gexf = document.root.tag == "gexf"
    if is_gexf:
        keys, title = graph.findall(f"attributes[@class='{kind}']/attribute"), "title"
    else:
        keys = [key for key in document.root.findall("key") if key.get("for", "all") in (kind, "all")]
        title = "attr.name"
    name_of = {key.get("id"): key.get(title, key.get("id")) for key in keys}
    columns, changing = _columns(_gexf_values(tags) if is_gexf else _graphml_values(tags), name_of, len(tags))
    for key in keys:
        for default in key.findall("default"):
            values, text = columns[name_of[key.get("id")]], own_text(default)
            values[:] = [text if value is None else value for value in values]
    for name in _GEXF_OWN if is_gexf else ():
        columns[name] = [tag.get(name, value) for tag, value in zip(tags, columns[name], strict=True)]
    if drawn := columns.pop(_DRAWN, None):
        columns["label"] = [label or text for label, text in zip(columns["label"], drawn, strict=True)]

    filled = {name: [value or None for value in values] for name, values in columns.items() if any(values)}
    # A tag's id and ends come before any attribute of the same name.
    own = {name: [tag.get(name) for tag in tags] for name in _OWN[kind]}
    elements = Elements(kind, lambda place: document.line(tags[place]))
    elements.extend(filled | own, len(tags))
    return elements, changing


def _columns(
    values: Iterable[_Value], name_of: dict[Any, Any], count: int
) -> tuple[dict[Any, list[Any]], dict[Any, int]]:
    def new_column() -> list[Any]:
        require_memory(8 * (len(columns) + 1) * count, f"a table of {len(columns) + 1:,} attributes")
        return [None] * count

    columns: dict[Any, list[Any]] = defaultdict(new_column)
    changing: dict[Any, int] = {}
    for place, key, value in values:
        column = columns[name := name_of.get(key, key)]
        if column[place] and column[place] != value:
            changing.setdefault(name, place)
        column[place] = value
    return columns, changing


def _graphml_values(tags: list[Tag]) -> Iterator[_Value]:
    for place, tag in enumerate(tags):
        for data in tag:
            if data.tag != "data":
                continue
            if not len(data):
                yield place, data.get("key"), (data.text or "").strip()
                continue
            yield place, data.get("key"), own_text(data)
            drawn = (own_text(each) for each in data.iter() if each.tag.endswith(_DRAWN_LABELS))
            if label := next(filter(None, drawn), ""):
                yield place, _DRAWN, label


def _gexf_values(tags: list[Tag]) -> Iterator[_Value]:
    for place, tag in enumerate(tags):
        for group in tag.findall("attvalues"):
            for value in group:
                yield place, value.get("for", value.get("id")), value.get("value", "")
