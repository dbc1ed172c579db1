"""The manifest: what a results folder holds, and with what it was made."""

import json
import math
import os
import platform
from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path
from typing import Any

from harness.config.experiment import AlgorithmEntry, Experiment
from harness.core.citation import Citation
from harness.core.resources import machine_memory
from harness.plugins.code import Call, Code
from harness.plugins.programs import Program
from harness.plugins.values import map_paths
from harness.plugins.versions import installed_versions
from harness.runner.engine import Engine
from harness.runner.storage.folder import FORMAT


def describe(engine: Engine) -> dict[str, Any]:
    experiment = engine.experiment
    used: dict[Citation, dict[str, None]] = {}
    versions = dict(installed_versions())
    for code, calls in _calls_by_code(experiment):
        component = code.describe()
        for call in calls:
            versions |= {} if isinstance(code, Program) else code.software(call.params)
            for citation in component.cited_for(call.params) if component.cited_for else component.citations:
                used.setdefault(citation, {})[
                    call.params["name"] if code.name == "dataset" else code.name
                ] = None
    manifest = {
        "format": FORMAT,
        **{
            key: getattr(experiment, key)
            for key in ("name", "description", "seed", "replicates", "tolerance", "quick", "focus")
        },
        "versions": versions,
        "machine": {
            "system": platform.system(),
            "processor": platform.machine(),
            "cores": os.cpu_count(),
            "memory_gb": round(machine_memory() / 1e9),
        },
        "benchmarks": {
            each.label: {
                "use": each.points[0].call.code.name,
                "closed": each.closed,
                "swept": each.swept,
                "params": _fixed_params(each.points),
                "random_start": each.random_start,
                **{key: getattr(each, key) for key in ("title", "directed", "component", "fixed", "runs")},
            }
            for each in experiment.benchmarks
        },
        "algorithms": {entry.label: _algorithm(entry, engine) for entry in experiment.algorithms},
        "metrics": {name: _metric(code) for name, code in experiment.metrics.items()},
        "citations": [asdict(citation) | {"used_for": list(names)} for citation, names in used.items()],
    }
    return plain(manifest)


def _calls_by_code(experiment: Experiment) -> list[tuple[Code, list[Call]]]:
    grouped: dict[str, list[Call]] = {}
    for call in experiment.calls():
        grouped.setdefault(call.code.key, []).append(call)
    return [(calls[0].code, calls) for calls in grouped.values()]


def plain(value: Any) -> Any:
    """As JSON holds it. A function in a Python config is shown by its name."""
    return json.loads(json.dumps(value, default=lambda item: getattr(item, "__name__", None) or str(item)))


def _fixed_params(points: Any) -> dict[str, Any]:
    fixed = {name: value for name, value in points[0].call.params.items() if name not in points[0].values}
    return map_paths(fixed, lambda path: Path(path).name)


def _algorithm(entry: AlgorithmEntry, engine: Engine) -> dict[str, Any]:
    tune = None
    if entry.tune:
        chosen = {
            benchmark: point.values
            for (label, benchmark), point in engine.plan.tuned.items()
            if label == entry.label
        }
        tune = {
            "by": entry.tune.by.name,
            "replicates": entry.tune.replicates,
            "on": entry.tune.on,
            "chosen": chosen,
        }
    code = entry.points[0].call.code if entry.points else None
    grid = list(entry.points[0].values) if entry.points else []
    return {
        "use": code and code.name,
        "title": entry.title,
        "program": code.name if isinstance(code, Program) else None,
        "code": code and dict(code.identity),
        "params": _fixed_params(entry.points) if entry.points else {},
        "grid": grid,
        "grid_values": {name: _distinct(point.values[name] for point in entry.points) for name in grid},
        "runs": entry.runs,
        "cut": entry.cut and entry.cut.name,
        "by": entry.by.name if entry.by else "surprise" if entry.best_of else None,
        "best_of": [member.label for member in entry.best_of],
        "tune": tune,
        "told": entry.told,
    }


def _distinct(values: Iterable[Any]) -> list[Any]:
    return list({repr(value): value for value in values}.values())


def _metric(code: Code) -> dict[str, Any]:
    metric = code.describe()
    return {
        "title": metric.title or metric.name,
        "higher_is_better": metric.higher_is_better,
        "bounds": [bound if math.isfinite(bound) else None for bound in metric.bounds],
        "sees_truth": metric.sees_truth,
    }
