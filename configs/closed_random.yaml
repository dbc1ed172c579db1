extends: closed_rc75
description: Closed benchmarks that start from random graphs

benchmarks:                       # each has the nodes and edge count of the network that it is named after
  rc75: false
  random_gn:
    use: gn
    params: {mu: 0}
    random_start: true
    sweep: &converted
      conversion: {from: 0, to: 100, step: 1}
  random_rc75:
    use: rc
    params: {nodes: 512, communities: 16, pielou: 0.75, largest: 196}
    random_start: true
    sweep: *converted
