extends: closed_rc75
description: Closed GN, RC75 and RC50 benchmarks (thesis, figures 4.1 to 4.3)
replicates: 5                     # the thesis has one path
timeout: none

benchmarks:
  gn:
    params: {mu: 0}
    sweep: &converted
      conversion: {from: 0, to: 100, step: 1}
  rc50:
    use: rc
    params: {nodes: 512, communities: 16, pielou: 0.50, largest: 354}
    sweep: *converted
