title: Label shift, from its formulas alone
given:
  counts: [[80, 10], [20, 90]]
  target_counts: [31, 69]
define:
  class_sizes: counts^T @ (1, 1)
  C: {formula: 'counts / [class_sizes, class_sizes]', means: The chance of each prediction within each class}
  q: {formula: target_counts / sum(target_counts), means: The share of each prediction in the target}
  target_prior: {formula: inv(C) @ q, means: The class shares in the target, symbol: \pi_T}
  weights: {formula: target_prior * sum(counts) / class_sizes, symbol: w}
  risk: {formula: 'target_prior · (1 - (C[1, 1], C[2, 2]))', means: The error rate in the target, symbol: R}
mistakes:
  transposed: {lesson: The confusion matrix was transposed., define: {C: C^T}}
stated:
  target_prior: (0.3, 0.7)
  weights: (0.6, 1.4)
  risk: 0.13
  mistake[transposed].target_prior: (141/700, 521/700)
---
title: Covariate shift, from its formulas alone
given: {source: [0.8, 0.2], target: [0.2, 0.8], loss: [0.1, 0.9], target_share: 1/3}
define:
  posterior: target_share * target / (target_share * target + (1 - target_share) * source)
  prior_factor: (1 - target_share) / target_share
  weights: {formula: prior_factor * posterior / (1 - posterior), symbol: w}
  source_risk: {formula: source · loss, symbol: R_S}
  target_risk: {formula: sum(source * weights * loss), symbol: R_T}
mistakes:
  no_prior_factor: {lesson: The odds were taken for the weights., define: {prior_factor: 1}}
stated:
  posterior: (1/9, 2/3)
  weights: (1/4, 4)
  source_risk: 0.26
  target_risk: 0.74
  mistake[no_prior_factor].target_risk: 0.37
