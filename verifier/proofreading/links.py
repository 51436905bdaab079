"""The verdict on each link of a chain. It is `wrong` only if it is false on every ordinary reading."""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import pairwise, product
from typing import NamedTuple

from verifier.exact import Undecided, Undefined, limits
from verifier.exact.numbers.intervals import Interval
from verifier.expressions import Node, Unreadable, plain
from verifier.expressions.arithmetic import RELATIONS
from verifier.expressions.tree import operation
from verifier.messages import Message
from verifier.proofreading import units
from verifier.proofreading.amounts import (
    FROM_ROUNDINGS,
    Amount,
    amount_of,
    compared,
    explained,
    in_style,
    stated_digits,
)
from verifier.proofreading.findings import VERDICTS, Found, Judgement
from verifier.proofreading.readings import Readings, readings_of
from verifier.proofreading.statements import TextChain, TextSide
from verifier.reading.documents.units import PER

_TWO_STATEMENTS = re.compile(r"\s*[-\d.,]+(?:\\?%)?(?:[\s~$]|\\[,;: ]|\\text\w*\{[^{}]*\})+\S")
"""The `50 ~~ b` of `a = 50 ~~ b = 7` ends one statement and starts another."""
_PARTLY_READ = re.compile(r"[\d)][^=]*?[-+*/·^] ?[\d(]|\A\s*[*/·]|\A\s*[-+] \d")
"""Working from which words were cut off."""
_BEYOND_THE_GRAMMAR = re.compile(
    r"(?:sin|cos|tan)h?\s*(?:\^\S+?)?(?:\\left)?[({\s]*(?:\d|\\?pi|π)|\\(?:sum|prod)_\{\w ?= ?\d+\}\^\{?\d"
    r"|\d[PC]\d|\b[PC]\(\d+, ?\d+\)"
)
"""Arithmetic that is not evaluated here: trigonometry, Σ, and counts such as `5C2`."""
_WORKING = re.compile(rf"\w.*[-+*/·^(²³π!]|√|{_BEYOND_THE_GRAMMAR.pattern}")
_RESULT = re.compile(r"\s*[-$€£¥]*\.?\d")
"""In a sheet, `_WORKING` before `_RESULT` is a calculation, even if one of its names has no value."""
_ROUNDED_UP = re.compile(r"round(?:ed|ing)?(?: \w+)? up|向上取整")
_QUOTIENT = re.compile(r"[^\d]*[\d,{}]+(?:/|\}\s*\{)[\d,{}]+[^\d]*")
"""One count over another."""
_IN_ACCOUNTS = re.compile(r"\s*\([\\$€£¥]*[\d.,{}]+\)[\s$]*")
"""`($200)` may be a loss of 200."""
_MONEY = re.compile(r"(?:\\\$|[€£¥])\d|\$[\d.,]+\s*\Z")
_OTHER_PIS = (Interval(Fraction(1, 10**6), Fraction(1)), Interval(Fraction(50), Fraction(10**12)))
"""π is also the symbol of a probability, and of a profit. A link that one of those could make true is not accused."""
_FAILURES = (Unreadable, Undefined, Undecided, ZeroDivisionError, OverflowError)
_UNREAD = Judgement("unread")
_WRONG = Judgement("wrong")


class ArithmeticSide(NamedTuple):
    """A side that is arithmetic."""

    side: TextSide
    readings: Readings

    @property
    def is_a_number(self) -> bool:
        return bool(self.readings.ways) and stated_digits(self.readings.ways[0].tree) is not None

    @property
    def unit(self) -> str:
        return self.readings.unit or self.side.after

    @property
    def stated_unit(self) -> str:
        """Without the prose that follows it."""
        after = re.match(units.UNIT_WORD, self.side.after)
        return self.readings.unit or (after[0] if after else "")

    def is_in(self, unit: str) -> bool:
        """A plural is the same unit."""
        return bool(re.match(rf"\s*{re.escape(unit.removesuffix('s') or unit)}s?(?![A-Za-z/])", self.unit))


def links_of(chain: TextChain, *, names_have_values: bool = False) -> Iterator[Found]:
    """A link is `unread` if it ends some working with a number, and nothing could be compared with that number."""
    found = list(_judged_links(chain))
    yield from found
    reached = {link.span[1] for link in found}
    for (left, right), sign in zip(pairwise(chain.sides), chain.signs, strict=True):
        if right.span[1] not in reached and _is_a_calculation(left, sign, right, names_have_values):
            yield Found("chain", (left.span[0], right.span[1]), _UNREAD, end=chain.end)


def _is_a_calculation(left: TextSide, sign: str, right: TextSide, names_have_values: bool) -> bool:
    text = left.text[-limits.PROOFREAD_SIDE.most :]  # The patterns take quadratic time.
    if names_have_values and left.is_whole and right.is_whole:
        return bool(_WORKING.search(text) and _RESULT.match(right.text))
    working = _BEYOND_THE_GRAMMAR if left.is_whole and right.is_whole else _PARTLY_READ
    return bool(sign in "=≈" and working.search(text) and readings_of(right.text))


def _judged_links(chain: TextChain) -> Iterator[Found]:
    """Sides with symbols are passed over, so `3/4 = p = 0.75` is one link."""
    earlier: list[ArithmeticSide] = []
    signs: list[str] = []
    if sum(bool(re.search(r"\d", side.text)) for side in chain.sides) < 2:
        return
    for side, sign in zip(chain.sides, ["=", *chain.signs], strict=True):
        signs.append(sign)
        if not side.is_whole or (readings := readings_of(side.text)) is None:
            if sign not in "=≈" or _TWO_STATEMENTS.match(side.text):
                earlier = []
            continue
        term = ArithmeticSide(side, readings)
        is_direct = len(signs) == 1
        if earlier and (is_direct or set(signs) <= {"=", "≈"}):
            sign = "≈" if "≈" in signs else sign
            is_sure = chain.has_a_mark or (not chain.is_prose and "." in earlier[-1].side.text)
            if judgement := _link(earlier, sign, term, is_sure=is_direct and is_sure, has_a_mark=chain.has_a_mark):
                yield Found(
                    "chain", (earlier[-1].side.span[0], side.span[1]), judgement, end=chain.end, stated=side.span[0]
                )
        earlier, signs = [*earlier, term] if set(signs) <= {"=", "≈"} else [term], []


def _link(
    earlier: Sequence[ArithmeticSide], sign: str, right: ArithmeticSide, *, is_sure: bool, has_a_mark: bool
) -> Judgement | None:
    left = earlier[-1]
    judgement = judged(left, sign, right)
    # A side that goes on from an earlier one is not blamed for a slip or a rounding in between.
    others = earlier[-4:-1] if judgement.verdict == "wrong" and sign in "=≈" else []
    if others and any(judged(own, sign, right).verdict not in ("wrong", "unread") for own in others):
        before = judged(earlier[-2], "=", left).verdict
        if before == "exact" and len(others) == 1:
            return judgement  # Nothing was rounded on the way.
        return None if before == "wrong" else judgement._replace(verdict="loose", message=FROM_ROUNDINGS)
    if left.is_a_number and right.is_a_number and judgement.verdict in ("loose", "wrong", "unread"):
        if sign in "=≈" and units.is_a_unit(left.unit) and units.is_a_unit(right.unit):
            return _UNREAD  # Units are not converted, as `250 mL = 0.25 L` would need.
        # Two bare numbers are more often a conversion, a code or a contradiction on purpose than a slip.
        is_a_result = (len(earlier) > 1 or has_a_mark) and not (left.unit.strip() or units.is_a_unit(right.unit))
        return judgement if is_a_result or (is_sure and sign not in "=≈") else None
    return judgement


def judged(left: ArithmeticSide, sign: str, right: ArithmeticSide) -> Judgement:
    is_a_conversion = bool(left.readings.unit and not left.readings.inner_units) and not right.is_in(left.readings.unit)
    if left.is_a_number and not right.is_a_number and sign in "=≈":
        left, right = right, left
    first = None
    for one, other in product(left.readings.ways, right.readings.ways):
        try:
            judgement = _of_trees(one.tree, sign, other.tree, left, right)
        except _FAILURES:
            judgement = _UNREAD
        first = first or judgement
        understood = one.understood or other.understood
        if judgement.verdict in ("exact", "rounded") and _lacks_a_conversion(left, right):
            return _UNREAD
        if judgement.verdict not in ("wrong", "unread"):
            return Judgement("loose", first.actual, understood) if understood else judgement
        if first.verdict == "unread":
            break
    is_in_one_unit = bool(left.readings.unit) and right.is_in(left.readings.unit)
    is_in_doubt = not is_in_one_unit and any(units.is_foreign(own.unit) for own in (left, right))
    is_in_doubt |= is_a_conversion or _mixes_units(left, right)
    is_in_doubt |= bool(first and first.actual.startswith("-") and _IN_ACCOUNTS.fullmatch(right.side.text))
    if first is None or is_in_doubt or _holds_for_another_pi(left, sign, right):
        return _UNREAD
    has_no_base = re.search(r"log(?![_\d])", left.side.text)
    return first._replace(message=Message("That takes log to base e.")) if has_no_base else first


def _holds_for_another_pi(left: ArithmeticSide, sign: str, right: ArithmeticSide) -> bool:
    if not re.search("pi|π", left.side.text + right.side.text):
        return False
    one, other = (own.readings.ways[0].tree for own in (left, right))
    try:
        pairs = [(amount_of(one, pi=pi), amount_of(other, is_a_result=True, pi=pi)) for pi in _OTHER_PIS]
        return any(_may_hold(ours, sign, theirs) for ours, theirs in pairs)
    except _FAILURES:
        return True


def _may_hold(left: Amount, sign: str, right: Amount) -> bool:
    """Whether it holds for some values in the two ranges."""
    if sign in RELATIONS:
        return bool(RELATIONS[sign](left.low, right.high) or RELATIONS[sign](left.high, right.low))
    return left.low <= right.high and right.low <= left.high


def _mixes_units(left: ArithmeticSide, right: ArithmeticSide) -> bool:
    inner = left.readings.inner_units | right.readings.inner_units
    if not inner or all(map(right.is_in, {*inner, left.readings.unit} - {""})):
        return False
    is_a_product = right.is_a_number and not re.search(r"\S.*[-+]", left.side.text)
    return not (is_a_product and units.need_no_conversion({*inner, left.readings.unit}, right.stated_unit))


def _lacks_a_conversion(left: ArithmeticSide, right: ArithmeticSide) -> bool:
    if (per := PER.search(right.unit)) and per.start() < 3 and _QUOTIENT.fullmatch(left.side.text.replace(" ", "")):
        return True  # `84/1200 = 0.07 per 1,000` holds only if the 1200 counts thousands.
    ours = {*left.readings.inner_units, left.readings.unit} - {""}
    return bool(ours) and right.is_a_number and units.lacks_a_conversion(ours, right.stated_unit, left.side.text)


def _of_trees(one: Node, sign: str, other: Node, left: ArithmeticSide, right: ArithmeticSide) -> Judgement:
    """Intervals and other vectors go entry by entry."""
    is_same_kind = one.bare.kind == other.bare.kind
    ours, theirs = (_entries(tree.bare, as_ends=not is_same_kind) for tree in (one, other))
    if len(ours) != len(theirs) or (len(ours) > 1 and sign not in "=≈"):
        return _UNREAD
    found = [_of_numbers(a, sign, b, left, right) for a, b in zip(ours, theirs, strict=True)]
    worst = max(found, key=lambda judgement: VERDICTS.index(judgement.verdict))
    if len(found) == 1:
        return worst
    actual = [judgement.actual for judgement in found]
    return worst._replace(
        actual=" ± ".join(actual) if is_same_kind and one.bare.kind == "spread" else f"({', '.join(actual)})"
    )


def _entries(tree: Node, *, as_ends: bool) -> list[Node]:
    if tree.kind == "spread":
        return [operation(sign, *tree.children) for sign in "-+"] if as_ends else list(tree.children)
    if tree.kind == "vector":
        return [entry for child in tree.children for entry in _entries(child.bare, as_ends=as_ends)]
    return [tree.children[0] if tree.kind == "rounded" else tree]


def _of_numbers(one: Node, sign: str, other: Node, left: ArithmeticSide, right: ArithmeticSide) -> Judgement:
    if sign in RELATIONS:
        return _inequality(one, sign, other)
    amount, stated = amount_of(one), stated_digits(other)
    if stated and units.is_percent(right.unit) and "%" not in plain(other) and abs(amount.value) <= 1:
        amount = amount.times(Fraction(100))
    theirs = None if stated else amount_of(other, is_a_result=True)

    is_rough = sign == "≈" or bool(_ROUNDED_UP.search(right.side.after))

    def judge(own: Amount) -> Judgement:
        if stated:
            return compared(own, stated, is_rough=is_rough, is_percent="%" in plain(other), is_tied=right.side.is_tied)
        assert theirs is not None
        if own.value == theirs.value:
            return Judgement("exact")
        return Judgement("loose", message=FROM_ROUNDINGS) if _may_hold(own, "=", theirs) else _WRONG

    if (judgement := judge(amount)).verdict == "wrong":
        for factor, understood in _factors(one, other, left, right):
            if judge(amount.times(factor)).verdict != "wrong":
                # `84/1200 = 0.07%` should be 7%. In `3/8 * 100 = 37.5%`, the working has made the percentage itself.
                has_a_stray_sign = factor < 1 and "%" in plain(other) and abs(amount.value) < 1
                shown = amount.value if has_a_stray_sign else amount.value * factor
                return explained(Judgement("loose", message=understood), shown, stated, right.side.text)
        judgement = _otherwise(amount, sign, other, right.unit) or judgement
    if theirs and judgement.verdict == "wrong":
        return _with_both_sides(one, amount, other, theirs)
    return explained(judgement, amount.value, stated, right.side.text if stated else plain(other))


def _factors(one: Node, other: Node, left: ArithmeticSide, right: ArithmeticSide) -> Iterator[tuple[Fraction, str]]:
    factors = units.factors(plain(one), plain(other), (left.unit, right.unit), _mixes_units(left, right))
    # A sum of money is no percentage.
    return ((factor, why) for factor, why in factors if not (factor == 100 and _MONEY.search(right.side.text)))


def _with_both_sides(one: Node, left: Amount, other: Node, right: Amount) -> Judgement:
    point = "." if "." in plain(one) + plain(other) else ""  # Fractions are compared with fractions.
    ours, theirs = (
        plain(side) if stated_digits(side) else in_style(own.value, None, point)
        for side, own in ((one, left), (other, right))
    )
    return Judgement("wrong", ours, "" if theirs == plain(other) else Message("The other side is {0}.", theirs))


def _otherwise(amount: Amount, sign: str, other: Node, unit: str) -> Judgement | None:
    is_a_number = stated_digits(other) is not None
    if "°" in unit and isinstance(gap := amount.value - amount_of(other).value, Fraction) and gap % 360 == 0:
        return _UNREAD  # A bearing leaves out whole turns.
    if sign == "≈" and (not is_a_number or other.bare.kind == "power"):
        # Working or a power of ten has no last digit to say how near it is meant to be.
        ratio, most = amount.value / amount_of(other).value, 10 if is_a_number else 2
        return _UNREAD if Fraction(1, most) < ratio < most else None
    first = other
    while first.kind in ("sum", "product") and not stated_digits(first):
        first = first.children[0]
    digits = stated_digits(first) if first is not other and first.start == other.start else None
    if digits and amount.value == digits.value:
        return Judgement("loose", message=Message("The = is used as on a calculator, to go on from a result."))
    return None


def _inequality(one: Node, sign: str, other: Node) -> Judgement:
    left, right = amount_of(one), amount_of(other)
    refuted = _with_both_sides(one, left, other, right)
    if RELATIONS[sign](left.value, right.value):
        return Judgement("exact", refuted.actual)
    return Judgement("loose", refuted.actual, FROM_ROUNDINGS) if _may_hold(left, sign, right) else refuted
