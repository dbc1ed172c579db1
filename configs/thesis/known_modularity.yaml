description: Modularity on well-known networks, without their weights
seed: 2012

benchmarks:
  karate: {use: dataset, params: {name: karate}, weighted: false}
  lesmis: {use: dataset, params: {name: lesmis}, weighted: false}
  football: {use: dataset, params: {name: football}}

algorithms:
  extremal: {runs: 10}
  leiden: {params: {iterations: null}, runs: 10}

metrics: [modularity]
