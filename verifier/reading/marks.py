"""The claims that a mark makes, about the numbers as a reader sees them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

from verifier.messages import Message
from verifier.reading.cases import Claim
from verifier.reading.documents import numbers
from verifier.reading.documents.model import Document, Note, Span
from verifier.reading.phrases import parts_of
from verifier.reading.tree import Place, Text

PASSED_OVER = "_"
NUMBERS = re.compile(r"numbers\s*[:：](.*)", re.DOTALL | re.IGNORECASE)
_BOUND = re.compile(
    r"(?P<subject>[\w -]*?\w)(?: (?:is|was|of))? ?"
    r"(?:[<>]|\\[lg]t|\b(?:above|below|over|under|exceed(?:s|ed)|(?:more|less|greater|higher|lower) than)) *\Z"
)
"""A strict comparison that ends just before a number."""
_REACH = 60


@dataclass(frozen=True, eq=False, kw_only=True)
class Mark(Claim):
    """A claim whose answer is the `span` of a document's text."""

    document: Document
    span: Span
    inside: Place
    """What the author put between the signs of the mark."""
    is_one_number: bool = False
    """Whether it is one of the numbers of a `numbers:` mark."""
    beside: str = ""
    """What belongs to its number, but stands outside the mark."""

    @property
    def advice_on_beside(self) -> Message:
        return Message("the {0} beside this mark is part of its number; take it inside", self.beside)

    @property
    def typed(self) -> str:
        return self.place.source.text[self.place.start : self.place.end] or self.text


def claims_of(note: Note, document: Document) -> Iterator[Mark]:
    """Raises `SourceError`."""
    (start, end), listed = note.span, NUMBERS.fullmatch(note.text)
    text = listed[1] if listed else note.text
    names = [text[a:b].strip() for a, b in parts_of(text)]
    is_by_number = bool(listed or (len(names) == 2 and numbers.PAIR.fullmatch(document.outline, start, end)))
    if is_by_number:
        spans = numbers.every_number(document, start, end)
        if len(spans) != len(names) or set(names) <= {PASSED_OVER}:
            found = ", ".join(document.text[a:b] for a, b in spans)
            reason = Message("this mark has {0} names for the {1} numbers {2}", len(names), len(spans), found)
            raise note.place.error(Message("{0}; give each a name, or _ to pass some over", reason))
    else:
        spans = [(start + a, start + b) for a, b in parts_of(document.text[start:end])] if names[1:] else []
        if len(spans) != len(names) or set(names) <= {PASSED_OVER}:
            names, spans = [note.text], [note.span]
    for name, span in zip(names, spans, strict=True):
        if name != PASSED_OVER:
            yield _claim(name, span, note, document, is_one_number=is_by_number)


def _claim(name: str, span: Span, note: Note, document: Document, *, is_one_number: bool) -> Mark:
    outline, place = document.outline, note.place
    if span != note.span:
        part = document.place(*span)
        if part.source is place.source and place.start <= part.start < place.end:
            place = part
    core = span[0], numbers.without_its_scale(document, *span)
    seen = numbers.as_seen(document, core, note.span if is_one_number else (0, 0))
    (start, end), beside = seen.span, outline[seen.span[0] : note.span[0]] + outline[note.span[1] : seen.end]
    if re.fullmatch(r"[\s\0]*[-−–+]?[\d.]+[\s\0]*(\\?%)?[\s\0]*", numbers.GROUPED.sub("0", outline[start:end])):
        start = numbers.with_its_rounding_sign(document, start)
    if bound := _BOUND.search(outline[max(start - _REACH, 0) : start].replace("\0", "")):
        _require_another_subject(name, bound, place)
    return Mark(
        in_units(name, seen.scale),
        Text(answer_in(document, start, end), place),
        place,
        is_scaled=seen.scale != 1,
        document=document,
        span=(start, end),
        inside=note.place,
        is_one_number=is_one_number,
        beside=beside.replace("\0", "").strip(),
    )


def _require_another_subject(name: str, bound: re.Match[str], place: Place) -> None:
    """In `AUC > 0.75` the number is not the AUC, and `sync` would make the sentence false by putting the AUC there."""
    words = re.sub(r"\[.*?\]|_value\Z", "", name).rpartition(".")[2].split("_")
    if re.search(rf"(?<!\w){'[ _-]'.join(map(re.escape, words))}(?:[ -]value)?\Z", bound["subject"], re.IGNORECASE):
        raise place.error(
            Message(
                "this number is a bound on {0}, not its value; remove the mark, and put the relation under `bounds`",
                name,
            )
        )


def in_units(name: str, scale: Fraction) -> str:
    """What the digits of `24 million` are a claim about."""
    return name if scale == 1 else f"({name})/{scale}" if scale > 1 else f"{1 / scale} * ({name})"


def answer_in(document: Document, start: int, end: int) -> str:
    text = document.text[start:end]
    if text.count("{") != text.count("}"):  # It reaches out of a style, as in -\mathbf{0.3}.
        text = document.outline[start:end].replace("\0", " ")
    text = re.sub(r"\A(?:负|minus |negative )(?=[\s$]*[\d.])", "-", text)

    def ungrouped(grouped: re.Match[str]) -> str:
        """`1{,}250` is always one number. `1,250` is one if it is alone, and may else be the pair of 1 and 250."""
        is_alone = not re.search(r"[,(\[]|\d[^\d.]+\d", text.replace(grouped[0], "0"))
        return re.sub(r"\D", "", grouped[0]) if is_alone or grouped[1] in ("{,}", "\\,") else grouped[0]

    return numbers.GROUPED.sub(ungrouped, text)
