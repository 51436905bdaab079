# Under label shift each calibration point weighs what its class does, and so does the test point
# under each label that it might have.
title: A conformal prediction set with label-shift weights
problem: conformal
given:
  calibration:
    score: [0.1, 0.2, 0.3, 0.5, 0.6, 0.7]
    label: [well, flu, well, flu, well, well]
  label_weights: {well: 1/2, flu: 2}
  label_scores: {well: 0.65, flu: 0.65}
  coverage: 70%
stated:
  label_thresholds: (0.5, 0.7)
  prediction_set: [flu]
