"""Lines of cells, as programs, people and spreadsheets write them.

Cells stay text, in one Arrow array, so a million rows cost no Python objects. Arrow's and pandas' CSV
readers will not do: rows here may differ in length, and each must keep its line number.
"""

from __future__ import annotations

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from harness.core.errors import InputError
from harness.core.resources import require_memory
from harness.formats.sources import FilePath, opened

if TYPE_CHECKING:
    import pyarrow as pa

SEPARATORS = {"\t": "tabs", ";": "semicolons", ",": "commas", " ": "spaces"}
COMMENT_MARKS = ("#", "%", "```")

_SAMPLED_LINES = 200
_BYTES_PER_CELL = 60
_TRAILING_COMMENT = r"[ \t]+# .*"
_QUOTED = re.compile(r'"[^"]*"')
_NUMBERS = re.compile(r"[-+.\deE \t]*")
_ENDS_IN_DECIMAL_COMMA = re.compile(r"\s*[^\s,]+ +[^\s,]+ +\d+(,\d+)?\s*")


class Row(NamedTuple):
    line: int
    cells: list[str]


class Comment(NamedTuple):
    line: int
    text: str


@dataclass(frozen=True)
class Table:
    """The rows that hold something. Cells are unquoted and stripped, and no row ends in an empty one.

    Attributes:
        cells: Row i is `cells[starts[i]:starts[i] + widths[i]]`. A spare empty cell comes last.
        lines: Where each row stands in the file, counted from 1.
    """

    cells: pa.Array
    starts: np.ndarray
    widths: np.ndarray
    lines: np.ndarray
    separator: str
    comments: list[Comment]

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, rows: slice | np.ndarray) -> Table:
        return replace(self, starts=self.starts[rows], widths=self.widths[rows], lines=self.lines[rows])

    def row(self, index: int) -> Row:
        return Row(
            int(self.lines[index]), self.cells.slice(self.starts[index], self.widths[index]).to_pylist()
        )

    def rows(self) -> list[Row]:
        cells = self.cells.to_pylist()
        places = zip(self.lines.tolist(), self.starts.tolist(), self.widths.tolist(), strict=True)
        return [Row(line, cells[start : start + width]) for line, start, width in places]

    def columns(self, *places: int) -> pa.Array:
        """These cells of the first row, then of the second, and so on; empty where a row is too short."""
        wanted = np.empty((len(self), len(places)), np.int64)
        for column, place in enumerate(places):
            wanted[:, column] = np.where(place < self.widths, self.starts + place, len(self.cells) - 1)
        return self.cells.take(wanted.ravel())

    def commented_header(self) -> Row | None:
        """The last comment above the rows, as cells, if it has one for each column."""
        above = [comment for comment in self.comments if len(self) and comment.line < self.lines[0]]
        if above:
            text = above[-1].text.lstrip("#% ")
            for cells in (text.split(self.separator), text.replace(",", " ").split()):
                if len(cells) == self.widths[0]:
                    return Row(above[-1].line, [cell.strip() for cell in cells])
        return None


def read_table(path: FilePath, separator: str | None = None) -> Table:
    with opened(path) as source:
        return parse_table(source.text(), separator)


def parse_table(text: str, separator: str | None = None) -> Table:
    """`separator` is found from the text unless given. A space stands for any run of spaces and tabs."""
    import pyarrow as pa
    import pyarrow.compute as pc

    if declared := re.match(r'"?sep=([\t;,])"?\n', text):  # Excel's way to name the separator
        text, separator = text[declared.end() - 1 :], declared[1]
    separator = separator or _find_separator(text)
    require_memory(_BYTES_PER_CELL * (text.count("\n") + text.count(separator)), "reading this file")

    lines = pc.split_pattern(pa.array([text], pa.large_string()), "\n").flatten()
    trimmed = pc.ascii_trim_whitespace(lines)
    is_comment = np.zeros(len(lines), bool)
    for mark in COMMENT_MARKS:
        if mark[0] in text:
            is_comment |= pc.starts_with(trimmed, mark).to_numpy(zero_copy_only=False)
    numbers = np.flatnonzero(~is_comment) + 1
    comments = list(
        map(Comment, (np.flatnonzero(is_comment) + 1).tolist(), trimmed.filter(is_comment).to_pylist())
    )

    if separator == " ":
        kept = trimmed.filter(~is_comment)
        if "#" in text and pc.any(pc.match_substring(kept, "# ")).as_py():
            kept = pc.replace_substring_regex(kept, _TRAILING_COMMENT, "")
        rows = pc.ascii_split_whitespace(kept)
    else:
        rows = pc.split_pattern(lines.filter(~is_comment), separator)
    cells = pc.utf8_trim_whitespace(rows.flatten())
    if '"' in text:
        if pc.all(pc.match_substring_regex(cells, '^("[^"]*"|[^"].*|)$'), min_count=0).as_py():
            cells = pc.if_else(pc.starts_with(cells, '"'), pc.utf8_trim(cells, '"'), cells)
        else:  # a quoted cell holds a separator, a quote or a line end
            comments = []
            quoted = list(_quoted_rows(text, separator, comments))
            numbers = np.array([row.line for row in quoted])
            rows = pa.array([row.cells for row in quoted], pa.list_(pa.large_string()))
            cells = rows.flatten()
        cells = pc.utf8_trim_whitespace(cells)

    starts = rows.offsets.to_numpy()[:-1].astype(np.int64)
    filled_up_to = np.arange(1, len(cells) + 1) * (pc.binary_length(cells).to_numpy() > 0)
    widths = np.maximum.reduceat(filled_up_to, starts) - starts
    cells = pa.concat_arrays([cells, pa.array([""], pa.large_string())])
    return Table(cells, starts, widths, numbers, separator, comments)[widths > 0]


def _find_separator(text: str) -> str:
    """The first of tab, semicolon and comma that splits half of the first lines, or else a space."""
    lines = (match[0].strip() for match in re.finditer(r".+", text))
    sample = list(
        islice((line for line in lines if line and not line.startswith(COMMENT_MARKS)), _SAMPLED_LINES)
    )
    sample = [_QUOTED.sub("q", line) for line in sample]
    numeric = all(_NUMBERS.fullmatch(line.partition(" # ")[0]) for line in sample)
    if (numeric and any(" " in line for line in sample)) or all(
        map(_ENDS_IN_DECIMAL_COMMA.fullmatch, sample)
    ):
        return " "
    split = [line for line in sample if any(separator in line for separator in SEPARATORS)]
    for separator in "\t;,":
        if split and 2 * sum(separator in line for line in split) >= len(split):
            return separator
    return " "


def _quoted_rows(text: str, separator: str, comments: list[Comment]) -> Iterator[Row]:
    """Adds the comments that it meets to `comments`."""
    numbered = enumerate(text.split("\n"), 1)
    for number, line in numbered:
        if line.strip().startswith(COMMENT_MARKS):
            comments.append(Comment(number, line.strip()))
            continue
        line = line.strip().replace("\t", " ") if separator == " " else line.rstrip()
        # The reader takes further lines only while a quote is open.
        rest = (f"{further}\n" for further in chain([line], (further for _, further in numbered)))
        try:
            cells = next(csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=True))
        except csv.Error:
            cause = 'a quote must close at the end of its cell; write a quote inside a quoted cell as ""'
            raise InputError(cause, line=number) from None
        yield Row(number, cells or [""])
