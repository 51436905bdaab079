# With the true density ratio as weights, and the test point's mass at infinity, conformal prediction
# covers at least as often as was asked.
title: Weighted coverage holds at every level
problem: conformal-coverage
for_all: [0 < c < 1]
given:
  source: [0.8, 0.2]
  target: [0.2, 0.8]
  scores: [0, 1]
  score_rates: [[0.9, 0.1], [0.1, 0.9]]
  size: 2
  coverage: c
bounds:
  - achieved >= coverage
---
title: Without the infinite atom it fails
problem: conformal-coverage
given:
  source: [0.8, 0.2]
  target: [0.2, 0.8]
  scores: [0, 1]
  score_rates: [[0.9, 0.1], [0.1, 0.9]]
  size: 2
  coverage: 70%
stated:
  achieved: 124919/125000
  mistake[no_infinite_atom].achieved: 74051/125000
bounds:
  - mistake[no_infinite_atom].achieved < coverage <= achieved
