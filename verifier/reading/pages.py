"""Markdown pages: cases in `verifier` blocks or pointed to by a comment, and the answers marked below them.

Whatever resembles one of these is checked or refused, unless the page shows it as code. A missed mark would go
unchecked, and a missed block or pointer would give its marks to the case before.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, replace
from difflib import get_close_matches
from itertools import accumulate
from typing import TYPE_CHECKING, Literal

from verifier.exact import OverLimit
from verifier.expressions.grammar import NARROW
from verifier.messages import Message
from verifier.reading.cases import Case, Claim, read_cases
from verifier.reading.source import Source, SourceError
from verifier.reading.tree import Place, Text
from verifier.values.labels import appearance

if TYPE_CHECKING:
    from verifier.reading.markdown import Fence

MARK = "mark"
"""The style of a place that lies between the comments of a mark."""

# Editors turn -- into a dash, a Chinese keyboard gives full-width signs, and some write a comment as a link.
_COMMENT_START = re.compile(r"[<＜] ?(?:\\?[!！] ?\\?[-–—－]+|--+|[–—])|\[(?://|comment)\]: *(?:#|<>) *[(\"']")
_COMMENT_END = re.compile(r"[-–—－][-–—－ ]{0,3}[>＞]|<!--|\Z")
_FENCE_START = re.compile(
    r"(?:(?<!`)`{3,}|(?<!~)~{3,}|(?<!:):{3,}(?= ?\{|verifier\s))([^\w\r\n`]*\w+(?:[^\w\r\n`]+\w+)?)"
)
_FILE_NAME = re.compile(r"""[^\s#:：="'`(]{1,300}\.(?:ya?ml|json)\b""", re.IGNORECASE)
_EMPHASIS = re.compile(r"\s*(\*{1,3}|_{1,3}|`)(.*)\1\s*", re.DOTALL)


@dataclass(frozen=True)
class _Sign:
    """Something that may be meant for us. `text` is what a comment holds, or how a fence is headed."""

    kind: Literal["mark", "end of mark", "pointer", "block"]
    start: int
    inside: int
    end: int
    text: str


def may_hold_claims(text: str) -> bool:
    return next(_signs(text), None) is not None


def read_page(source: Source) -> list[Case | SourceError]:
    return _Page(source).cases()


def _signs(text: str) -> Iterator[_Sign]:
    for start in _COMMENT_START.finditer(text):
        end = _COMMENT_END.search(text, start.end())
        assert end is not None
        content = text[start.end() : end.start()].strip()
        if kind := _resemblance(appearance(content).translate(NARROW)):
            yield _Sign(kind, start.start(), start.end(), end.end(), content)
    for fence in _FENCE_START.finditer(text):
        if _name_among(re.findall(r"\w+", fence[1])):
            yield _Sign("block", fence.start(), fence.end(), fence.end(), fence[1])


def _resemblance(comment: str) -> Literal["mark", "end of mark", "pointer"] | None:
    if comment.startswith("=") and not comment.startswith("==="):  # a row of them is a banner
        return "mark"
    if comment == "/":
        return "end of mark"
    return "pointer" if _is_addressed(comment) or _FILE_NAME.search(comment[:500]) else None


def _is_addressed(comment: str) -> bool:
    """Whether it can only be meant for us."""
    is_case = re.search(r"\bproblem:", comment, re.IGNORECASE) and re.search(r"\bgiven:", comment, re.IGNORECASE)
    is_misspelt = _name_among(re.findall(r"\w+", comment[:40])[:1]) and re.match(r"\w+\W+\S+\.ya?ml", comment)
    return bool(is_case or is_misspelt or re.match(r"verifier\s*([:：=]|\S*$|.*\.ya?ml)", comment, re.IGNORECASE))


def _name_among(words: list[str]) -> str | None:
    """`verifier`, or a slip of it."""
    words = [word.casefold() for word in words]
    return next(iter(get_close_matches("verifier", words, cutoff=0.85)), "verify" if "verify" in words[:1] else None)


class _Page:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.lines = re.findall(r"[^\r\n]*(?:\r\n|\r|\n|\Z)", source.text)
        self.starts = list(accumulate(map(len, self.lines), initial=0))

    def cases(self) -> list[Case | SourceError]:
        from verifier.reading.markdown import survey

        signs = sorted(filter(self._is_meant, _signs(self.source.text)), key=lambda sign: sign.inside)
        try:
            found = survey(self.source.text, [sign.inside for sign in signs])
        except OverLimit as limit:
            raise SourceError(self.source.path, None, limit.message) from None
        pending = (sign for sign in signs if sign.inside not in found.shown)
        cases: list[Case | SourceError] = []
        for sign in pending:
            if sign.kind == "block":
                cases += self._block(sign, found.fences.get(sign.inside))
            elif sign.kind == "pointer":
                cases.append(self._pointer(self._well_formed(sign)))
            else:
                claim = self._mark(self._well_formed(sign), next(pending, None))
                if not cases:
                    raise claim.place.error(Message("the mark for {0} has no case above it", claim.name))
                if isinstance(cases[-1], Case):
                    cases[-1].claims.append(claim)
        return cases

    def _is_meant(self, sign: _Sign) -> bool:
        """A comment that names a file may be for another tool, or a remark on a case that the page points to."""
        if sign.kind != "pointer" or _is_addressed(appearance(sign.text).translate(NARROW)):
            return True
        named = _FILE_NAME.search(sign.text[:500])
        text = self.source.text
        if not named or "<!--/" not in text.replace(" ", "") or re.search(rf"verifier\W+{re.escape(named[0])}", text):
            return False
        try:
            return any(isinstance(case, Case) for case in read_cases(self._beside(named[0])))
        except SourceError:
            return False

    def _beside(self, name: str) -> Source:
        return Source.open(self.source.path.parent / name)

    def _place(self, start: int, end: int) -> Place:
        return Place(self.source, bisect_right(self.starts, start, hi=len(self.lines)), start, end, MARK)

    def _error(self, sign: _Sign, message: str) -> SourceError:
        return self._place(sign.start, sign.end).error(message)

    def _well_formed(self, sign: _Sign) -> _Sign:
        if not re.fullmatch(r"<!--.*-->", self.source.text[sign.start : sign.end], re.DOTALL):
            raise self._error(sign, "this comment needs to start with <!-- and to end with -->, in plain hyphens")
        return sign

    def _block(self, sign: _Sign, fence: "Fence | None") -> list[Case | SourceError]:
        if (name := _name_among(re.findall(r"\w+", sign.text))) != "verifier":
            raise self._error(sign, Message("found {0}; did you mean verifier?", name))
        if fence is None:
            advice = Message(
                "start it with ```verifier on a line of its own, after a blank line and outside any comment"
            )
            raise self._error(sign, Message("Markdown sees no code block here; {0}", advice))
        text = ""
        for line, own in zip(self.lines[fence.line :], fence.content.removesuffix("\n").split("\n"), strict=False):
            # The markers of a quote or list become spaces, so that every character keeps its offset.
            margin = max(len(line.rstrip("\r\n")) - len(own), 0)
            text += " " * margin + line[margin:]
        return read_cases(self.source, text, fence.line, self.starts[fence.line])

    def _pointer(self, sign: _Sign) -> Case | SourceError:
        place = self._place(sign.start, sign.end)
        if not (pointer := re.fullmatch(r"verifier(?:\s*[:：]|\s)\s*(\S.*)", sign.text, re.IGNORECASE)):
            forms = Message("a pointer is <!--verifier: case.yaml-->, and a case goes in a ```verifier block")
            raise place.error(Message("this comment looks like a pointer or a case, but is neither; {0}", forms))
        name, _, choice = (part.strip() for part in pointer[1].partition("#"))
        try:
            cases = read_cases(self._beside(name))
        except SourceError as error:
            return place.error(error.explanation)
        chosen = [
            case
            for number, case in enumerate(cases, 1)
            if not choice or choice in (str(number), getattr(case, "title", ""))
        ]
        if len(chosen) != 1:
            return place.error(
                Message("{0} holds {1} cases; choose one by its number or title, as in {0}#1", name, len(cases))
            )
        return replace(chosen[0], claims=[], shown_at=place) if isinstance(chosen[0], Case) else chosen[0]

    def _mark(self, opening: _Sign, closing: _Sign | None) -> Claim:
        if opening.kind != "mark":
            raise self._error(opening, "<!--/--> closes no mark; a mark looks like <!--=risk-->0.25<!--/-->")
        name = appearance(opening.text)[1:].strip()
        if closing is None or closing.kind != "end of mark":
            raise self._error(opening, Message("the mark for {0} is not closed by <!--/-->", name))
        span = opening.end, self._well_formed(closing).start
        emphasis = _EMPHASIS.fullmatch(self.source.text, *span)
        place = self._place(*(emphasis.span(2) if emphasis else span))
        return Claim(name, Text(self.source.text[place.start : place.end], place), place)
