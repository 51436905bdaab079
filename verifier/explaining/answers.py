"""What is said about a stated answer."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from verifier.checking.bounds import Comparison
from verifier.checking.comparison import Pair, place_of_zeros, verdict_on
from verifier.checking.decisions import Finding, findings
from verifier.checking.domain import Domain, Scope, point_text
from verifier.checking.statements import Statement, read_statement
from verifier.checking.verdicts import Verdict
from verifier.exact import Infinity, Real, Undecided, Undefined, Value, is_vector
from verifier.exact.numbers.digits import decimal_places, decimal_text, magnitude, significant_text
from verifier.exact.symbolic.subregions import Point
from verifier.explaining import diagnosis
from verifier.explaining.carrying import StatedWork, agrees
from verifier.explaining.closed_forms import closed_form
from verifier.explaining.results import Result
from verifier.expressions import Unreadable, value_text
from verifier.messages import Message, joined
from verifier.reading.cases import Claim
from verifier.resolving.entries import Entry, Reading, value_of
from verifier.resolving.words import is_worded
from verifier.values.errors import MissingInput
from verifier.worksheet.formulas import look_up
from verifier.worksheet.quantities import Quantity

_SPREADS = {
    "sample": Message("mean and sample standard deviation (see `spread`)"),
    "population": Message("mean and population standard deviation"),
    "error": Message("mean and its standard error"),
}
_ENTRIES_SHOWN, _FINDINGS_SHOWN, _DIGITS_SHOWN = 8, 5, 40
"""The most that a note shows of a vector, of a list of findings, and of a decimal."""


def explain_answer(result: Result, domain: Domain, work: StatedWork) -> None:
    """`work` is what the user stated, in the domain's reference scope."""
    claim, finding, scope = result.claim, result.decision.finding, result.decision.scope
    with suppress(Undecided):
        result.actual = closed_form(domain, lambda scope: claim.quantity_in(scope.sheet).value).value
    if finding.verdict is Verdict.UNREADABLE and not domain.case.ranges and result.actual is not None:
        result.notes.append(what_to_write(claim.quantity_in(domain.reference.sheet)))
    with suppress(Unreadable, Undefined, Undecided):
        links = read_statement(claim, domain.reference).answer.passed_over if claim.parsed.applications else ()
        result.notes += [
            Message("`{0}` was passed over, since the case does not say what it is.", claim.text[link.start : link.end])
            for link in links
        ]
    if scope is None:
        return
    if finding.verdict is Verdict.WRONG:
        work.is_cut_short = work.is_a_stretch = False
        work.reruns.renew()
        if domain.case.ranges:  # The point to show is one where the answer is not even carried.
            with suppress(Undecided):
                scope = domain.counterexample(lambda s: _unexplained(claim, _work_at(s, work))[0] is None) or scope
        not_carried, follows_from = _unexplained(claim, _work_at(scope, work))
        finding = not_carried or finding
        result.follows_from, result.is_a_stretch = follows_from, work.is_a_stretch
    result.counterexample = scope.point or None
    result.notes += _notes(result, finding, scope)
    if finding.verdict is Verdict.WRONG and finding.statement and not finding.statement.quantity.is_mistaken:
        result.mistakes = diagnosis.fitting_mistakes(claim, domain, work, is_explained=bool(result.follows_from))
        sheet = None if scope.point else scope.sheet
        result.notes += [Message("{0}: {1}", m, diagnosis.lesson(scope.case.kind, m, sheet)) for m in result.mistakes]
        if work.is_cut_short and not (result.mistakes or result.follows_from):
            result.notes.append(
                Message("Some explanations were not tried, since they would take longer than the check.")
            )


def what_to_write(quantity: Quantity) -> Message:
    """The shape of the answer, with nothing of its value. An undefined one is asked for like any other."""
    value, shape = quantity.value, quantity.form.shape
    if isinstance(value, bool):
        return Message("Write true or false.")
    if is_worded(value):
        return Message("Write one label.") if isinstance(value, str) else Message("Write labels, such as A, B, C.")
    if quantity.is_interval:
        return Message("Write an interval, such as [1.5, 2.5].")
    if len(shape) > 1:
        return Message("Write a matrix by its rows, such as [[1, 2], [3, 4]].")
    if shape and shape[0]:
        return Message("Write {0} numbers, with commas between them.", shape[0])
    return Message("Write a number, such as 3/4, 0.75 or ≈0.67, or inf or undefined.")


def _work_at(scope: Scope, work: StatedWork) -> StatedWork:
    return work if scope is work.scope else StatedWork(scope)


def _unexplained(claim: Claim, work: StatedWork) -> tuple[Finding | None, list[str]]:
    """The first false part that follows from no stated step, or else the steps from which the first one follows."""
    follows_from: list[str] = []
    for finding in findings(claim, work.scope):
        if finding.verdict is Verdict.WRONG:
            statement, pair = finding.statement, finding.part
            if not (statement and isinstance(pair, Pair)):
                return finding, []
            if not (steps := work.explains(claim.name, statement, finding.link, pair)):
                return finding, []
            follows_from = follows_from or steps
    return None, follows_from


def _notes(result: Result, finding: Finding, scope: Scope) -> Iterator[Message]:
    text, statement, pair = result.claim.text, finding.statement, finding.part
    if isinstance(pair, Comparison):
        relation = f"{value_text(pair.left)} {pair.relation.replace('==', '=')} {value_text(pair.right)}"
        yield at_point(scope.point, Message("the value is right, but {0} is false.", relation))
        return
    if statement is None or not isinstance(pair, Pair):
        yield at_point(scope.point, Message("the answer has no value: {0}.", pair))
        return
    link = statement.links[finding.link].node if len(statement.links) > 1 else None
    if statement.target(finding.link) is not statement.expected and is_vector(both := statement.target(finding.link)):
        kind = (
            Message("centre and half-width") if statement.quantity.is_interval else _SPREADS[statement.precision.spread]
        )
        yield at_point(scope.point, Message("the {0} are {1} ± {2}.", kind, *map(value_text, both)))
        if finding.verdict is Verdict.WRONG:
            yield from _other_spreads(statement, finding.link)
    elif mismatch := _mismatch(statement.quantity, pair, is_located=bool(link or scope.point)):
        located = Message("in `{0}`, {1}", text[link.start : link.end], mismatch) if link else mismatch
        yield at_point(scope.point, located)
    yield from _causes(result, finding, statement, pair, scope)


def _causes(result: Result, finding: Finding, statement: Statement, pair: Pair, scope: Scope) -> Iterator[Message]:
    text = result.claim.text
    yield from diagnosis.float_noise(pair, statement.precision)
    if finding.verdict is Verdict.INEXACT and isinstance(pair.stated, Entry) and pair.stated.is_too_coarse:
        yield Message("A rounding has to show {0} decimal places here, as `places` says.", statement.precision.places)
    elif finding.verdict is Verdict.INEXACT and verdict_on(pair.stated, pair.actual) is Verdict.WRONG:
        yield Message(
            "It is right only if its zeros come from rounding. If they do, make the claim about `round({0}, {1})`.",
            result.claim.name,
            place_of_zeros(pair),
        )
    elif finding.verdict is Verdict.INEXACT and statement.precision.decimals_are_rounded:
        yield Message("This input is a short decimal. State it exactly, or mark the rounding with ≈.")
    elif finding.verdict is Verdict.INEXACT:
        number = pair.stated.node if isinstance(pair.stated, Entry) else None
        typed = text[number.start : number.end] if number else text
        yield Message(
            "A right rounding, typed as an equality. Write ~{0}, or put `decimals: rounded` on the case.", typed
        )
    elif result.follows_from:
        yield Message("Follows from the stated {0}.", joined("{0} and {1}", result.follows_from))
    else:
        yield from diagnosis.slips(statement, pair)
        if isinstance(pair.actual, Undefined):
            yield Message("It is undefined because {0}.", pair.actual)
        elif isinstance(pair.actual, Infinity) and pair.actual.reason:
            yield Message("It is infinite because {0}.", Message(pair.actual.reason))
        yield from _evidence(statement.quantity.name, scope)


def _other_spreads(statement: Statement, link: int) -> Iterator[Message]:
    for spread in _SPREADS:
        other = replace(statement, precision=replace(statement.precision, spread=spread))
        if spread != statement.precision.spread and agrees(statement.readings[link], other.target(link), digits=2):
            yield Message("It would be right with `spread: {0}` on the case.", spread)


def at_point(point: Point, clause: Message) -> Message:
    """A clause as a sentence, which says where it applies if there are symbols."""
    return Message("At {0}, {1}", point_text(point), clause) if point else clause.as_sentence()


def _mismatch(quantity: Quantity, pair: Pair, *, is_located: bool) -> Message | None:
    for position in pair.positions:
        quantity = quantity.entry(position)
    name, stated, actual = quantity.name, value_of(pair.stated), pair.actual
    if is_vector(actual):
        return Message("{0} has {1} entries, not {2}.", name, len(actual), len(stated) if is_vector(stated) else 1)
    if is_vector(stated) and not isinstance(actual, Undefined):
        return Message("{0} is one value, not {1}.", name, len(stated))
    if pair.positions or is_located:
        return Message("{0} is {1}, not {2}.", name, *_side_by_side(actual, pair.stated))
    return None


def _side_by_side(actual: Value, stated: Reading) -> tuple[str, str]:
    """Beside a stated decimal, the true value is a decimal too, with two more places."""
    if not (isinstance(stated, Entry) and stated.unit and stated.unit < 1 and isinstance(actual, Fraction | Real)):
        return value_text(actual), value_text(value_of(stated), most=_ENTRIES_SHOWN)
    assert isinstance(stated.value, Fraction)
    places = max(-magnitude(stated.unit), decimal_places(stated.value) or 0)
    exact_places = decimal_places(actual) if isinstance(actual, Fraction) else None
    if exact_places is not None and exact_places <= places + 2:
        return decimal_text(actual, exact_places), decimal_text(stated.value, places)
    digits = max(magnitude(actual) + 1 + places + 2, 3) if actual else 1
    return "~" + significant_text(actual, min(digits, _DIGITS_SHOWN)), decimal_text(stated.value, places)


def _evidence(name: str, scope: Scope) -> Iterator[Message]:
    """The findings behind a quantity, such as the leaks that make a split unclean."""
    for source in scope.sheet.findings_for(name):
        with suppress(MissingInput, Undecided):
            found = look_up(scope.sheet, source).value
            yield from map(Message, found[:_FINDINGS_SHOWN])
            if (more := len(found) - _FINDINGS_SHOWN) > 0:
                yield Message("... and {0:,} more {1}, which `verifier solve --all --full` lists.", more, source)
