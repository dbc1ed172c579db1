"""Measures of communities, the triangle test, and the cutting of hierarchies."""

from harness.core.component import Catalogue, Metric

METRICS = Catalogue(
    Metric,
    __name__,
    {
        "information": "vi nmi",
        "surprise": "surprise asymptotic_surprise description_length significance",
        "structure": "modularity codelength conductance coverage",
    },
)
