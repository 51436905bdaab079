# Each entity's 25 rows are copies, so there are four observations, not a hundred.
title: Rows of one entity are not independent
problem: group-risk
given:
  records:
    entity: [A, B, C, D]
    model:  [0, 0, 1, 1]
    count:  [25, 25, 25, 25]
stated:
  by_entity.squared_standard_error: 1/12
  by_row.squared_standard_error: 1/396
bounds:
  - by_entity.standard_error > 5 * by_row.standard_error
