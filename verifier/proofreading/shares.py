"""A count with its percentage, as in "18 of 48 patients (37.5%)"."""

import re
from collections.abc import Iterator
from fractions import Fraction

from verifier.exact.numbers.rationals import read_digits
from verifier.expressions.spelling import PLAIN
from verifier.proofreading.amounts import Amount, compared, explained
from verifier.proofreading.findings import Found, Judgement
from verifier.proofreading.statements import paragraphs_with
from verifier.reading.documents.model import Document

_COUNT = r"(?:\d{1,3}(?:,\d{3}){1,4}|\d{1,15})"
_OF = rf"(?<![\d.,/-])(?P<part>{_COUNT})(?: ?/ ?|\s(?:[a-z]+\s)?(?:out\s)?of\s(?:the\s)?)(?P<whole>{_COUNT})"
_PERCENT = r"(?<![\d.])(?P<share>\d{1,3}(?:\.\d{1,9})?) ?\\?%"
_FORMS = [
    re.compile(rf"{_OF}(?:\s[a-z]+){{0,2}}\s?\({_PERCENT}\)"),
    re.compile(rf"{_PERCENT} ?\({_OF}\)(?! ?[x*·/=≈] ?[\d(])"),
    re.compile(
        rf"\b(?:Of|Out of|Among)\s(?:the\s)?(?P<whole>{_COUNT})(?:\s[a-z]+){{1,4}},\s"
        rf"(?P<part>{_COUNT})\s?\({_PERCENT}\)"
    ),
    re.compile(
        rf"(?<![\d.,])(?P<whole>{_COUNT}) ?[一-鿿]{{1,4}}中,?有? ?(?P<part>{_COUNT}) ?[一-鿿]{{0,4}}\(占?{_PERCENT}\)"
    ),
]
_ROUGHLY = re.compile(
    r"\b(?:about|roughly|around|approximately|nearly|almost|some|over|under|than)\s\Z|[约近~≈]\Z", re.I
)
_OF_OTHERS = re.compile(r"\s(?:out\s)?of\s(?!them|these|whom|which)")
"""In "Of 200 patients, 30 (60%) of the smokers", the share is not of the 200."""
_REACH = 15


def shares_in(document: Document) -> Iterator[Found]:
    text = document.prose.translate(PLAIN)
    for found in (
        found for span in paragraphs_with("%", text) for form in _FORMS for found in form.finditer(text, *span)
    ):
        part, whole = (int(found[name].replace(",", "")) for name in ("part", "whole"))
        if whole and part <= whole and (stated := read_digits(found["share"] + "%")):
            share = Fraction(part, whole)
            judgement = compared(
                Amount(share, share, share), stated, is_rough=_is_rough(found, "share"), is_percent=True
            )
            judgement = explained(judgement, share, stated, "%")
            is_in_doubt = judgement.verdict == "wrong" and _may_have_other_counts(found)
            yield Found("share", found.span(), Judgement("unread") if is_in_doubt else judgement)


def _is_rough(found: re.Match[str], number: str) -> bool:
    start = found.start(number)
    return bool(_ROUGHLY.search(found.string[max(start - _REACH, 0) : start]))


def _may_have_other_counts(found: re.Match[str]) -> bool:
    is_of_others = found.start("whole") < found.start("part") and _OF_OTHERS.match(found.string, found.end())
    return _is_rough(found, "part") or bool(is_of_others)
