"""Why an answer that is not plainly right goes to the teacher, and is no silent 0."""

import re
from contextlib import suppress
from dataclasses import dataclass

from verifier.checking.comparison import Pair, pairs
from verifier.checking.statements import Statement
from verifier.exact import Undecided, Undefined, is_vector
from verifier.explaining.answers import what_to_write
from verifier.explaining.results import Result
from verifier.messages import Message
from verifier.reading.phrases import COUNT
from verifier.resolving.entries import entries_of, value_of
from verifier.resolving.words import is_worded
from verifier.teaching.habits import TWO_NUMBERS
from verifier.teaching.rounding import is_a_near_miss, is_a_percentage, is_near_enough
from verifier.teaching.routes import as_numbers
from verifier.teaching.units import stray_unit
from verifier.worksheet.formulas import look_up
from verifier.worksheet.problem import AnyProblem

_INEQUALITY = re.compile(r"\s*(?:[^\W\d]\w*\s*)?[<>≤≥]")
_DATE = re.compile(
    r"\d{4}-\d\d-\d\d.*|\d\d?/\d\d?/(?:\d\d){1,2}|\d{4}/\d\d?/\d\d?|\d+月\d+日|\d+[-.] ?[a-z]{3}|[a-z]{3}-\d+", re.I
)


@dataclass(frozen=True)
class Doubts:
    """Each method gives the reason for the teacher, or None. `places` is what a rounding needs."""

    sheet: AnyProblem
    places: int
    has_symbols: bool

    def about_the_text(self, name: str, typed: str, meant: str, *, has_a_unit: bool) -> Message | None:
        """These hold whatever the value is. `meant` is the answer as a case would state it."""
        if self.sheet.given.all_labels.holds(typed):
            return None
        if _DATE.fullmatch(typed):
            return Message("This is a date. A spreadsheet may have made it out of a fraction.")
        if self.has_symbols or is_worded(look_up(self.sheet, name).value):
            return None
        if re.fullmatch(r"\([$€£¥] ?[\d.,]+\)|[$€£¥] ?\([\d.,]+\)", typed):
            return Message("The brackets may stand for a minus sign, as in accounts.")
        if _INEQUALITY.match(meant):
            return Message("This is an inequality, where a value is asked for.")
        if re.fullmatch(r"-?[1-9]\d{0,2},\d{3}", meant) and not look_up(self.sheet, name).form.shape:
            return Message("The comma may mark thousands or decimals.")
        if TWO_NUMBERS.fullmatch(meant) and " " in meant:
            return Message("This may be a product, or two different values.")
        # A word such as `fits` only says what was counted, but days are a unit.
        is_a_count = COUNT.fullmatch(meant) and not (has_a_unit or re.search("day|[天日]", meant))
        unit = "" if is_a_count else stray_unit(meant)
        return Message("This has `{0}`, which the part does not state as its unit.", unit) if unit else None

    def about_the_kind(self, result: Result) -> Message | None:
        """For a false answer with an unknown label or another shape, which may not be what the student meant."""
        finding = result.decision.finding
        if strangers := self._unknown_labels(result):
            return Message("{0} is no label of this exercise.", strangers[0])
        if not (finding.statement and isinstance(pair := finding.part, Pair)):
            return None
        stated, quantity = value_of(pair.stated), finding.statement.quantity
        is_a_shape = is_vector(stated) or is_vector(pair.actual)
        has_no_shape = isinstance(stated, Undefined) or isinstance(pair.actual, Undefined) or is_worded(quantity.value)
        return what_to_write(quantity) if is_a_shape and not has_no_shape else None

    def about_the_value(self, statement: Statement) -> Message | None:
        """For a false answer that a teacher might still credit."""
        stated, true = statement.readings[-1], statement.target()
        with suppress(Undecided):
            if all(is_near_enough(pair, self.places) for pair in pairs(stated, true)):
                return Message("This ends with the true value, but its working comes to another.")
            if all(is_a_percentage(pair, self.places) for pair in pairs(stated, true)):
                return Message("This may be a percentage that lacks its % sign.")
            if all(is_a_near_miss(pair, self.places) for pair in pairs(stated, true)):
                return Message("This is very near the true value, but its last digits are off.")
        has_ends = statement.quantity.is_interval and true is statement.expected  # `c ± h` has none.
        ends = as_numbers(value_of(stated)) if has_ends else None
        return Message("The upper end comes first.") if ends and ends[0] > ends[-1] else None

    def _unknown_labels(self, result: Result) -> list[str]:
        """Such as `patient p1` for `p1`, which a teacher may accept."""
        statement = result.decision.finding.statement
        values = [entry.value for entry in entries_of(statement.readings[-1])] if statement else []
        return [value for value in values if isinstance(value, str) and not self.sheet.given.all_labels.holds(value)]
