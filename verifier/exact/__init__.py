"""Numbers that never round, and all that a step needs to compute with them.

>>> mean(each(lambda p, y: (p - y) ** 2, [rational("0.1"), HALF], [0, 1]))
Fraction(13, 100)
>>> sqrt(rational(2)) * sqrt(rational(8)) == 4
True
"""

from verifier.exact.arrays.sequences import Direction, Interval, Value, Vector, is_vector, scalars_of
from verifier.exact.arrays.vectors import Ranking, distance, dot, each, expectation, extremes, mean, normalized, total
from verifier.exact.limits import OverLimit, Undecided
from verifier.exact.linalg.matrices import Matrix
from verifier.exact.numbers.functions import exp, log, sqrt
from verifier.exact.numbers.rationals import HALF, ONE, ZERO, binary_value, rational
from verifier.exact.numbers.reals import Real
from verifier.exact.numbers.scalars import INF, Infinity, Scalar, Undefined, Varying, infinite
