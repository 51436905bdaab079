"""What `grade` writes: the gradebook, a page for each student, and a summary of the class."""

import csv
import io
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from hashlib import sha256
from pathlib import Path

from verifier.checking.domain import Domain
from verifier.exact import Real, Scalar, Undecided, Value, scalars_of, total
from verifier.exact.numbers.digits import decimal_text
from verifier.explaining.diagnosis import lesson
from verifier.explaining.language import Words
from verifier.messages import Message, printable
from verifier.reporting.authored import line_of
from verifier.reporting.document import Block, Bullets, Code, Grid, Heading, Line, Paragraph, Strong
from verifier.reporting.formats import html
from verifier.teaching.classes import AnswerTable, Paper
from verifier.teaching.marks import Mark, Marker, Outcome, lead, points_text
from verifier.teaching.sheets import Sheet
from verifier.worksheet.formulas import look_up


@dataclass(frozen=True)
class Graded:
    paper: Paper
    marks: list[Mark]

    @property
    def total(self) -> Scalar:
        return total([mark.points for mark in self.marks])


class Gradebook:
    def __init__(self, answers: AnswerTable, carried: Scalar, words: Words) -> None:
        self.answers, self.words = answers, words
        papers = list(answers.papers())
        used = sorted({paper.variant for paper in papers})
        self.sheets = {variant: Sheet(answers.key[variant - 1], words) for variant in used}
        markers = {variant: Marker(sheet.case, carried) for variant, sheet in self.sheets.items()}
        marks_of = cache(lambda variant, answers: markers[variant].marks(dict(answers)))  # Many papers are alike.
        self.graded = [
            Graded(paper, [_settled(mark, paper) for mark in marks_of(paper.variant, tuple(paper.answers.items()))])
            for paper in papers
        ]

    def files(self) -> dict[Path, bytes]:
        pages = {Path("feedback", _file_name(own.paper.student)): self._feedback(own) for own in self.graded}
        pages[Path("summary.html")] = self.summary()
        written = {path: html.write(blocks, self.words.language).encode() for path, blocks in pages.items()}
        return written | {Path("gradebook.csv"): self._table()}

    def _table(self) -> bytes:
        writer = csv.writer(text := io.StringIO())
        writer.writerow(["student", *map(_as_text, self.answers.parts), "total"])
        for own in self.graded:
            points = {mark.name: points_text(mark.points) for mark in own.marks}
            writer.writerow([_as_text(own.paper.student), *map(points.get, self.answers.parts), points_text(own.total)])
        # Excel takes a file for UTF-8 only if it starts with the byte-order mark.
        return text.getvalue().encode("ascii" if text.getvalue().isascii() else "utf-8-sig")

    def _feedback(self, own: Graded) -> Iterator[Block]:
        words, sheet = self.words, self.sheets[own.paper.variant]
        yield Heading(1, [own.paper.student, words(": "), *sheet.title])
        yield Paragraph([Strong(words.space.join(map(words, lead(own.marks))))])
        yield from sheet.problem
        for number, (prompt, mark) in enumerate(zip(sheet.prompts, own.marks, strict=True), 1):
            context = [*prompt.context, " "] if prompt.context else []
            yield Heading(3, [f"({number}) ", *context, *prompt.line])
            # Why an answer could not be read is for the teacher.
            lines: list[Line] = [line_of(hint, words) for hint in mark.hints if mark.outcome is not Outcome.UNREADABLE]
            if mark.outcome.needs_review:
                lines.append([words("Your teacher will look at this answer.")])
            if mark.outcome is not Outcome.RIGHT:
                lines.append([words("The answer: "), *prompt.answer])
            yield Paragraph([Strong(mark.verdict(words)), "\u2003", mark.answer[:500]])
            if lines:
                yield Bullets(lines)

    def summary(self) -> Iterator[Block]:
        words, marks = self.words, [(own.paper, mark) for own in self.graded for mark in own.marks]
        yield Heading(1, [words("Summary of the class")])
        mean = total([own.total for own in self.graded]) / len(self.graded)
        most = points_text(total([mark.most for mark in self.graded[0].marks]))
        yield Paragraph([words("Students: {0}. Mean total: {1} of {2}.", len(self.graded), points_text(mean, 2), most)])
        yield from (Paragraph([words(line)]) for line in self.answers.account())
        yield from (Paragraph([Strong(words(line))]) for line in self._other_variants())
        yield Heading(2, [words("Parts, hardest first")])
        counts = {name: Counter(mark.outcome for _, mark in marks if mark.name == name) for name in self.answers.parts}
        order = sorted(filter(counts.get, counts), key=lambda n: Fraction(counts[n][Outcome.RIGHT], counts[n].total()))
        rows: list[list[Line]] = [[[Code(name)], *([str(counts[name][kind])] for kind in Outcome)] for name in order]
        yield Grid([[[words("part")], *([words(kind.value)] for kind in Outcome)], *rows])
        if mistakes := self._mistakes().most_common():
            yield Heading(2, [words("Named mistakes, commonest first")])
            rows = [[[Code(name)], [str(count)], line_of(text, words)] for (name, text), count in mistakes]
            yield Grid([[[words("mistake")], [words("students")], [words("lesson")]], *rows])
        if open_marks := [(paper, mark) for paper, mark in marks if mark.outcome.needs_review]:
            yield Heading(2, [words("For you to look at")])
            advice = Message(
                "These have 0 points for now. To settle them, add a column such as `{0}`, and grade again.",
                f"points for {open_marks[0][1].name}",
            )
            yield Paragraph(line_of(advice, words))
            header: list[Line] = [
                [words("student")],
                [words("part")],
                [words("stated")],
                [words("true")],
                [words("reason")],
            ]
            yield Grid([header, *(self._for_review(paper, mark) for paper, mark in open_marks)])

    def _other_variants(self) -> Iterator[Message]:
        """Who lost most parts with answers that are right for another sheet. They may have mistyped its number."""
        holders: dict[tuple[str, ...], list[int]] = defaultdict(list)
        for variant, case in enumerate(self.answers.key if len(self.answers.key) > 1 else (), 1):
            sheet = Domain(case).reference.sheet
            for name in case.part_names:
                with suppress(Undecided):
                    holders[name, *_briefly(look_up(sheet, name).value)].append(variant)
        for own in self.graded:
            lost = (mark for mark in own.marks if mark.numbers and mark.outcome is not Outcome.RIGHT)
            fits = Counter(
                variant for mark in lost for variant in holders.get((mark.name, *_briefly(mark.numbers)), ())
            )
            for variant, count in fits.most_common(1):
                if variant != own.paper.variant and count >= max(2, len(own.marks) / 2):
                    yield Message(
                        "{0} gave variant {1}, but {2} of their answers are those of variant {3}.",
                        own.paper.student, own.paper.variant, count, variant,
                    )  # fmt: skip

    def _for_review(self, paper: Paper, mark: Mark) -> list[Line]:
        true = next(prompt.answer for prompt in self.sheets[paper.variant].prompts if prompt.name == mark.name)
        return [[paper.student], [Code(mark.name)], [mark.answer[:200]], true, list(map(self.words, mark.hints[:1]))]

    def _mistakes(self) -> Counter[tuple[str, Message]]:
        """A mistake that shows in several of a student's answers counts once."""
        found = [
            (name, own.paper.variant)
            for own in self.graded
            for name in dict.fromkeys(name for mark in own.marks for name in mark.mistakes)
        ]
        # A lesson that holds a variant's numbers gets a row for each variant.
        return Counter((name, lesson(self.sheets[variant].case.kind, name)) for name, variant in found)


def _settled(mark: Mark, paper: Paper) -> Mark:
    if mark.name not in paper.awarded:
        return mark
    return Mark(mark.name, mark.answer, Outcome.AWARDED, mark.most, paper.awarded[mark.name])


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
    stem = re.sub(r"\W+", "-", student).strip("-")[:40]
    is_safe = stem == student and not re.fullmatch(r"con|prn|aux|nul|(com|lpt)\d", stem, re.IGNORECASE)
    return f"{stem}.html" if is_safe else f"{stem or 'student'}-{sha256(student.encode()).hexdigest()[:8]}.html"
