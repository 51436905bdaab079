title: Did investment rise? Nested cross-validation over eleven firms
about:
  population: large US manufacturing firms, 1936 to 1954
  data: Grunfeld (1958), public domain, as reconstructed by Kleiber and Zeileis (2008)
  seed: none, since the folds follow the order of the file
problem: nested-cv
given:
  records: {file: firms.csv, columns: {entity: firm, y: invest_rose}}
  candidates:
    base_rate: {learner: frequency, smoothing: 1}
    by_value: {learner: frequency, smoothing: 1, features: [value_rose]}
  outer: 3
  inner: 2
stated:
  entities: 11
  fold[1].selected: by_value
  final.selected: by_value
  final.prediction: ~(0.450, 0.685)
  risk: ~0.2254
