"""A stated answer in one scope, evaluated: the quantity that it is about, and what each link of its chain says."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction

from verifier.checking.comparison import fitted, pairs, verdict_on
from verifier.checking.domain import Scope
from verifier.exact import Direction, Real, Undefined, Value, Varying, dot, is_vector, scalars_of, sqrt
from verifier.expressions import Node, Unreadable
from verifier.expressions.arithmetic import is_matrix, numbers, shape_of
from verifier.expressions.evaluation import work_out
from verifier.expressions.forms import Misfit
from verifier.expressions.statistics import Observations, covariance, mean, size
from verifier.messages import Message
from verifier.reading.answers import Answer
from verifier.reading.cases import Claim
from verifier.reading.precision import Precision
from verifier.resolving.answers import Link, ResolvedAnswer, resolve_answer
from verifier.resolving.entries import Entry, Reading, Stated, StatedWorking, as_reading, value_of
from verifier.resolving.labels import Rival
from verifier.resolving.names import AnswerNames
from verifier.values.errors import InputError
from verifier.worksheet.quantities import Quantity


@dataclass(frozen=True)
class Statement:
    quantity: Quantity
    answer: ResolvedAnswer
    readings: Sequence[Reading]
    expected: Value
    """The true value. For a `Direction`, the stated solution if it is one."""
    precision: Precision

    @property
    def links(self) -> Sequence[Link]:
        return self.answer.links

    def target(self, link: int = -1, value: Value | None = None) -> Value:
        """What a link has to equal, if the quantity has this value or else its true one."""
        value = self.expected if value is None else value
        return target_of(self.links[link].node, value, self.quantity, self.precision) if self.links else value

    def is_working_from_roundings(self, link: int) -> bool:
        """Whether a link is arithmetic on decimals, of which the chain says only that it rounds to the last link."""
        if link >= len(self.links) - 1 or not self.links[link].node.is_arithmetic_on_decimals:
            return False
        if link == len(self.links) - 2 or self.precision.decimals_are_rounded:
            return True
        is_equal = value_of(self.readings[link]) == value_of(self.readings[link + 1])
        return is_equal and self.is_working_from_roundings(link + 1)


def resolved_answer(answer: Answer, quantity: Quantity, scope: Scope, *, is_scaled: bool = False) -> ResolvedAnswer:
    precision = replace(scope.case.precision, wholes_are_decimals=True) if is_scaled else scope.case.precision
    return resolve_answer(answer, AnswerNames(scope.sheet, quantity, scope.case.is_answered), precision)


def read_statement(claim: Claim, scope: Scope) -> Statement:
    """Raises `Unreadable`, and `Undefined` if the stated expression has no value here."""
    if claim not in scope.statements:
        scope.statements[claim] = _statement(claim, scope)
    return scope.statements[claim]


def _statement(claim: Claim, scope: Scope) -> Statement:
    quantity, precision = claim.quantity_in(scope.sheet), scope.case.precision
    answer, true = resolved_answer(claim.parsed, quantity, scope, is_scaled=claim.is_scaled), quantity.value
    for rival in answer.rivals:
        _require_no_other_value(rival)
    readings = list(map(reading_of, answer.stated))
    has_a_word = isinstance(readings[-1], Entry) and isinstance(readings[-1].value, bool)
    if has_a_word and isinstance(true, Fraction) and true in (0, 1):
        raise Unreadable("this is a number; a test such as (a < b) gives 1 or 0, so write one of those", 0)
    if answer.is_of_every_entry and not isinstance(true, Undefined):
        if not (is_vector(true) and all(isinstance(reading, Entry) for reading in readings)):
            raise Unreadable(
                "`all` needs one number, about a quantity with several entries", answer.links[0].node.start
            )
        readings = [_repeated(reading, true) for reading in readings]
    stated = [_flat(value_of(fitted(reading, true))) for reading in readings] if isinstance(true, Direction) else []
    if not (stated and all(_solves(true, value) for value in stated)):
        return Statement(quantity, answer, readings, true, precision)
    if any(value != stated[0] for value in stated):
        raise Unreadable("each of these is right, but they are not equal; state one", answer.links[1].node.start)
    return Statement(quantity, answer, readings, stated[0], precision)


def reading_of(stated: Stated) -> Reading:
    """Raises `Undefined` for working that has no value."""
    if not isinstance(stated, StatedWorking):
        return stated if isinstance(stated, Entry) else tuple(map(reading_of, stated))
    value = work_out(stated.term)
    return as_reading(value) if is_vector(value) else Entry(value, node=stated.node)


def target_of(link: Node, value: Value, quantity: Quantity, precision: Precision) -> Value:
    """What a link says of a value: the value itself, or for `c ± h` its two figures."""
    if link.kind != "spread" or isinstance(value, Undefined):
        return value
    try:
        if quantity.is_interval or (precision.pairs_are_intervals and quantity.form.shape == (2,)):
            first, second = numbers(value)
            return (first + second) / 2, abs(second - first) / 2
        if quantity.form.shape == (2,) and not quantity.form.axes[0].namings and not precision.has_spread:
            raise Unreadable(
                "a pair may be an interval or a sample; define an interval as c ± h, or state `spread`",
                link.children[0].end,
            )
        if is_vector(value) and not is_matrix(value):
            sample = Observations.of(value, quantity.form.counts)
            variance = covariance(sample, sample, of_sample=precision.spread != "population")
            return mean(sample), sqrt(variance / (size(sample) if precision.spread == "error" else 1))
    except Undefined as undefined:
        return undefined.with_traceback(None)
    except Misfit:
        pass
    raise Unreadable("± needs an interval, or a vector of numbers", link.children[0].end)


def _require_no_other_value(rival: Rival) -> None:
    """Refuses an answer whose label stands for another quantity, unless the two have the same value."""
    with suppress(InputError):
        if not all(
            verdict_on(pair.stated, pair.actual).passes
            for pair in pairs(as_reading(rival.own.value), rival.other.value)
        ):
            reason = Message("{0} stands for {1}, but this is {2}", rival.label.name, rival.other.name, rival.own.name)
            raise Unreadable(reason, rival.label.start)


def _repeated(entry: Reading, shape: Value) -> Reading:
    return tuple(_repeated(entry, part) for part in shape) if is_vector(shape) else entry


def _flat(value: Value) -> Value:
    """Turns a matrix of one column into a vector, and leaves any other value as it is."""
    return tuple(scalars_of(value)) if shape_of(value)[1:] == (1,) else value


def _solves(direction: Direction, stated: Value) -> bool:
    """Whether the stated vector is a solution other than zero of the direction's equations, and so is right."""
    entries = [entry for entry in stated if isinstance(entry, Fraction | Real | Varying)] if is_vector(stated) else []
    is_complete = is_vector(stated) and len(entries) == len(stated) == len(direction)
    return is_complete and any(entries) and not any(dot(row, entries) for row in direction.equations)
