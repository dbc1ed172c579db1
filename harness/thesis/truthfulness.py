"""Whether a measure that cannot see the truth prefers the partition nearer to it."""

from itertools import combinations

import numpy as np
import pandas as pd

from harness.thesis.evidence import Evidence
from harness.thesis.sources import POOL, Source

CANDIDATES = (*POOL, "leiden", "surprise")
# Each measure with the sign that makes more of it better.
MEASURES = {"surprise": 1, "modularity": 1, "description_length": -1}
LEAST_DIFFERENCE = 0.01  # of AMI; two answers closer than this are equally good


def agreement(evidence: Evidence, source: Source, measure: str) -> pd.DataFrame:
    """Among a network's pairs of answers that differ in AMI, the share that the measure puts in that order.

    By level and replicate; NaN where all answers are equally good.
    """
    ami, merit = (
        {name: evidence.values(source, name, column) for name in CANDIDATES} for column in ("ami", measure)
    )
    right = differing = 0 * ami["surprise"]
    for one, other in combinations(CANDIDATES, 2):
        lead = ami[one] - ami[other]
        differs = lead.abs() >= LEAST_DIFFERENCE
        differing = differing + differs
        right = right + (differs & (np.sign(lead) == MEASURES[measure] * np.sign(merit[one] - merit[other])))
    return right / differing


def ceiling(evidence: Evidence, source: Source) -> pd.DataFrame:
    """The AMI of the best candidate, which only the truth could choose."""
    tables = [evidence.values(source, name, "ami") for name in CANDIDATES]
    return pd.concat(tables).groupby(level=0).max()
