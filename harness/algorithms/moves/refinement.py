"""Ways past a local optimum: moving groups whole, moving nodes against the odds, and mixing partitions."""

import numpy as np

from harness.algorithms.moves.descent import contract, settle
from harness.algorithms.moves.ledger import (
    INDEX,
    TOLERANCE,
    MassGraph,
    each_alone,
    move,
    open_ledger,
    signed,
    tally,
    unused_label,
)
from harness.core.disjoint_set import find_root
from harness.core.jit import kernel
from harness.core.random_stream import shuffle, uniform

# An option this many temperatures below the best has odds under 1 in 1,000, and is not weighed.
NEGLIGIBLE = 7


def leiden_pass(
    graph: MassGraph, labels: np.ndarray, resolution: float, stream: np.ndarray
) -> tuple[np.ndarray, float]:
    """Move nodes, contract well-knit parts of the communities, and repeat. Returns labels and the gain."""
    labels, part_of_node, gained = labels.copy(), each_alone(len(labels)), 0.0
    while True:
        gained += settle(graph, labels, resolution, stream)
        parts = knit(graph, labels, resolution, stream)
        coarse = contract(graph, parts)
        if len(coarse.masses) == len(labels):
            return labels.take(part_of_node), gained
        graph, labels, part_of_node = coarse, labels_of_parts(labels, parts), parts.take(part_of_node)


def labels_of_parts(labels: np.ndarray, parts: np.ndarray) -> np.ndarray:
    """The same communities on the contracted graph, each named after one of its parts."""
    names, coarse_labels = np.empty_like(labels), np.empty(parts.max() + 1, INDEX)
    names[labels] = parts
    coarse_labels[parts] = names.take(labels)
    return coarse_labels


@kernel
def knit(graph: MassGraph, labels: np.ndarray, resolution: float, stream: np.ndarray) -> np.ndarray:
    """Parts of communities: in random order, each node still alone joins the part that gains most."""
    n_nodes = len(labels)
    ledger = open_ledger(graph.masses, each_alone(n_nodes))
    parts, totals, sizes = ledger
    links, met = np.zeros(n_nodes, np.float64), np.zeros(n_nodes + 1, INDEX)
    order = each_alone(n_nodes)
    shuffle(stream, order)
    for node in order:
        if sizes[node] != 1:
            continue
        target, best = -1, -TOLERANCE
        for place in range(tally(graph, parts, signed(node), links, met, signed(0))):
            part = met[place]  # named after its first node, which never leaves
            gain = links[part] - resolution * graph.masses[node] * totals[part]
            links[part] = 0
            if (gain > best) & (labels[part] == labels[node]):
                target, best = signed(part), gain
        if target >= 0:
            move(ledger, signed(node), graph.masses[node], target)
    return parts


@kernel
def anneal(
    graph: MassGraph, labels: np.ndarray, resolution: float, temperatures: np.ndarray, stream: np.ndarray
) -> float:
    """One sweep at each temperature, and the total gain.

    A node joins a neighbouring community, or none, with odds of exp(gain / temperature).
    """
    n_nodes = len(labels)
    ledger = open_ledger(graph.masses, labels)
    links, met = np.zeros(n_nodes, np.float64), np.zeros(n_nodes + 1, INDEX)
    values, odds = np.zeros(n_nodes + 1, np.float64), np.zeros(n_nodes + 1, np.float64)
    gained = 0.0
    for temperature in temperatures:
        for node in range(n_nodes):
            own, mass = signed(labels[node]), graph.masses[node]
            n_met = tally(graph, labels, node, links, met, signed(0))
            price = resolution * mass
            links[own] += price * mass  # the node does not repel itself
            staying, best = links[own] - price * ledger.totals[own], 0.0
            for place in range(n_met):
                values[place] = links[met[place]] - price * ledger.totals[met[place]]
                links[met[place]] = 0
                best = max(best, values[place])
            links[own] = 0
            met[n_met], values[n_met] = n_nodes, 0.0  # being alone
            n_options = 0
            for place in range(n_met + 1):
                met[n_options], values[n_options] = met[place], values[place]
                n_options += values[place] >= best - NEGLIGIBLE * temperature
            choice = 0
            if n_options > 1:
                total = 0.0
                for place in range(n_options):
                    total += np.exp((values[place] - best) / temperature)
                    odds[place] = total
                drawn = uniform(stream) * total
                for place in range(n_options - 1):
                    choice += odds[place] <= drawn
            target = signed(met[choice])
            if target == n_nodes:
                target = own if ledger.sizes[own] == 1 else unused_label(ledger.sizes, stream)
            if target != own:
                move(ledger, node, mass, target)
                gained += values[choice] - staying
    return gained


@kernel
def splice(graph: MassGraph, first: np.ndarray, second: np.ndarray, resolution: float) -> np.ndarray:
    """The better of two partitions in each region, a region being a set that neither of them cuts."""
    n_nodes = len(first)
    # Labels of `second` are shifted by n, and two labels are joined if they share a node.
    region = np.empty(2 * n_nodes, np.int64)
    for label in range(2 * n_nodes):
        region[label] = label
    totals, lead = np.zeros(2 * n_nodes, np.float64), np.zeros(2 * n_nodes, np.float64)
    for node in range(n_nodes):
        root = find_root(region, signed(first[node]))
        region[root] = find_root(region, n_nodes + second[node])
    for node in range(n_nodes):
        one, other, mass = first[node], second[node], graph.masses[node]
        gain = resolution * mass * (totals[one] - totals[n_nodes + other])
        totals[one] += mass
        totals[n_nodes + other] += mass
        for place in range(graph.starts[node], graph.starts[node + 1]):
            neighbour, half = graph.neighbours[place], graph.weights[place] / 2
            gain += half * (signed(second[neighbour] == other) - signed(first[neighbour] == one))
        lead[find_root(region, signed(one))] += gain
    labels, name = np.zeros(n_nodes, INDEX), np.zeros(2 * n_nodes, INDEX)
    for node in range(n_nodes):
        label = signed(first[node])
        if lead[find_root(region, label)] >= 0:
            label = n_nodes + second[node]
        if not name[label]:
            name[label] = node + 1
        labels[node] = name[label] - 1
    return labels
