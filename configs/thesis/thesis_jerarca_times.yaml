description: Jerarca's running times on two protein networks (thesis, chapter 2)
seed: 2012

benchmarks:
  cyc2008: {use: dataset, params: {name: cyc2008}}    # benchmark B
  yeast: {use: dataset, params: {name: yeast}}        # benchmark C

algorithms: [scluster, uvcluster, rcluster]           # ten iterations for each node

metrics: [surprise]
