title: Under label shift, the right class weights make the source match the target
problem: mmd
given:
  source: {x: [0, 1, 1, 2], y: [0, 0, 1, 1]}
  target: {x: [0, 1, 2], count: [1, 4, 3]}
  weights: [1/2, 3/2]
  kernel: gaussian
  bandwidth: 1
stated:
  mmd_squared: 0
---
title: Without them it does not
problem: mmd
given:
  source: {x: [0, 1, 1, 2], y: [0, 0, 1, 1]}
  target: {x: [0, 1, 2], count: [1, 4, 3]}
  kernel: gaussian
  bandwidth: 1
stated:
  mmd_squared: ~0.027021
bounds:
  - 0.027 < mmd_squared < (1 - exp(-3))/32
