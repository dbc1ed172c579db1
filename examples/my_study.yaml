description: The resolution limit

benchmarks:
  ring:
    use: my_study.py:ring
    sweep: {cliques: [8, 16, 32, 64, 128]}

algorithms: [louvain, infomap]

metrics:
  - {use: "my_study.py:count_error", higher_is_better: false}
  - ami
