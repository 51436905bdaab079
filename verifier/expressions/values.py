"""A value as an expression that reads back as the same value, or as `~` and a right rounding of it."""

from collections.abc import Sequence
from fractions import Fraction

from flint import fmpq_mpoly

from verifier.exact import Infinity, Interval, Real, Scalar, Undefined, Varying, is_vector
from verifier.exact.numbers.digits import (
    LONG_BITS,
    decimal_places,
    decimal_text,
    fraction_text,
    is_long,
    leading_digits,
)
from verifier.exact.numbers.rationals import from_flint
from verifier.exact.numbers.roots import Root
from verifier.exact.symbolic.rational_functions import RationalFunction
from verifier.exact.symbolic.surds import Surd
from verifier.expressions.printers import plain
from verifier.expressions.tree import Node, negative, operation


def expression_of(
    value: object, *, most: int | None = None, digits: int = 12, bits: int | None = LONG_BITS, places: int = 0
) -> Node:
    """Each vector is cut short after `most` entries, and a fraction of more than `bits` is rounded to `digits`.

    A number that has an exact decimal of at most `places` places is written as that decimal.
    """
    if is_vector(value):
        shown = range(len(value))[:most]
        entries = [expression_of(value[i], most=most, digits=digits, bits=bits, places=places) for i in shown]
        if len(shown) < len(value):
            entries.append(Node("name", text=f"… {len(value) - len(shown):,} more"))
        is_tuple = len(value) > 1 and not isinstance(value[0], Sequence) and not isinstance(value, Interval)
        return Node("vector", tuple(entries), "(" if is_tuple else "[")
    return _single_value(value, digits, bits, places)


def _single_value(value: object, digits: int, bits: int | None, places: int) -> Node:
    if isinstance(value, RationalFunction) and not value.subregion.free:
        value = value.enclosed()
    if isinstance(value, Varying):
        return _formula(value)
    if isinstance(value, Real) and value.is_rational and bits is None:
        value = value.fraction()
    if isinstance(value, Real) and value.short_fraction is not None:
        value = value.short_fraction
    if isinstance(value, Real) or (isinstance(value, Fraction) and bits and is_long(value, bits)):
        return Node("rounded", (decimal(leading_digits(value, digits)),))
    if isinstance(value, int | Fraction) and not isinstance(value, bool):
        needed = decimal_places(Fraction(value)) if places else None
        return decimal(decimal_text(Fraction(value), needed)) if needed and needed <= places else _fraction(value)
    if isinstance(value, Undefined):
        return Node("name", text="undefined")
    if isinstance(value, Infinity) and value < 0:
        return negative(Node("name", text="inf"))
    return Node("name", text=str(value).lower() if isinstance(value, bool) else str(value))


def value_text(value: object, *, most: int | None = None, digits: int = 12, bits: int | None = LONG_BITS) -> str:
    """A value as a user would type it.

    >>> value_text((Fraction(1, 4), Fraction(1, 3) ** 200))
    '(1/4, ~3.76486194960e-96)'
    """
    return plain(expression_of(value, most=most, digits=digits, bits=bits))


def label_text(value: object) -> str:
    """A value as it is written between the brackets of a name: a decimal where one is exact."""
    if isinstance(value, Fraction) and value.denominator == 1 and value.numerator.bit_length() < LONG_BITS:
        return str(value)  # Most labels are whole, and need no rounding.
    if isinstance(value, Fraction) and (places := decimal_places(value)) is not None:
        return decimal_text(value, places)
    return value if isinstance(value, str) else value_text(value, bits=None)


def coordinate(value: Scalar) -> Node:
    """A fraction in full, or an algebraic number with its polynomial."""
    if not isinstance(root := value.enclosed() if isinstance(value, Varying) else value, Root):
        return expression_of(value, bits=None)
    terms = [((power,), size) for power, size in reversed(list(enumerate(root.coefficients))) if size]
    return Node("root", (expression_of(root), _polynomial(terms, ["x"])))


def decimal(text: str) -> Node:
    return negative(decimal(text[1:])) if text.startswith("-") else Node("number", text=text)


def _fraction(value: Fraction | int) -> Node:
    size = operation("/", *(decimal(part) for part in fraction_text(value).lstrip("-").split("/")))
    return negative(size) if value < 0 else size


def _formula(value: Varying) -> Node:
    if isinstance(value, Surd):
        a, b, c = (expression_of(part, bits=None) for part in (value.a, value.b, value.c))
        root = Node("call", (c,), "sqrt")
        term = root if b.text == "1" else operation("", Node("group", (b,)), root)
        return term if a.text == "0" else operation("+", a, term)
    if not isinstance(value, RationalFunction):
        return expression_of(value.at({}))
    # As a person would write it: factored, over one line, with few minus signs.
    (upper_size, upper), (lower_size, lower) = value.top.factor(), value.bottom.factor()
    size, names = from_flint(upper_size / lower_size), value.subregion.variables
    for factors in (upper, lower):
        for i, (factor, power) in enumerate(factors):
            if size < 0 and power % 2 and any(coefficient < 0 for coefficient in factor.coeffs()):
                size, factors[i] = -size, (-factor, power)
    above, below = _factors(abs(size.numerator), upper, names), _factors(size.denominator, lower, names)
    ratio = operation("/", above, below) if lower or size.denominator > 1 else above
    return negative(ratio) if size < 0 else ratio


def _factors(size: int, factors: Sequence[tuple[fmpq_mpoly, int]], names: Sequence[str]) -> Node:
    in_order = sorted(factors, key=lambda pair: len(pair[0]))
    sums = [(_polynomial([(p, int(c.numerator)) for p, c in factor.terms()], names), n) for factor, n in in_order]
    return _term(size, sums)


def _polynomial(terms: Sequence[tuple[Sequence[int], int]], names: Sequence[str]) -> Node:
    terms = sorted(terms, key=lambda term: term[1] < 0)
    letters = [Node("name", text=name) for name in names]
    first, *rest = (_term(abs(size), list(zip(letters, powers, strict=True))) for powers, size in terms)
    first = negative(first) if terms[0][1] < 0 else first
    return (
        Node("sum", (first, *rest), signs=tuple("-" if size < 0 else "+" for _, size in terms[1:])) if rest else first
    )


def _term(size: int, powers: Sequence[tuple[Node, int]]) -> Node:
    factors = [base if power == 1 else operation("^", base, _fraction(int(power))) for base, power in powers if power]
    return operation("", *factors) if size == 1 and factors else operation("", _fraction(size), *factors)
