"""Numbers that never round: rationals, infinity, enclosures, matrices and rational functions of symbols.

Code above this layer is annotated with `Fraction`. The other number types here have its operators, so one formula
serves them all.
"""
