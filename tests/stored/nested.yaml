problem: nested-cv
given:
  candidates:
    pooled: {learner: frequency, smoothing: 1}
    binned: {learner: frequency, smoothing: 1, features: [x]}
  records:
    entity: [A, A, B, C, D, D, E, F, G, H]
    x: [0, 0, 1, 0, 1, 1, 0, 1, 0, 1]
    y: [0, 0, 1, 0, 1, 1, 1, 1, 0, 1]
  outer: 2
  inner: 2
stated:
  fold[1].inner_loss: (9/32, 5/18)
  fold[1].selected: binned
  risk: 11/64
  total_fits: 15
