extends: thesis_real
description: Open LFR and RC benchmarks of up to 1,000 nodes (thesis, figures 3.1 and 3.2)
replicates: 10                    # the thesis has 100

benchmarks:
  cyc2008: false
  football: false
  karate: false
  lfr_1000s:
    use: lfr
    params: &small {nodes: 1000, min_size: 10, max_size: 50}
    sweep: &mixing
      mu: {from: 0.1, to: 0.9, step: 0.1}
  lfr_1000b:
    use: lfr
    params: &big {nodes: 1000, min_size: 20, max_size: 100}
    sweep: *mixing
  rc:                             # sizes by broken stick
    params: {nodes: 512, communities: 16}
    sweep:
      degradation: {from: 10, to: 90, step: 10}
  # The controls. Rewiring every edge leaves a random graph, and a truth that its edges ignore.
  random_1000s: {use: lfr, params: *small, sweep: {rewiring: [100]}}
  random_1000b: {use: lfr, params: *big, sweep: {rewiring: [100]}}
  random_rc:                      # about the mean degree of `rc` at each degradation
    use: random_graph
    params: {nodes: 512, communities: 16}
    sweep:
      mean_degree: {from: 6, to: 54, step: 6}
