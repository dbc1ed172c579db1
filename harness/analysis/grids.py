"""How a measure changes over an algorithm's grid of one or two parameters."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from harness.analysis.measures import Manifest, Measure, declared_measures, numbers, with_path_errors
from harness.analysis.statistics import ratio
from harness.analysis.study import Study, combinations, equals


@dataclass(frozen=True, eq=False)
class Grid:
    """The arrays have a row for each value of the first parameter, and a column for each of the second.

    Attributes:
        parameters: With only one, the arrays have a single column.
        failed: Where the mean leaves out a failed run.
        chosen: The row and column that tuning chose.
    """

    benchmark: str
    algorithm: str
    measure: Measure
    parameters: tuple[str, ...]
    values: tuple[list[Any], ...]
    means: np.ndarray
    failed: np.ndarray
    chosen: tuple[int, ...] | None


def grids(study: Study, candidates: pd.DataFrame, manifest: Manifest) -> Iterator[Grid]:
    """A grid of one parameter counts only if `by` or `tune` hides its points from the other figures."""
    for label, entry in manifest["algorithms"].items():
        hidden = bool(entry["by"] or entry["tune"])
        if len(entry["grid"]) < (1 if hidden else 2):
            continue
        rows = candidates if hidden else study.rows
        rows = rows[equals(rows, "algorithm", label) & equals(rows, "benchmark", study.label)]
        if rows.empty:
            continue
        if study.closed:
            rows = with_path_errors(rows)
        tuning = entry["tune"] or {}
        declared = {measure.column: measure for measure in declared_measures(manifest, study.closed)}
        choices = (declared.get(tuning.get("by") or entry["by"]), study.ranked_by)
        measure = next((one for one in choices if one and np.isfinite(numbers(rows, one.column)).any()), None)
        varied = tuple(name for name in entry["grid"] if rows[f"param_{name}"].nunique(dropna=False) > 1)
        if measure and (1 if hidden else 2) <= len(varied) <= 2:
            yield _grid(study.label, label, rows, varied, measure, tuning.get("chosen", {}).get(study.label))


def _grid(
    benchmark: str, label: str, rows: pd.DataFrame, varied: tuple[str, ...], measure: Measure, chosen: Any
) -> Grid:
    axes = [combinations(rows, (f"param_{name}",)) for name in varied]
    values = tuple([value for (value,) in settings] for _, settings in axes)
    shape = tuple(map(len, values))
    cells = np.ravel_multi_index([codes for codes, _ in axes], shape)

    def total(by_row: np.ndarray) -> np.ndarray:
        return np.bincount(cells, by_row, int(np.prod(shape))).reshape(shape[0], -1)

    scores = numbers(rows, measure.column)
    means = ratio(total(np.nan_to_num(scores)), total(np.isfinite(scores)))
    failed = total(~rows["status"].isin(["ok", "pending"]).to_numpy(dtype=bool)) > 0
    place = None
    if chosen and all(chosen.get(name) in column for name, column in zip(varied, values, strict=True)):
        place = (*(column.index(chosen[name]) for name, column in zip(varied, values, strict=True)), 0)[:2]
    return Grid(benchmark, label, measure, varied, values, means, failed, place)
