benchmarks:
  friends:
    use: file
    params:
      path: ../../friends.tsv
      truth: ../../truth.tsv
    sweep:
      conversion:
      - 0
      - 100
  gn:
    params:
      mu: 0.1
  agm:
    params:
      groups:
      - - 0
        - 1
        - 2
        - 3
      - - 3
        - 4
        - 5
        - 6
      nodes: 8
      p_in: 1
algorithms:
  louvain:
    grid:
      resolution:
      - 1
      - 2
  scluster:
    runs: 2
    by: surprise
  clique_percolation: null
  best:
    best_of:
    - louvain
    - scluster
    by: modularity
  fails:
    use: ../../own.py:fails
metrics:
- omega
- nmi
name: sample
description: ''
seed: 0
replicates: 1
tolerance: 0.02
