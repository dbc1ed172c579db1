description: Four igraph methods on a stochastic block model (the igraph lecture)
seed: 2012
replicates: 100

benchmarks:
  sbm:
    params: {nodes: 100, p_in: [0.05, 0.1, 0.2, 0.4], p_out: 0.05}

algorithms: [fast_greedy, leading_eigenvector, walktrap, louvain]

metrics: [rand, ami, modularity]
