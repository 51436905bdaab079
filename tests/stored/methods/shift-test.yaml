title: Did the share of positive predictions change?
problem: shift-test
given: {source_counts: [16, 4], target_counts: [8, 12]}
stated:
  pearson: 20/3
  degrees: 1
  pearson_p_value: ~0.0098
  p_value: ~0.0225
---
title: The same question for soft scores, with a tie
problem: shift-test
given: {source_scores: [0.1, 0.2, 0.2, 0.6], target_scores: [0.2, 0.7, 0.8, 0.9]}
stated:
  ks: 3/4
  p_value: 1/7
