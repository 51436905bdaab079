"""A value with the range that it may have if its numbers were rounded, and how a stated decimal compares with it."""

import re
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

from verifier.exact import PI, ZERO, E, Real, Scalar, Undecided, is_vector
from verifier.exact.numbers.digits import decimal_places, decimal_text, is_long, magnitude, significant_text
from verifier.exact.numbers.intervals import Interval
from verifier.exact.numbers.rationals import Digits
from verifier.expressions import Node, Unreadable, plain, resolve
from verifier.expressions.evaluation import work_out
from verifier.expressions.terms import Term, constant
from verifier.expressions.tree import digits_of
from verifier.messages import Message
from verifier.proofreading.findings import Judgement
from verifier.proofreading.readings import SCALE_WORDS
from verifier.reading.documents.numbers import SCALES

FROM_ROUNDINGS = Message("It holds only if the numbers in it are themselves rounded.")


class Amount(NamedTuple):
    value: Scalar
    low: Scalar
    high: Scalar

    def times(self, factor: Fraction) -> "Amount":
        return Amount(self.value * factor, self.low * factor, self.high * factor)


def may_be_rounded(digits: Digits, text: str) -> bool:
    """A decimal of two significant digits may be, and so may a percentage or a number with a power of ten."""
    if re.search(r"%|[eE*·]", text):
        return digits.value != 0
    return digits.unit < 1 and abs(digits.value) >= 10 * digits.unit


def stated_digits(node: Node) -> Digits | None:
    """Those of a number, also of `10^6` or `2.4 million`, as opposed to working."""
    node = node.bare
    if node.kind == "product" and node.signs == ("*",) and re.fullmatch(r"1e\+\d\d", node.children[1].text):
        mantissa, scale = (digits_of(child) for child in node.children)
        return mantissa and scale and Digits(mantissa.value * scale.value, mantissa.unit * scale.value)
    if node.kind == "power" and node.children[0].text == "10":
        return digits_of(Node("product", (Node("number", text="1"), node), signs=("*",)))
    return digits_of(node)


def amount_of(tree: Node, *, is_a_result: bool = False, pi: Interval | None = None) -> Amount:
    """In a result, any decimal may be a rounding. Raises `Unreadable`, `Undefined` and `Undecided`.

    `pi` is a range for π, if it is taken for a symbol.
    """
    roundings = [
        (part, digits)
        for part, digits in _numbers(tree)
        if may_be_rounded(digits, plain(part)) or (is_a_result and digits.unit < 1)
    ]
    ranges = {id(part): Interval(d.value - d.unit / 2, d.value + d.unit / 2) for part, d in roundings}
    if pi is not None:
        ranges |= {id(part): pi for part in tree.walk() if part.kind == "name" and part.name == "pi"}

    def widened(part: Node, term: Term) -> Term:
        return constant(ranges[id(part)]) if id(part) in ranges else term

    if is_vector(value := work_out(resolve(tree, _constant))) or not isinstance(value, int | Fraction | Real):
        raise Unreadable(Message("a single value"), 0)
    span = work_out(resolve(tree, _constant, substitute=widened)) if ranges else value
    return Amount(value + ZERO, *((span.low, span.high) if isinstance(span, Interval) else (value + ZERO,) * 2))


def _numbers(node: Node) -> Iterator[tuple[Node, Digits]]:
    if node.kind in ("number", "product") and (digits := stated_digits(node)):
        yield node, digits
    else:
        for child in node.children:
            yield from _numbers(child)


def _constant(name: Node) -> Term:
    if name.name not in ("e", "pi"):
        raise Unreadable(Message("unknown name {0}; {1}", name.text, ""), name.start)
    return constant(E if name.name == "e" else PI)


def compared(
    amount: Amount, stated: Digits, *, is_rough: bool = False, is_percent: bool = False, is_tied: bool = False
) -> Judgement:
    """`is_rough` is for `≈`, which may also round up. After `=`, the zeros of a number that `is_tied` are digits."""
    (value, low, high), (target, unit) = amount, stated
    # A whole number may be rounded to its final zeros.
    while (
        target
        and (is_rough or not is_tied)
        and unit >= (Fraction(1, 100) if is_percent else 1)
        and (target / unit) % 10 == 0
    ):
        unit *= 10
    # Few would round 25% to 20%, although that takes a half to the even side, and nobody 75 to 70.
    if unit > stated.unit and isinstance(value, Fraction) and abs(value) - abs(target) == unit / 2:
        if (target / unit) % 2 == 0:
            return Judgement("loose", message=Message("The digits were cut off, not rounded."))
        unit = stated.unit
    with suppress(Undecided):
        if value == target:
            return Judgement("exact")
    if abs(value - target) <= unit / 2:
        # `6 + 8 = 10` and `13/40 = 30%` are more likely slips than roundings.
        if not is_rough and abs(value - target) > stated.unit / 2 and abs(target) < 10 * unit:
            return Judgement("loose", message=Message("It holds only as a rounding to one digit."))
        # So is `12 × 12 = 140`, since nobody needs to shorten a whole number of three digits.
        if not is_rough and unit > stated.unit == 1 and isinstance(value, Fraction) and _is_short_and_whole(value):
            return Judgement("loose", message=Message("It holds only if its final zeros come from rounding."))
        return Judgement("rounded")
    if low <= target + unit / 2 and high >= target - unit / 2:
        return Judgement("loose", message=FROM_ROUNDINGS)
    return _by_its_last_digits(value, stated, is_rough=is_rough)


def _is_short_and_whole(value: Fraction) -> bool:
    return value.denominator == 1 and abs(value) < 1000


def _by_its_last_digits(value: Scalar, stated: Digits, *, is_rough: bool) -> Judgement:
    """For a number that is no right rounding."""
    target = stated.value
    if abs(value - target) * 10**15 < abs(value):
        return Judgement("loose", message=Message("Its last digits are those of floating point."))
    beyond = (value - target) * (-1 if value < 0 else 1)
    if 0 < beyond < stated.unit:
        return Judgement("loose", message=Message("The digits were cut off, not rounded."))
    if is_rough and 0 < -beyond < stated.unit:
        return Judgement("loose", message=Message("It was rounded up."))
    return Judgement("wrong")


def in_style(value: Scalar, stated: Digits | None, typed: str) -> str:
    """The right value, written as the stated one is."""
    if stated is None:
        is_short = isinstance(value, Fraction) and not is_long(value, 24)
        return str(value) if is_short and "." not in typed else significant_text(value, _shown_digits(value))
    if word := re.search(rf"\d\s*(?:\\[,; ]|\\text\{{ ?)*({SCALE_WORDS})", typed):
        size = SCALES[word[1]]
        number = in_style(value / size, Digits(stated.value / size, stated.unit / size), typed[: word.start() + 1])
        return number + " " * word[1].isascii() + word[1]
    sign, scale = ("%", 100) if re.search(r"%|\\percent", typed) else ("", 1)
    value, unit = value * scale, stated.unit * scale
    if unit > 1 or re.search(r"\d[eE]|10\s*\^", typed) or (value != 0 and abs(magnitude(value)) > 12):
        digits = len(str(abs(stated.value * scale / unit).numerator))
        return significant_text(value, max(digits, 3)) + sign
    is_whole = isinstance(value, Fraction) and value.denominator == 1
    places = max(decimal_places(unit) or 0, 0 if is_whole else 1 - magnitude(value))
    if isinstance(value, Fraction) and (own := decimal_places(value)) and places < own <= max(places + 1, 2):
        places = own  # A place or two more make it exact.
    whole, point, rest = decimal_text(value, places).partition(".")
    return (f"{int(whole):,}" if re.search(r"\d\{?,\}?\d{3}", typed) and whole != "-0" else whole) + point + rest + sign


def _shown_digits(value: Scalar) -> int:
    """Four, or as many as show the cents of a sum of money."""
    size = magnitude(value) if value != 0 else 0
    return size + 3 if 1 < size < 9 else 4


def likely_slip(value: Scalar, stated: Digits) -> str:
    if value == 0 or stated.value == 0:
        return ""

    def fits(other: Scalar) -> bool:
        return abs(other - stated.value) <= stated.unit / 2

    if fits(-value):
        return Message("The sign is the other way round.")
    right, typed = (decimal_text(abs(own) / stated.unit, 0) for own in (value, stated.value))
    power = magnitude(stated.value) - magnitude(value)
    is_telling = len(typed.strip("0")) > 1 or value * Fraction(10) ** power == stated.value
    if 0 < abs(power) < 13 and is_telling and fits(value * Fraction(10) ** power):
        return Message("It is off by a factor of {0:,}.", 10 ** abs(power))
    swaps = (right[:i] + right[i + 1] + right[i] + right[i + 2 :] for i in range(len(right) - 1))
    return Message("Two digits are swapped.") if typed in swaps else ""


def explained(judgement: Judgement, value: Scalar, stated: Digits | None, typed: str) -> Judgement:
    if judgement.verdict not in ("loose", "wrong"):
        return judgement._replace(actual=in_style(value, stated, typed))
    slip = likely_slip(value, stated) if stated and judgement.verdict == "wrong" else ""
    return Judgement(judgement.verdict, in_style(value, stated, typed), judgement.message or slip)
