# An error in the target's prediction rates is magnified by at most the sensitivity ‖C⁻¹‖₁.
title: The perturbation bound, with the matrix and the rates both off
problem: label-shift
for_all: [-0.1 <= e <= 0.1]
given:
  rows: predicted
  confusion_rates: [[0.8, 0.1], [0.2, 0.9]]
  target_rates: [0.31, 0.69]
  perturbed:
    confusion_rates: [[0.8 - e, 0.1], [0.2 + e, 0.9]]
    target_rates: [0.31 + e, 0.69 - e]
bounds:
  - perturbed.change <= perturbed.bound
---
title: The bound is attained, however close the columns are
problem: label-shift
for_all: [0 < d <= 1/2, 0 <= e <= 1/2]
given:
  rows: predicted
  confusion_rates: [[1/2 + d, 1/2 - d], [1/2 - d, 1/2 + d]]
  target_rates: [1/2, 1/2]
  perturbed: {target_rates: [1/2 + e, 1/2 - e]}
stated:
  sensitivity: 1/(2d)
  perturbed.change: e/d
bounds:
  - perturbed.change == perturbed.bound
