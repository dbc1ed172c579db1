extends: thesis_paths_5000
description: Closed benchmark from a random graph of the size of the LFR network (thesis, figure 4.4)

benchmarks:
  lfr: {random_start: true}
