title: Labelling a pool of eight, mostly where the risk looks high
problem: horvitz-thompson
given:
  values: [0, unknown, 1, unknown, unknown, 1, 1, 0]
  strata: [low, low, low, low, low, high, high, high]
  sample_sizes: {low: 2, high: 3}
  sample: [1, 3, 6, 7, 8]
stated:
  estimated_total: 1/(2/5) + 2 = 9/2
  estimated_mean: 9/16
  variance_estimate: 15/4
  mistake[unweighted].estimated_mean: 3/5
---
title: A stratum that is never labelled leaves a gap that no weight can fill
problem: horvitz-thompson
given:
  values: [unknown, unknown, unknown, unknown, unknown, 1, 1, 0]
  strata: [low, low, low, low, low, high, high, high]
  sample_sizes: {low: 0, high: 3}
  sample: [6, 7, 8]
stated:
  covered: false
  estimated_mean: undefined
  mean_range: [1/4, 7/8]
