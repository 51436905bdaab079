# A frozen predictor says 0 for 80 of 100 negatives and 10 of 100 positives in the source, and for
# 31 of 100 unlabelled inputs in the target. A missed positive costs 5, and a false alarm 1.
title: Recovering the class shares of an unlabelled target
about:
  assumption: the inputs within each class are unchanged
problem: label-shift
given:
  rows: predicted
  confusion_counts: [[80, 10], [20, 90]]
  target_counts: [31, 69]
  cost: [[0, 5], [1, 0]]
  posterior: [0.4, 0.6]
  confidence: 95%
stated:
  confusion: [[0.8, 0.1], [0.2, 0.9]]
  target_rates: (0.31, 0.69)
  target_prior: (0.3, 0.7)
  source_prior: (0.5, 0.5)
  weights: (0.6, 1.4)
  risk: 0.13
  cost_risk: 0.41
  corrected_posterior[1]: 7/9
---
title: An invertible matrix can still be unstable
problem: label-shift
given:
  rows: predicted
  confusion_rates: [[0.51, 0.49], [0.49, 0.51]]
  target_rates: [0.496, 0.504]
  perturbed: {target_rates: [0.498, 0.502]}
stated:
  target_prior[1]: 0.7
  perturbed.target_prior[1]: 0.6
  sensitivity: 50
---
title: Equal columns identify nothing, whatever a pseudoinverse returns
problem: label-shift
given:
  rows: predicted
  confusion_rates: [[1/2, 1/2], [1/2, 1/2]]
  target_rates: [1/2, 1/2]
stated:
  identifiable: false
  target_prior: undefined
  prior_range[1]: [0, 1]
  mistake[pseudoinverse].target_prior: (1/2, 1/2)
