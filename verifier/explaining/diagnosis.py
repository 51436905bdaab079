"""Why a wrong answer is wrong. A diagnosis is only ever added to a claim that has failed."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import partial
from typing import TypeGuard

from verifier.checking.comparison import Pair, fitted
from verifier.checking.domain import Domain, Scope
from verifier.checking.statements import Statement, read_statement
from verifier.exact import ZERO, Real, Scalar, Undecided, Undefined, Value, is_vector
from verifier.exact.numbers.digits import decimal_text, magnitude
from verifier.explaining.carrying import StatedWork, agrees, is_changed
from verifier.expressions import plain, value_text
from verifier.expressions.arithmetic import shape_of
from verifier.expressions.tree import digits_of
from verifier.messages import Message
from verifier.reading.cases import Claim
from verifier.reading.precision import Precision
from verifier.resolving.entries import Entry, Reading
from verifier.worksheet import MissingInput
from verifier.worksheet.formulas import look_up
from verifier.worksheet.overrides import as_address
from verifier.worksheet.problem import AnyProblem

_BLANK = re.compile(r"( = | of )\{(\w+)\}")
"""Where a lesson names a step whose true value is to be put in."""
_FLOAT_DIGITS = 7
"""A decimal with this many significant digits, or with more than the case's `digits`, may be a pasted float."""
_LEAST_AGREED, _MOST_AGREED, _MOST_ADVISED = 5, 40, 12
"""The range of agreeing digits that a note reports, and the largest `digits` that it advises."""
_MOST_REARRANGED = 200
"""The longest vector that is searched for another order, which takes quadratic time."""


def fitting_mistakes(claim: Claim, domain: Domain, work: StatedWork, *, is_explained: bool) -> list[str]:
    """The named mistakes that give the stated answer over the whole range.

    A decimal that claims no rounding has to fit to three digits, or to two if nothing else explains the answer.
    """

    def fits(name: str, digits: int, scope: Scope) -> bool:
        with suppress(MissingInput, Undefined):
            statement = read_statement(claim, scope) if scope.point else reference
            work_here = work if scope is work.scope else StatedWork(scope)
            value = work_here.mistaken_value(name, statement.quantity, partial(statement.target, -1))
            return value is not None and agrees(statement.readings[-1], value, digits)
        return False

    def ends_right(scope: Scope) -> bool:
        statement = read_statement(claim, scope)
        return agrees(statement.readings[-1], statement.target(), digits=0)

    with suppress(Undecided, Undefined):
        if not domain.counterexample(ends_right):
            return []
        reference, reruns, declared = read_statement(claim, work.scope), work.reruns, domain.case.kind.mistakes
        # The cheapest are tried first, so that a dear one cannot spend the budget of several.
        names = sorted(
            declared, key=lambda name: reruns.cost(reruns.reached_by_mistake(name), reference.quantity, name)
        )
        for digits in (3,) if is_explained else (3, 2):
            if found := {name for name in names if not domain.counterexample(partial(fits, name, digits))}:
                return [name for name in declared if name in found and _fits_the_rest(name, claim, work, is_explained)]
    return []


def _fits_the_rest(mistake: str, claim: Claim, work: StatedWork, is_explained: bool) -> bool:
    """A mistake is ruled out by another answer that it would have changed, if that is right or leads to this one.

    For a student, a second answer has to confirm the mistake if this one is already explained as a carried error. The
    same goes for a label or a truth value, since the mistake might fit any wrong choice.
    """
    truth = work.scope.sheet
    quantity, replaced = claim.quantity_in(truth), set(map(as_address, truth.mistakes[mistake].overrides(truth)))
    sources = quantity.steps_read
    is_borne_out = not (work.scope.case.is_answered and (is_explained or isinstance(quantity.value, str | bool)))
    for other in work.by_path:
        if other.name != claim.name and (other.is_right or other.quantity.step_path in sources or not is_borne_out):
            value = work.mistaken_value(mistake, other.quantity)
            if value is None or not is_changed(value, other.quantity):
                continue
            # A mistake that replaces a step directly need not have been made in that answer too. If this answer is
            # worked from that step, this is believable only of a factor or a term that was then left out.
            is_replaced = other.is_right and not is_vector(value) and other.quantity.path in replaced
            if is_replaced and (other.quantity.step_path not in sources or value in (0, 1)):
                continue
            if agrees(other.reading, value, digits=1):
                is_borne_out |= not other.is_right
            elif other.is_right or other.quantity.step_path in sources:
                return False
    return is_borne_out


def lesson(kind: type[AnyProblem], name: str, sheet: AnyProblem | None = None) -> Message:
    """The mistake's sentence, with the values of the worksheet put in where it names some."""
    if isinstance(sentence := kind.mistakes[name].lesson, Message):  # a case's own words stay as they are
        return sentence
    if sheet is None:
        return Message(_BLANK.sub("", kind.mistakes[name].lesson))
    key, names = lesson_key(kind, name)
    return Message(key, *(value_text(look_up(sheet, name).value) for name in names))


def lesson_key(kind: type[AnyProblem], name: str) -> tuple[str, list[str]]:
    text = kind.mistakes[name].lesson
    names = [name for _, name in _BLANK.findall(text)]
    return _BLANK.sub(lambda blank: f"{blank[1]}{{{names.index(blank[2])}}}", text), names


def slips(statement: Statement, wrong: Pair) -> Iterator[Message]:
    """Slips of the pen that would explain the answer."""
    actual = statement.target(-1, statement.quantity.value)
    stated = fitted(statement.readings[-1], actual)
    with suppress(Undecided):
        if isinstance(wrong.stated, Entry) and _is_number(wrong.stated.value) and _is_number(wrong.actual):
            yield from _slips_in_a_number(wrong.stated, wrong.stated.value + ZERO, wrong.actual + ZERO)
        if isinstance(stated, tuple) and is_vector(actual) and len(actual):
            is_matrix = is_vector(actual[0]) and len(set(map(shape_of, actual))) == 1
            if is_matrix and agrees(stated, tuple(zip(*actual, strict=True))):
                yield Message("This is the transpose. Results have predictions in rows and classes in columns.")
            elif _is_rearranged(stated, actual):
                yield Message("These are the right entries, in another order.")


def float_noise(pair: Pair, precision: Precision) -> Iterator[Message]:
    """Where a long decimal and the true value look alike, how far they agree."""
    stated, actual = pair.stated, pair.actual
    if not (isinstance(stated, Entry) and stated.node and (typed := digits_of(stated.node)) and _is_number(actual)):
        return
    if typed.value == 0 or typed.unit >= 1:
        return
    shown = magnitude(typed.value / typed.unit) + 1
    if shown < min(_FLOAT_DIGITS, (precision.digits or _FLOAT_DIGITS) + 1):
        return
    half = Fraction(10) ** (magnitude(typed.value) + 1) / 2  # half / 10^n is half a unit of the n-th significant digit.
    most, least = min(shown - 1, _MOST_AGREED), 1 if precision.digits else _LEAST_AGREED
    fits = (n for n in range(most, least - 1, -1) if abs(actual - typed.value) <= half / 10**n)
    if agreed := next(fits, 0):
        yield Message("The two agree to {0} significant digits.", agreed)
        if precision.digits is None:
            yield Message("For floats that are pasted in, put `digits: {0}` on the case.", min(agreed, _MOST_ADVISED))


def _is_number(value: object) -> TypeGuard[int | Fraction | Real]:
    return isinstance(value, int | Fraction | Real) and not isinstance(value, bool)


def _slips_in_a_number(stated: Entry, value: Scalar, actual: Scalar) -> Iterator[Message]:
    if stated.unit and stated.unit < 1 and (stated.claims_rounding or 100 * abs(actual - value) < abs(actual)):
        places = -magnitude(stated.unit) + 2
        is_short = isinstance(actual, Fraction) and actual % (stated.unit / 10) == 0  # The report shows it whole.
        if abs(actual) < 10**30 and abs(actual) >= stated.unit / 100 and not is_short:
            yield Message("To two more places than were stated, it is {0}.", decimal_text(actual, places))
    has_one_digit = stated.unit and not stated.claims_rounding and abs(value) < 10 * stated.unit
    if stated.unit and not has_one_digit and actual * value >= 0 and 0 < abs(actual) - abs(value) < stated.unit:
        yield Message("The digits were cut off, not rounded.")
    if actual != 0 and value != 0:
        has_a_sign = bool(stated.node and "%" in plain(stated.node))
        if not has_a_sign and agrees(stated, actual * 100):
            yield Message("This is 100 times the true value. If it is a percentage, it needs the % sign.")
        elif has_a_sign and agrees(stated, actual / Fraction(100)):
            yield Message("This is a hundredth of the true value. Is there a % sign too many?")


def _is_rearranged(stated: tuple[Reading, ...], actual: Sequence[Value]) -> bool:
    if len(stated) != len(actual) or len(actual) > _MOST_REARRANGED:
        return False
    unused = list(actual)
    for part in stated:
        if (match := next((i for i, value in enumerate(unused) if agrees(part, value)), None)) is None:
            return False
        del unused[match]
    return not agrees(stated, actual)
