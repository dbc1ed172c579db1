"""Cytoscape's simple interaction format."""

import re

from harness.core.errors import InputError
from harness.formats.names import distinct_names
from harness.formats.records import Records
from harness.formats.tables import parse_table


def parse_sif(text: str) -> Records:
    """Each line is a node, a type of interaction and its partners; or a node alone."""
    cells: list[str] = []
    pairs = []
    for line, (node, *rest) in parse_table(text, "\t" if re.search(r"\S *\t[ \t]*\S", text) else " ").rows():
        if len(rest) == 1 or not node:
            raise InputError("expected a node, a type of interaction and at least one partner", line=line)
        source = len(cells)
        cells += [node, *filter(None, rest[1:])]
        pairs += [(source, target) for target in range(source + 1, len(cells))]
    names, places = distinct_names(cells)
    return Records(names, [places[end] for pair in pairs for end in pair])
