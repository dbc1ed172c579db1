"""One row for each benchmark, replicate and curve: `summary.parquet`."""

import numpy as np
import pandas as pd

from harness.analysis.measures import COMMUNITIES, SECONDS, Manifest, numbers
from harness.analysis.study import Study, equals, studies

# A VI below this is rounding: moving one node of a billion costs more.
EXACT = 1e-9
KEYS = ["benchmark", "replicate", "algorithm", "curve"]


def summarise(table: pd.DataFrame, manifest: Manifest) -> pd.DataFrame:
    """Successes out of attempts, means over the x axis and the runs, and the tests of a closed path.

    Each setting of any further swept key has its own row.
    """
    parts = [_summarise(study) for study in studies(table, manifest)]
    if not parts:
        return pd.DataFrame(columns=[*KEYS, "attempts", "successes", "pending"])
    return pd.concat(parts, ignore_index=True)


def _summarise(study: Study) -> pd.DataFrame:
    rows = study.rows
    keys = [*KEYS[:2], *study.swept[1:], *KEYS[2:]]
    groups = rows.groupby(keys, sort=False, dropna=False, observed=True).ngroup().to_numpy()
    described = [column for column in rows if column == "told" or column.startswith("param_")]
    firsts = rows[keys + described].iloc[np.unique(groups, return_index=True)[1]].reset_index(drop=True)

    pending = equals(rows, "status", "pending")
    counts = {"attempts": ~pending, "successes": equals(rows, "status", "ok"), "pending": pending}
    measured = (*study.measures, COMMUNITIES, SECONDS)
    means = {measure.column: numbers(rows, measure.column) for measure in measured}
    parts = [firsts, pd.DataFrame(counts).groupby(groups).sum(), pd.DataFrame(means).groupby(groups).mean()]
    if study.closed:
        parts.append(_path_tests(rows, groups))
    return pd.concat(parts, axis=1)


def _path_tests(rows: pd.DataFrame, groups: np.ndarray) -> pd.DataFrame:
    conversion = numbers(rows, "conversion")
    to_initial, to_final = numbers(rows, "vi_initial"), numbers(rows, "vi_final")
    # A failed run counts against a method. One that is pending, or a cover that VI cannot score, does not.
    judged = ~equals(rows, "status", "pending") & ~(equals(rows, "status", "ok") & np.isnan(to_initial))
    lead = (to_initial - to_final) * np.sign(conversion - 50)
    by_row = {
        "vi_difference_at_50": np.where(conversion == 50, to_initial - to_final, np.nan),
        "share_nearer_end": np.where(judged & (conversion != 50), lead > EXACT, np.nan),
        "share_triangle": np.where(judged, numbers(rows, "triangle_holds") == 1, np.nan),
        "share_consistent": np.where(judged, equals(rows, "verdict", "consistent"), np.nan),
    }
    tests = pd.DataFrame(by_row).groupby(groups).mean()
    nearer = tests["share_nearer_end"]
    tests.insert(1, "nearer_end_throughout", (nearer == 1).astype("boolean").mask(nearer.isna()))
    tests["last_exact_initial"] = pd.Series(conversion).where(to_initial < EXACT).groupby(groups).max()
    tests["first_exact_final"] = pd.Series(conversion).where(to_final < EXACT).groupby(groups).min()
    return tests
