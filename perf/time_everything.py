"""Every generator, algorithm, measure, reader and verb, at two sizes and beside its fastest peer.

PERF_ONLY is a regular expression that picks rows, and PERF_SEED repeats a run. An entry's command is run on
the small input; with PERF_FULL=1, on the large one too. Rows go to stderr as they finish, and the table has
the worst first: the furthest under twice the peer's speed, or over twice linear growth.
"""

import os
import re
import secrets
import sys
from collections.abc import Iterable, Iterator
from dataclasses import astuple, dataclass
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from perf.everything.cases import Case, cases
from perf.everything.measuring import Cost, call_cost, command_cost
from perf.everything.peers import ELSEWHERE
from perf.everything.sample import Sample

COLUMNS = ("Work", "Nodes", "Seconds", "Growth", "MB", "Command, s", "Fastest peer", "Times its speed")
FULL = os.environ.get("PERF_FULL") == "1"
FAR_BEHIND = 20  # a peer that is so many times slower on the small input is spared the large one
START_UP_REPEATS = 3


@dataclass(frozen=True)
class Row:
    work: str
    nodes: str = ""
    seconds: str = ""
    growth: str = ""
    megabytes: str = ""
    command: str = ""
    peer: str = ""
    speed: str = ""


def rows() -> Iterator[Row]:
    seed = int(os.environ.get("PERF_SEED") or secrets.randbelow(10**6))
    timed = []
    with TemporaryDirectory() as folder:
        sample = cache(lambda n_nodes: Sample(n_nodes, seed, Path(folder)))
        print(f"PERF_SEED={seed}", file=sys.stderr)
        for case in cases():
            if re.search(os.environ.get("PERF_ONLY", ""), case.name):
                try:
                    timed.append(_time(case, list(map(sample, case.sizes))))
                except Exception as error:  # one refusal must not cost the whole table
                    timed.append((float("inf"), Row(case.name, peer=f"failed: {error}")))
                print(*filter(None, astuple(timed[-1][1])), sep=" | ", file=sys.stderr, flush=True)
    yield from (row for _, row in sorted(timed, key=lambda each: -each[0]))
    yield Row(f"PERF_SEED={seed}")


def _time(case: Case, samples: list[Sample]) -> tuple[float, Row]:
    """How bad the row is, where 1 just meets the targets; and the row."""
    small, large = samples[0], samples[-1]
    commands = []
    if case.call:
        ours = [call_cost(case.call(each), warm_up=each is small) for each in samples]
        if case.command:
            commands = [_command_cost(case, each) for each in (samples if FULL else [small])]
    else:
        ours = [_command_cost(case, each) for each in samples]
    peer, theirs = _fastest_peer(case, samples, ours[0])
    speeds = [their_seconds / cost.seconds for their_seconds, cost in zip(theirs, ours, strict=False)]
    growth = ours[-1].seconds / ours[0].seconds
    too_steep = growth / (2 * large.n_nodes / small.n_nodes) if large is not small else 0
    too_slow = (1 if case.rival_import else 2) / speeds[-1] if speeds else 0
    return max(too_steep, too_slow), Row(
        case.name,
        " → ".join(f"{size:,}" for size in case.sizes if size),
        _figures(cost.seconds for cost in ours),
        _figures([growth] if large is not small else []),
        f"{ours[-1].megabytes:,.0f}",
        _figures(cost.seconds for cost in commands),
        peer,
        _figures(speeds),
    )


def _command_cost(case: Case, sample: Sample) -> Cost:
    assert case.command
    repeats = START_UP_REPEATS if case.rival_import else 1
    return min(command_cost(case.command(sample)) for _ in range(repeats))


def _fastest_peer(case: Case, samples: list[Sample], ours: Cost) -> tuple[str, list[float]]:
    """The one that is fastest on the largest input that any took, and its seconds at each size."""
    small, large = samples[0], samples[-1]
    if case.rival_import:
        arguments = ["-c", f"import {case.rival_import}"]
        least = min(command_cost(arguments) for _ in range(START_UP_REPEATS))
        return f"`{arguments[1]}`", [least.seconds]
    times = {}
    for name, prepare in case.peers.items():
        times[name] = [call_cost(prepare(small), warm_up=False).seconds]
        if times[name][0] < FAR_BEHIND * ours.seconds:
            times[name].append(call_cost(prepare(large), warm_up=False).seconds)
    if times:
        return min(times.items(), key=lambda each: (-len(each[1]), each[1][-1]))
    method = case.name.removeprefix("detect ")
    return next((f"see {topic}" for topic, names in ELSEWHERE.items() if method in names.split()), ""), []


def _figures(values: Iterable[float]) -> str:
    """Two significant digits, without an exponent."""
    return " → ".join(f"{float(f'{value:.2g}'):f}".rstrip("0").rstrip(".") for value in values)
