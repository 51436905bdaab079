# Twelve entities have two identical records each. Choose between a pooled and a binned frequency,
# calibrate the winner on entities of its own, and estimate the risk of doing all that.
title: Nested evaluation of twelve repeated entities
about:
  population: new entities like A to L
  seed: none, since the folds follow the alphabet
problem: nested-cv
given:
  records:
    entity: [A, B, C, D, E, F, G, H, I, J, K, L]
    x:      [0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1]
    y:      [1, 1, 1, 1, 0, 1, 1, 1, 0, 1, 0, 1]
    count:  [2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2]
  candidates:
    pooled: {learner: frequency, smoothing: 1}
    binned: {learner: frequency, smoothing: 1, features: [x]}
  calibration: shrink
  outer: 3
  inner: 2
stated:
  fold[1].test: [A, B, C, D]
  fold[1].inner_loss: (1/4, 2/9)
  fold[1].selected: binned
  fold[1].base: [E, F, G, H]
  fold[1].calibration: [I, J, K, L]
  fold[1].base_prediction: (1/2, 3/4)
  fold[1].shrinkage: 1
  fold[1].losses: (1/4, 1/16, 1/4, 1/16)

  fold[2].test: [E, F, G, H]
  fold[2].inner_loss: (9/32, 5/18)
  fold[2].selected: binned
  fold[2].base_prediction: (3/4, 3/4)
  fold[2].shrinkage: 0
  fold[2].losses: (1/4, 1/4, 1/4, 1/4)

  fold[3].test: [I, J, K, L]
  fold[3].inner_loss: (7/32, 2/9)
  fold[3].selected: pooled
  fold[3].base_prediction: (5/6, 5/6)
  fold[3].shrinkage: 3/4
  fold[3].losses: (9/16, 1/16, 9/16, 1/16)

  risk: (5/32 + 1/4 + 5/16)/3 = 23/96

  count.base_fits: 15
  count.calibrations: 15
  count.inner_predictions: 48
  count.outer_predictions: 12
  count.calibration_predictions: 36
  final.base: [A, B, C, D, E, F]
  final.calibration: [G, H, I, J, K, L]
  final.count.base_fits: 5
  final.count.calibrations: 5
  total_fits: 40
---
title: Splitting rows lets a memorizer recognise the entity
problem: memorizer
given: {records_per_entity: 2, train_probability: 3/4}
stated:
  new_entity_error: 1/2
  row_split_error: (1 - 3/4)/2 = 1/8
---
title: Equal entities and equal rows choose different winners
problem: group-risk
given:
  sizes: [1, 1, 8]
  losses: {first: [0, 0, 1], second: [1/2, 1/2, 1/4]}
stated:
  by_entity.risk: (1/3, 5/12)
  by_entity.selected: first
  by_row.risk: (4/5, 3/10)
  by_row.selected: second
