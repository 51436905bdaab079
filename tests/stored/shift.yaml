# The two strata swap their shares and keep their error rates. A domain classifier is trained on a
# mix that is one third target, and its fitted posterior is a little off.
title: Correcting the risk when the mix of inputs changes
about:
  assumption: the error rate within each stratum is unchanged
  weights: the odds of a domain classifier
problem: covariate-shift
given:
  source: [0.8, 0.2]
  target: [0.2, 0.8]
  loss: [0.1, 0.9]
  target_share: 1/3
  estimated_posterior: [1/10, 3/5]
stated:
  posterior: (1/9, 2/3)
  prior_factor: 2
  weights: (1/4, 4)
  target_risk: 0.74
  mistake[no_prior_factor].target_risk: 0.37
  estimated.weights: (2/9, 3)
  estimated.risk: 251/450
  estimated.bias: -41/225
