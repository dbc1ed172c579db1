"""The rows of the results table, from what the store holds. Selections are made here."""

import math
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any, NamedTuple

from harness.config.experiment import AlgorithmEntry, Point
from harness.core.selection import Candidate, best_first
from harness.runner.execution.run_job import Cut
from harness.runner.planning.cells import Cell
from harness.runner.planning.plan import Facts, Plan, Run, failure_of

Row = dict[str, Any]
COSTS = ("seconds", "wall_seconds", "peak_mb")


class Pick(NamedTuple):
    """A row, the run whose answer it shows, and whether a selection picked it."""

    row: Row
    run: Run | None
    selected: bool = False

    @property
    def name(self) -> str:
        if self.selected or self.run is None:
            return self.row["algorithm"]
        details = [f"{name}={value}" for name, value in self.run.point.values.items()]
        if self.run.entry.runs > 1 or self.run.number:
            details.append(f"run {self.run.number}")
        return _with_details(self.row["algorithm"], details)


def _with_details(label: str, details: list[str]) -> str:
    return f"{label} ({', '.join(details)})" if details else label


def curve_name(entry: AlgorithmEntry, point: Point | None) -> str:
    """A line's name in figures and rankings. A selected or tuned entry is one line."""
    apart = point is not None and not (entry.selects or entry.tune)
    details = [f"{name}={value}" for name, value in point.values.items()] if point and apart else []
    told = bool(point.told) if point and apart else entry.told
    return _with_details(entry.label, [*details, "told k"] if told else details)


class Rows:
    """`on_candidate` gets the rows behind each entry that keeps the best of its own runs or grid."""

    def __init__(self, plan: Plan, on_candidate: Callable[[Row], None] = lambda row: None) -> None:
        self.plan, self._on_candidate = plan, on_candidate
        self._sign = cache(lambda name: plan.experiment.metrics[name].describe().sign)

    def of(self, cell: Cell, entries: list[AlgorithmEntry]) -> Iterator[Row]:
        network = self.plan.network(cell)
        shared = cell.columns
        if network:
            shared |= {
                "n_nodes": network["n_nodes"],
                "n_edges": network["n_edges"],
                "n_labelled": network["n_labelled"],
                "network_id": network["id"],
            }
            shared |= {f"network_{name}": value for name, value in network["realised"].items()}
        picks: dict[str, list[Pick]] = {}

        def picks_of(entry: AlgorithmEntry) -> list[Pick]:
            if entry.label in picks:
                return picks[entry.label]
            if network is None or not (entry.best_of or self.plan.points(entry, cell)):
                found = list(self._pending(entry, cell))
            elif entry.best_of:
                cut = self.plan.cut_of(entry, network)
                members = [
                    self._cut_again(pick, network, cut) for each in entry.best_of for pick in picks_of(each)
                ]
                found = [self._best(entry, members, network)]
            else:
                cut = self.plan.cut_of(entry, network)
                found = [
                    Pick(self._row(run, network, cut), run) for run in self.plan.runs(entry, cell, network)
                ]
                if entry.selects:
                    for pick in found:
                        self._on_candidate(shared | pick.row)
                    found = [self._best(entry, found, network)]
            picks[entry.label] = found
            return found

        for entry in entries:
            for pick in picks_of(entry):
                yield shared | pick.row
        picks.clear()  # `picks_of` refers to itself, so they would stay until a search for garbage

    def _pending(self, entry: AlgorithmEntry, cell: Cell) -> Iterator[Pick]:
        points = () if entry.selects else self.plan.points(entry, cell)
        for point in points or (None,):
            for number in range(1 if entry.selects else cell.benchmark.runs_of(entry)):
                yield Pick(_heading(entry, point, number) | {"status": "pending"}, None)

    def _row(self, run: Run, network: Facts, cut: Cut) -> Row:
        row = _heading(run.entry, run.point, run.number)
        row["seed"], row["weighted"] = run.seed, network["weighted"] and run.entry.view.weighted
        row["directed"] = network["directed"] and run.entry.view.directed
        if run.call is None:
            return row | {"status": "skipped", "error": run.skipped}
        if (stored := self.plan.stored(run)) is None:
            return row | {"status": "pending"}
        row |= {name: stored.get(name) for name in COSTS}
        if failure := failure_of(stored, run.entry.limits):
            return row | {"status": failure.status, "error": failure.message}
        if (scores := self.plan.scores(network, stored, cut)) is None:
            return row | {"status": "pending"}
        if "error" in scores:
            return row | {"status": scores.get("status", "skipped"), "error": scores["error"]}
        row |= {"status": "ok", "partition_id": scores["partition"], **scores["values"]}
        if network["directed"] and not row["directed"]:
            _add_note(row, "the method was given the undirected graph")
        if run.entry.cut and not stored["hierarchy"]:
            _add_note(row, "`cut` has no effect, since the answer has one level")
        return row

    def _cut_again(self, pick: Pick, network: Facts, cut: Cut) -> Pick:
        """A member's answer at the selection's cut, still at the member's cost."""
        if pick.run is None:
            return pick
        row = self._row(pick.run, network, cut)
        if row.get("partition_id", pick.row.get("partition_id")) != pick.row.get("partition_id"):
            _add_note(row, f"another level of the hierarchy than {pick.name}'s own")
        if pick.selected:
            row |= {name: pick.row[name] for name in ("algorithm", *COSTS)}
            row["error"] = row.get("error") or pick.row["error"]
        return pick._replace(row=row)

    def _best(self, entry: AlgorithmEntry, candidates: list[Pick], network: Facts) -> Pick:
        heading = _heading(entry, None, 0)
        rows = [pick.row for pick in candidates]
        if any(row["status"] == "pending" for row in rows):
            return Pick(heading | {"status": "pending"}, None)
        by = self.plan.measure(entry, network["weighted"]).name
        heading |= {name: math.fsum(row.get(name) or 0 for row in rows) for name in COSTS}
        heading["peak_mb"] = max(row.get("peak_mb") or 0 for row in rows)

        def is_usable(row: Row) -> bool:
            return row["status"] == "ok" and (row[by] is not None or not network["n_edges"])

        problems = sorted(
            f"{pick.name}: {_problem(pick.row, by)}"
            for pick in candidates
            if pick.row.get("error") or not is_usable(pick.row)
        )
        heading["error"] = "; ".join(problems) or None
        usable = [pick for pick in candidates if is_usable(pick.row)]
        if not usable:
            return Pick(
                heading
                | {"status": min(row["status"] if row["status"] != "ok" else "skipped" for row in rows)},
                None,
            )
        scored = (Candidate(pick.row[by], pick.row["partition_id"], pick.name, pick) for pick in usable)
        winner = best_first(scored, self._sign(by))[0]
        shown = {
            name: value
            for name, value in winner.row.items()
            if not (entry.best_of and name.startswith("param_"))
        }
        row = shown | heading | {"chosen": winner.name}
        if entry.by is None and network["weighted"]:
            _add_note(row, "chosen by asymptotic_surprise, since the graph has weights")
        return Pick(row, winner.run, selected=True)


def _heading(entry: AlgorithmEntry, point: Point | None, number: int) -> Row:
    told = bool(point.told) if point and not entry.tune else entry.told
    row = {"algorithm": entry.label, "curve": curve_name(entry, point), "told": told, "run": number}
    return row | {f"param_{name}": value for name, value in point.values.items()} if point else row


def _problem(row: Row, by: str) -> str:
    if row["status"] != "ok":
        return f"{row['status']} ({row['error']})"
    return row.get("error") or f"no {by}"


def _add_note(row: Row, note: str) -> None:
    row["notes"] = f"{row['notes']}; {note}" if row.get("notes") else note
