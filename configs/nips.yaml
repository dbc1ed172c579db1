description: Tabu search and SABA on the NIPS 2014-2015 co-authorship network, with 20 communities
seed: 2012

benchmarks:
  nips: {use: dataset, params: {name: nips}}

algorithms:                       # the study's tuned values; it does not state k
  tabu: {params: {k: 20, neighbours: 89}, runs: 10}
  saba: {params: {k: 20, ant_share: 0.889, cooling: 0.889}, runs: 10}
  leiden: {runs: 10}              # free to choose k, so an upper mark

metrics: [modularity]
timeout: 10m
