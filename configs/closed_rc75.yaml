description: Closed RC75 benchmark
seed: 2012
replicates: 1                     # independent conversion paths

benchmarks:
  rc75:                           # 16 cliques of uneven size, turned step by step into 16 others
    use: rc
    params: {nodes: 512, communities: 16, pielou: 0.75, largest: 196}
    sweep:
      conversion: {from: 0, to: 100, step: 1}

algorithms:
  infomap:
  scluster: {cut: surprise}
  max_surprise: {best_of: [infomap, scluster], by: surprise}

metrics: [vi, nmi, surprise, modularity]
timeout: 10m
