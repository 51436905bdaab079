"""The laws of logarithms, exponentials and roots, for the ties that collecting like terms leaves open.

A number is rewritten as a sum of products of factors, so that equal numbers mostly come out alike:

- The fractions under logarithms and roots are split over one coprime base, so log 12 is 2 log 2 + log 3.
- The logarithm of a product of positive factors is a sum, and the exponential of a sum is a product.
- √x is exp(log(x)/2), and exp(c log x) is x to the power c, which may be a fraction.
- Brackets are multiplied out, and those that divide are cancelled or brought to a common denominator.

Each step keeps the value, so nothing rests on the factors being independent. Numbers that come out unlike are not
called unequal: only their bounds can show that. The steps need two things to stay true. A factor with a negative power
is not 0, and a factor that is under a logarithm or has a fractional power is positive.
"""

import math
import operator
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from fractions import Fraction
from functools import cached_property, reduce

from flint import fmpq, fmpz

from verifier.exact import limits
from verifier.exact.limits import Undecided
from verifier.exact.numbers.coprime import over_coprime_base
from verifier.exact.numbers.functions import exp, log, power, sqrt
from verifier.exact.numbers.rationals import ZERO, from_flint, to_flint
from verifier.exact.numbers.reals import FIRST_BITS, Real, combined, real
from verifier.exact.numbers.scalars import Scalar
from verifier.exact.numbers.terms import Atom, ScalarFunction, Terms, without_brackets

Power = int | Fraction
Powers = list[tuple["Factor", Power]]
Product = frozenset[tuple["Factor", Power]]
Sum = dict[Product, fmpq]
"""The coefficient of each product, which is never 0."""

_UNIT = fmpq(1)
_ONE: Sum = {frozenset(): _UNIT}
_ROUNDS = 3
"""A round may find new fractions under a logarithm, as in log(log 9/log 3). The next has them in its base."""
_QUOTIENT_TERMS = 16
"""A long division that has not come out after so many terms is given up."""
_NUMERATOR_TERMS = 5_000
"""A common denominator is given up when its numerator could grow past this."""
_BITS_PER_WORK, _FACTORS_PER_WORK = 256, 4
"""The bits of a coefficient, and the factors of a product, that count as one more term against the limit on work."""


class Factor:
    """A function of a sum, or with no function, a sum in brackets or a whole number. Equal only to itself."""

    def __init__(self, function: ScalarFunction | None, argument: Sum) -> None:
        self.function, self.argument = function, argument
        self.depth: int = 1 + max((factor.depth for product in argument for factor, _ in product), default=0)
        self.is_whole = function is None and self.depth == 1
        self.is_brackets = function is None and self.depth > 1
        self._inner = _value(argument)
        self.value = function(self._inner) if function else self._inner
        self._powers: dict[Power, Scalar] = {1: self.value}

    def raised(self, exponent: Power) -> Scalar:
        """Each power is cached, so that a root counts once in a `Height`'s degree, however many terms have it."""
        if exponent not in self._powers:
            is_exp = self.function is exp
            self._powers[exponent] = exp(self._inner * exponent) if is_exp else power(self.value, exponent)
        return self._powers[exponent]

    @cached_property
    def sign(self) -> int:
        """The factor's sign, or 0 if its first bounds do not show it."""
        ball = real(self.value).ball(FIRST_BITS)
        return 1 if self.function is exp else (ball > 0) - (ball < 0)

    @cached_property
    def weight(self) -> int:
        """An arbitrary number that is the same in every run, by which products are ordered for long division."""
        return hash((float(real(self.value)),))


def rewritten(terms: Terms) -> Scalar:
    """The value of the terms, in the form that the laws give it. Raises `Undecided` if that is too much work."""
    terms = without_brackets(terms)
    arguments = _arguments(terms)
    single_terms = (inner for atom, inner in arguments.items() if atom.function in (log, sqrt) and len(inner) == 1)
    numbers = {part for term in single_terms for size in term.values() for part in (abs(size.p), size.q)}
    for _ in range(_ROUNDS):
        rewriting = _Rewriting(numbers)
        result = rewriting.of(terms, arguments)
        if not any(result) or rewriting.numbers == numbers:
            break
        numbers = rewriting.numbers
    return _value(result)


def _arguments(terms: Terms) -> dict[Atom, Terms]:
    """The argument of each atom at any depth of the terms, with the innermost atoms first."""
    found: dict[Atom, Terms] = {}
    waiting, work = [terms], 0
    while waiting:
        for atom in {atom for monomial in waiting.pop() for atom, _ in monomial if atom not in found}:
            found[atom] = without_brackets(atom.argument)
            waiting.append(found[atom])
            limits.IDENTITY_WORK.check(work := work + len(found[atom]))
    return dict(sorted(found.items(), key=lambda pair: pair[0].depth))


class _Rewriting:
    """One round, over the coprime base of some whole numbers."""

    def __init__(self, numbers: set[fmpz]) -> None:
        self.numbers = set(numbers)
        self._over_base = over_coprime_base(numbers)
        self._factors: dict[object, Factor] = {}
        self._atoms: dict[Atom, Sum] = {}
        self._inverses: dict[Atom, Sum] = {}
        self._work = 0

    def of(self, terms: Terms, arguments: dict[Atom, Terms]) -> Sum:
        for atom, argument in arguments.items():
            self._atoms[atom] = self._call(atom.function, self._sum(argument))
        result = self._over_one_denominator(self._sum(terms))
        return {} if self._is_log_of_one(result) else result

    def _spend(self, work: int) -> None:
        self._work += work
        limits.IDENTITY_WORK.check(self._work)

    def _factor(self, function: ScalarFunction | None, argument: Sum) -> Factor:
        key = function, frozenset((product, size.p, size.q) for product, size in argument.items())
        if key not in self._factors:
            self._factors[key] = Factor(function, argument)
        return self._factors[key]

    def _sum(self, terms: Terms) -> Sum:
        parts = []
        for monomial, size in terms.items():
            factors = [self._raised(self._atoms[a] if k > 0 else self._inverse(a), abs(k)) for a, k in monomial]
            parts.append((reduce(self._times, sorted(factors, key=len)) if factors else _ONE, size))
        return self._cancelled(self._added(parts))

    def _inverse(self, atom: Atom) -> Sum:
        """Only a number that is not 0 is ever divided by, so none of its factors is 0."""
        if atom not in self._inverses:
            size, powers = self._factored(self._atoms[atom])
            self._inverses[atom] = self._opened(1 / size, _inverted(powers))
        return self._inverses[atom]

    def _call(self, function: ScalarFunction | None, argument: Sum) -> Sum:
        if function is None:
            return argument
        if function is exp:
            return self._exp(argument)
        argument = self._over_one_denominator(argument)
        if function is log and argument:
            return self._log(argument)
        if function is sqrt and argument:
            return self._exp(self._added([(self._log(argument), _UNIT / 2)]))
        factor = self._factor(function, argument)
        return self._added([(_ONE, to_flint(factor.value))]) if isinstance(factor.value, Fraction) else _alone(factor)

    def _log(self, positive: Sum) -> Sum:
        size, powers = self._factored(positive)
        if size < 0 or any(factor.sign <= 0 for factor, _ in powers):
            size, powers = _UNIT, [(self._factor(None, positive), 1)]
        for number, direction in ((size.p, 1), (size.q, -1)):
            if number > 1:
                self.numbers.add(number)
                for member, times in self._over_base.get(number, {number: 1}).items():
                    powers.append((self._factor(None, {frozenset(): fmpq(member)}), direction * times))
        return self._added(
            (factor.argument if factor.function is exp else _alone(self._factor(log, _alone(factor))), to_flint(times))
            for factor, times in powers
        )

    def _exp(self, terms: Sum) -> Sum:
        powers = (
            (_under_log(product) or self._factor(exp, {product: _UNIT}), from_flint(size))
            for product, size in terms.items()
        )
        return self._opened(_UNIT, powers)

    def _is_log_of_one(self, terms: Sum) -> bool:
        """Sums have no coprime base. But log(√2 + 1) + log(√2 − 1) is 0, since its exponential multiplies out to 1."""
        factors = list(map(_under_log, terms))
        if all(factors) and any(factor.is_brackets for factor in factors if factor):
            whole = self._added([(terms, 1 / _content(terms))])
            with suppress(Undecided):
                limits.DEGREE.check(int(sum(map(abs, whole.values()))))
                return not self._over_one_denominator(self._added([(self._exp(whole), _UNIT), (_ONE, -_UNIT)]))
        return False

    def _factored(self, terms: Sum) -> tuple[fmpq, Powers]:
        """A sum that is not 0 as one term. What its terms share is taken out, so multiples have the same brackets."""
        if len(terms) == 1:
            ((product, size),) = terms.items()
            return size, list(product)
        powers: dict[Factor, list[Power]] = defaultdict(list)
        for product in terms:
            for factor, exponent in product:
                powers[factor].append(exponent)
        # An exponential is taken out even if some terms lack it, so that 1 + 1/e has the brackets of e + 1.
        shared: dict[Factor, Power] = {}
        for factor, exponents in powers.items():
            is_in_all = len(exponents) == len(terms)
            least = min(exponents) if is_in_all else min(0, *exponents)
            if (is_in_all or factor.function is exp) and least and factor.sign:
                shared[factor] = least
        size = _content(terms)
        brackets = self._factor(None, self._times(terms, {frozenset(_inverted(shared.items())): 1 / size}))
        if brackets.sign < 0:
            size, brackets = -size, self._factor(None, self._added([(brackets.argument, -_UNIT)]))
        return size, [*shared.items(), (brackets, 1)]

    def _added(self, parts: Iterable[tuple[Sum, fmpq]]) -> Sum:
        total: Sum = defaultdict(fmpq)
        for terms, times in parts:
            for product, size in terms.items():
                total[product] += size * times
                self._spend(1 + total[product].height_bits() // _BITS_PER_WORK)
        return {product: size for product, size in total.items() if size}

    def _times(self, left: Sum, right: Sum) -> Sum:
        return self._added((self._opened(x, (*a, *b)), y) for a, x in left.items() for b, y in right.items())

    def _raised(self, terms: Sum, exponent: int) -> Sum:
        if exponent == 1:
            return terms
        limits.EXPONENT.check(exponent)
        root = self._raised(terms, exponent // 2)
        square = self._times(root, root)
        return self._times(square, terms) if exponent % 2 else square

    def _opened(self, size: fmpq, factors: Iterable[tuple[Factor, Power]]) -> Sum:
        """One term, with the whole powers of whole numbers and the positive ones of brackets multiplied out."""
        powers: dict[Factor, Power] = defaultdict(int)
        for factor, exponent in factors:
            powers[factor] += exponent
        self._spend(len(powers) // _FACTORS_PER_WORK)
        sums = []
        for factor, exponent in powers.items():
            if factor.is_whole and (whole := math.floor(exponent)):
                (number,) = factor.argument.values()
                limits.TYPED_BITS.check(number.height_bits() * abs(whole))
                size *= number**whole
                limits.TYPED_WORK.check(size.height_bits())
                powers[factor] -= whole
            elif factor.is_brackets and (whole := math.floor(exponent)) > 0:
                sums.append(self._raised(factor.argument, whole))
                powers[factor] -= whole
        return reduce(self._times, sums, {frozenset(pair for pair in powers.items() if pair[1]): size})

    def _over_one_denominator(self, terms: Sum) -> Sum:
        """The outermost brackets are cleared first, since opening them may bring more denominators."""
        top, bottom = terms, _ONE
        while denominators := {factor for product in top for factor, _ in _denominators(product)}:
            brackets = max(denominators, key=_nesting_order)
            if len(top) * len(brackets.argument) > _NUMERATOR_TERMS:
                return terms
            top, bottom = self._times(top, _alone(brackets)), self._times(bottom, _alone(brackets, -1))
        return terms if top is terms else self._cancelled(self._times(top, bottom))

    def _cancelled(self, terms: Sum) -> Sum:
        """The same sum, with each denominator cancelled that exactly divides the terms that stand over it."""
        while True:
            over: dict[tuple[Factor, Power], list[Product]] = defaultdict(list)
            for product in terms:
                for denominator in _denominators(product):
                    over[denominator].append(product)
            rest, quotients = dict(terms), []
            for brackets, exponent in sorted(over, key=lambda pair: (_nesting_order(pair[0]), -pair[1]), reverse=True):
                part = {product: rest[product] for product in over[brackets, exponent] if product in rest}
                if len(part) >= len(brackets.argument) and (quotient := self._quotient(part, brackets)):
                    quotients.append(quotient)
                    for product in part:
                        del rest[product]
            if not quotients:
                return terms
            terms = self._added((part, _UNIT) for part in (rest, *quotients))

    def _quotient(self, terms: Sum, brackets: Factor) -> Sum | None:
        """The same terms with one division by the brackets carried out, if it leaves nothing over."""
        lead = max(brackets.argument, key=_weight)
        if not all(factor.sign for factor, _ in lead):
            return None
        # At every step, the terms are equal to the quotient so far plus the rest over the brackets.
        rest = self._times(terms, _alone(brackets))
        quotient: list[tuple[Sum, fmpq]] = []
        while rest:
            if len(quotient) == _QUOTIENT_TERMS:
                return None
            first = max(rest, key=_weight)
            step = self._opened(rest[first] / brackets.argument[lead], (*first, *_inverted(lead)))
            quotient.append((step, _UNIT))
            rest = self._added([(rest, _UNIT), (self._times(step, brackets.argument), -_UNIT)])
        return self._added(quotient)


def _alone(factor: Factor, exponent: int = 1) -> Sum:
    return {frozenset({(factor, exponent)}): _UNIT}


def _inverted(powers: Iterable[tuple[Factor, Power]]) -> Powers:
    return [(factor, -exponent) for factor, exponent in powers]


def _under_log(product: Product) -> Factor | None:
    """x, if the product is just log x. Every logarithm here is that of one factor."""
    if len(product) != 1:
        return None
    ((factor, exponent),) = product
    if factor.function is not log or exponent != 1:
        return None
    (((inner, _),),) = factor.argument
    return inner


def _denominators(product: Product) -> Powers:
    return [(factor, exponent) for factor, exponent in product if factor.is_brackets and exponent < 0]


def _content(terms: Sum) -> fmpq:
    """The greatest fraction of which each coefficient is a whole multiple."""
    tops, bottoms = zip(*((size.p, size.q) for size in terms.values()), strict=True)
    return fmpq(reduce(fmpz.gcd, tops, fmpz(0)), reduce(fmpz.lcm, bottoms))


def _nesting_order(factor: Factor) -> tuple[int, int]:
    return factor.depth, factor.weight


def _weight(product: Product) -> Power:
    return sum(factor.weight * exponent for factor, exponent in product)


def _value(terms: Sum) -> Scalar:
    parts = []
    for product, size in terms.items():
        factors = [factor.raised(exponent) for factor, exponent in product]
        parts.append(_joined(operator.mul, factors if factors and size == 1 else [from_flint(size), *factors]))
    return _joined(operator.add, parts) if parts else ZERO


def _joined(operation: Callable[[Scalar, Scalar], Scalar], parts: list[Scalar]) -> Scalar:
    is_enclosed = len(parts) > 1 and any(isinstance(part, Real) for part in parts)
    return combined(operation, parts) if is_enclosed else reduce(operation, parts)
