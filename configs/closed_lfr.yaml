extends: closed_rc75
description: Closed LFR benchmark, 5,000 nodes in small communities

benchmarks:
  rc75: false
  lfr:
    params: {nodes: 5000, mu: 0.1, min_size: 10, max_size: 50}
    sweep:
      conversion: {from: 0, to: 100, step: 1}
