"""The unit that a page gives a number in other words: after it, as in `70 per 1,000`, or in a heading of its table."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from fractions import Fraction

from verifier.reading.documents.model import Document, Span
from verifier.reading.documents.numbers import SCALES

_WORDS = "|".join(sorted(SCALES, key=len, reverse=True))
PER = re.compile(
    rf"(?:\bper|每)[\s\0~]*(?:(?P<digits>1(?:[0,\u2009\u202f ]|\{{,\}}|\\,){{0,12}}0)|(?P<word>{_WORDS}))", re.I
)
"""The base of a rate, such as `per 100,000`."""
_PERCENT = re.compile(r"%|\bper ?cent|\bpp\b|百分", re.IGNORECASE)
_SCALE = re.compile(_WORDS, re.IGNORECASE)
_NEXT_WORDS = re.compile(r"[^\d.;。\n]{0,20}(?:(?<=per\s)[\d,{}\\\s]+|(?<=每)\d+)?")
"""The few words after a number, up to the next number that is not the base of a rate."""


def factors_around(document: Document, span: Span) -> Iterator[Fraction]:
    """Each factor by which the number at `span` may be larger than the quantity that it shows."""
    after = _NEXT_WORDS.match(document.prose, span[0] + len(document.prose[slice(*span)].rstrip()))
    for text in (after[0] if after else "", *_headings(document, span)):
        if per := PER.search(text):
            yield Fraction(SCALES[per["word"].lower()] if per["word"] else int(re.sub(r"\D", "", per["digits"])))
        elif _PERCENT.search(text):
            yield Fraction(100)
        elif scale := _SCALE.search(text):
            yield Fraction(1, SCALES[scale[0].lower()])


def _headings(document: Document, span: Span) -> Iterator[str]:
    """The top cell of its column and the first of its row, if it stands in a table."""
    for table in document.tables:
        rows = [row for row in table if row]
        place = bisect_right(rows, span[0], key=lambda row: max(end for _, end in row))
        for column, (start, end) in enumerate(rows[place] if 0 < place < len(rows) else ()):
            if start <= span[0] < end:
                cells = [*rows[0][column : column + 1], *(rows[place][:1] if column else ())]
                yield from (document.prose[slice(*cell)] for cell in cells)
