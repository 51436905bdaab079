# The bias from estimated weights is at most the source mean of |ŵ − w|, times the largest loss.
title: The bias bound holds for any losses and any estimate of the second posterior
problem: covariate-shift
for_all: [0 <= a <= 1, 0 <= b <= 1, 0 <= e < 1]
given:
  source: [0.8, 0.2]
  target: [0.2, 0.8]
  loss: [a, b]
  target_share: 1/3
  estimated_posterior: [1/10, e]
stated:
  target_risk: (a + 4b)/5
bounds:
  - abs(estimated.bias) <= estimated.bias_bound
