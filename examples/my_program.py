"""A starting point for an algorithm that is a separate program, in any language.

Usage: my_program.py EDGES OUTPUT SHARED

EDGES has one edge a line: two nodes counted from 0 and, if the graph has weights, a weight, with tabs
between. OUTPUT gets a node and its community on each line. Nodes without edges may be left out.

This one keeps the edges whose ends have at least SHARED neighbours in common, and reports what they connect.
"""

import sys
from collections import defaultdict
from pathlib import Path

edges_file, output_file, shared = Path(sys.argv[1]), Path(sys.argv[2]), int(sys.argv[3])

neighbours = defaultdict(set)
for line in edges_file.read_text().splitlines():
    first, second = line.split("\t")[:2]
    neighbours[first].add(second)
    neighbours[second].add(first)

community = {}
for start in neighbours:
    waiting = [start]
    while waiting:
        node = waiting.pop()
        if node not in community:
            community[node] = start
            waiting += [
                other for other in neighbours[node] if len(neighbours[node] & neighbours[other]) >= shared
            ]

output_file.write_text("".join(f"{node}\t{label}\n" for node, label in community.items()))
