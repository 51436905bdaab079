title: A patient in training and test, and a result that came back too late
problem: split-audit
given:
  assignments:
    fold:      [1, 1, 1, 1, 1]
    role:      [train, train, train, test, test]
    entity:    [p1, p2, p3, p1, p4]
    available: [2024-02-10, 2024-03-01, 2024-03-04, 2024-03-20, 2024-03-22]
    origin:    ['', '', '', 2024-03-01, 2024-03-01]
stated:
  clean: false
  leaked_entities: [p1]
  immature_entities: [p3]
  independent_entities: 2
