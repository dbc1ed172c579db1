extends: nips
description: The grid searches of the tabu and SABA study, on the NIPS network with 20 communities
timeout: none

algorithms:
  # The study gives each grid's size and best point, from which these values are inferred.
  saba_grid:
    use: saba
    params: {k: 20}
    grid:
      ant_share: [0.001, 0.111, 0.222, 0.333, 0.444, 0.556, 0.667, 0.778, 0.889, 1.0]
      cooling: [0.0, 0.111, 0.222, 0.333, 0.444, 0.556, 0.667, 0.778, 0.889, 1.0]
    runs: 3
    by: modularity
  tabu_coarse:
    use: tabu
    params: {k: 20}
    grid: {neighbours: {from: 1, to: 1837, step: 204}}
    runs: 3
    by: modularity
  tabu_fine:
    use: tabu
    params: {k: 20}
    grid: {neighbours: {from: 1, to: 199, step: 22}}
    runs: 3
    by: modularity
