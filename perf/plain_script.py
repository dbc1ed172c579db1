"""The closed RC75 experiment as a careful user would script it, to time `harness run` against.

Usage: plain_script.py JERARCA. It uses none of this project's code, and writes into the working folder.
"""

import math
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from joblib import Parallel, delayed

SIZES = (196, 75, 52, 42, 33, 25, 20, 16, 13, 11, 9, 7, 5, 4, 2, 2)  # Pielou's index is 0.75
NODES = sum(SIZES)


def entropy(labels: np.ndarray) -> float:
    shares = np.unique(labels, return_counts=True)[1] / NODES
    return float(-(shares * np.log(shares)).sum())


def surprise(edges: np.ndarray, labels: np.ndarray) -> float:
    from scipy.special import gammaln, logsumexp

    def choose(n: float, k: np.ndarray | int) -> np.ndarray:
        return gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1)

    sizes, pairs = np.bincount(labels), math.comb(NODES, 2)
    inner_pairs = int((sizes * (sizes - 1) // 2).sum())
    inner = np.arange((labels[edges[:, 0]] == labels[edges[:, 1]]).sum(), min(inner_pairs, len(edges)) + 1)
    terms = choose(inner_pairs, inner) + choose(pairs - inner_pairs, len(edges) - inner)
    return float(choose(pairs, len(edges)) - logsumexp(terms)) / math.log(10)


def modularity(edges: np.ndarray, labels: np.ndarray) -> float:
    ends = labels[edges]
    return float((ends[:, 0] == ends[:, 1]).mean() - ((np.bincount(ends.ravel()) / ends.size) ** 2).sum())


def level(conversion: int, edges: np.ndarray, ends: dict[str, np.ndarray], program: str) -> list[dict]:
    import infomap

    network = infomap.Network()
    network.add_nodes(range(NODES))
    network.add_links(edges)
    modules = infomap.run(
        network, two_level=True, num_trials=10, seed=conversion + 1, num_threads=1
    ).modules()
    answers = {"infomap": np.array([modules[node] for node in range(NODES)]), "scluster": np.arange(NODES)}
    with TemporaryDirectory() as folder:
        Path(folder, "edges").write_text("".join(f"{a}\t{b}\n" for a, b in edges.tolist()))
        subprocess.run(
            [program, "edges", "scluster", str(10 * NODES)], cwd=folder, check=True, capture_output=True
        )
        nodes, labels = np.loadtxt(Path(folder, "partition_scluster.txt"), int, unpack=True)
        answers["scluster"][nodes] = NODES + labels
    rows = []
    for name, labels in answers.items():
        row = {"conversion": conversion, "algorithm": name}
        row |= {"surprise": surprise(edges, labels), "modularity": modularity(edges, labels)}
        for end, truth in ends.items():
            joint, both = entropy(labels * NODES + truth), entropy(labels) + entropy(truth)
            row |= {f"vi_{end}": 2 * joint - both, f"nmi_{end}": 2 - 2 * joint / both}
        rows.append(row)
    return [*rows, max(rows, key=lambda row: row["surprise"]) | {"algorithm": "max_surprise"}]


def main(program: str) -> None:
    rng = np.random.default_rng(1)
    initial = rng.permutation(np.repeat(np.arange(len(SIZES)), SIZES))
    ends = {"initial": initial, "final": rng.permutation(initial)}
    before, after = (np.triu(labels[:, None] == labels, 1) for labels in ends.values())
    staying = np.argwhere(before & after)
    going, coming = (
        rng.permutation(np.argwhere(one & ~other)) for one, other in ((before, after), (after, before))
    )

    def edges_at(conversion: int) -> np.ndarray:
        moved = round(conversion * len(going) / 100)
        return np.concatenate((staying, going[moved:], coming[:moved]))

    levels = Parallel(2)(delayed(level)(percent, edges_at(percent), ends, program) for percent in range(101))

    import pandas as pd
    from matplotlib.figure import Figure

    table = pd.DataFrame([row for rows in levels for row in rows])
    table.to_parquet("plain.parquet")
    figure = Figure((7, 3))
    for panel, (name, rows) in zip(figure.subplots(1, 3), table.groupby("algorithm"), strict=True):
        panel.plot(rows["conversion"], rows["vi_initial"], "ko-", rows["conversion"], rows["vi_final"], "rs-")
        panel.plot(rows["conversion"], (rows["vi_initial"] + rows["vi_final"]) / 2, "b--")
        panel.set_title(name)
    for suffix in ("png", "pdf", "svg"):
        figure.savefig(f"plain.{suffix}", dpi=200)


if __name__ == "__main__":
    main(sys.argv[1])
