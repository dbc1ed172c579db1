extends: thesis_open
description: Whether a higher Surprise means a partition nearer the truth, with newer methods

benchmarks:
  random_1000s: false
  random_1000b: false
  random_rc: false
  gn:
    sweep:
      mu: {from: 0.1, to: 0.7, step: 0.075}

algorithms:
  leiden:
  surprise:
  one_community:                  # description length may answer that there is nothing to find
  min_description_length:
    best_of: [uvcluster, scluster, infomap, potts, louvain, extremal, leiden, surprise, one_community]
    by: description_length
