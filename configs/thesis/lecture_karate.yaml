description: Eight methods on the weighted karate club (the igraph lecture)
seed: 2012

benchmarks:
  karate: {use: dataset, params: {name: karate}}

algorithms: [fast_greedy, leading_eigenvector, walktrap, louvain, label_propagation, spinglass, optimal, infomap]

metrics: [modularity, rand]
