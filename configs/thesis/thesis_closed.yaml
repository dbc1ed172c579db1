extends: thesis_real
description: Closed LFR and RC benchmarks of up to 1,000 nodes (thesis, figures 3.3 and 3.4)
replicates: 5                     # the thesis has 100

benchmarks:
  cyc2008: false
  football: false
  karate: false
  lfr_1000b:
    use: lfr
    params: {nodes: 1000, mu: 0.1, min_size: 20, max_size: 100}
    sweep: &converted
      conversion: {from: 0, to: 100, step: 10}
  lfr_1000s: {use: lfr, params: {nodes: 1000, mu: 0.1, min_size: 10, max_size: 50}, sweep: *converted}
  rc100: {use: rc, params: {nodes: 512, communities: 16, pielou: 1}, sweep: *converted}
  rc85: {use: rc, params: {nodes: 512, communities: 16, pielou: 0.85}, sweep: *converted}
  rc70: {use: rc, params: {nodes: 512, communities: 16, pielou: 0.70}, sweep: *converted}
