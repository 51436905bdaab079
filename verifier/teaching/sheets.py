"""A case as an exercise: its problem and its parts, with nothing of the answers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from itertools import groupby
from pathlib import Path

from click import unstyle

from verifier.checking.cases import about
from verifier.checking.decisions import decide
from verifier.checking.domain import Domain
from verifier.checking.verdicts import Verdict
from verifier.exact import Real, Scalar, scalars_of
from verifier.explaining.answers import what_to_write
from verifier.explaining.language import Words
from verifier.expressions import label_text
from verifier.messages import Message
from verifier.reading.cases import Case
from verifier.reading.precision import SMALL
from verifier.reporting import machine
from verifier.reporting.answers import Answers
from verifier.reporting.document import Block, Heading, Line, Math, Paragraph, Strong
from verifier.reporting.formats import macros, text
from verifier.reporting.givens import MOST_ROWS, problem_blocks
from verifier.reporting.publishing import Publication
from verifier.reporting.showing import needed_inputs, require_known_placeholders, shown_inputs
from verifier.reporting.solution import title_of, typesetter
from verifier.reporting.values import valid_domain
from verifier.teaching.units import first_spelling, without_unit
from verifier.worksheet.formulas import look_up
from verifier.worksheet.symbols import symbol_of


@dataclass(frozen=True)
class Prompt:
    """What one part asks. `context` is the fold or mistake that it belongs to, and `shape` says what to write."""

    name: str
    context: Line
    line: Line
    points: Scalar
    shape: str
    answer: Line
    """For the feedback. No sheet shows it."""


def as_exercise(case: Case) -> Case:
    """A page also marks its inputs, which the question gives away."""
    if not case.place.source.page:
        return case
    sheet, claims = valid_domain(case).reference.sheet, []
    for claim in case.claims:
        with about(claim):
            if claim.is_bound or look_up(sheet, claim.name).path[0] != "given":
                claims.append(claim)
    return replace(case, claims=claims)


class QuestionSheet:
    """Raises `SourceError` unless the case makes a sheet that can be solved, and that agrees with its key."""

    def __init__(self, case: Case, words: Words) -> None:
        self.case, self.words, self.domain = case, words, valid_domain(case)
        self.setter, self.title = typesetter(self.domain, words), title_of(case, words)
        if not case.part_names:
            raise case.place.error("an exercise needs `stated`, to say what it asks for")
        self._answers = Answers(self.domain, self.setter)
        self.prompts = list(_prompts(self.domain, self._answers))
        require_known_placeholders(case)
        _require_true_key(self.domain)
        _require_clear_percentages(self.domain)

    @cached_property
    def stated_inputs(self) -> list[str]:
        """Those that the answers depend on, and that the author's own words do not show."""
        names = needed_inputs(self.domain, shown_inputs(self.case, [self.words.language]))
        for name, table in self.domain.reference.sheet.given.tables.items():
            if name in names and len(table) > MOST_ROWS and not table.is_file:
                reason = Message(
                    "a sheet prints at most {0} rows of {1}; put them in a file to hand out", MOST_ROWS, name
                )
                raise self.case.place.error(reason)
        return names

    @cached_property
    def problem(self) -> list[Block]:
        return list(problem_blocks(self.domain, replace(self.setter, full=True), self.stated_inputs))

    def blocks(self, variant: int | None) -> Iterator[Block]:
        yield Heading(1, self.title, starts_page=True)
        student = _student_line(self.words)
        yield Paragraph([Strong(self.words("Variant {0}", variant)), "\u2003", student] if variant else [student])
        yield from self.questions()

    def questions(self) -> Iterator[Block]:
        yield from self.problem
        yield Paragraph([self.instruction])
        groups = groupby(enumerate(self.prompts, 1), lambda numbered: numbered[1].context)
        for place, (context, group) in enumerate(groups):
            own = list(group)
            if context or (place and own[0][1].name not in self.case.parts):
                yield Paragraph(context or [Strong(self.words("The whole problem"))])
            for number, prompt in own:
                yield Paragraph([f"({number}) ", *prompt.line, f" [{self.worth(prompt)}] ", "_" * 16])

    @property
    def instruction(self) -> str:
        words, places = self.words, self.case.precision.in_class().places
        values = (value for solved in self._answers.solved for value in scalars_of(solved.value))
        has_a_small_one = any(isinstance(value, Fraction | Real) and 0 < abs(value) < SMALL for value in values)
        rule = words("Give exact values, or round to at least {0} decimal places.", places)
        return rule + words.space + words("Below 0.01, give two significant digits.") if has_a_small_one else rule

    def worth(self, prompt: Prompt) -> str:
        return self.words("1 point") if prompt.points == 1 else self.words("{0} points", label_text(prompt.points))


def _student_line(words: Words) -> str:
    return words("Student: ") + "_" * 24


def _require_true_key(domain: Domain) -> None:
    """Students are marked against the true values, which a teacher with a false key would not expect."""
    for claim in domain.case.claims:
        with about(claim):
            if claim.text.strip() and decide(claim, domain).verdict is Verdict.WRONG:
                raise claim.place.error(
                    Message("the key's own answer to {0} does not hold; `verifier check` shows why", claim.name)
                )


def _require_clear_percentages(domain: Domain) -> None:
    """A student's 4.4 is then compared with the quantity itself, so that must not be the share 0.044."""
    for claim in domain.case.claims:
        if claim.is_bound or without_unit("1%", domain.case.part(claim.name).unit) != "1":
            continue
        values = scalars_of(look_up(domain.reference.sheet, claim.name).value)
        if "%" in claim.text or all(isinstance(value, Fraction | Real) and 0 < abs(value) < 1 for value in values):
            raise claim.place.error(
                Message(
                    "with the unit percent, define {0} as 100 times the share, and state it with no %; "
                    "if it can be below 1%, leave out the unit",
                    claim.name,
                )
            )


def _prompts(domain: Domain, answers: Answers) -> Iterator[Prompt]:
    for solved in answers.solved:
        part, line = domain.case.part(solved.name), answers.title(solved)
        symbol = solved.quantity and symbol_of(solved.quantity)
        if not part.prompt and symbol:
            words = solved.name.rpartition(".")[2].replace("_", " ")
            has_words = any(isinstance(span, str) and span.strip() for span in line)
            line = line if has_words else [words[:1].upper() + words[1:] if words[2:] else words]
            line = [*line, answers.words(", "), Math(symbol)] if symbol.text != solved.name else line
        unit = first_spelling(answers.words(part.unit))
        if unit and not text.plain_line(line).rstrip("?？").endswith(f" in {unit}"):
            line = [*line, answers.words(" (answer in {0})", unit)]
        shape = answers.words(what_to_write(solved.quantity)) if solved.quantity else ""
        context = [] if part.prompt else answers.context(solved, with_values=False)
        # After the author's own prompt, the key's name for the value would be news to the student.
        answer = answers.value(replace(solved, quantity=None) if part.prompt else solved)
        yield Prompt(solved.name, context, line, part.points, shape, answer)


def ask(
    cases: Sequence[Case], first: int | None, form: str, language: str, output: Path | None, *, together: bool = False
) -> Publication:
    """`first` is the number of the first case among the variants, if there are several."""
    sheets, publication = [QuestionSheet(case, Words(language)) for case in cases], Publication(output)
    variants = [first and first + i for i in range(len(sheets))]
    if form == "json":
        publication.text = machine.dumps({"cases": list(map(_sheet_data, sheets, variants))})
    elif form == "macros":
        publication.text = macros.write([sheet.domain for sheet in sheets], Words(language), only_inputs=True)
    elif together:
        publication.write(_problem_set(sheets, Words(language)), form, language)
    else:
        publication.write(
            (b for sheet, n in zip(sheets, variants, strict=True) for b in sheet.blocks(n)), form, language
        )
    return publication


def _problem_set(sheets: Sequence[QuestionSheet], words: Words) -> Iterator[Block]:
    yield from (Heading(1, [words("Problem set")]), Paragraph([_student_line(words)]))
    for number, sheet in enumerate(sheets, 1):
        yield Heading(2, [f"{number}. ", *sheet.title])
        yield from sheet.questions()


def _sheet_data(sheet: QuestionSheet, variant: int | None) -> dict[str, object]:
    parts = [
        {
            "name": p.name,
            "context": text.plain_line(p.context),
            "prompt": text.plain_line(p.line),
            "points": label_text(p.points),
        }
        for p in sheet.prompts
    ]
    heading = machine.case_heading(sheet.case) | {"title": sheet.words(sheet.case.title)}
    return heading | {"variant": variant or 1, "question": unstyle(text.write(sheet.problem)).strip(), "parts": parts}
