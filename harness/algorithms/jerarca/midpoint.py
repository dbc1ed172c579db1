"""Rooting a tree at the midpoint of its longest path (Farris 1972)."""

import numpy as np

from harness.core.hierarchy import Dendrogram

Branches = list[dict[int, float]]  # for each vertex, the length of the branch to each of its neighbours


def root_at_midpoint(tree: Dendrogram) -> Dendrogram:
    """The same complete tree, whose forks are merged from the farthest from the new root to the nearest."""
    n_nodes = tree.n_nodes
    branches = _without_root(tree)
    root = _add_midpoint(branches, n_nodes)
    depths, parents = _walk(branches, root)

    # Reversed, the walk has children before parents, which a stable sort keeps where depths are equal.
    forks = sorted((vertex for vertex in reversed(depths) if vertex >= n_nodes), key=lambda v: -depths[v])
    names = {fork: n_nodes + place for place, fork in enumerate(forks)}
    children = [[vertex for vertex in branches[fork] if vertex != parents[fork]] for fork in forks]
    merges = [[names.get(child, child) for child in pair] for pair in children]
    lengths = [[branches[fork][child] for child in pair] for fork, pair in zip(forks, children, strict=True)]
    return Dendrogram(n_nodes, np.array(merges), np.array(lengths))


def _without_root(tree: Dendrogram) -> Branches:
    assert tree.lengths is not None
    branches: Branches = [{} for _ in range(2 * tree.n_nodes - 2)]
    *merges, (left, right) = tree.merges.tolist()
    *lengths, top_lengths = tree.lengths.tolist()
    for fork, (pair, pair_lengths) in enumerate(zip(merges, lengths, strict=True), tree.n_nodes):
        for child, length in zip(pair, pair_lengths, strict=True):
            branches[fork][child] = branches[child][fork] = length
    branches[left][right] = branches[right][left] = sum(top_lengths)
    return branches


def _add_midpoint(branches: Branches, n_leaves: int) -> int:
    """Split the branch that holds the midpoint with a new vertex, and return that."""
    end = len(branches) - 1
    for _ in range(2):  # the leaf farthest from anywhere ends a longest path
        start = end
        depths, parents = _walk(branches, start)
        end = max((leaf for leaf in depths if leaf < n_leaves and leaf != start), key=depths.__getitem__)
    half, far = depths[end] / 2, end
    while depths[near := parents[far]] > half:
        far = near

    middle = len(branches)
    branches.append({near: half - depths[near], far: depths[far] - half})
    del branches[near][far], branches[far][near]
    for side, length in branches[middle].items():
        branches[side][middle] = length
    return middle


def _walk(branches: Branches, start: int) -> tuple[dict[int, float], dict[int, int]]:
    """Each vertex's distance from `start` and its neighbour on the way there, in breadth-first order."""
    depths, parents, queue = {start: 0.0}, {start: start}, [start]
    for vertex in queue:
        for neighbour, length in branches[vertex].items():
            if neighbour not in depths:
                depths[neighbour], parents[neighbour] = depths[vertex] + length, vertex
                queue.append(neighbour)
    return depths, parents
