description: The published methods, on a closed and an open benchmark
seed: 2012
replicates: 3

benchmarks:
  rc75:
    use: rc
    params: {nodes: 512, communities: 16, pielou: 0.75, largest: 196}
    sweep:
      conversion: {from: 0, to: 100, step: 10}
  lfr:
    params: {nodes: 1000}
    sweep:
      mu: {from: 0.1, to: 0.8, step: 0.1}

algorithms:
  scluster:
  uvcluster:
  infomap:
  louvain:
  fast_greedy:
  potts:
  extremal:
  tabu:
  saba:
  leiden:
  surprise:
  max_surprise:
    best_of: &all [scluster, uvcluster, infomap, louvain, fast_greedy, potts, extremal, tabu, saba, leiden, surprise]
    by: surprise
  max_modularity: {best_of: *all, by: modularity}
  min_description_length: {best_of: *all, by: description_length}

metrics: [ami, nmi, vi, surprise, modularity, description_length]
timeout: 10m
