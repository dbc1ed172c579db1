extends: open_gn
description: Open LFR benchmark, with small and with big communities

benchmarks:
  gn: false
  lfr_small:
    use: lfr
    params: {nodes: 1000, min_size: 10, max_size: 50}
    sweep: &mixing
      mu: {from: 0.1, to: 0.9, step: 0.1}
  lfr_big:
    use: lfr
    params: {nodes: 1000, min_size: 20, max_size: 100}
    sweep: *mixing
