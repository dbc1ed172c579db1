extends: thesis_open_5000
description: Whether a higher Surprise means a partition nearer the truth, at 5,000 nodes

benchmarks:
  random_5000s: false
  random_5000b: false

algorithms:
  leiden:
  surprise:
  one_community:
  min_description_length:
    best_of: [uvcluster, scluster, infomap, potts, louvain, extremal, leiden, surprise, one_community]
    by: description_length
