extends: thesis_real
description: Closed LFR benchmarks of 5,000 nodes (thesis, figure 3.3)
replicates: 2                     # the thesis has 100

benchmarks:
  cyc2008: false
  football: false
  karate: false
  lfr_5000b:
    use: lfr
    params: {nodes: 5000, mu: 0.1, min_size: 20, max_size: 100}
    sweep: &converted
      conversion: {from: 0, to: 100, step: 10}
  lfr_5000s: {use: lfr, params: {nodes: 5000, mu: 0.1, min_size: 10, max_size: 50}, sweep: *converted}
