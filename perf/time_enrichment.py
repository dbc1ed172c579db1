"""Enrichment against the time that it takes to read its files."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from harness.analysis.coherence import coherence
from harness.analysis.enrichment import enrich
from harness.formats.annotations import read_annotations
from harness.formats.partitions import read_communities
from perf.timing import Row, best_times

N_NODES, N_COMMUNITIES, N_TERMS = 20_000, 1_000, 10_000


def rows() -> Iterator[Row]:
    rng = np.random.default_rng(1)
    names = np.array([f"gene{node}" for node in range(N_NODES)])
    labels = rng.integers(N_COMMUNITIES, size=N_NODES)
    # As in the Gene Ontology, most terms are small and a few are large.
    sizes = rng.lognormal(3.2, 1.3, N_TERMS).clip(5, 2000).astype(int)
    sets = [
        "\t".join([f"T{term}", "na", *rng.choice(names, size, replace=False)])
        for term, size in enumerate(sizes)
    ]
    with tempfile.TemporaryDirectory() as folder:
        partition_file, gmt_file = Path(folder, "partition.tsv"), Path(folder, "terms.gmt")
        partition_file.write_text(
            "".join(f"{name}\t{label}\n" for name, label in zip(names, labels, strict=True))
        )
        gmt_file.write_text("\n".join(sets))
        communities, annotations = read_communities(partition_file, None), read_annotations(gmt_file, names)
        reading, *times = best_times(
            lambda: (read_communities(partition_file, None), read_annotations(gmt_file, names)),
            lambda: enrich(communities, annotations),
            lambda: coherence(communities, annotations),
        )
    size = f"{N_COMMUNITIES:,} communities × {N_TERMS:,} terms"
    for work, seconds, target in zip(
        ("Enrichment", "Coherence, 999 draws"), times, ("under 10x", ""), strict=True
    ):
        measured = f"{seconds / reading:.2f}x as long ({seconds:.3g} s against {reading:.3g} s)"
        yield Row(f"{work}, {size}", "reading the files", measured, target)
