"""Pajek networks."""

import re
from collections.abc import Iterator

from harness.core.errors import InputError
from harness.formats.elements import choose_names
from harness.formats.names import is_number
from harness.formats.records import Records, as_numbers, parse_node, parse_node_count
from harness.formats.tables import Row

_TOKEN = re.compile(r'"([^"]*)"|(\S+)')
_AFTER_THE_NETWORK = ("*network", "*partition", "*vector", "*permutation", "*cluster", "*hierarchy")

_Edge = tuple[int, int, str | None, int]  # its ends, weight and line


def parse_pajek(text: str) -> Records:
    """The file's first network, with all its sections of arcs and edges together."""
    (heading, vertices), *sections = _sections(text)
    n_nodes = parse_node_count("".join(heading.cells[1:2]), heading.line)
    labels: dict[int, str] = {}
    for line, cells in vertices:
        if (node := parse_node(cells[0], n_nodes, line)) in labels:
            raise InputError(f"node {node + 1} is listed twice; is an *Edges line missing?", line=line)
        labels[node] = "".join(cells[1:2])
    ids = range(1, n_nodes + 1)
    attributes = {}
    if any(labels.values()):
        attributes = {"id": list(map(str, ids)), "label": [labels.get(i - 1) or str(i) for i in ids]}
    names, notes = choose_names(ids, attributes) if attributes else (ids, [])

    edges: list[_Edge] = []
    directed = False
    for (line, (keyword, *_)), rows in sections:
        kind = keyword.lower()
        if kind in ("*edges", "*arcs"):
            edges += (_edge(row, n_nodes) for row in rows)
        elif kind in ("*edgeslist", "*arcslist"):
            for line, cells in rows:
                source, *targets = (parse_node(cell.removeprefix("-"), n_nodes, line) for cell in cells)
                edges += ((source, target, None, line) for target in targets)
        elif kind == "*matrix":
            first_mode = parse_node_count(heading.cells[2], heading.line) if len(heading.cells) > 2 else 0
            edges += _matrix_edges(rows, n_nodes, first_mode, line)
        else:
            raise InputError(
                f"expected *Edges, *Arcs, their lists or *Matrix, not {keyword[:40]!r}", line=line
            )
        directed |= kind.startswith("*arcs") and bool(rows)
    if not sections and len(vertices) == n_nodes and not any(labels.values()):
        raise InputError("there is no *Edges or *Arcs section; is this a partition?")
    weights, lines = [edge[2] for edge in edges], [edge[3] for edge in edges]
    return Records(names, [edge[:2] for edge in edges], weights, lines, directed, attributes, notes)


def _sections(text: str) -> list[tuple[Row, list[Row]]]:
    """Each heading with its rows, from *Vertices on."""
    sections: list[tuple[Row, list[Row]]] = []
    for line, content in enumerate(text.split("\n"), 1):
        cells = (
            [quoted or bare for quoted, bare in _TOKEN.findall(content)]
            if '"' in content
            else content.split()
        )
        if not cells or cells[0].startswith(("%", "#")):
            continue
        keyword = cells[0].lower()
        if sections and keyword in _AFTER_THE_NETWORK:
            break
        if keyword == "*vertices" or (sections and keyword.startswith("*")):
            sections.append((Row(line, cells), []))
        elif sections:
            sections[-1][1].append(Row(line, cells))
    if not sections:
        raise InputError("a Pajek file needs a line such as '*Vertices 34'")
    return sections


def _edge(row: Row, n_nodes: int) -> _Edge:
    line, cells = row
    if len(cells) < 2:
        raise InputError("expected the numbers of two nodes", line=line)
    # Drawing options come in pairs after the weight, if there is one, as in `1 2 c Red`.
    has_weight = len(cells) > 2 and (is_number(cells[2]) or (len(cells) % 2 == 1 and cells[2][:1] != "["))
    source, target = (parse_node(cell, n_nodes, line) for cell in cells[:2])
    return source, target, cells[2] if has_weight else None, line


def _matrix_edges(rows: list[Row], n_nodes: int, first_mode: int, heading_line: int) -> Iterator[_Edge]:
    """In a two-mode network, the rows are the first `first_mode` nodes and the columns are the rest."""
    n_rows, n_columns = first_mode or n_nodes, n_nodes - first_mode
    entries = [(line, cell) for line, cells in rows for cell in cells]
    if len(entries) != n_rows * n_columns:
        cause = f"expected a matrix of {n_rows} by {n_columns}, but found {len(entries):,} entries"
        raise InputError(cause, line=heading_line)
    for place in as_numbers([cell for _, cell in entries]).nonzero()[0].tolist():
        line, cell = entries[place]
        yield place // n_columns, first_mode + place % n_columns, cell, line
