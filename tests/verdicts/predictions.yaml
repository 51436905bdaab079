problem: classification
given: {rows: actual, confusion_counts: [[90, 10], [20, 80]]}
stated:
  counts: [[90, 20], [10, 80]]
  accuracy: 85%
  precision: 8/9
  recall: 0.8
  f1: 16/19
  kappa: 0.7
---
problem: classification
given: {rows: actual, confusion_counts: [[90, 10], [20, 80]]}
stated:
  precision: 0.8  # -> wrong transposed
---
title: A model that always says yes
problem: classification
given: {rows: actual, confusion_counts: [[0, 5], [0, 50]]}
stated:
  accuracy: 10/11
  npv: undefined
  mcc: undefined
---
title: A class that is never predicted
problem: classification
given: {records: {actual: [a, a, b, b, c], predicted: [a, a, b, a, b]}}
stated:
  by_class.f1: (4/5, 1/2, 0)
  macro.f1: 13/30
  macro.precision: undefined
---
problem: classification
given: {records: {actual: [a, a, b, b, c], predicted: [a, a, b, a, b]}, zero_division: 0}
stated:
  macro.precision: 7/18
---
title: Tied scores, in an order that matters to some libraries
problem: classification
given: {records: {actual: ['yes', 'no', 'yes', 'no', 'yes'], score: [0.6, 0.2, 0.9, 0.6, 0.2]}, positive: 'yes'}
stated:
  auc: 2/3
  average_precision: 34/45
---
problem: classification
given: {records: {actual: [1, 0, 0], probability: [0.8, 1, 0.25]}}
stated:
  log_loss: inf
---
problem: classification
given: {records: {actual: [1, 0, 0], probability: [0.8, 1, 0.25]}, clip: 0.01}
stated:
  log_loss: ~1.705332  # -> rounded
---
problem: regression
given: {records: {actual: [20, 24], predicted: [19, 20]}, history: [10, 14, 12, 18, 13, 19], season: 2}
stated:
  mae: 2.5
  mase: 5/4
  mape: 13/120
  r2: -9/8
---
problem: regression
given: {records: {actual: [0, 4, 0, 5], predicted: [2, 5, 1, 4]}}
stated:
  mape: undefined
---
problem: proportion
given: {successes: 0, trials: 12, z: 1.96}
stated:
  wald: (0, 0)
  wilson: (0, 2401/9901)
---
problem: paired-test
given: {first_only: 25, second_only: 15}
stated:
  corrected_statistic: 2.025
  corrected_p_value: ~0.154729  # -> rounded
