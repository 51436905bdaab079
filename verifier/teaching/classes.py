"""The table of a class's answers: whose each row is, which variant it is of, and its answer to each part."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path

from verifier.exact.numbers.rationals import read_literal
from verifier.explaining.language import Words
from verifier.expressions.labels import folded
from verifier.messages import LANGUAGES, Message
from verifier.reading.cases import Case
from verifier.reporting.authored import line_of
from verifier.reporting.formats.text import plain_line
from verifier.tables.opening import table_in_file
from verifier.tables.origin import Options, TableOrigin
from verifier.tables.structure import refuse_summary_rows
from verifier.teaching.columns import STUDENT_HEADERS, Columns
from verifier.values.errors import InputError, shown


@dataclass(frozen=True)
class Paper:
    student: str
    variant: int
    """The number of its case in the key, from 1."""
    answers: Mapping[str, str]
    awarded: Mapping[str, Fraction]
    """The points that the teacher gave by hand."""


class AnswerTable:
    def __init__(self, path: Path, key: Sequence[Case], options: Options) -> None:
        self.key, self.parts = key, list(dict.fromkeys(name for case in key for name in case.part_names))
        self._origin = TableOrigin(str(path), replace(options, columns={}), holds_answers=True)
        expected = ["variant", *options.columns.values(), *(header for own in STUDENT_HEADERS for header in own)]
        self._grid = table_in_file(path, expected, self._origin).grid
        try:
            self._match(Columns(self._grid.headers, self._prompts(), options.columns, options.ignore))
        except InputError as error:
            raise self._origin.fault(error.message) from None
        refuse_summary_rows(self._grid, [self._students], self._grid.rows, self._origin)

    def _prompts(self) -> dict[str, set[str]]:
        """Each as the author typed it and as a sheet shows it, in every variant and language."""
        prompts: dict[str, set[str]] = {name: set() for name in ("variant", *self.parts)}
        for case in self.key:
            for name in case.part_names:
                step = case.kind.steps.get(name)
                text = (name in case.parts and case.parts[name].prompt) or (step.doc if step else "")
                for words in map(Words, LANGUAGES) if text else ():
                    prompts[name] |= {words(text), plain_line(line_of(text, words))}
        return prompts

    def _match(self, columns: Columns) -> None:
        self._student_places = self._whose(columns)
        self._students = self._joined(self._student_places)
        self._variant_place = columns.place_of("variant")
        found = [{name: columns.place_of(name, n) for n, name in enumerate(case.part_names, 1)} for case in self.key]
        self._places = [{name: place for name, place in own.items() if place is not None} for own in found]
        """For each variant, the column of each of its parts."""
        lacking = ["student"] * (not self._student_places) + ["variant"] * (
            len(self.key) > 1 and self._variant_place is None
        )
        lacking += dict.fromkeys(name for own in found for name, place in own.items() if place is None)
        self._points_places = columns.of_points
        self._used = {
            *self._student_places,
            *(place for own in (*self._places, columns.of_points) for place in own.values()),
        }
        self._used |= set() if self._variant_place is None else {self._variant_place}
        if lacking:
            raise columns.refusal(lacking, self._used)
        if any(len(set(own.values())) < len(own) for own in self._places):
            raise InputError("--column: two parts are given the same column")

    def _whose(self, columns: Columns) -> tuple[int, ...]:
        """The best columns that tell every row from the others, or else the best that there are."""
        if "student" in columns.of_role:
            return (columns.of_role["student"],)
        place = {folded(header): i for i, header in reversed(list(enumerate(self._grid.headers)))}
        options = [tuple(map(place.__getitem__, own)) for own in STUDENT_HEADERS if place.keys() >= set(own)]
        if "student" in place:
            return options[0]
        telling = (
            own
            for own in options
            if len(set(map(folded, self._joined(own))) - {"", "anonymous"}) == len(self._grid.rows)
        )
        return next(telling, options[0] if options else ())

    def _joined(self, places: Sequence[int]) -> list[str]:
        return [
            " ".join(" ".join(map(str, cells)).split())
            for cells in zip(*(self._grid.columns[i] for i in places), strict=True)
        ]

    def account(self) -> Iterator[Message]:
        """Which column was taken for what, where its header is not just that name."""
        headers = self._grid.headers
        pairs = [("student", place) for place in self._student_places]
        pairs += [] if self._variant_place is None else [("variant", self._variant_place)]
        pairs += dict.fromkeys(pair for own in self._places for pair in own.items())
        if matched := [f"{headers[place]} → {name}" for name, place in pairs if folded(headers[place]) != folded(name)]:
            yield Message("Columns were matched so: {0}.", "; ".join(matched))
        if unused := [header for place, header in enumerate(headers) if place not in self._used]:
            yield Message("Columns not used: {0}.", ", ".join(unused))

    def papers(self) -> Iterator[Paper]:
        rows: dict[str, int] = {}
        for row, student in enumerate(self._students):
            if not student:
                raise self._fault("this row names no student", row, self._student_places[0])
            if (first := rows.setdefault(folded(student), row)) != row:
                reason = Message("{0} is also on row {1}; keep one attempt", shown(student), self._grid.rows[first])
                raise self._fault(reason, row, self._student_places[0])
            variant = self._variant(row)
            places = self._places[variant - 1]
            answers = {name: str(self._grid.columns[places[name]][row]) for name in places}
            yield Paper(student, variant, answers, dict(self._awarded(row, self.key[variant - 1])))

    def _awarded(self, row: int, case: Case) -> Iterator[tuple[str, Fraction]]:
        for name, place in self._points_places.items():
            if text := str(self._grid.columns[place][row]).strip():
                most = case.part(name).points if name in case.part_names else 0
                if (
                    (points := read_literal(folded(text).replace(",", "."))) is None
                    or "%" in text
                    or not 0 <= points <= most
                ):
                    raise self._fault(
                        Message("found {0}, but needs points from 0 to {1}", shown(text), shown(most)), row, place
                    )
                yield name, points

    def _variant(self, row: int) -> int:
        """It may stand among words, as in `Variant 2`."""
        if self._variant_place is None:
            return 1
        text = str(self._grid.columns[self._variant_place][row]).strip()
        number = re.fullmatch(r"(?:[^\W\d]|[ #.:])*?0*(\d{1,4})(?:\.0)?(?:[^\W\x00-\x7f]| )*", folded(text))
        if not (number and 1 <= int(number[1]) <= len(self.key)):
            reason = Message("found {0}, but the key has the variants 1 to {1}", shown(text), len(self.key))
            raise self._fault(reason, row, self._variant_place)
        return int(number[1])

    def _fault(self, message: str, row: int, place: int) -> InputError:
        return self._origin.fault(message, self._grid.rows[row], self._grid.headers[place])
