"""GraphML and GEXF, straight from expat, which gives line numbers and lets us refuse entities."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from xml.parsers import expat

from harness.core.errors import InputError
from harness.core.resources import require_memory
from harness.formats.elements import Element, from_elements
from harness.formats.records import Records

MAX_DEPTH = 200
_BYTES_PER_VALUE = 100


@dataclass(slots=True)
class _Tag:
    name: str
    attributes: dict[str, str]
    line: int
    children: list[_Tag] = field(default_factory=list)
    pieces: list[str] = field(default_factory=list)

    @property
    def text(self) -> str:
        return "".join(self.pieces).strip()

    def below(self, *names: str) -> Iterator[_Tag]:
        """The descendants with one of these names, in the file's order."""
        waiting = self.children[::-1]
        while waiting:
            tag = waiting.pop()
            if tag.name in names:
                yield tag
            waiting += tag.children[::-1]

    def named(self, name: str) -> list[_Tag]:
        return [child for child in self.children if child.name == name]

    def element(self, values: dict[str, str]) -> Element:
        """A node or an edge. Its id and ends come before any attribute of the same name."""
        own = {key: self.attributes[key] for key in ("id", "source", "target") if key in self.attributes}
        return Element(self.line, {key: value for key, value in values.items() if value} | own)


def parse_xml_graph(data: bytes) -> Records:
    """The file's first graph. Nested graphs are flattened."""
    root = _parse(data)
    graphs = root.named("graph")
    if root.name not in ("graphml", "gexf") or not graphs:
        raise InputError(
            f"expected a <graph> in <graphml> or <gexf>, but found <{root.name}>", line=root.line
        )
    for tag in graphs[0].below("hyperedge"):
        raise InputError("hyperedges cannot be read; write an edge for each pair", line=tag.line)
    directed = "directed" in (graphs[0].attributes.get(key) for key in ("edgedefault", "defaultedgetype"))
    if root.name == "graphml":
        nodes, edges = (_graphml_elements(root, graphs[0], kind) for kind in ("node", "edge"))
    else:
        nodes, edges = (_gexf_elements(graphs[0], kind) for kind in ("node", "edge"))
    return from_elements(nodes, edges, directed)


def _parse(data: bytes) -> _Tag:
    parser = expat.ParserCreate()
    inside = [_Tag("", {}, 0)]

    def start(name: str, attributes: dict[str, str]) -> None:
        tag = _Tag(name.rpartition(":")[2], attributes, parser.CurrentLineNumber)
        if len(inside) > MAX_DEPTH:
            raise InputError(f"tags are nested past the limit of {MAX_DEPTH}", line=tag.line)
        inside[-1].children.append(tag)
        inside.append(tag)

    def refuse(name: str, *_: object) -> None:
        cause = f"the DOCTYPE declares {name!r}, which could expand without bound; write its text in place"
        raise InputError(cause, line=parser.CurrentLineNumber)

    parser.buffer_text = True
    parser.StartElementHandler = start
    parser.EndElementHandler = lambda name: inside.pop()
    parser.CharacterDataHandler = lambda text: inside[-1].pieces.append(text)
    parser.EntityDeclHandler = parser.AttlistDeclHandler = refuse
    try:
        parser.Parse(data, True)
    except InputError:
        raise
    except (expat.ExpatError, LookupError, ValueError) as error:  # the last two are for its encoding
        raise InputError(f"this is not valid XML: {error}", line=parser.CurrentLineNumber) from None
    return inside[0].children[0]


def _declared(keys: list[_Tag], title: str, n_users: int) -> tuple[dict[str, str], dict[str, str]]:
    """Each attribute's name by its id, and its default by its name."""
    names, defaults = {}, {}
    for key in keys:
        key_id = key.attributes.get("id", "")
        names[key_id] = key.attributes.get(title, key_id)
        for default in key.named("default"):
            defaults[names[key_id]] = default.text
    require_memory(_BYTES_PER_VALUE * len(defaults) * n_users, f"filling in {len(defaults):,} defaults")
    return names, defaults


def _graphml_elements(root: _Tag, graph: _Tag, kind: str) -> list[Element]:
    keys = [key for key in root.named("key") if key.attributes.get("for", "all") in (kind, "all")]
    tags = list(graph.below(kind))
    names, defaults = _declared(keys, "attr.name", len(tags))
    elements = []
    for tag in tags:
        values = dict(defaults)
        for data in tag.named("data"):
            key = data.attributes.get("key", "")
            values[names.get(key, key)] = data.text
            for drawn in data.below("NodeLabel", "Label.Text"):  # yEd keeps labels in its drawings
                values["label"] = values.get("label") or drawn.text
        elements.append(tag.element(values))
    return elements


def _gexf_elements(graph: _Tag, kind: str) -> list[Element]:
    groups = [group for group in graph.named("attributes") if group.attributes.get("class") == kind]
    keys, tags = [key for group in groups for key in group.named("attribute")], list(graph.below(kind))
    names, defaults = _declared(keys, "title", len(tags))
    elements = []
    for tag in tags:
        values = dict(defaults)
        for value in (value for group in tag.named("attvalues") for value in group.children):
            key = value.attributes.get("for", value.attributes.get("id", ""))
            values[names.get(key, key)] = value.attributes.get("value", "")
        own = {key: tag.attributes[key] for key in ("label", "weight") if key in tag.attributes}
        elements.append(tag.element(values | own))
    return elements
