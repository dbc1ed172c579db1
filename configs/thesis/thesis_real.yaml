description: The best partitions of three real networks by Surprise and by modularity (thesis, figure 3.5)
seed: 2012

benchmarks:
  cyc2008: {use: dataset, params: {name: cyc2008}}
  football: {use: dataset, params: {name: football}}
  karate: {use: dataset, params: {name: karate}, weighted: false}

algorithms:                       # the pool of chapter 3, at its defaults
  uvcluster:
  scluster:
  infomap:
  potts:
  louvain: {cut: surprise}
  extremal:
  max_surprise:
    best_of: &pool [uvcluster, scluster, infomap, potts, louvain, extremal]
    by: surprise
  max_modularity: {best_of: *pool, by: modularity}

metrics: [nmi, ami, surprise, modularity, description_length]
