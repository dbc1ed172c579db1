extends: open_gn
description: Open relaxed caveman benchmarks

benchmarks:
  gn: false
  broken_stick:
    use: rc
    params: {nodes: 512, communities: 16}
    sweep: &degraded
      degradation: {from: 10, to: 90, step: 10}
  rc75:
    use: rc
    params: {nodes: 512, communities: 16, pielou: 0.75, largest: 196}
    sweep: *degraded
  rc50:
    use: rc
    params: {nodes: 512, communities: 16, pielou: 0.50, largest: 354}
    sweep: *degraded
