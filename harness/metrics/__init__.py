"""Measures of communities, the triangle test, and the cutting of hierarchies."""

from harness.core.component import Catalogue, Metric

METRICS = Catalogue(
    Metric,
    __name__,
    {
        "information": "vi nmi",
        "chance": "ami rmi",
        "matching": "rand ari jaccard split_join",
        "element_centric": "element_centric",
        "overlap": "onmi onmi_lfk omega",
        "surprise": "surprise asymptotic_surprise description_length significance",
        "structure": "modularity codelength conductance coverage",
        "silhouette": "silhouette",
        "sizes": "evenness covered mean_memberships",
    },
)
