"""The zeros of a formula with logarithms and exponentials, on an open interval of its one symbol.

Between two zeros of a function lies one of its derivative. So the top storey of a formula is made to stand alone and
is differentiated away, until a polynomial in the symbol is left. On the way back, each function is monotone between
the zeros of the next, and its signs at the ends of those pieces say which of them hold a zero.

The arguments of logarithms and roots are positive on the interval, and no divisor is 0. So every formula is analytic
there, and one that is 0 on a part of the interval is 0 on all of it.
"""

from fractions import Fraction
from itertools import groupby, pairwise

from flint import arb, fmpq, fmpq_mpoly

from verifier.exact import limits
from verifier.exact.numbers.rationals import HALF, ZERO, bit_size, from_flint, simplest_between, to_flint
from verifier.exact.numbers.reals import FIRST_BITS, Real, precision, real
from verifier.exact.numbers.roots import real_roots
from verifier.exact.numbers.scalars import Scalar, sign
from verifier.exact.symbolic.series import Expansion, TooShort, called
from verifier.exact.symbolic.subregions import Between, Subregion, univariate
from verifier.exact.symbolic.towers import RING, FunctionName, OutOfReach, Ratio, layers, positions_in

Zeros = list[Scalar] | None
"""In ascending order, or None for a function that is 0 throughout."""

_MOST_WORK = limits.SEARCH_WORK.most // 4
"""The rest of a claim's budget is left for subdivision, which takes over where this method fails."""
_LENGTHS = (1, 3, 6, 12)
"""The numbers of terms with which an expansion is tried, until one of its terms does not cancel."""
_FARTHEST_BITS = 1024
"""A zero is sought towards an end of its interval with steps down to 2 to the minus this power."""
_FINEST_BITS = 4 * FIRST_BITS
"""The enclosure of a zero with no closed form is tightened no further."""
_WORKING_BITS = 4 * _FINEST_BITS
"""The precision at which signs are taken while such an enclosure is tightened."""
_GUESS_BITS = FIRST_BITS - 16
"""A fraction in the enclosure of a zero is tested for being that zero only if it is shorter than this."""

# The work that each kind of step is charged, which its caller scales by the size of the formula.
_SIGN_WORK, _ROOTS_WORK, _DERIVATIVE_WORK, _CROSSING_WORK = 300, 100, 100, 5_000
_FACTORING_WORK, _FACTORING_TERM_WORK = 200, 20


class TowerFunctions:
    """The polynomials of a tower, as functions on a subregion that has one variable."""

    def __init__(self, subregion: Subregion) -> None:
        self.tower, self.budget = subregion.tower, subregion.budget
        self.extent = subregion.extents[subregion.variables[0]]

    def spend(self, work: int) -> None:
        if self.budget.spent_on_zeros > _MOST_WORK:
            raise OutOfReach
        self.budget.spent_on_zeros += work
        self.budget.spend(work)

    def value(self, polynomial: fmpq_mpoly, point: Scalar) -> Scalar:
        return self.tower.value(polynomial, point, lambda number: number, called)  # type: ignore[no-any-return]

    def sign_at(self, formula: Ratio, point: Scalar) -> int:
        """No enclosure shows that a value is 0, so the zeros that have been found are looked up first."""
        self.spend(_SIGN_WORK * (len(formula.top) + len(formula.bottom)))
        size, factors = formula.top.factor()
        for factor, _ in factors:
            for low, high, zeros in self.tower.zeros.get(str(factor), []):
                is_known_zero = low < point < high if zeros is None else any(zero is point for zero in zeros)
                if is_known_zero:
                    return 0
        result = sign(from_flint(size)) * sign(self.value(formula.bottom, point))
        for factor, power in factors:
            result *= sign(self.value(factor, point)) ** int(power)
        return result

    def zeros(self, polynomial: fmpq_mpoly, interval: Between) -> Zeros:
        if polynomial.is_zero():
            return None
        self.spend(_FACTORING_WORK + _FACTORING_TERM_WORK * len(polynomial) * int(polynomial.total_degree()))
        found: list[Scalar] = []
        for factor, _ in polynomial.factor()[1]:
            if (zeros := self._remembered(factor, interval)) is None:
                return None
            found += zeros
        return _in_order(found)

    def _remembered(self, factor: fmpq_mpoly, interval: Between) -> Zeros:
        """A zero with no closed form must be found only once, since two copies of it cannot be shown to be equal."""
        known = self.tower.zeros.setdefault(str(factor), [])
        for low, high, zeros in known:
            if low <= interval.low and interval.high <= high:
                return None if zeros is None else [zero for zero in zeros if interval.low < zero < interval.high]
        zeros = self._of_factor(factor, interval)
        known.append((interval.low, interval.high, zeros))
        return zeros

    def _of_factor(self, factor: fmpq_mpoly, interval: Between) -> Zeros:
        storeys, positions = self.tower.storeys, positions_in(factor)
        if not any(storeys[position].varies for position in positions):
            return [] if self.sign_at(Ratio(factor), interval.sample) else None
        top = max(positions, key=lambda position: (storeys[position].height, position))
        if top == 0:
            self.spend(_ROOTS_WORK * int(factor.total_degree()) ** 2)
            return [root for root in real_roots(univariate(factor, 0)) if interval.low < root < interval.high]
        if len(factor) == 1 and storeys[top].function != "log":
            return []  # It is an exponential or a root alone, and those are positive.
        if storeys[top].function == "sqrt":
            return self._by_squaring(factor, top, interval)
        return self._by_differentiating(factor, top, interval)

    def _by_squaring(self, factor: fmpq_mpoly, top: int, interval: Between) -> Zeros:
        """a + b√c is 0 just where a² = b²c and a and b do not have one strict sign."""
        c = self.tower.storeys[top].argument
        a = b = Ratio.of(0)
        for layer in reversed(layers(factor, top)):
            a, b = b * c + Ratio(layer), a

        def vanishes(point: Scalar) -> bool:
            return self.sign_at(a, point) * self.sign_at(b, point) <= 0

        if (points := self.zeros((a * a - b * b * c).top, interval)) is not None:
            return list(filter(vanishes, points))
        # Here b√c equals `a` throughout or `−a` throughout, as both are analytic. A point where a ≠ 0 tells which.
        points = self.zeros(a.top, interval)
        return None if points is None or vanishes(_point_avoiding(points, interval)) else points

    def _by_differentiating(self, factor: fmpq_mpoly, top: int, interval: Between) -> Zeros:
        """The function f is a polynomial in its top storey t, and is divided by one of its coefficients, a.

        For an exponential, a is that of t⁰, and (f/a)′ is a multiple of t. Otherwise a is that of the highest power,
        which (f/a)′ then lacks, as t′ has no t in it. Either way the factors of (f/a)′ have a lower degree in t.
        """
        coefficients = layers(factor, top)
        power = 0 if self.tower.storeys[top].function == "exp" else len(coefficients) - 1
        f, a = Ratio(factor), Ratio(coefficients[power])
        if (poles := self.zeros(a.top, interval)) is None:
            return self.zeros(factor - a.top * RING.gen(top) ** power, interval)
        self.spend(_DERIVATIVE_WORK * len(factor) * len(a.top))
        if (turns := self.zeros((self.tower.slope(f) * a - f * self.tower.slope(a)).top, interval)) is None:
            # f is a constant times a. A point where a is not 0 tells whether the constant is 0.
            return poles if self.sign_at(f, _point_avoiding(poles, interval)) else None

        # Between two neighbouring cuts, a keeps its sign and f/a is strictly monotone. So f has one zero there if its
        # signs just inside the two ends differ, and none if they agree.
        cuts = _in_order(poles + turns)
        signs = [self.sign_at(f, cut) for cut in cuts]
        ends = [(interval.low, 0), *zip(cuts, signs, strict=True), (interval.high, 0)]
        zeros = [cut for cut, at_cut in zip(cuts, signs, strict=True) if not at_cut]
        for (low, at_low), (high, at_high) in pairwise(ends):
            first, last = at_low or self._sign_near(factor, low, 1), at_high or self._sign_near(factor, high, -1)
            if first != last:
                zeros.append(self._crossing(factor, Between(low, high), first))
        return sorted(zeros)

    def _sign_near(self, factor: fmpq_mpoly, end: Scalar, inwards: int) -> int:
        """The sign just inside an end of an interval. `inwards` is 1 at the lower end and −1 at the upper."""
        for length in _LENGTHS:
            blank = Expansion([], None, length, self.spend)
            try:
                return int(self.tower.value(factor, blank.symbol(end, inwards), blank.constant, _by_name).sign())
            except TooShort:
                continue
        raise OutOfReach

    def _crossing(self, factor: fmpq_mpoly, piece: Between, first: int) -> Scalar:
        """The one zero of a function that has the sign `first` before it, and the other sign after it."""
        if (solved := self._solved(Ratio(factor), ZERO)) is not None:
            return solved
        inner: Scalar = piece.sample
        if not (at_inner := self.sign_at(Ratio(factor), inner)):
            return inner
        # Step towards the end on whose side the zero lies, until the sign changes.
        side, bits = int(at_inner == first), 1
        while (at_outer := self.sign_at(Ratio(factor), outer := piece.near_ends(HALF**bits)[side])) == at_inner:
            inner, bits = outer, 2 * bits
            if bits > _FARTHEST_BITS:
                raise OutOfReach
        if not at_outer:
            return outer
        self.spend(_CROSSING_WORK * (4 + len(factor)))
        zero = _Crossing(self, factor, sorted([inner, outer]), first)
        low, high = zero.enclosure()
        guess = simplest_between(low, high)
        is_likely = bit_size(guess) < _GUESS_BITS and piece.low < guess < piece.high
        return guess if is_likely and not self.sign_at(Ratio(factor), guess) else zero

    def _solved(self, formula: Ratio, target: Scalar) -> Scalar | None:
        """The point where the formula takes a value that it is known to take, if undoing each step leads to it."""
        storeys = self.tower.storeys
        position, *others = (i for i in positions_in(formula.top, formula.bottom) if storeys[i].varies)
        parts = [layers(part, position) for part in (formula.top, formula.bottom)]
        if others or max(map(len, parts)) > 2:
            return None
        # (a + bt)/(c + dt) = y gives (b − yd) t = yc − a. The four coefficients are the same at every point.
        (a, b), (c, d) = ([*(self.value(layer, ZERO) for layer in part), ZERO][:2] for part in parts)
        if b - target * d == 0:
            return None
        value, storey = (target * c - a) / (b - target * d), storeys[position]
        if storey.function is None:
            return value.simplified if isinstance(value, Real) else value
        if storey.function == "sqrt":
            return self._solved(storey.argument, value * value)
        return self._solved(storey.argument, called("exp" if storey.function == "log" else "log", value))


class _Crossing(Real):
    """The one zero between two fractions. Its enclosure stops tightening early, so that a tie costs little."""

    def __init__(self, functions: TowerFunctions, factor: fmpq_mpoly, ends: list[Scalar], first: int) -> None:
        self._tower, self._factor, self._first = functions.tower, factor, first
        self._low, self._high = (real(end).evaluated for end in ends)
        super().__init__(self._narrowed)

    def _narrowed(self, bits: int) -> arb:
        bits = min(bits, _FINEST_BITS)
        for _ in range(bits + _FARTHEST_BITS):
            if (width := self._high - self._low) * 2**bits < abs(self._low):
                break
            # The middle may be the zero itself, at which no sign shows.
            if not any(self._move_end_to(self._low + width / parts) for parts in (2, 3)):
                break
        return arb(self._low).union(arb(self._high))

    def _move_end_to(self, point: fmpq) -> bool:
        """Move to this point the end that has its sign. False if the sign there cannot be told."""
        with precision(_WORKING_BITS):
            ball = self._first * self._tower.value(self._factor, arb(point), _as_ball, _by_name)
        if ball > 0:
            self._low = point
        elif ball < 0:
            self._high = point
        return bool(ball > 0 or ball < 0)


def _as_ball(number: Fraction | Real) -> arb:
    return number.ball(_WORKING_BITS) if isinstance(number, Real) else arb(to_flint(number))


def _by_name(function: FunctionName, value: arb | Expansion) -> object:
    return getattr(value, function)()


def _in_order(points: list[Scalar]) -> list[Scalar]:
    return [point for point, _ in groupby(sorted(points))]


def _point_avoiding(points: list[Scalar], interval: Between) -> Fraction:
    """A point of the interval that is none of these."""
    return Between(interval.low, [*points, interval.high][0]).sample
