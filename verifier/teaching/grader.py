"""Points for a student's answers. The verdicts are those of `check`, under the rules of a class."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from enum import StrEnum
from fractions import Fraction
from functools import cache

from verifier.checking.comparison import Pair, fitted, pairs
from verifier.checking.decisions import Finding, findings
from verifier.checking.domain import Domain, Scope
from verifier.checking.statements import read_statement
from verifier.checking.verdicts import Verdict
from verifier.exact import HALF, ZERO, Infinity, Real, Scalar, Undecided, Undefined, is_vector, scalars_of, total
from verifier.exact.numbers.digits import decimal_text
from verifier.explaining.cases import check_case
from verifier.explaining.diagnosis import lesson
from verifier.explaining.language import Words
from verifier.explaining.results import Result
from verifier.expressions import Unreadable
from verifier.expressions.arithmetic import numbers
from verifier.expressions.spelling import NARROW
from verifier.messages import Message
from verifier.reading.cases import Case, Claim
from verifier.reading.precision import SMALL
from verifier.reading.tree import Text
from verifier.resolving.entries import entries_of, value_of
from verifier.teaching.doubts import Doubts
from verifier.teaching.habits import as_meant
from verifier.teaching.rounding import is_a_rounding, is_near_enough, with_zeros
from verifier.teaching.routes import Numbers, Routes, as_numbers
from verifier.worksheet.formulas import look_up

_AFTER_WORKING = re.compile(r".+[=≈]([^=≈]+)")
"""The last side of a chain."""
_FALSE = (Verdict.WRONG, Verdict.CARRIED)
_ROUNDINGS = (Verdict.INEXACT, Verdict.ROUNDED)


class Outcome(StrEnum):
    RIGHT = "correct"
    CARRIED = "carried"
    WRONG = "wrong"
    BLANK = "blank"
    UNREADABLE = "unreadable"
    UNDECIDED = "undecided"
    AWARDED = "by hand"

    @property
    def needs_review(self) -> bool:
        return self in (Outcome.UNREADABLE, Outcome.UNDECIDED)


_SIGNS = {Outcome.RIGHT: "✓", Outcome.CARRIED: "↳", Outcome.WRONG: "✗", Outcome.BLANK: "–", Outcome.AWARDED: "✎"}


@dataclass
class Grade:
    name: str
    answer: str
    outcome: Outcome
    most: Scalar
    points: Scalar = ZERO
    mistakes: list[str] = field(default_factory=list)
    hints: list[Message] = field(default_factory=list)
    """They give away nothing of the true value."""
    reason: Message | None = None
    """What the teacher is told, where the first hint is about how to type the answer."""
    is_first_wrong: bool = False
    numbers: Numbers = ()
    """The answer's value, if it is made of numbers."""

    def verdict(self, words: Words) -> str:
        points = f"{points_text(self.points)}/{points_text(self.most)}"
        return f"{_SIGNS.get(self.outcome, '?')} {words(self.outcome.value).capitalize()} ({points})"


@cache
def points_text(points: Scalar, places: int = 4) -> str:
    assert isinstance(points, Fraction | int)
    return decimal_text(Fraction(points), places).rstrip("0").rstrip(".")


def lead(grades: Sequence[Grade]) -> Iterator[Message]:
    """What a student reads first."""
    for number, grade in enumerate(grades, 1):
        if grade.is_first_wrong:
            yield Message("Your first wrong step is ({0}).", number)
    if all(grade.outcome is Outcome.RIGHT for grade in grades):
        yield Message("Every part is right.")
    earned, most = total([grade.points for grade in grades]), total([grade.most for grade in grades])
    yield Message("Points: {0} of {1}.", points_text(earned), points_text(most))


class Grader:
    """Grades any number of answer sheets for one case."""

    def __init__(self, case: Case, carried: Scalar = HALF) -> None:
        self.case, self.shares = case, {Outcome.RIGHT: 1, Outcome.CARRIED: carried}
        reference = Domain(case).reference
        self.sheet, self.point = reference.sheet, reference.point
        self._routes = Routes(self.sheet, case.part_names)
        self._as_meant = cache(self._read)
        self._doubts = Doubts(self.sheet, self._places, has_symbols=bool(self.point))

    def answered(self, answers: Mapping[str, str]) -> Case:
        return self._stating({name: self._as_meant(name, answer) for name, answer in answers.items()})

    def _stating(self, texts: Mapping[str, str]) -> Case:
        place = self.case.place
        return self.case.answered([Claim(name, Text(text, place), place) for name, text in texts.items()])

    def _read(self, name: str, answer: str) -> str:
        unit, is_a_label = self.case.part(name).unit, self.sheet.given.all_labels.holds(answer.strip())
        return as_meant(answer, look_up(self.sheet, name), unit, is_a_label=is_a_label)

    def grades(self, answers: Mapping[str, str]) -> list[Grade]:
        """A wrong answer goes to the teacher if it would earn points without its working, as `1 - 0.16 = 84%` may."""
        grades = self._as_written(answers)
        worked = (grade for grade in grades if grade.outcome is Outcome.WRONG and not grade.mistakes)
        if ends := {grade.name: end[1] for grade in worked if (end := _AFTER_WORKING.fullmatch(grade.answer))}:
            for grade, bare in zip(grades, self._as_written({**answers, **ends}), strict=True):
                if grade.name in ends and bare.points:
                    doubt = Message("This ends with a value that would earn points, but its working comes to another.")
                    grade.outcome, grade.hints, grade.is_first_wrong = Outcome.UNDECIDED, [doubt], False
        return grades

    def _as_written(self, answers: Mapping[str, str]) -> list[Grade]:
        grades = {
            n: Grade(n, answers.get(n, "").strip(), Outcome.BLANK, self.case.part(n).points)
            for n in self.case.part_names
        }
        typed = {}
        for name, grade in grades.items():
            meant, unit = self._as_meant(name, grade.answer), self.case.part(name).unit
            if grade.answer and (
                misfit := self._doubts.about_the_text(name, grade.answer, meant, has_a_unit=bool(unit))
            ):
                grade.outcome, grade.hints = Outcome.UNREADABLE, [misfit]
            elif grade.answer.translate(NARROW) not in ("", "-"):  # a platform's sign for no response
                typed[name] = grade.answer
        if not typed:
            return list(grades.values())
        results = self._results(case := self.answered(typed))
        # The scope of a false answer has read every answer already.
        failed_at = (r.decision.scope for r in results if r.decision.scope and not self.point)
        scope = next(failed_at, None) or Scope(case, self.point)
        empty = {result.claim.name for result in results if _has_no_number(result)}
        for result in results:  # `undefined` for every part is no working
            if result.claim.name in empty and empty.intersection(result.follows_from):
                result.follows_from = []
        told: set[str] = set()
        values = {r.claim.name: own for r in results if not self.point and (own := _stated_numbers(r, scope))}
        for result in sorted(results, key=lambda result: result.order):
            grades[result.claim.name].numbers = values.get(result.claim.name, ())
            self._fill_in(result, scope, grades, values, told)
            told.update(result.mistakes)
        false = [r for r in results if grades[r.claim.name].outcome in (Outcome.WRONG, Outcome.CARRIED)]
        if false:
            grades[min(false, key=lambda result: result.order).claim.name].is_first_wrong = True
        return list(grades.values())

    def _results(self, case: Case) -> list[Result]:
        """Whether a short decimal is carried is decided with its last zeros put back, since it has to meet `places`."""
        results = check_case(case).results
        typed = {result.claim.name: result.claim.text for result in results}
        longer = {r.claim.name: with_zeros(r.claim.text, self._places) for r in results if _may_lack_zeros(r)}
        if len(results) == 1 or typed | longer == typed:
            return results
        for place, padded in enumerate(check_case(self._stating(typed | longer)).results):
            if results[place].follows_from and not padded.follows_from:
                padded.notes.append(Message("It follows from your earlier answers, but is rounded too far."))
            if padded.claim.name in longer and (padded.follows_from or results[place].follows_from):
                results[place] = padded
        return results

    def _fill_in(
        self, result: Result, scope: Scope, grades: dict[str, Grade], values: dict[str, Numbers], told: set[str]
    ) -> None:
        """A carried error does not repeat the lessons that were `told` at an earlier step."""
        grade = grades[result.claim.name]
        if _is_right(result, self._places, scope):
            grade.outcome = Outcome.RIGHT
        elif doubt := self._doubts.about_the_kind(result):
            grade.outcome, grade.hints = Outcome.UNREADABLE, [doubt]
        elif result.verdict in (Verdict.UNREADABLE, Verdict.UNDECIDED):
            grade.outcome, grade.hints = Outcome(result.verdict.value), list(map(_without_column, result.notes))
            if result.verdict is Verdict.UNREADABLE:
                grade.reason = Message("This cannot be read as the kind of answer that was asked for.")
        else:
            sources = (
                result.follows_from
                or self._by_another_route(result, values)
                or self._by_another_route(
                    result, {n: v for n, v in values.items() if grades[n].outcome is not Outcome.RIGHT}
                )
            )
            # What is carried from an answer in doubt may earn full points, once the teacher has settled that one.
            if doubtful := [list(grades).index(name) + 1 for name in sources if grades[name].outcome.needs_review]:
                grade.outcome, grade.hints = Outcome.UNDECIDED, [_following(doubtful)]
            elif sources and result.is_a_stretch and not result.mistakes:
                doubt = Message("This may follow from more digits of an earlier answer than were written.")
                grade.outcome, grade.hints = Outcome.UNDECIDED, [doubt]
            elif sources and (
                all(grades[name].outcome is Outcome.RIGHT for name in sources)
                or self._follows_from_accepted(result.claim, grades)
            ):
                grade.outcome = Outcome.RIGHT  # It goes on rightly from roundings that were accepted.
            elif not result.mistakes and (doubt := self._lesser_doubt(result, {} if sources else grades)):
                grade.outcome, grade.hints = Outcome.UNDECIDED, [doubt]
            else:
                grade.outcome, grade.mistakes = Outcome.CARRIED if sources else Outcome.WRONG, result.mistakes
                places = [list(grades).index(name) + 1 for name in sources if grades[name].outcome is not Outcome.RIGHT]
                grade.hints = list(
                    self._hints(result, places, [m for m in result.mistakes if m not in told or not sources])
                )
        grade.points = grade.most * self.shares.get(grade.outcome, 0)

    def _follows_from_accepted(self, claim: Claim, grades: dict[str, Grade]) -> bool:
        """Whether it also follows from the roundings that earned points, with the student's false answers left out."""
        accepted = {n: self._as_meant(n, grade.answer) for n, grade in grades.items() if grade.outcome is Outcome.RIGHT}
        if self.point or not any("." in text for text in accepted.values()):
            return False
        results = check_case(self._stating(accepted | {claim.name: with_zeros(claim.text, self._places)})).results
        return any(result.follows_from for result in results if result.claim.name == claim.name)

    def _by_another_route(self, result: Result, values: dict[str, Numbers]) -> list[str]:
        """The student's own answers from which this one follows by a standard formula, if it does."""
        name, statement = result.claim.name, result.decision.finding.statement
        if not (statement and values.keys() - {name}):
            return []
        true = self._routes.true_values
        departures = {own for own in values.keys() & true.keys() - {name} if values[own] != true[own]}
        for route in self._routes.to(name) if departures else ():
            sources = [own for own in route.operands if own in departures]
            if sources and (value := route.value(true | values)):
                own_value = value if is_vector(statement.expected) else value[0]
                if all(is_near_enough(pair, self._places) for pair in pairs(statement.readings[-1], own_value)):
                    return sources
        return []

    @property
    def _places(self) -> int:
        return self.case.precision.in_class().places or 0

    def _lesser_doubt(self, result: Result, grades: dict[str, Grade]) -> Message | None:
        """Why a teacher might still give points for a false answer that no named mistake explains."""
        if not ((statement := result.decision.finding.statement) and result.verdict in _FALSE) or self.point:
            return None
        if doubt := self._doubts.about_the_value(statement):
            return doubt
        for number, grade in enumerate(grades.values(), 1):
            if (
                grade.outcome.needs_review
                and look_up(self.sheet, grade.name).step_path in statement.quantity.steps_read
            ):
                return Message("This is not the true value, but it may follow from your answer to ({0}).", number)
        return None

    def _hints(self, result: Result, sources: list[int], mistakes: list[str]) -> Iterator[Message]:
        part, statement = result.decision.finding.part, result.decision.finding.statement
        is_unexplained = statement and len(statement.readings) == 1 and not (result.mistakes or self.point)
        entries = list(pairs(statement.readings[0], statement.target())) if statement and is_unexplained else []
        if not sources and (result.verdict in _ROUNDINGS or (entries and all(map(is_a_rounding, entries)))):
            if any(isinstance(own, Fraction | Real) and 0 < abs(own) < SMALL for own in scalars_of(result.actual or 0)):
                yield Message("This is rounded too far. Below 0.01, give two significant digits.")
            else:
                yield Message("This is rounded too far. Give at least {0} decimal places.", self._places)
            return
        if sources:
            yield _following(sources)
        elif isinstance(part, Pair) and part.positions and any(is_near_enough(own, self._places) for own in entries):
            is_a_spread = statement and statement.target() is not statement.expected
            yield (
                Message("Look again at the number after ±.")
                if is_a_spread and part.positions == (1,)
                else Message("Look again at entry {0}.", ", ".join(str(position + 1) for position in part.positions))
            )
        yield from (lesson(self.case.kind, name) for name in mistakes)
        # A note with values in it would show the true one. One about a single entry would hide the other false ones.
        if sum(not is_near_enough(entry, self._places) for entry in entries) <= 1:
            yield from (note.as_sentence() for note in result.notes if not note.values)


def _may_lack_zeros(result: Result) -> bool:
    """A bare 0 or 1 may, too, since it is how a chance of 0.000 or 1.000 is written."""
    is_an_end = result.claim.text.strip("~≈ ") in ("0", "1") and result.verdict is Verdict.WRONG
    return is_an_end or result.verdict in (*_ROUNDINGS, Verdict.CARRIED)


def _following(parts: list[int]) -> Message:
    return Message("This follows from your answer to {0}.", ", ".join(f"({number})" for number in parts))


def _without_column(note: Message) -> Message:
    """In a class's table, a column would be taken for one of the spreadsheet."""
    inner = note.values[1] if note.key.casefold() == "column {0}: {1}" else note
    return Message(inner).as_sentence() if isinstance(inner, str) else note


def _has_no_number(result: Result) -> bool:
    statement = result.decision.finding.statement
    entries = entries_of(statement.readings[-1]) if statement else []
    return bool(entries) and all(isinstance(entry.value, Undefined | Infinity) for entry in entries)


def _stated_numbers(result: Result, scope: Scope) -> Numbers | None:
    with suppress(Unreadable, Undefined, Undecided):
        statement = read_statement(result.claim, scope)
        return as_numbers(value_of(fitted(statement.readings[-1], statement.expected)))
    return None


def _is_of_rounded_halves(result: Result, places: int) -> bool:
    """Whether an interval is its centre plus and minus its half-width, each rightly rounded."""
    statement = result.decision.finding.statement
    if not (
        statement
        and statement.quantity.is_interval
        and len(statement.readings) == 1
        and statement.target() is statement.expected
    ):
        return False
    stated, true = as_numbers(value_of(statement.readings[0])), statement.expected
    if not (stated and len(stated) == 2 and is_vector(true) and all(isinstance(end, Fraction | Real) for end in true)):
        return False
    (low, high), unit = numbers(true), Fraction(1, 10**places)
    halves = ((stated[1] + stated[0]) / 2, (high + low) / 2), ((stated[1] - stated[0]) / 2, (high - low) / 2)
    return all(own % unit == 0 and own != 0 and abs(own - exact) <= unit / 2 for own, exact in halves)


def _is_right(result: Result, places: int, scope: Scope) -> bool:
    """The last link of an answer is held to the class's rule for roundings, and any working to that of `check`."""
    if scope.point or result.verdict in (Verdict.EXACT, Verdict.UNREADABLE, Verdict.UNDECIDED):
        return result.verdict.passes

    def holds(found: Finding) -> bool:
        if not (isinstance(found.part, Pair) and found.statement):
            return found.verdict.passes
        is_working = found.link < len(found.statement.readings) - 1
        return (is_working and found.verdict.passes) or is_near_enough(found.part, places)

    with suppress(Undecided):
        return all(map(holds, findings(result.claim, scope))) or _is_of_rounded_halves(result, places)
    return False
