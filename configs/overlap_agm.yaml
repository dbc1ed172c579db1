extends: overlap_lfr
description: Affiliation graph model, whose overlaps are denser than the rest

benchmarks:
  lfr: false
  agm:
    params: {nodes: 500, communities: 10, p_in: 0.3}
    sweep:
      overlapping_nodes: {from: 0, to: 250, step: 50}
