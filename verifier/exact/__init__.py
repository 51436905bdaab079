"""Numbers that never round, and all that a step needs to compute with them.

>>> mean(each(lambda p, y: (p - y) ** 2, [rational("0.1"), HALF], [0, 1]))
Fraction(13, 100)
>>> sqrt(rational(2)) * sqrt(rational(8)) == 4
True
"""

from verifier.exact.arrays.groups import (
    Groups,
    counted,
    counts_of,
    cross_counted,
    distinct_rows,
    factorized,
    members,
    representatives,
    without,
    zipped,
)
from verifier.exact.arrays.neighbours import neighbourhoods, within_reach
from verifier.exact.arrays.order import ascending, extremes
from verifier.exact.arrays.points import Gram, OnDemand, Points, RunningGram, gram, side_by_side
from verifier.exact.arrays.rows import (
    broadcast,
    bulk,
    concatenated,
    counts_below,
    greater,
    largest_positions,
    lesser,
    merged,
    picked,
    rounded_entries,
    rows_where,
)
from verifier.exact.arrays.sequences import (
    Direction,
    Interval,
    Picked,
    Positions,
    Value,
    Vector,
    View,
    distinct,
    gathered,
    is_vector,
    scalars_of,
    settled,
)
from verifier.exact.arrays.texts import as_bytes, distinct_cells, numbers_at_once, split_at_once, taken, worded_rows
from verifier.exact.arrays.vectors import (
    Ranking,
    as_numbers,
    distance,
    dot,
    each,
    expectation,
    is_rational,
    mean,
    normalized,
    over_one_denominator,
    prepared,
    ranks,
    running_totals,
    sparse_total,
    total,
    worked_through,
)
from verifier.exact.limits import OverLimit, Undecided
from verifier.exact.linalg.matrices import Matrix
from verifier.exact.numbers.functions import PI, E, exp, log, log_base, power, root, sqrt
from verifier.exact.numbers.rationals import HALF, ONE, ZERO, binary_value, rational
from verifier.exact.numbers.reals import Real
from verifier.exact.numbers.scalars import INF, Infinity, Operand, Scalar, Undefined, Varying, as_fraction, infinite
