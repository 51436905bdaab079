# Equal inner and outer scores do not show that there is no selection bias. They coincide on the data
# of task 1, and come apart when one label changes.
title: The best inner score happens to equal the outer risk
problem: nested-cv
given:
  records:
    entity: [A, B, C, D, E, F, G, H, I, J, K, L]
    x:      [0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1]
    y:      [1, 1, 1, 1, 0, 1, 1, 1, 0, 1, 0, 1]
  candidates:
    pooled: {learner: frequency, smoothing: 1}
    binned: {learner: frequency, smoothing: 1, features: [x]}
  calibration: shrink
  outer: 3
  inner: 2
stated:
  best_inner_risk: 23/96
  risk: 23/96
---
title: With the label of B changed, the best inner score is too good
problem: nested-cv
given:
  records:
    entity: [A, B, C, D, E, F, G, H, I, J, K, L]
    x:      [0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1]
    y:      [1, 0, 1, 1, 0, 1, 1, 1, 0, 1, 0, 1]
  candidates:
    pooled: {learner: frequency, smoothing: 1}
    binned: {learner: frequency, smoothing: 1, features: [x]}
  calibration: shrink
  outer: 3
  inner: 2
stated:
  best_inner_risk: 13/54
  risk: 233/864
bounds:
  - best_inner_risk < risk
---
title: Columns that each sum to one do not make a matrix invertible
problem: label-shift
given:
  rows: predicted
  confusion_rates: [[0.7, 0.7], [0.3, 0.3]]
  target_rates: [0.7, 0.3]
stated:
  determinant: 0
  rank: 1
  inverse: undefined
  sensitivity: inf
