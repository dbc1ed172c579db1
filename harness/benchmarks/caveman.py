"""The relaxed caveman benchmark: disjoint cliques of uneven sizes, to be degraded or converted."""

from typing import Annotated

import numpy as np
from annotated_types import Ge, Le, MinLen

from harness.benchmarks.blocks import NodeCount, planted_partition
from harness.benchmarks.broken_stick import PIELOU_TOLERANCE, SMALLEST, broken_stick
from harness.benchmarks.pairs import require_room_for
from harness.benchmarks.realised import pielou_index
from harness.core.component import Benchmark
from harness.core.errors import InputError
from harness.core.network import Network
from harness.core.papers import ALDECOA


@Benchmark(citations=(ALDECOA,))
def rc(
    rng: np.random.Generator,
    *,
    nodes: Annotated[NodeCount | None, "number of nodes; 512 unless there are sizes"] = None,
    communities: Annotated[
        Annotated[int, Ge(2)] | None, "number of cliques; 16 unless there are sizes"
    ] = None,
    pielou: Annotated[
        Annotated[float, Ge(0), Le(1)] | None, "evenness of the sizes, met within 0.005; 1 gives equal sizes"
    ] = None,
    largest: Annotated[NodeCount | None, "size of the largest clique"] = None,
    sizes: Annotated[
        Annotated[list[Annotated[NodeCount, Ge(SMALLEST)]], MinLen(2)] | None, "exact size of each clique"
    ] = None,
) -> Network:
    """Relaxed caveman: disjoint cliques with broken-stick sizes, which degradation or conversion blurs.

    The nodes are cut at uniform points into pieces of two or more. `pielou` and `largest` keep only the
    sizes that meet them. Such sizes can be too rare to wait for, so a random walk draws among them; with
    hundreds of cliques it is only an approximation to a uniform draw. Aldecoa and Marín's RC75 has `pielou`
    0.75 and `largest` 196, and their RC50 has 0.5 and 354; they do not list the other sizes.
    """
    if sizes is None:
        nodes, communities = nodes or 512, communities or 16
        require_room_for(nodes * (nodes / communities - 1) / 2)
        sizes = broken_stick(nodes, communities, pielou, largest, rng)
    else:
        for name, asked, actual in (
            ("nodes", nodes, sum(sizes)),
            ("communities", communities, len(sizes)),
            ("pielou", pielou, pielou_index(np.array(sizes))),
            ("largest", largest, max(sizes)),
        ):
            if asked is not None and abs(asked - actual) > PIELOU_TOLERANCE:
                raise InputError(f"{name} is {asked}, but sizes give {round(actual, 3)}; leave {name} out")
    return planted_partition(sizes, 1.0, 0.0, rng)
