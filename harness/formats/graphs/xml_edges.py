"""A short cut for large GraphML and GEXF files, whose edges a program has written all alike.

One edge with placeholders for its values stands in for them all. The XML parser reads the file with that
edge alone, and so decides what each value means. If the edges differ in shape, it gets the whole file.
"""

import re
from typing import Any, NamedTuple

MAX_EDGE_CHARACTERS = 5_000

_SPACE = r"[ \t\r\n]*+"
_ATTRIBUTES = rf'(?:{_SPACE}[\w.:-]++="[^"<>]*+")*+{_SPACE}'
_INNER_TAG = rf"<data {_ATTRIBUTES}>[^<>]*+</data>|<attvalue {_ATTRIBUTES}/>|</?attvalues>"
_EDGE = re.compile(rf"<edge {_ATTRIBUTES}(?:/>|>(?:{_SPACE}(?:{_INNER_TAG}))*+{_SPACE}</edge>)")
_ATTRIBUTE_OR_TEXT = re.compile(r'(?P<name>[\w.:-]+)="(?P<value>[^"]*)"|>(?P<text>[^<]*)</data')
_VARYING = ("id", "source", "target", "weight", "label", "value", None)
# ASCII that a parser would pass on as it stands: no markup, no entity, and no space at either end.
_PLAIN = r"""(?! )([ !#-%'-;=?-~]++)(?<! )"""
_PLACEHOLDER = 0xE000  # the first character for private use


class AlikeEdges(NamedTuple):
    """`outline` is the file with the one edge, and `values` holds what each placeholder stands for."""

    outline: bytes
    values: dict[str, list[str]]
    n_edges: int

    def filled(self, columns: dict[Any, list[Any]]) -> dict[Any, list[Any]] | None:
        """The columns of all edges, from those of the outline. None if the parser saw anything else there."""
        sources = columns["source"]
        if len(sources) != 1 or sources[0] not in self.values or columns.keys() & self.values:
            return None
        return {name: self.values.get(one) or [one] * self.n_edges for name, (one,) in columns.items()}


def alike_edges(data: bytes) -> AlikeEdges | None:
    text = data.decode("latin-1")  # a character for each byte, so the outline keeps the file's encoding
    if not (first := _EDGE.search(text)) or len(first[0]) > MAX_EDGE_CHARACTERS:
        return None
    fixed = _between_values(first[0])
    # What precedes each edge, then its values; and last, what follows them all.
    parts, step = re.split(_PLAIN.join(map(re.escape, fixed)) + _SPACE, text), len(fixed)
    if any(parts[step:-1:step]):
        return None
    values = {chr(_PLACEHOLDER + place): parts[place::step] for place in range(1, step)}
    edge = fixed[0] + "".join(f"&#{ord(mark)};{after}" for mark, after in zip(values, fixed[1:], strict=True))
    return AlikeEdges((parts[0] + edge + parts[-1]).encode("latin-1"), values, len(parts) // step)


def _between_values(edge: str) -> list[str]:
    """The edge's text without the values that may differ from one edge to the next."""
    pieces, end = [], 0
    for found in _ATTRIBUTE_OR_TEXT.finditer(edge):
        group = "value" if found["name"] else "text"
        if found["name"] in _VARYING and re.fullmatch(_PLAIN, found[group]):
            pieces.append(edge[end : found.start(group)])
            end = found.end(group)
    return [*pieces, edge[end:]]
