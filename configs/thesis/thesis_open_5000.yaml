extends: thesis_real
description: Open LFR benchmarks of 5,000 nodes (thesis, figures 3.1 and 3.2)
replicates: 2                     # the thesis has 100

benchmarks:
  cyc2008: false
  football: false
  karate: false
  lfr_5000s:
    use: lfr
    params: &small {nodes: 5000, min_size: 10, max_size: 50}
    sweep: &mixing
      mu: {from: 0.1, to: 0.9, step: 0.1}
  lfr_5000b:
    use: lfr
    params: &big {nodes: 5000, min_size: 20, max_size: 100}
    sweep: *mixing
  random_5000s: {use: lfr, params: *small, sweep: {rewiring: [100]}}
  random_5000b: {use: lfr, params: *big, sweep: {rewiring: [100]}}
