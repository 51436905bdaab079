title: Three bins, with forecasts on their edges
problem: calibration
given:
  records:
    probability: [0, 0.2, 1/3, 0.5, 0.6, 2/3, 0.9, 1]
    y:           [0, 0,   1,   0,   1,   1,   1,   0]
  bins: 3
stated:
  bin_size: (3, 3, 2)
  bin_frequency: (1/3, 2/3, 1/2)
  ece: 1/5
  brier: ~0.2519
bounds:
  - brier == reliability - resolution + uncertainty + within_bin
  - ece <= mce
