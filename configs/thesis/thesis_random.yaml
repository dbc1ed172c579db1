extends: closed_random
description: Closed benchmarks from random graphs of the sizes of GN, RC75 and RC50 (thesis, figure 4.4)
replicates: 5                     # the thesis has one path
timeout: none

benchmarks:
  random_rc50:
    use: rc
    params: {nodes: 512, communities: 16, pielou: 0.50, largest: 354}
    random_start: true
    sweep:
      conversion: {from: 0, to: 100, step: 1}
