title: Two-day totals forecast from values that arrive a day late
problem: rolling-origin
given:
  series: [4, 6, 5, 9, 8, 10, 13, 12, 15]
  horizon: 2
  label: sum
  delay: 1
  origins: [4, 5, 7]
  forecaster: mean
  window: 3
stated:
  origins[5].trained_on: [2, 3, 4]
  origins[5].forecast: 2 * (6 + 5 + 9)/3 = 40/3
  origins[5].error: 23 - 40/3
  overlaps: [[4, 5]]
  fits: 3
  rmse: ~8.915
