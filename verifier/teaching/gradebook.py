"""What `grade` writes: the gradebook, a page for each student, and a summary of the class."""

import csv
import io
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache
from hashlib import sha256
from pathlib import Path

from verifier.exact import Real, Scalar, Undecided, Value, scalars_of, total
from verifier.exact.numbers.digits import decimal_text
from verifier.explaining.diagnosis import lesson
from verifier.explaining.language import Words
from verifier.messages import Message, printable
from verifier.reporting.authored import line_of
from verifier.reporting.document import Block, Bullets, Code, Heading, Line, Paragraph, Strong, TableBlock
from verifier.reporting.formats import html
from verifier.teaching.classes import AnswerTable, Paper
from verifier.teaching.grader import Grade, Grader, Outcome, lead, points_text
from verifier.teaching.sheets import QuestionSheet
from verifier.worksheet.formulas import look_up


@dataclass(frozen=True)
class Graded:
    paper: Paper
    grades: list[Grade]

    @property
    def total(self) -> Scalar:
        return total([grade.points for grade in self.grades])


class Gradebook:
    def __init__(self, answers: AnswerTable, carried: Scalar, words: Words) -> None:
        self.answers, self.words = answers, words
        papers = list(answers.papers())
        used = sorted({paper.variant for paper in papers})
        self.sheets = {variant: QuestionSheet(answers.key[variant - 1], words) for variant in used}
        self._grader = cache(lambda variant: Grader(answers.key[variant - 1], carried))
        # Many papers are alike.
        grades_of = cache(lambda variant, answers: self._grader(variant).grades(dict(answers)))
        self.graded = [
            Graded(paper, [_settled(grade, paper) for grade in grades_of(paper.variant, tuple(paper.answers.items()))])
            for paper in papers
        ]
        self._mix_ups = dict(self._other_variants())
        for own in self.graded:
            if own.paper.student in self._mix_ups:  # A mistake that fits the wrong sheet does so by chance.
                own.grades[:] = [replace(grade, mistakes=[], hints=_reason_for(grade)) for grade in own.grades]

    def files(self) -> dict[Path, bytes]:
        pages = {Path("feedback", _file_name(own.paper.student)): self._feedback(own) for own in self.graded}
        pages[Path("summary.html")] = self.summary()
        written = {path: html.write(blocks, self.words.language).encode() for path, blocks in pages.items()}
        return written | {Path("gradebook.csv"): self._table()}

    def _table(self) -> bytes:
        writer = csv.writer(text := io.StringIO())
        writer.writerow(["student", *map(_as_text, self.answers.parts), "total"])
        for own in self.graded:
            points = {grade.name: points_text(grade.points) for grade in own.grades}
            writer.writerow([_as_text(own.paper.student), *map(points.get, self.answers.parts), points_text(own.total)])
        # Excel takes a file for UTF-8 only if it starts with the byte-order mark.
        return text.getvalue().encode("ascii" if text.getvalue().isascii() else "utf-8-sig")

    def _feedback(self, own: Graded) -> Iterator[Block]:
        words, sheet = self.words, self.sheets[own.paper.variant]
        yield Heading(1, [own.paper.student, words(": "), *sheet.title])
        yield Paragraph([Strong(words.space.join(map(words, lead(own.grades))))])
        if own.paper.student in self._mix_ups:
            yield Paragraph(
                [words("Your answers seem to be for another variant than the one that you gave. Tell your teacher.")]
            )
        yield from sheet.problem
        for number, (prompt, grade) in enumerate(zip(sheet.prompts, own.grades, strict=True), 1):
            context = [*prompt.context, " "] if prompt.context else []
            yield Heading(3, [f"({number}) ", *context, *prompt.line])
            # Why an answer could not be read is for the teacher.
            lines: list[Line] = [
                line_of(hint, words) for hint in grade.hints if grade.outcome is not Outcome.UNREADABLE
            ]
            if grade.outcome.needs_review:
                lines.append([words("Your teacher will look at this answer.")])
            if grade.outcome is not Outcome.RIGHT:
                lines.append([words("The answer: "), *prompt.answer])
            yield Paragraph([Strong(grade.verdict(words)), "\u2003", grade.answer[:500]])
            if lines:
                yield Bullets(lines)

    def summary(self) -> Iterator[Block]:
        words, grades = self.words, [(own.paper, grade) for own in self.graded for grade in own.grades]
        yield Heading(1, [words("Summary of the class")])
        mean = total([own.total for own in self.graded]) / len(self.graded)
        most = points_text(total([grade.most for grade in self.graded[0].grades]))
        yield Paragraph([words("Students: {0}. Mean total: {1} of {2}.", len(self.graded), points_text(mean, 2), most)])
        yield from (Paragraph([words(line)]) for line in self.answers.account())
        yield from (Paragraph([Strong(words(line))]) for line in self._mix_ups.values())
        yield Heading(2, [words("Parts, hardest first")])
        counts = {
            name: Counter(grade.outcome for _, grade in grades if grade.name == name) for name in self.answers.parts
        }
        order = sorted(filter(counts.get, counts), key=lambda n: Fraction(counts[n][Outcome.RIGHT], counts[n].total()))
        rows: list[list[Line]] = [[[Code(name)], *([str(counts[name][kind])] for kind in Outcome)] for name in order]
        yield TableBlock([[[words("part")], *([words(kind.value)] for kind in Outcome)], *rows])
        if mistakes := self._mistakes().most_common():
            yield Heading(2, [words("Named mistakes, commonest first")])
            rows = [[[Code(name)], [str(count)], line_of(text, words)] for (name, text), count in mistakes]
            yield TableBlock([[[words("mistake")], [words("students")], [words("lesson")]], *rows])
        if open_grades := [(paper, grade) for paper, grade in grades if grade.outcome.needs_review]:
            yield Heading(2, [words("For you to look at")])
            advice = Message(
                "These have 0 points for now. To settle them, add a column such as `{0}`, and grade again.",
                f"points for {open_grades[0][1].name}",
            )
            yield Paragraph(line_of(advice, words))
            header: list[Line] = [
                [words("student")],
                [words("part")],
                [words("stated")],
                [words("true")],
                [words("reason")],
            ]
            yield TableBlock([header, *(self._for_review(paper, grade) for paper, grade in open_grades)])

    def _other_variants(self) -> Iterator[tuple[str, Message]]:
        """Who lost most parts with answers that are right for another sheet. They may have mistyped its number."""
        holders: dict[tuple[str, ...], list[int]] = defaultdict(list)
        for variant, case in enumerate(self.answers.key if len(self.answers.key) > 1 else (), 1):
            sheet = self._grader(variant).sheet
            for name in case.part_names:
                with suppress(Undecided):
                    holders[name, *_briefly(look_up(sheet, name).value)].append(variant)
        for own in self.graded:
            lost = (grade for grade in own.grades if grade.numbers and grade.outcome is not Outcome.RIGHT)
            fits = Counter(
                variant for grade in lost for variant in holders.get((grade.name, *_briefly(grade.numbers)), ())
            )
            # Two places only suggest a variant. Grading the paper against that variant has to bear it out.
            variant = max(fits, key=fits.__getitem__, default=own.paper.variant)
            if variant == own.paper.variant or fits[variant] < 2:
                continue
            there = self._grader(variant).grades(own.paper.answers)
            count, earned = (sum(grade.outcome is Outcome.RIGHT for grade in of) for of in (there, own.grades))
            if count >= earned + 2 or (count > earned and count >= max(2, len(own.grades) / 2)):
                yield own.paper.student, Message(
                    "{0} gave variant {1}, but {2} of their answers are those of variant {3}.",
                    own.paper.student, own.paper.variant, count, variant,
                )  # fmt: skip

    def _for_review(self, paper: Paper, grade: Grade) -> list[Line]:
        true = next(prompt.answer for prompt in self.sheets[paper.variant].prompts if prompt.name == grade.name)
        reasons = [grade.reason] if grade.reason else grade.hints[:1]
        return [[paper.student], [Code(grade.name)], [grade.answer[:200]], true, list(map(self.words, reasons))]

    def _mistakes(self) -> Counter[tuple[str, Message]]:
        """A mistake that shows in several of a student's answers counts once."""
        found = [
            (name, own.paper.variant)
            for own in self.graded
            for name in dict.fromkeys(name for grade in own.grades for name in grade.mistakes)
        ]
        # A lesson that holds a variant's numbers gets a row for each variant.
        return Counter((name, lesson(self.sheets[variant].case.kind, name)) for name, variant in found)


def _settled(grade: Grade, paper: Paper) -> Grade:
    if grade.name not in paper.awarded:
        return grade
    return Grade(grade.name, grade.answer, Outcome.AWARDED, grade.most, paper.awarded[grade.name])


def _reason_for(grade: Grade) -> list[Message]:
    """The hints that the teacher needs, to settle an answer."""
    return grade.hints if grade.outcome.needs_review else []


def _briefly(value: Value) -> list[str]:
    """Its numbers, to the two places that a student gives by default."""
    return [decimal_text(own, 2) for own in scalars_of(value) if isinstance(own, Fraction | Real)]


def earlier_pages(folder: Path) -> list[Path]:
    """The feedback that an earlier marking wrote. Any other file there is the teacher's own."""
    pages = (path for path in (folder / "feedback").glob("*.html") if path.is_file())
    return [path for path in pages if html.SIGNATURE.encode() in path.read_bytes()]


def _as_text(cell: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    return f"'{printable(cell)}" if re.match("[-=+@＝＋－＠]", cell) else printable(cell)


def _file_name(student: str) -> str:
    """A name that is not safe as it stands gets a fingerprint, so that no two share a file."""
    storable = student.encode(sys.getfilesystemencoding(), "replace").decode(sys.getfilesystemencoding())
    stem = re.sub(r"\W+", "-", storable).strip("-")[:40]
    is_safe = stem == student and not re.fullmatch(r"con|prn|aux|nul|(com|lpt)\d", stem, re.IGNORECASE)
    return f"{stem}.html" if is_safe else f"{stem or 'student'}-{sha256(student.encode()).hexdigest()[:8]}.html"
