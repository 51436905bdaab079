# Flu is rare in summer and common in winter, while the chance of a cough given flu stays the same.
title: A summer model of flu, corrected for winter
problem: bbse
given:
  train:      {cough: [0, 1, 0, 1], fever: [0, 0, 0, 0], y: [0, 0, 1, 1], count: [72, 8, 4, 16]}
  validation: {cough: [0, 1, 0, 1], fever: [0, 0, 0, 0], y: [0, 0, 1, 1], count: [72, 8, 4, 16]}
  target:     {cough: [0, 1], fever: [0, 0], count: [48, 52]}
  candidates:
    by_fever: {learner: frequency, features: [fever]}
    by_cough: {learner: frequency, features: [cough]}
  delta: 0.01
stated:
  selected: by_cough
  before: (1/19, 2/3)
  gated: false
  shift.target_prior: (0.4, 0.6)
  weights: (1/2, 3)
  assumption.mmd_squared: 0
  after: (1/4, 12/13)
bounds:
  - test.p_value < 0.001
