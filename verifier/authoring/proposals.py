"""The unmarked numbers of a page, each with the quantities that it could be."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

from verifier.authoring.calculations import calculation_around, calculations_in
from verifier.authoring.candidates import Candidates, Explanation
from verifier.expressions.grammar import unaligned
from verifier.messages import Message
from verifier.proofreading.units import is_a_unit
from verifier.reading.cases import Case, all_valid
from verifier.reading.documents import numbers
from verifier.reading.documents.model import Document, Formula, Span
from verifier.reading.marks import answer_in
from verifier.reading.pages import Page, covers
from verifier.reading.phrases import NUMERALS, parts_of
from verifier.reading.source import SourceError

_NUMBER = r"[-−]?[\d./]*\d%?"
_SPREAD = re.compile(rf"\$?\s*(?:±|\\pm|\+/-)\s*\$?\s*{_NUMBER}")
_VECTOR = re.compile(rf"[(\[（]\s*{_NUMBER}(?:\s*[,，]\s*{_NUMBER})+\s*[)\]）]")
_CONTENT = re.compile(r"[^\s&].*?(?=[\s.。]*\Z)", re.DOTALL)
_CELL_EDGE = re.compile(r"&\s*=?")
# The name before a number's equals sign, such as the `\pi_1` of `$\pi_1$ = 0.3`.
_LABEL = re.compile(r"(\\?[^\W\d一-鿿][\w{}\\,]*(?<![一-鿿]))\$? ?[=＝] ?\Z")
_ENGLISH = "|".join(word for word, number in NUMERALS.items() if word.isascii() and number > 1)
# A number in words, such as `twelve` or `三`, but not the ordinal `第三` or the fraction `三分之一`.
_IN_WORDS = re.compile(rf"(?<![第其务章一])[两二三四五六七八九十]+(?!分)|\b(?:{_ENGLISH})\b", re.IGNORECASE)
_IN_A_NAME = re.compile(r"(?:[A-Za-z]-|\b(?:[A-Z]\w*|version|release) |[$€£¥]|[<>≤≥±–] ?)\Z")
"""What may come before a version such as that of Llama 3.1, a price, a threshold, or the second half of a pair."""
_SAID_OF = re.compile(r"([\w -]+?)(?: (?:is|was|of)|:)?\s+\Z")
"""The words right before a number, without the verb that links them to it."""
_RESULT = re.compile(r"(?:=|≈|\\approx)\s*-?(?:\\\$)?\d(?:[\d.,]|\{,\}|\\,)*(?:\\?%)?\s*\Z")
"""One number at the end of a chain."""
_EVENT = re.compile(r"(?:[^=]*[A-Za-z)}][\s$]*=\s*)[01]\s*")
"""`Y = 1` names an outcome more often than it states a value."""
_BEFORE, _UNIT_LENGTH, _VECTOR_LENGTH = 30, 20, 400
"""How many characters are searched before a number for its label, and after it for a unit or the end of its vector."""
_MOST_NAMES = 4
"""How many candidates a finding lists."""


@dataclass(frozen=True, eq=False)
class Spot:
    """A number, a vector or a part of a formula."""

    span: Span
    explanation: Explanation
    formula: Formula | None = None
    is_one_number: bool = False
    """Whether it is one of the numbers of a formula that nothing explains as a whole."""
    is_minor: bool = False
    """Whether the author is asked about it, although it is left out of lists of unmarked numbers."""
    is_doubtful: bool = False

    @property
    def name(self) -> str | None:
        """The quantity that this spot can be marked with without asking the author."""
        return None if self.is_doubtful or self.is_minor else self.explanation.sure

    @property
    def unsure(self) -> "Spot":
        """The same spot, to be marked only if the author chooses."""
        return replace(self, explanation=self.explanation._replace(sure=None))

    @property
    def finding(self) -> Message:
        names, roundings = self.explanation.names, self.explanation.roundings
        if self.is_doubtful:
            return Message("stands where a mark might change the page; mark it by hand if readers see it")
        if names:
            more = f", ... ({len(names)})" if len(names) > _MOST_NAMES else ""
            return Message("could be {0}", ", ".join(names[:_MOST_NAMES]) + more)
        if roundings:
            return Message("rounds {0}, but has no ≈, and its case no `decimals: rounded`", roundings[0])
        return Message("has no explanation")


def spots_of(page: Page) -> list[Spot]:
    """Raises `SourceError`."""
    document = page.document
    if not list(all_valid(page.cases)):
        advice = "points to no case; add <!--verifier: case.yaml--> or, in LaTeX, % verifier: case.yaml"
        raise SourceError(document.source.path, None, advice)
    finder = _Finder(page)
    formulas = [*document.formulas, *finder.prose_calculations]
    spots = [*finder.in_prose(), *(spot for formula in formulas for spot in finder.in_formula(formula))]
    return sorted((spot for spot in spots if spot.explanation.names or not spot.is_minor), key=lambda spot: spot.span)


class _Finder:
    def __init__(self, page: Page) -> None:
        self.page, self.document, self.text = page, page.document, page.document.text
        self._candidates = cache(Candidates)
        self.taken: set[Formula] = set()
        self._values = numbers.values(page.document)
        self.prose_calculations = list(self._calculations_in_prose())

    def _calculations_in_prose(self) -> Iterator[Formula]:
        """Those that have no mark yet. Each is marked as if it were a formula."""
        for calculation in calculations_in(self.document):
            found = _CONTENT.search(self.text, *calculation.span)
            is_prose = all(run.style.kind == "prose" for run in self.document.runs_in(*calculation.span))
            if found and is_prose and calculation.is_whole and self._is_free(*found.span()):
                yield Formula(found.span(), found.span())

    def _spot(self, span: Span, label: str = "", *, formula: Formula | None = None) -> Spot:
        core = span[0], numbers.without_its_scale(self.document, *span)
        start = numbers.with_its_rounding_sign(self.document, span[0]) if formula else span[0]
        case, text = self.page.case_at(span[0]), answer_in(self.document, start, core[1])
        scale = numbers.as_seen(self.document, core).scale
        found = self._candidates(case).explain(text, label, scale) if isinstance(case, Case) else Explanation()
        is_doubtful = any(run.style.is_doubtful or run.style.is_borrowed for run in self.document.runs_in(*span))
        is_an_event = _EVENT.fullmatch(f"{label}={text}" if label else text) and not found.sure
        return Spot(span, found, formula, is_minor=bool(is_an_event), is_doubtful=is_doubtful)

    def _is_free(self, start: int, end: int) -> bool:
        return not any(covers(self.page.marks, offset) for offset in range(start, end))

    def _with_its_vector_or_spread(self, start: int, end: int, reached: int) -> tuple[int, int]:
        """From a number to the whole of `(0.3, 0.7)` or `0.3 ± 0.1`. The text before `reached` is taken already."""
        vector = _VECTOR.search(self.text, max(start - 3, reached), start + _VECTOR_LENGTH)
        if vector and vector.start() < start and self._is_free(*vector.span()):
            return vector.span()
        if (spread := _SPREAD.match(self.text, end)) and self._is_free(*spread.span()):
            whole = self._spot((start, spread.end()))
            if whole.explanation.names and spread[0].count("$") != 1:
                return start, spread.end()
        return start, end

    def _is_said_of_another(self, spot: Spot) -> bool:
        """In "the log loss is 0.717", a number that equals the average precision has been copied from the wrong row."""
        start, case = spot.span[0], self.page.case_at(spot.span[0])
        said = _SAID_OF.search(self.text, max(start - _BEFORE, 0), start)
        if not (said and spot.explanation.sure and isinstance(case, Case)):
            return False
        return self._candidates(case).names_another(re.findall(r"\w+", said[1]), spot.explanation.sure)

    def in_prose(self) -> Iterator[Spot]:
        document, text, reached = self.document, self.text, 0
        calculations = [formula.whole for formula in self.prose_calculations]
        for start, end in self._values:
            is_in_a_formula = document.formula_at(end - 1) or covers(calculations, end - 1)
            if start < reached or is_in_a_formula or not self._is_free(start, end):
                continue
            start, end = self._with_its_vector_or_spread(start, end, reached)
            if (formula := document.formula_at(start)) and not text[formula.inside[0] : start].strip():
                start = formula.whole[0]  # Its percent sign follows the formula.
                self.taken.add(formula)
            if not document.formula_at(sign := numbers.with_its_rounding_sign(document, start)):
                start = sign
            if numbers.without_its_scale(document, start, scaled := numbers.as_seen(document, (start, end)).end) == end:
                end = scaled
            before = max(start - _BEFORE, 0)
            label, reached = _LABEL.search(text, before, start), end
            spot = self._spot((start, end), label[1] if label else "")
            # With a power or other digits beside it, it is not the number that a reader sees.
            seen = numbers.as_seen(document, spot.span)
            is_whole = (seen.span[0], seen.end) == spot.span and text.count("$", start, end) % 2 == 0
            is_in_a_name = _IN_A_NAME.search(text, before, start) or is_a_unit(text[end : end + _UNIT_LENGTH])
            if not label and (is_in_a_name or self._is_said_of_another(spot)):
                spot = spot.unsure
            yield spot if is_whole else replace(spot, is_doubtful=True)
        for word in _IN_WORDS.finditer(document.prose):
            is_whole = numbers.as_seen(document, word.span()).span == word.span()
            if is_whole and self._is_free(*word.span()) and not document.formula_at(word.start()):
                yield replace(self._spot(word.span()), is_minor=True)

    def in_formula(self, formula: Formula) -> Iterator[Spot]:
        """A mark in Markdown goes round the whole formula, so there it has to be free of marks."""
        document = self.document
        every = numbers.every_number(document, *formula.inside)
        if formula in self.taken or not (document.is_tex or self._is_free(*formula.inside)):
            return
        spans = [
            (start, end)
            for start, end in parts_in(document, formula)
            if self._is_free(start, end)
            and (any(start <= first < end for first, _ in every) or "infty" in self.text[start:end])
        ]
        parts = [self._spot(span, formula=formula) for span in spans]
        parts = [part.unsure if calculation_around(document, part.span) else part for part in parts]
        explained = [part for part in parts if part.explanation.names]
        by_number = [self._numbers_of(part, formula, every) for part in explained]
        # One mark round a calculation would let its operands go stale unseen. The 9 and 25 of `9/25 = 0.36` are none.
        if all(by_number) and any(operand.explanation.names for spots in by_number for operand in spots[:-1]):
            yield from (spot for spots in by_number for spot in spots)
            yield from (part for part in parts if _is_an_unexplained_value(part))
            return
        if explained and not document.is_tex:
            yield from (
                replace(p, is_minor=p.is_minor or not (p.explanation.names or p.explanation.is_a_value)) for p in parts
            )
            return
        yield from explained
        yield from (part for part in parts if _is_an_unexplained_value(part))
        taken = [part.span for part in explained]
        for span in every:
            if self._is_free(*span) and not covers(taken, span[0]):
                seen = numbers.as_seen(document, span, formula.inside).span
                # In LaTeX each number gets a mark of its own, which would take in a power beside it.
                if document.is_tex and numbers.as_seen(document, seen).span != seen:
                    continue
                spot = self._spot(seen, formula=formula)
                # It may be a threshold, and to update one number of some working would make that working false.
                is_of_interest = spot.explanation.is_telling or (
                    calculation_around(document, span)
                    and covers(self._values, span[0])
                    and (spot.explanation.names or span == every[-1])
                )
                is_listed = is_of_interest and not any(part.explanation.is_a_value for part in parts)
                yield replace(spot.unsure, is_one_number=True, is_minor=not is_listed)

    def _numbers_of(self, whole: Spot, formula: Formula, every: Sequence[Span]) -> list[Spot]:
        """The operands and then the result of `90/250 = 0.36`, or nothing if they cannot be marked one by one.

        None is sure, since an operand may equal another quantity by chance, and they have to be marked together.
        """
        document = self.document
        own = [span for span in every if covers([whole.span], span[0])]
        if not (own and _RESULT.search(self.text, *whole.span)):
            return []
        operands = [span for span in own[:-1] if covers(self._values, span[0])]
        spans = [numbers.as_seen(document, span, formula.inside).span for span in (*operands, own[-1])]
        if document.is_tex and any(numbers.as_seen(document, span).span != span for span in spans):
            return []  # A mark of its own would take in the power beside it.
        spots = [*(self._spot(span, formula=formula) for span in spans[:-1]), replace(whole, span=spans[-1])]
        return [replace(spot.unsure, is_one_number=True, is_minor=not spot.explanation.names) for spot in spots]


def _is_an_unexplained_value(spot: Spot) -> bool:
    return spot.explanation.is_a_value and not spot.explanation.names


def parts_in(document: Document, formula: Formula) -> Sequence[Span]:
    """The statements of a formula, without their punctuation. A bare list is one."""
    offset, inside = formula.inside[0], document.text[slice(*formula.inside)]
    spans = parts_of(inside)
    if document.is_tex and "&" in inside:  # A mark must not hold the & of a row.
        spans = [cell for span in spans for cell in _cells(inside, *span)]
    found = (_CONTENT.search(unaligned(inside), *span) for span in spans)
    parts = [(offset + part.start(), offset + part.end()) for part in found if part]
    return [(parts[0][0], parts[-1][1])] if parts[1:] and "=" not in inside and "&" not in inside else parts


def _cells(text: str, start: int, end: int) -> Iterator[Span]:
    for edge in () if re.search("matrix|array", text[start:end]) else _CELL_EDGE.finditer(text, start, end):
        yield start, edge.start()
        start = edge.end()
    yield start, end
