extends: closed_rc75
description: Closed Girvan-Newman benchmark

benchmarks:
  rc75: false
  gn:                             # four groups of 32, with no edge between them at the start
    params: {mu: 0}
    sweep:
      conversion: {from: 0, to: 100, step: 1}
