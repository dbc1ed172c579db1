"""Edge lists: two nodes a line, and perhaps a weight."""

from __future__ import annotations

import re
from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from harness.core.errors import InputError, some_of
from harness.formats.headers import Columns, find_columns, split_heading
from harness.formats.names import is_number, missing_among_numbers, typed_names, whole_number
from harness.formats.records import Records
from harness.formats.tables import SEPARATORS, Row, Table, parse_table

if TYPE_CHECKING:
    import pyarrow as pa

ISOLATED = "# isolated:"  # a comment, so that other programs pass over it

_KONECT = re.compile(r"% *(sym|asym|bip) +(\w+)")
_NETWORKX_DATA = re.compile(r"(?<=[ \t,;])\{(?:'.*)?\}[ \t]*$", re.MULTILINE)
_NETWORKX_WEIGHT = re.compile(r"'weight': (?:np\.\w+\()?([^,})]*)")


def parse_edge_list(text: str, weighted: bool) -> Records:
    table = parse_table(_without_dictionaries(text))
    titles, header, table = split_heading(table)
    notes = [f"line {row.line} skipped as a title: {' '.join(row.cells)[:60]!r}" for row in titles]
    if header is None and _starts_with_counts(table):
        notes.append(f"line {table.lines[0]} skipped as the counts of nodes and edges")
        table = table[1:]
    konect = _KONECT.match(text)
    if header is None:
        lone, table = table[table.widths == 1].rows(), table[table.widths > 1]
        columns = _plain_columns(table, weighted and not (konect and konect[2] == "unweighted"))
        if konect and konect[2] == "unweighted":
            columns = Columns(0, 1, None)
    else:
        lone = []
        columns, table = _named_columns(header, table)
    _refuse_matrix(table)

    isolated = "\n".join(
        line.removeprefix(ISOLATED) for _, line in table.comments if line.startswith(ISOLATED)
    )
    others = [row.cells[0] for row in lone + parse_table(isolated, "\t").rows()]
    cells = table.columns(columns.source, columns.target)
    if konect and konect[1] == "bip":
        cells = _with_sides(cells)
        notes.append("the two sides are numbered apart, so nodes are named 'left 1', 'right 1' and so on")
    names, ends = _number_nodes(cells, others, table)
    _check_lone_nodes(lone, names, ends, table)
    notes += [*columns.notes, *_doubts(names, ends, table, header)]
    if lone:
        notes.append(f"lines with one node and no edge: {len(lone):,}")
    weights = None if columns.weight is None else table.columns(columns.weight)
    return Records(names, ends, weights, table.lines, bool(konect and konect[1] == "asym"), notes=notes)


def _without_dictionaries(text: str) -> str:
    """networkx ends each line with the edge's attributes, as in `1 2 {'weight': 4}`."""
    if "{" not in text or not _NETWORKX_DATA.search(text):
        return text
    default = "1" if "'weight': " in text else ""
    return _NETWORKX_DATA.sub(lambda data: w[1] if (w := _NETWORKX_WEIGHT.search(data[0])) else default, text)


def _starts_with_counts(table: Table) -> bool:
    """Whether the first row gives the numbers of nodes and edges, and cannot well be an edge."""
    cells = table.row(0).cells if len(table) > 1 else []
    if not (len(cells) == 1 and cells[0].isdigit()) and cells[1:] != [str(len(table) - 1)]:
        return False
    nodes = set(table[1:].columns(0, 1).unique().to_pylist())
    if len(cells) == 1:
        return cells[0] == str(len(nodes)) and cells[0] in nodes
    return cells[0] == str(len(nodes)) and cells[1] not in nodes and len(table) - 1 > len(nodes)


def _plain_columns(table: Table, weighted: bool) -> Columns:
    width = int(np.bincount(table.widths, minlength=3).argmax())
    widest = int(table.widths.max(initial=0))
    if widest > 3 and (odd := np.flatnonzero(table.widths != width)).size:
        cause = f"this line has {table.widths[odd[0]]} cells between {SEPARATORS[table.separator]}"
        fix = "write one edge a line, and put quotes round a name that holds the separator"
        raise InputError(f"{cause}, but most have {width}; {fix}", line=int(table.lines[odd[0]]))
    if widest < 3:
        return Columns(0, 1, None)
    line, cells = table.row(int(np.argmax(table.widths > 2)))
    if weighted and not any(character.isdigit() for character in cells[2]) and is_number(cells[0]) is False:
        raise InputError(
            f"the third cell, {cells[2]!r}, is not a weight; add a header that names the source and target "
            "columns, put quotes round names with spaces, or call a file of 'node type node' lines .sif",
            line=line,
        )
    if weighted and widest > 3 and table.separator == ",":
        cause = f"'{cells[2]},{cells[3]}' may be one weight or two columns"
        raise InputError(f"{cause}; add a header such as source,target,weight,time", line=line)
    return Columns(0, 1, 2, ["columns after the third are not used"] * (widest > 3))


def _named_columns(header: Row, table: Table) -> tuple[Columns, Table]:
    """The columns, and the table without repeats of its header, which joined files have."""
    import pyarrow.compute as pc

    cells = header.cells
    alike = np.flatnonzero(pc.equal(table.columns(0), cells[0]).to_numpy(zero_copy_only=False))
    if repeats := [index for index in alike if table.row(index).cells == cells]:
        table = table[np.delete(np.arange(len(table)), repeats)]
    if len(table) and np.all(table.widths == len(cells) + 1) and _starts_with_row_numbers(table):
        cells = ["", *cells]  # R gives that column no name
    if (wide := np.flatnonzero(table.widths > len(cells))).size:
        cause = f"this line has {table.widths[wide[0]]} cells, but the header on line {header.line} has {len(cells)}"
        fix = f"name every column, and put quotes round a cell that holds {SEPARATORS[table.separator]}"
        raise InputError(f"{cause}; {fix}", line=int(table.lines[wide[0]]))
    try:
        columns = find_columns(cells)
    except InputError as error:
        raise InputError(error.cause, line=header.line) from None
    notes = [f"line {header.line} is the header", *columns.notes]
    return columns._replace(
        notes=notes + [f"repeats of the header skipped: {len(repeats):,}"] * bool(repeats)
    ), table


def _starts_with_row_numbers(table: Table) -> bool:
    return table.columns(0).to_pylist() == [str(number) for number in range(1, len(table) + 1)]


def _refuse_matrix(table: Table) -> None:
    square = (
        len(table) > 3 and table.widths[0] - len(table) in (0, 1) and np.all(table.widths == table.widths[0])
    )
    if square and all(is_number(cell) for row in table.rows() for cell in row.cells[1:]):
        diagonal = {row.cells[place - len(table)] for place, row in enumerate(table.rows())}
        if len(diagonal) == 1:
            cause = "this looks like an adjacency matrix; save it as an edge list or as Matrix Market"
            raise InputError(cause, line=int(table.lines[0]))


def _with_sides(cells: pa.Array) -> pa.Array:
    import pyarrow as pa
    import pyarrow.compute as pc

    sides = pa.array(["left", "right"], cells.type).take(np.arange(len(cells)) % 2)
    return pc.binary_join_element_wise(sides, cells, pa.scalar(" ", cells.type))


def _number_nodes(cells: pa.Array, others: list[str], table: Table) -> tuple[Sequence[Hashable], np.ndarray]:
    """The names, integers in rising order and text in the file's, and each edge's ends among them."""
    encoded = cells.dictionary_encode()
    texts, codes = encoded.dictionary.to_pylist(), encoded.indices.to_numpy()
    typed = typed_names(texts + others)
    names: list[Hashable] = list(dict.fromkeys(typed))
    if typed and isinstance(typed[0], int):
        rising, places = np.unique(typed, return_inverse=True)
        return rising.tolist(), places[codes].reshape(-1, 2)

    for bad in sorted(missing_among_numbers(texts) | ({""} & set(texts))):
        line = int(table.lines[np.argmax(codes == texts.index(bad)) // 2])
        found = f"{bad!r}, which marks a missing value" if bad else "an empty cell"
        cause = f"expected two nodes between {SEPARATORS[table.separator]}, but one is {found}"
        raise InputError(f"{cause}; complete or delete the line", line=line)
    place_of = {name: place for place, name in enumerate(names)}
    return names, np.array([place_of[name] for name in typed], np.int64)[codes].reshape(-1, 2)


def _check_lone_nodes(lone: list[Row], names: Sequence[Hashable], ends: np.ndarray, table: Table) -> None:
    """A line with one cell is a node without edges, unless it may be a broken edge or a remark."""
    if not lone:
        return
    joined = {str(names[node]) for node in np.unique(ends)}
    numbered = all(whole_number(name) is not None for name in joined)
    for line, (cell,) in lone:
        if (
            not joined
            or cell in joined
            or re.search(r"[\s,;|]", cell)
            or (numbered and whole_number(cell) is None)
        ):
            cause = f"expected two nodes between {SEPARATORS[table.separator]}, but found only {cell[:60]!r}"
            raise InputError(f"{cause}; complete the line, or put '# ' before it", line=line)


def _doubts(names: Sequence[Hashable], ends: np.ndarray, table: Table, header: Row | None) -> list[str]:
    """Notes on what text names may have made us misread."""
    if not len(table) or isinstance(names[0], int):
        return []
    texts = list(map(str, names))
    marks = {text[0] for text in texts if text.startswith(("#", "%"))}
    for line, comment in table.comments:
        cells = comment.split(table.separator.strip() or None)
        among_edges = line > (header.line if header else table.lines[0])
        if re.match(r"[#%][^\s#%]", comment) and len(cells) > 1 and (among_edges or comment[0] in marks):
            cause = f"{cells[0]!r} may start a comment or be a node"
            raise InputError(
                f"{cause}; put a space after the {comment[0]}, or quotes round the name", line=line
            )
    notes = []
    words = [text for text in texts if not is_number(text)]
    if words and 4 * len(words) <= len(texts):
        notes.append(f"names are text, since these are not numbers: {some_of(words)}")
    degrees = np.bincount(ends.ravel())
    if header is None and len(table) > 2 and degrees[ends[0]].max() == 1:
        first, second = (names[end] for end in ends[0])
        notes.append(
            f"line {table.lines[0]} was read as an edge, though {first!r} and {second!r} occur nowhere else; "
            "if it is a header, call its columns source and target"
        )
    return notes


def parse_sif(text: str) -> Records:
    """Cytoscape's lines of a node, a type of interaction and its partners; or of a node alone."""
    place_of: dict[str, int] = {}
    ends, lines = [], []
    for line, cells in parse_table(text, "\t" if re.search(r"\S *\t+ *\S", text) else " ").rows():
        if len(cells) == 2 or not cells[0]:
            raise InputError("expected a node, a type of interaction and at least one partner", line=line)
        source, *targets = (
            place_of.setdefault(cell, len(place_of)) for cell in cells[:1] + cells[2:] if cell
        )
        ends += [(source, target) for target in targets]
        lines += [line] * len(targets)
    typed = typed_names(list(place_of))
    merged = {name: place for place, name in enumerate(dict.fromkeys(typed))}
    records = Records(list(merged), ends, lines=lines)
    return replace(
        records, ends=np.array([merged[name] for name in typed], np.int64)[np.array(ends, np.int64)]
    )
