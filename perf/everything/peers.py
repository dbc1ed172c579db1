"""Who else does each job. A peer starts from its own kind of graph, built before its clock starts."""

from collections.abc import Callable
from functools import partial
from typing import Any

import igraph
import infomap
import leidenalg
import networkit
import networkx
import numpy as np
import scipy.io
from cdlib import NodeClustering, evaluation
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform
from sklearn import cluster, metrics

from perf.everything.sample import MU, Sample
from perf.time_benchmarks import networkit_lfr

Prepare = Callable[[Sample], Callable[[], object]]  # gives the call to time
Peers = dict[str, Prepare]

GROUP_SIZE, P_IN, OUTSIDE_DEGREE = 100, 0.14, 6  # of the block models


def _igraph(method: str, *arguments: Any) -> Peers:
    return {"igraph": lambda sample: partial(getattr(sample.igraph, method), *arguments)}


def _networkit(method: Any) -> Peers:
    return {"NetworKit": lambda sample: partial(lambda graph: method(graph).run(), sample.networkit)}


def _blocks(sample: Sample) -> Callable[[], object]:
    n_groups = sample.n_nodes // GROUP_SIZE
    matrix = np.where(np.eye(n_groups), P_IN, OUTSIDE_DEGREE / sample.n_nodes)
    return partial(igraph.Graph.SBM, matrix.tolist(), [GROUP_SIZE] * n_groups)


def _infomap(sample: Sample) -> Callable[[], object]:
    network = infomap.Network().add_links(sample.graph().edges)
    return partial(infomap.run, network, two_level=True, num_trials=10, num_threads=1)


def _distances(graph: Any) -> np.ndarray:
    return networkit.distance.APSP(graph).run().getDistances(asarray=True)


def _linkage(graph: Any) -> object:
    return hierarchy.linkage(squareform(_distances(graph), checks=False), "average")


def _silhouette(graph: Any, labels: np.ndarray) -> float:
    return metrics.silhouette_score(_distances(graph), labels, metric="precomputed")


def _spectral(sample: Sample) -> Callable[[], object]:
    return partial(
        cluster.spectral_clustering, sample.scipy, n_clusters=sample.n_groups, eigen_solver="lobpcg"
    )


def _compare(method: str, in_sklearn: Any = None) -> Peers:
    def by_igraph(sample: Sample) -> Callable[[], object]:
        return partial(igraph.compare_communities, *(each.tolist() for each in sample.labels), method)

    return {"igraph": by_igraph} | (_sklearn(in_sklearn) if in_sklearn else {})


def _sklearn(function: Any) -> Peers:
    return {"scikit-learn": lambda sample: partial(function, *sample.labels)}


def _networkit_partition(labels: np.ndarray) -> Any:
    return networkit.Partition(len(labels), labels.tolist())


def _networkit_quality(measure: Any) -> Peers:
    return {
        "NetworKit": lambda sample: partial(
            measure().getQuality, _networkit_partition(sample.labels[1]), sample.networkit
        )
    }


def _networkit_distance(measure: Any) -> Peers:
    return {
        "NetworKit": lambda sample: partial(
            measure().getDissimilarity, sample.networkit, *map(_networkit_partition, sample.labels)
        )
    }


def _leidenalg_quality(kind: Any) -> Peers:
    return {
        "leidenalg": lambda sample: partial(
            lambda graph, labels: kind(graph, labels).quality(), sample.igraph, sample.labels[1].tolist()
        )
    }


def _cdlib(function: Any) -> Peers:
    def prepare(sample: Sample) -> Callable[[], object]:
        groups = ([group.tolist() for group in cover.groups] for cover in sample.covers)
        return partial(function, *(NodeClustering(each, None, overlap=True) for each in groups))

    return {"CDlib": prepare}


def _reading(name: str, **readers: Any) -> tuple[str, Peers]:
    return name, {
        peer: lambda sample, read=read: partial(read, sample.file(name))  # type: ignore[misc]
        for peer, read in readers.items()
    }


def _networkit_reader(kind: Any, *settings: Any) -> Callable[[str], object]:
    return lambda path: kind(*settings).read(path)


_community, _graphio = networkit.community, networkit.graphio

GENERATORS: dict[str, Peers] = {
    "gn": {"igraph": _blocks},
    "sbm": {"igraph": _blocks},
    "random_graph": {
        "igraph": lambda sample: partial(igraph.Graph.Erdos_Renyi, sample.n_nodes, m=10 * sample.n_nodes),
        "NetworKit": lambda sample: (
            networkit.generators.ErdosRenyiGenerator(sample.n_nodes, 20 / sample.n_nodes).generate
        ),
    },
    "lfr": {"NetworKit": lambda sample: partial(networkit_lfr, sample.n_nodes, "S", MU)},
}
ALGORITHMS: dict[str, Peers] = {
    "surprise": {
        "leidenalg": lambda sample: partial(
            leidenalg.find_partition, sample.igraph, leidenalg.SurpriseVertexPartition, n_iterations=-1
        )
    },
    "infomap": {"infomap": _infomap},
    "leiden": _igraph("community_leiden", "modularity")
    | _networkit(partial(_community.ParallelLeiden, iterations=2)),
    "louvain": _igraph("community_multilevel") | _networkit(_community.PLM),
    "label_propagation": _igraph("community_label_propagation") | _networkit(_community.PLP),
    "fast_greedy": _igraph("community_fastgreedy"),
    "leading_eigenvector": _igraph("community_leading_eigenvector"),
    "walktrap": _igraph("community_walktrap"),
    "spinglass": _igraph("community_spinglass"),
    "edge_betweenness": _igraph("community_edge_betweenness"),
    "optimal": _igraph("community_optimal_modularity"),
    "spectral, told k": {"scikit-learn": _spectral},
    "linkage, told k": {"NetworKit and scipy": lambda sample: partial(_linkage, sample.networkit)},
    "clique_percolation": {
        "networkx": lambda sample: partial(
            lambda graph: list(networkx.community.k_clique_communities(graph, 4)), sample.networkx
        )
    },
}
MEASURES: dict[str, Peers] = {
    "vi": _compare("vi"),
    "nmi": _compare("nmi", metrics.normalized_mutual_info_score)
    | _networkit_distance(_community.NMIDistance),
    "ami": _sklearn(metrics.adjusted_mutual_info_score),
    "rand": _compare("rand", metrics.rand_score) | _networkit_distance(_community.NodeStructuralRandMeasure),
    "ari": _compare("adjusted_rand", metrics.adjusted_rand_score)
    | _networkit_distance(_community.AdjustedRandMeasure),
    "jaccard": _sklearn(metrics.cluster.pair_confusion_matrix)
    | _networkit_distance(_community.JaccardMeasure),
    "split_join": _compare("split-join"),
    "onmi of covers": _cdlib(evaluation.overlapping_normalized_mutual_information_MGH),
    "onmi_lfk of covers": _cdlib(evaluation.overlapping_normalized_mutual_information_LFK),
    "omega of covers": _cdlib(evaluation.omega),
    "asymptotic_surprise": _leidenalg_quality(leidenalg.SurpriseVertexPartition),
    "significance": _leidenalg_quality(leidenalg.SignificanceVertexPartition),
    "modularity": {"igraph": lambda sample: partial(sample.igraph.modularity, sample.labels[1].tolist())}
    | _networkit_quality(_community.Modularity),
    "coverage": _networkit_quality(_community.Coverage),
    "silhouette": {
        "NetworKit and scikit-learn": lambda sample: partial(_silhouette, sample.networkit, sample.labels[1])
    },
}
READERS: dict[str, Peers] = dict(
    [
        _reading(
            "edges.txt",
            igraph=partial(igraph.Graph.Read_Edgelist, directed=False),
            NetworKit=_networkit_reader(_graphio.EdgeListReader, "\t", 0),
        ),
        _reading(
            "names.txt",
            igraph=partial(igraph.Graph.Read_Ncol, directed=False),
            NetworKit=_networkit_reader(_graphio.EdgeListReader, " ", 0, "#", False),
        ),
        _reading("graph.gml", igraph=igraph.Graph.Read_GML),
        _reading("graph.graphml", igraph=igraph.Graph.Read_GraphML),
        _reading("graph.gexf", networkx=networkx.read_gexf),
        _reading("graph.net", igraph=igraph.Graph.Read_Pajek),
        _reading("graph.metis", NetworKit=_networkit_reader(_graphio.METISGraphReader)),
        _reading("graph.mtx", scipy=scipy.io.mmread),
    ]
)
READERS["networkx"] = {"igraph": lambda sample: partial(igraph.Graph.from_networkx, sample.networkx)}
READERS["pandas"] = {"igraph": lambda sample: partial(igraph.Graph.DataFrame, sample.pandas, directed=False)}

# These are timed against their authors' programs in another topic, which takes long.
ELSEWHERE = {
    "jerarca": "scluster uvcluster rcluster",
    "moves": "potts extremal tabu",
    "overlap": "link_clustering",
}
