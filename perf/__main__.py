"""`python -m perf [TOPIC ...]` prints each topic's comparisons as a Markdown table."""

import os
import sys
from dataclasses import astuple
from importlib import import_module
from pathlib import Path

for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
    os.environ[variable] = "1"

topics = sorted(path.stem.removeprefix("time_") for path in Path(__file__).parent.glob("time_*.py"))
for topic in sys.argv[1:] or topics:
    module = import_module(f"perf.time_{topic}")
    columns = getattr(module, "COLUMNS", ("Work", "Peer", "Measured", "Target"))
    print(f"\n### {topic}\n\n| {' | '.join(columns)} |\n{'|---' * len(columns)}|", flush=True)
    for row in module.rows():
        print(f"| {' | '.join(astuple(row))} |", flush=True)
