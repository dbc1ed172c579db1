description: Jerarca's twelve analyses of benchmark A (thesis, chapter 2)
seed: 2012
replicates: 20

benchmarks:
  benchmark_a:                    # 16 cliques of 32
    use: rc
    params: {nodes: 512, communities: 16, pielou: 1}
    sweep:
      degradation: {from: 0, to: 40, step: 10}

algorithms:                       # the two cuts of a tree share one run
  scluster_upgma_s: {use: scluster, params: &upgma {iterations: 5000, tree: upgma}, cut: surprise}
  scluster_upgma_q: {use: scluster, params: *upgma, cut: modularity}
  scluster_nj_s: {use: scluster, params: &nj {iterations: 5000, tree: nj}, cut: surprise}
  scluster_nj_q: {use: scluster, params: *nj, cut: modularity}
  uvcluster_upgma_s: {use: uvcluster, params: *upgma, cut: surprise}
  uvcluster_upgma_q: {use: uvcluster, params: *upgma, cut: modularity}
  uvcluster_nj_s: {use: uvcluster, params: *nj, cut: surprise}
  uvcluster_nj_q: {use: uvcluster, params: *nj, cut: modularity}
  rcluster_upgma_s: {use: rcluster, params: *upgma, cut: surprise}
  rcluster_upgma_q: {use: rcluster, params: *upgma, cut: modularity}
  rcluster_nj_s: {use: rcluster, params: *nj, cut: surprise}
  rcluster_nj_q: {use: rcluster, params: *nj, cut: modularity}

metrics: [nmi, split_join, surprise, modularity]
