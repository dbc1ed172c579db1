extends: open_gn
description: Stochastic block model, four groups drifting into one

benchmarks:
  gn: false
  sbm:
    params: {nodes: 400, communities: 4, p_in: 0.15}
    sweep:
      p_out: {from: 0.01, to: 0.10, step: 0.01}
