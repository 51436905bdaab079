# A model that only remembers entities guesses on a new one. After a random split of rows it errs
# only if the test row's twin stayed out of training.
title: The memorizer's law
problem: memorizer
for_all: [0 <= r <= 1]
given: {records_per_entity: 2, train_probability: r}
stated:
  new_entity_error: 1/2
  row_split_error: (1 - r)/2
bounds:
  - 0 <= row_split_error <= new_entity_error
