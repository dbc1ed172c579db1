extends: closed_rc75
description: Closed RC50 benchmark

benchmarks:
  rc75: false
  rc50:                           # one clique holds 69% of the nodes
    use: rc
    params: {nodes: 512, communities: 16, pielou: 0.50, largest: 354}
    sweep:
      conversion: {from: 0, to: 100, step: 1}
