"""METIS and Matrix Market. Both count nodes from 1, and say first how much follows."""

import io
import re

import numpy as np

from harness.core.edges import pair_codes
from harness.core.errors import InputError
from harness.core.resources import require_memory
from harness.formats.graphs.adjacency import from_matrix
from harness.formats.graphs.records import (
    AS_USUAL,
    Reading,
    Records,
    parse_count,
    parse_node_count,
    parse_nodes,
)
from harness.formats.graphs.weights import as_numbers
from harness.formats.tables import parse_table

_MATRIX_TOP = re.compile(r"\s*%%?MatrixMarket([^\n]*)\n(?:[^\S\n]*(?:%.*)?\n)*+(.*)", re.IGNORECASE)
_BYTES_PER_ENTRY = 100


def parse_metis(text: str, reading: Reading = AS_USUAL) -> Records:
    """After the counts, each line lists one node's neighbours; an empty line is a node without any."""
    table = parse_table(text, " ")
    if not len(table):
        return Records([], [])
    (top, header), table = table.row(0), table[1:]
    hint = "if this is an edge list and not METIS, call it .txt"
    layout = "".join(header[2:3]).zfill(3)
    if not (2 <= len(header) <= 4 and re.fullmatch("[01]{3}", layout) and header[0].isdigit()):
        raise InputError(f"expected the counts of nodes and edges, and perhaps a format; {hint}", line=top)
    n_nodes, n_edges = parse_node_count(header[0], top), parse_count(header[1], "the number of edges", top)
    has_sizes, has_node_weights, has_weights = map(int, layout)
    n_node_weights = parse_count(header[3], "the number of node weights", top) if len(header) > 3 else 1
    comments = np.array([line for line, _ in table.comments if line > top], np.int64)
    nodes = table.lines - (top + 1) - comments.searchsorted(table.lines)
    if extra := table.lines[nodes >= n_nodes].tolist():
        raise InputError(f"line {top} declares only {n_nodes:,} nodes; {hint}", line=extra[0])

    rows, cells = table.cells_from(has_sizes + has_node_weights * n_node_weights)
    if has_weights:
        if odd := table.lines[np.flatnonzero(np.bincount(rows) % 2)].tolist():
            raise InputError("expected a weight after each neighbour", line=odd[0])
        rows, cells, weights = rows[::2], cells[::2], cells[1::2]
    lines = table.lines[rows]
    pairs = np.column_stack((nodes[rows], parse_nodes(cells, n_nodes, lines)))
    n_loops = np.count_nonzero(pairs[:, 0] == pairs[:, 1])
    if 2 * n_edges not in (len(pairs), len(pairs) + n_loops):
        cause = f"{n_edges:,} edges need {2 * n_edges:,} neighbours in all, but {len(pairs):,} are listed"
        raise InputError(f"{cause}; {hint}", line=top)
    forward = pairs[:, 0] <= pairs[:, 1]
    _check_mutual(pairs, forward, lines)
    if not has_weights:
        return Records(range(1, n_nodes + 1), pairs.compress(forward, axis=0), directed=False)
    if reading.weighted:
        _check_equal_weights(pairs, as_numbers(weights), lines)
    return Records(range(1, n_nodes + 1), pairs[forward], weights.filter(forward), lines[forward], False)


def _check_equal_weights(pairs: np.ndarray, weights: np.ndarray, lines: np.ndarray) -> None:
    listed = np.flatnonzero(pairs[:, 0] != pairs[:, 1])
    order = listed[np.lexsort((weights[listed], pair_codes(pairs[listed])))]
    if (unequal := np.flatnonzero(np.abs(weights[order[::2]] - weights[order[1::2]]) > 0)).size:
        edge = order[2 * unequal[0]]
        node, other = pairs[edge] + 1
        raise InputError(f"nodes {node} and {other} give their edge different weights", line=int(lines[edge]))


def _check_mutual(pairs: np.ndarray, forward: np.ndarray, lines: np.ndarray) -> None:
    codes = pair_codes(pairs)
    if np.array_equal(np.sort(codes[forward]), np.sort(codes[~forward])):  # quick, and nearly always so
        return
    unmatched = np.isin(codes, np.setxor1d(codes[forward], codes[~forward])) & (pairs[:, 0] != pairs[:, 1])
    if unmatched.any():
        edge = unmatched.argmax()
        node, other = pairs[edge] + 1
        raise InputError(
            f"node {node} lists {other}, but {other} does not list {node}", line=int(lines[edge])
        )


def parse_matrix_market(text: str, reading: Reading) -> Records:
    """A square matrix, sparse or dense, read by scipy. An entry of 0 is no edge."""
    import scipy.io

    top = _MATRIX_TOP.match(text)
    banner = top[1].lower().split() if top else []
    if not top or len(banner) < 4 or banner[1] not in ("coordinate", "array") or banner[2] == "complex":
        cause = "expected a real matrix, as in '%%MatrixMarket matrix coordinate real general'"
        raise InputError(cause, line=1)
    _, layout, field, symmetry = banner[:4]
    if symmetry not in ("general", "symmetric", "hermitian"):
        raise InputError(f"a {symmetry} matrix is no network; expected a general or a symmetric one", line=1)
    line, size, body = text.count("\n", 0, top.start(2)) + 1, top[2].split(), text[top.end() + 1 :]
    if len(size) != (2 if layout == "array" else 3):
        raise InputError("expected the matrix's size after the banner", line=line)
    n_nodes = parse_node_count(size[0], line)
    if size[1] != size[0]:
        raise InputError(f"an adjacency matrix is square, but this is {size[0]} by {size[1]}", line=line)
    n_entries = n_nodes**2 if symmetry == "general" else n_nodes * (n_nodes + 1) // 2
    if layout == "coordinate":
        n_entries = parse_count(size[2], "the number of entries", line)
    require_memory(_BYTES_PER_ENTRY * n_entries, f"a matrix of {n_entries:,} entries")
    _check_entries(body, 1 if layout == "array" else 2 if field == "pattern" else 3, line)
    if not n_nodes:
        return Records([], [])

    # As "real", since scipy would cut 1.5 to 1 in a file that calls itself "integer".
    # A sparse triangle is read as it is listed, since each entry is one edge.
    is_dense_triangle = layout == "array" and symmetry != "general"
    kind = f"{layout} {'pattern' if field == 'pattern' else 'real'}"
    kind += " symmetric" if is_dense_triangle else " general"
    lines = [f"%%MatrixMarket matrix {kind}", *["%"] * (line - 2), " ".join(size), body, ""]
    try:
        matrix = scipy.io.mmread(io.BytesIO("\n".join(lines).encode()), spmatrix=False)
    except (ValueError, OverflowError) as error:
        found = re.fullmatch(r"(?:Line (\d+): )?(.*)", str(error), re.DOTALL)
        assert found
        cause = f"expected {n_entries:,} entries for the nodes 1 to {n_nodes:,}: {found[2]}"
        raise InputError(cause, line=int(found[1] or line)) from None
    listed = np.tril(matrix) if is_dense_triangle else matrix
    return from_matrix(listed, range(1, n_nodes + 1), directed=None if symmetry == "general" else False)


def _check_entries(body: str, width: int, top_line: int) -> None:
    """scipy passes over whatever follows a number, so that it would read 1,5 as 1."""
    import pyarrow as pa
    import pyarrow.compute as pc

    value = r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?"
    entry = {1: value, 2: r"\d+[ \t]+\d+", 3: rf"\d+[ \t]+\d+[ \t]+{value}"}[width]
    line, whole = rf"[ \t]*({entry})?[ \t]*", pa.array([body], pa.large_string())
    if not pc.match_substring_regex(whole, rf"^({line}\n)*{line}$")[0].as_py():
        lines = pc.split_pattern(whole, "\n").flatten()
        bad = pc.index(pc.match_substring_regex(lines, f"^{line}$"), False).as_py()
        cause = f"expected {width} numbers, written like 12 or 1234.5, not {lines[bad].as_py()[:60]!r}"
        raise InputError(cause, line=top_line + 1 + bad)
