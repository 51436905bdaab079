"""The beta and gamma distributions on our numbers. The arguments are constants, and are taken to be in range.

Every other distribution is one of these two in another variable. Each value is built in one way, from the tail that
lies away from the mean, so a far tail keeps its digits and equal chances have like terms.
"""

import operator
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial
from typing import Any

from flint import arb, fmpq

from verifier.exact import limits
from verifier.exact.limits import Undecided
from verifier.exact.numbers.digits import LONG_BITS
from verifier.exact.numbers.functions import exp, log, sqrt
from verifier.exact.numbers.rationals import HALF, ONE, ZERO, bit_size, from_flint, simplest_between, to_flint
from verifier.exact.numbers.reals import Real, combined, precision, real, value_of_terms
from verifier.exact.numbers.scalars import INF, Infinity, Operand, Scalar
from verifier.exact.numbers.tail_bounds import BETA, LOWER_GAMMA, UPPER_GAMMA
from verifier.exact.numbers.terms import Terms, call

_MOST_BITS = 320
"""The significant bits that are worked with. At more, arb takes seconds for one tail with large shapes."""
_SIMPLE_BITS = 64
"""A quantile is tested for being a fraction of up to this length."""


def beta_tail(odds: Scalar, a: Scalar, b: Scalar) -> Scalar:
    """The chance that X/(1 − X) is at most `odds`. One over that is the odds of 1 − X, whose shapes are b and a."""
    if isinstance(odds, Infinity) or odds == 0:
        return ONE if isinstance(odds, Infinity) else ZERO
    is_at_mean = _is_fraction(scaled := odds * b, a)
    if is_at_mean and _is_fraction(a, b):
        return HALF
    if _exceeds(a, b) if is_at_mean else _exceeds(scaled, a):
        return rest(beta_tail(1 / odds, b, a))
    if _is_whole(a) and _is_whole(b) and isinstance(odds, Fraction):
        x = odds / (1 + odds)
        exact = partial(beta_polynomial, to_flint(x), int(a), int(b))
        return fraction_or_bounds(beta_tail, BETA.bounds, (odds, a, b), exact, int(a + b - 1), x)
    return enclosed(beta_tail, BETA.bounds, (odds, a, b), _beta_in_other_terms)


def beta_polynomial(x: Any, a: int, b: int) -> Any:
    """The chance that X is at most x, for whole shapes, by plain arithmetic on any kind of number."""
    return x**a * _beta_series(x, a, b) if b <= a else 1 - beta_polynomial(1 - x, b, a)


def _beta_series(x: Any, a: Operand, b: int) -> Any:
    """For a whole b, the chance over xᵃ: the sum over j < b of (1 − x)ʲ a(a + 1)...(a + j − 1)/j! (DLMF 8.17.21)."""
    y = 1 - x
    return _series(lambda j: y * (a + j - 1) / j, 0, b)[0]


def _series(ratio: Callable[[int], Any], start: int, end: int) -> tuple[Any, Any]:
    """The sum and the last of the terms from `start` to before `end`, in units of the term before `start`.

    Term 0 is 1, and term j is `ratio(j)` times term j − 1. Working by halves keeps the long operations few.
    """
    if end - start == 1:
        term = ratio(start) if start else 1
        return term, term
    middle = (start + end) // 2
    (early, reached), (late, last) = _series(ratio, start, middle), _series(ratio, middle, end)
    return early + reached * late, reached * last


def _beta_in_other_terms(odds: Scalar, a: Scalar, b: Scalar) -> Scalar | None:
    """A closed form of `beta_tail`, or None. There is one if a shape is whole and the other a multiple of 1/2."""
    if (chance := _chance_behind(beta_quantile, odds, a, b)) is not None:
        return chance
    if not (_is_whole(2 * a) and _is_whole(2 * b) and _is_short_power(odds, a + b)):
        return None
    x = odds / (1 + odds)
    if _is_whole(b):
        return sqrt(x) ** int(2 * a) * _beta_series(x, a, int(b))  # type: ignore[no-any-return]
    return 1 - sqrt(1 - x) ** int(2 * b) * _beta_series(1 - x, b, int(a)) if _is_whole(a) else None


def beta_quantile(chance: Scalar, a: Scalar, b: Scalar) -> Scalar:
    """The odds at which `beta_tail` is this chance."""
    if chance == 0 or chance == 1:
        return ZERO if chance == 0 else INF
    if _is_fraction(a, b) and (a == 1 or _is_fraction(chance, HALF)):
        return chance / (1 - chance)
    if _exceeds(chance, HALF) or (_is_fraction(chance, HALF) and _exceeds(a, b)):
        return 1 / beta_quantile(1 - chance, b, a)
    return enclosed(beta_quantile, BETA.quantile, (chance, a, b), inverse=beta_tail)


def gamma_tail(x: Scalar, a: Scalar) -> Scalar:
    """The chance that X is at most x."""
    if isinstance(x, Infinity) or x == 0:
        return ONE if isinstance(x, Infinity) else ZERO
    if _exceeds(x, a):
        return rest(enclosed(_gamma_beyond, UPPER_GAMMA.bounds, (x, a), _gamma_beyond_in_other_terms))
    return enclosed(gamma_tail, LOWER_GAMMA.bounds, (x, a), _gamma_in_other_terms)


def _gamma_beyond(x: Scalar, a: Scalar) -> Scalar:
    return 1 - gamma_tail(x, a)


def _gamma_in_other_terms(x: Scalar, a: Scalar) -> Scalar | None:
    """For a whole shape, it is the chance that a Poisson count with the mean x reaches a (DLMF 8.4.10)."""
    if (chance := _chance_behind(gamma_quantile, x, a)) is not None:
        return chance
    is_finite_sum = _is_whole(a) and _is_short_power(x, a)
    return 1 - exp(-x) * _series(lambda j: x / j, 0, int(a))[0] if is_finite_sum else None


def _gamma_beyond_in_other_terms(x: Scalar, a: Scalar) -> Scalar | None:
    return None if (chance := _gamma_in_other_terms(x, a)) is None else 1 - chance


def gamma_quantile(chance: Scalar, a: Scalar) -> Scalar:
    if chance == 0 or chance == 1:
        return ZERO if chance == 0 else INF
    beyond, is_upper = 1 - chance, _exceeds(chance, HALF)

    def bounds(tail: arb, shape: arb) -> arb:
        if _is_fraction(a, HALF):  # the normal distribution, for which arb has its own inverses
            root = tail.erfcinv() if is_upper else tail.erfinv()
            return root * root
        return (UPPER_GAMMA if is_upper else LOWER_GAMMA).quantile(tail, shape)

    def exponential(*_: Scalar) -> Scalar | None:
        return -log(beyond) if _is_fraction(a, ONE) else None

    tail = beyond if is_upper else chance
    return enclosed(gamma_quantile, bounds, (chance, a), exponential, inverse=gamma_tail, inputs=(tail, a))


def fraction_or_bounds(
    function: Callable[..., Scalar],
    bounds: Callable[..., arb],
    arguments: Sequence[Scalar],
    exact: Callable[[], fmpq],
    degree: int,
    x: Fraction,
) -> Scalar:
    """A chance that is a polynomial in x with whole coefficients: put off if it is long, and only enclosed if huge."""
    if (length := degree * (x.denominator - 1).bit_length()) <= limits.LONG_VALUE:
        return from_flint(exact())
    number = enclosed(function, bounds, arguments)
    if length <= limits.TYPED_BITS.most:
        number = Real(number.ball, exact=exact)
        number.is_put_off = True
    return number


def enclosed(
    function: Callable[..., Scalar],
    bounds: Callable[..., arb],
    arguments: Sequence[Scalar],
    in_other_terms: Callable[..., Scalar | None] = lambda *_: None,
    *,
    inverse: Callable[..., Scalar] | None = None,
    inputs: Sequence[Scalar] = (),
) -> Real:
    """The value of `function` at the arguments, which `bounds` encloses from balls of them or of the `inputs`.

    The value equals what `in_other_terms` gives, or a simple fraction that `inverse` maps to the first argument.
    """

    def enclose(bits: int) -> arb:
        balls = [arb(to_flint(x)) if type(x) is Fraction else real(x).ball(bits) for x in inputs or arguments]
        if bits <= _MOST_BITS:
            return bounds(*balls)
        if all(type(x) is Fraction for x in arguments):
            return number.ball(_MOST_BITS)
        with precision(_MOST_BITS):  # tighter arguments may still give a tighter result
            return bounds(*balls)

    def terms() -> Terms:
        first, *others = plain = list(map(_fraction_if_possible, arguments))
        if any(x is not given for x, given in zip(plain, arguments, strict=True)):
            return real(function(*plain)).terms
        with suppress(Undecided):
            if (same := in_other_terms(*arguments)) is not None:
                return real(same).terms
            guess = simplest_between(*number.enclosure()) if inverse else ZERO
            if inverse and guess > 0 and bit_size(guess) <= _SIMPLE_BITS and inverse(guess, *others) == first:
                return real(guess).terms
        atoms = tuple(frozenset(call(None, real(x).terms)) for x in others)
        return call(_OfFirst(function, atoms, others), real(first).terms)

    depth = 1 + max(x.depth if isinstance(x, Real) else 0 for x in arguments)
    number: Real = Real(enclose, terms=terms, depth=depth)
    return number


@dataclass(frozen=True)
class _OfFirst:
    """A function of its first argument alone. Two are equal if their other arguments have like terms."""

    function: Callable[..., Scalar]
    atoms: tuple[object, ...]
    others: Sequence[Scalar] = field(compare=False)

    def __call__(self, first: Scalar) -> Scalar:
        return self.function(first, *self.others)


def _chance_behind(quantile: Callable[..., Scalar], x: Scalar, *shapes: Scalar) -> Scalar | None:
    """The chance of which x is the quantile, if its terms show that."""
    for atom in (atom for monomial in real(x).terms for atom, _ in monomial):
        if isinstance(atom.function, _OfFirst) and atom.function.function is quantile:
            for chance in (tail := value_of_terms(atom.argument), 1 - tail):
                if not real(quantile(chance, *shapes) - x).terms:
                    return chance
    return None


class _Linear(Real):
    """`shift + scale * base`. Short fractions go exactly into `shift` and `scale`, so 1 − (1 − tail) loses no digit."""

    def __init__(self, base: Real, scale: fmpq, shift: fmpq, depth: int) -> None:
        def plain() -> Real:
            return combined(operator.add, [base * from_flint(scale), from_flint(shift)])

        super().__init__(
            lambda bits: base.ball(bits) * scale + shift,
            height=lambda: plain().height,
            exact=(lambda: base.evaluated * scale + shift) if base.is_rational else None,
            terms=lambda: plain().terms,
            depth=depth + 1,
        )
        self._base, self._scale, self._shift, self.is_put_off = base, scale, shift, base.is_put_off

    def __add__(self, other: Operand) -> Scalar:
        if (number := _short(other)) is None:
            return super().__add__(other)
        return _Linear(self._base, self._scale, self._shift + number, self.depth)

    def __mul__(self, other: Operand) -> Scalar:
        if not (number := _short(other)):
            return super().__mul__(other)
        return _Linear(self._base, self._scale * number, self._shift * number, self.depth)


def _short(x: Operand) -> fmpq | None:
    return number if isinstance(x, int | Fraction) and (number := to_flint(x)).height_bits() <= LONG_BITS else None


def linear(chance: Scalar, scale: Fraction, shift: Fraction = ZERO) -> Scalar:
    if type(chance) is Real:
        return _Linear(chance, to_flint(scale), to_flint(shift), chance.depth)
    return chance * scale + shift if shift else chance * scale


def rest(chance: Scalar) -> Scalar:
    """One minus the chance, in a form that loses no digit of a tiny chance if it is subtracted from 1 again."""
    return linear(chance, -ONE, ONE)


def _fraction_if_possible(x: Scalar) -> Scalar:
    return x.simplified if isinstance(x, Real) and isinstance(x.simplified, Fraction) else x


def _exceeds(x: Scalar, y: Scalar) -> bool:
    """For a choice between two right formulas, where a tie that cannot be decided may go either way."""
    try:
        return x > y
    except Undecided:
        return False


def _is_fraction(x: Scalar, value: Scalar) -> bool:
    """Whether both are plain fractions, and equal. Unlike `==`, this never has to tighten an enclosure."""
    return type(x) is type(value) is Fraction and x == value


def _is_short_power(x: Scalar, degree: Scalar) -> bool:
    return degree <= limits.DEGREE.most and (not isinstance(x, Fraction) or degree * bit_size(x) <= limits.LONG_VALUE)


def _is_whole(x: Scalar) -> bool:
    return type(x) is Fraction and x.denominator == 1
