"""Pajek networks."""

import re
from collections.abc import Sequence
from itertools import chain, pairwise, takewhile
from typing import Any, NamedTuple

import numpy as np

from harness.core.errors import InputError
from harness.formats.graphs.elements import choose_names
from harness.formats.graphs.records import (
    Reading,
    Records,
    parse_count,
    parse_node,
    parse_node_count,
    parse_nodes,
)
from harness.formats.graphs.weights import as_numbers
from harness.formats.names import is_number
from harness.formats.tables import Row, Table, parse_table

_TOKEN = re.compile(r'"([^"]*)"|(\S+)')
_QUOTED = re.compile(r'"([^"\n]*)"|"')
# Each starts at the line end before it, which is far quicker to search for than a line's start.
_VERTICES = re.compile(r"\n[^\S\n]*\*vertices(?!\S)", re.IGNORECASE)
_HEADING = re.compile(r"\n[^\S\n]*\*|\Z")
_AFTER_THE_NETWORK = ("*network", "*partition", "*vector", "*permutation", "*cluster", "*hierarchy")


class _Edges(NamedTuple):
    ends: np.ndarray
    weights: list[str | None]
    lines: np.ndarray


def parse_pajek(text: str, reading: Reading) -> Records:
    """The file's first network, with all its sections of arcs and edges together."""
    (heading, *vertices), sections = _sections(f"\n{text}")
    ids: Sequence[int]
    if len(heading.cells) == 1 and vertices:  # Infomap gives no count, and its nodes may have any numbers
        ids = [parse_count(cells[0], "a node's number", line) for line, cells in vertices]
        places = list(map({number: place for place, number in enumerate(ids)}.__getitem__, ids))
    else:
        ids = range(1, parse_node_count("".join(heading.cells[1:2]), heading.line) + 1)
        places = [parse_node(cells[0], len(ids), line) for line, cells in vertices]
    n_nodes = len(ids)
    labels: dict[int, str] = {}
    for node, (line, cells) in zip(places, vertices, strict=True):
        if node in labels:
            raise InputError(f"node {ids[node]} is listed twice; is an *Edges line missing?", line=line)
        labels[node] = "".join(cells[1:2])
    attributes = {}
    if any(labels.values()):
        attributes = {
            "id": list(map(str, ids)),
            "label": [labels.get(node) or str(i) for node, i in enumerate(ids)],
        }
    names, notes = choose_names(ids, attributes) if attributes else (ids, [])

    parts = [_Edges(np.empty((0, 2), np.int64), [], np.empty(0, np.int64))]
    are_arcs: list[bool | None] = [False]
    for (line, (keyword, *_)), table in sections:
        kind = keyword.lower()
        if kind in ("*edges", "*arcs", "*links"):
            parts.append(_edges(table, ids))
        elif kind in ("*edgeslist", "*arcslist"):
            parts.append(_listed_edges(table, ids))
        elif kind == "*matrix":
            first_mode = parse_node_count(heading.cells[2], heading.line) if len(heading.cells) > 2 else 0
            parts.append(_matrix_edges(table, n_nodes, first_mode, line))
        else:
            raise InputError(
                f"expected *Edges, *Arcs, their lists or *Matrix, not {keyword[:40]!r}", line=line
            )
        are_arcs.append(None if kind in ("*matrix", "*links") else kind.startswith("*arcs"))
    if not sections and len(vertices) == n_nodes and not any(labels.values()):
        raise InputError("there is no *Edges or *Arcs section; is this a partition?")
    ends, weights, lines = zip(*parts, strict=True)
    counts = list(map(len, ends))
    kinds = {each for each, count in zip(are_arcs, counts, strict=True) if count} or {False}
    directed = kinds.pop() if len(kinds) == 1 else np.repeat([each is not False for each in are_arcs], counts)
    listed = list(chain(*weights))
    return Records(names, np.concatenate(ends), listed, np.concatenate(lines), directed, attributes, notes)


def _places(cells: Any, ids: Sequence[int], lines: np.ndarray) -> np.ndarray:
    import pyarrow as pa
    import pyarrow.compute as pc

    if isinstance(ids, range):
        return parse_nodes(cells, len(ids), lines)
    places = pc.index_in(cells, pa.array(map(str, ids), cells.type)).fill_null(-1).to_numpy()
    if (unknown := np.flatnonzero(places < 0)).size:
        cause = f"there is no node {cells[unknown[0]].as_py()[:40]!r} under *Vertices"
        raise InputError(cause, line=int(lines[unknown[0]]))
    return places


def _sections(text: str) -> tuple[list[Row], list[tuple[Row, Table]]]:
    """The rows from *Vertices to the next heading; and from there on, each heading with its rows."""
    import pyarrow.compute as pc

    if not (vertices := _VERTICES.search(text)):
        raise InputError("a Pajek file needs a line such as '*Vertices 34'")
    start, stop = vertices.start(), next(_HEADING.finditer(text, vertices.end())).start()
    numbered = enumerate(text[start:stop].split("\n"), text.count("\n", 0, start))
    rows = [Row(line, [quoted or bare for quoted, bare in _TOKEN.findall(each)]) for line, each in numbered]

    # An edge's label is not kept, so it need only stay one cell.
    rest = _QUOTED.sub(lambda found: "_".join((found[1] or "").split()) or "_", text[stop + 1 :])
    table = parse_table("\n" * rows[-1].line + rest, " ")
    headings = pc.indices_nonzero(pc.starts_with(table.columns(0), "*")).to_pylist()
    sections = [(table.row(top), table[top + 1 : end]) for top, end in pairwise([*headings, len(table)])]
    return (
        [row for row in rows if row.cells and not row.cells[0].startswith(("%", "#"))],
        list(takewhile(lambda section: section[0].cells[0].lower() not in _AFTER_THE_NETWORK, sections)),
    )


def _edges(table: Table, ids: Sequence[int]) -> _Edges:
    if short := table.lines[table.widths < 2].tolist():
        raise InputError("expected the numbers of two nodes", line=short[0])
    ends = _places(table.columns(0, 1), ids, table.lines.repeat(2)).reshape(-1, 2)
    if np.all(table.widths == 2):
        return _Edges(ends, [None] * len(table), table.lines)
    # Drawing options come in pairs after the weight, if there is one, as in `1 2 c Red`.
    thirds = zip(table.columns(2).to_pylist(), table.widths.tolist(), strict=True)
    weights = [cell if (width % 2 and cell[:1] != "[") or is_number(cell) else None for cell, width in thirds]
    return _Edges(ends, weights, table.lines)


def _listed_edges(table: Table, ids: Sequence[int]) -> _Edges:
    import pyarrow.compute as pc

    rows, cells = table.cells_from(0)
    nodes = _places(pc.replace_substring_regex(cells, "^-", ""), ids, table.lines[rows])
    firsts = np.cumsum(table.widths) - table.widths
    rows, targets = np.delete(rows, firsts), np.delete(nodes, firsts)
    return _Edges(np.column_stack((nodes[firsts][rows], targets)), [None] * len(rows), table.lines[rows])


def _matrix_edges(table: Table, n_nodes: int, first_mode: int, heading_line: int) -> _Edges:
    """In a two-mode network, the rows are the first `first_mode` nodes and the columns are the rest."""
    n_rows, n_columns = first_mode or n_nodes, n_nodes - first_mode
    rows, entries = table.cells_from(0)
    if len(entries) != n_rows * n_columns:
        cause = f"expected a matrix of {n_rows} by {n_columns}, but found {len(entries):,} entries"
        raise InputError(cause, line=heading_line)
    places = np.flatnonzero(as_numbers(entries))
    sources, targets = np.divmod(places, n_columns)
    ends = np.column_stack((sources, first_mode + targets))
    return _Edges(ends, entries.take(places).to_pylist(), table.lines[rows[places]])
