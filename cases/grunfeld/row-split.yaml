title: Holding out every third row leaks every firm
problem: split-audit
given:
  assignments: {file: row-split.csv, columns: {entity: firm}}
stated:
  clean: false
  independent_entities: 11
  training_overlap: 1
