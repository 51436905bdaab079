# Time 1 is 1935, so origin 10 is 1944. Each year's figure is published a year late.
title: Forecasting General Motors' investment a year ahead
problem: rolling-origin
given:
  series: {file: general-motors.csv, columns: {value: invest}}
  horizon: 1
  delay: 1
  origins: [10, 11, 12, 13, 14, 15, 16, 17, 18, 19]
  forecaster: drift
stated:
  origins[10].known_until: 9
  rmse: ~257.5
  mistake[ignored_delay].rmse: ~149.3
bounds:
  - mistake[ignored_delay].rmse < rmse
