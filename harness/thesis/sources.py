"""Where each network of the published work is found among the shipped configs."""

from typing import NamedTuple


class Source(NamedTuple):
    config: str
    benchmark: str
    title: str


BENCHMARK_A = Source("thesis_jerarca", "benchmark_a", "benchmark A")
TIMED = (
    Source("thesis_jerarca_times", "cyc2008", "CYC2008"),
    Source("thesis_jerarca_times", "yeast", "yeast"),
)


def _four_lfr(config: str, prefix: str = "lfr") -> tuple[Source, ...]:
    return tuple(
        Source(config + "_5000" * (nodes == 5000), f"{prefix}_{nodes}{size.lower()}", f"LFR {nodes}{size}")
        for nodes in (1000, 5000)
        for size in "BS"
    )


OPEN_LFR = _four_lfr("thesis_open")
RANDOM_LFR = _four_lfr("thesis_open", "random")
OPEN_RC = Source("thesis_open", "rc", "RC")
RANKED = (OPEN_LFR[2], OPEN_RC)
RANDOM_RC = Source("thesis_open", "random_rc", "random graphs")
CLOSED_LFR = _four_lfr("thesis_closed")
CLOSED_RC = tuple(
    Source("thesis_closed", f"rc{pielou}", f"RC, Pielou {pielou / 100:.2f}") for pielou in (100, 85, 70)
)
CYC2008 = Source("thesis_real", "cyc2008", "CYC2008")
FOOTBALL = Source("thesis_real", "football", "football")
KARATE = Source("thesis_real", "karate", "karate")

PATHS = GN, LFR, RC75, RC50 = (
    Source("thesis_paths", "gn", "GN"),
    Source("thesis_paths_5000", "lfr", "LFR"),
    Source("thesis_paths", "rc75", "RC75"),
    Source("thesis_paths", "rc50", "RC50"),
)
RANDOM_PATHS = (
    Source("thesis_random", "random_gn", "GN"),
    Source("thesis_random_5000", "lfr", "LFR"),
    Source("thesis_random", "random_rc75", "RC75"),
    Source("thesis_random", "random_rc50", "RC50"),
)

BEYOND = (
    *_four_lfr("thesis_beyond"),
    Source("thesis_beyond", "rc", "RC"),
    Source("thesis_beyond", "gn", "GN"),
)
SBM = Source("lecture_sbm", "sbm", "the block model")
WEIGHTED_KARATE = Source("lecture_karate", "karate", "weighted karate")
NIPS = Source("nips_grids", "nips", "NIPS")
WELL_KNOWN = tuple(
    Source("known_modularity", label, title)
    for label, title in {
        "karate": "karate",
        "lesmis": "Les Misérables",
        "football": "football",
        "email": "e-mail",
        "netscience": "netscience",
        "pgp": "PGP",
    }.items()
)

# The entries of chapter 3's pool, and of Jerarca's six trees, under the names that figures give them.
POOL = {
    "uvcluster": "UVCluster",
    "scluster": "SCluster",
    "infomap": "Infomap",
    "potts": "Potts",
    "louvain": "Louvain",
    "extremal": "Extremal",
}
JERARCA = {"uvcluster": "UVCluster", "rcluster": "RCluster", "scluster": "SCluster"}
TREES = {
    f"{method}_{tree.lower()}": f"{name}, {tree}"
    for tree in ("UPGMA", "NJ")
    for method, name in JERARCA.items()
}
S_MAX, Q_MAX = "max_surprise", "max_modularity"
CHOICES = {
    S_MAX: "S_max",
    "surprise": "direct search for Surprise",
    Q_MAX: "Q_max",
    "min_description_length": "least description length",
    "infomap": "Infomap",
    "leiden": "Leiden",
}
