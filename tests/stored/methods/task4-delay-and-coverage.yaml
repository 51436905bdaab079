title: Forecasting three days ahead, with labels two days late
problem: rolling-origin
given: {horizon: 3, delay: 2, origin: 10}
stated:
  last_trainable: 5
---
title: Forecasting a two-day total, with each day one day late
problem: rolling-origin
given: {horizon: 2, label: sum, delay: 1, origin: 6}
stated:
  maturity_lag: 3
  last_trainable: 3
---
title: A weighted conformal interval for 70% coverage
problem: conformal
given:
  calibration: {score: [0.1, 0.2, 0.4, 0.8], weight: [4, 2, 1, 1]}
  test_weight: 2
  coverage: 70%
  prediction: 2
stated:
  total_mass: 10
  cumulative_mass: (0.4, 0.6, 0.7, 0.8)
  threshold: 0.4
  interval: [1.6, 2.4]
---
title: With twice the test weight, no finite score is enough
problem: conformal
given:
  calibration: {score: [0.1, 0.2, 0.4, 0.8], weight: [4, 2, 1, 1]}
  test_weight: 4
  coverage: 70%
stated:
  finite_mass: 8/12
  threshold: inf
bounds:
  - finite_mass < coverage
