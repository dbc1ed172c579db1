description: Open Girvan-Newman benchmark
seed: 2012
replicates: 10

benchmarks:
  gn:
    sweep:
      mu: {from: 0.1, to: 0.7, step: 0.05}      # the share of each node's edges that leave its group

algorithms: [infomap, louvain, leiden, scluster, surprise]

metrics: [ami, nmi, vi, surprise, modularity]
timeout: 10m
