extends: closed_rc75
description: Closed benchmark of the college football network
replicates: 10

benchmarks:
  rc75: false
  football:                       # the conferences are the initial partition
    use: dataset
    params: {name: football}
    sweep:
      conversion: {from: 0, to: 100, step: 2}
