# Weights that were fitted independently are fixed numbers, but not the right ones. They lose at most
# the total variation between the target and the reweighted source.
title: Any weight for the second stratum keeps the guarantee
problem: conformal-coverage
for_all: [w > 0]
given:
  source: [0.8, 0.2]
  target: [0.2, 0.8]
  scores: [0, 1]
  score_rates: [[0.9, 0.1], [0.1, 0.9]]
  size: 2
  coverage: 70%
  weights: [1, w]
bounds:
  - achieved >= coverage - total_variation
---
title: Independently fitted weights can under-cover
problem: conformal-coverage
given:
  source: [0.9, 0.1]
  target: [0.2, 0.8]
  scores: [0, 1]
  score_rates: [[0.9, 0.1], [0.1, 0.9]]
  size: 20
  coverage: 70%
  weights: [1, 1.2]
stated:
  total_variation: 58/85
  achieved: ~0.449
bounds:
  - guarantee <= achieved < coverage
