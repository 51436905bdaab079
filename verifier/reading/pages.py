"""Markdown pages: cases in `verifier` blocks or pointed to by a comment, and the answers marked below them."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace
from difflib import get_close_matches
from itertools import accumulate, pairwise

from markdown_it import MarkdownIt
from markdown_it.token import Token

from verifier.reading.cases import Case, Claim, read_cases
from verifier.reading.scalars import Place, Scalar
from verifier.reading.source import Source, SourceError

MARK = "mark"
"""The style of a place that lies between the comments of a mark."""

_COMMENT = re.compile(
    r"<!--\s*(?:[=＝](?P<name>[^>\n]{0,300})|/\s*"
    r"|(?P<word>\w{1,20})(?:\s*[:：]|\s(?=[^>\n]{0,300}\.ya?ml))(?P<file>[^>\n]{0,300}))-->",
    re.IGNORECASE,
)
_EMPHASIS = re.compile(r"\s*(\*{1,3}|_{1,3}|`)(.*)\1\s*", re.DOTALL)
_CELL = re.compile(r"(?:\\\||[^|])+")
_CODE_SPAN = re.compile(r"(?<![`\\])(`{1,20})(?!`).+?(?<!`)\1(?!`)", re.DOTALL)


def read_page(source: Source) -> list[Case | SourceError]:
    return _Page(source).cases()


class _Page:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.lines = re.findall(r"[^\r\n]*(?:\r\n|\r|\n|\Z)", source.text)
        self.starts = list(accumulate(map(len, self.lines), initial=0))
        # Indented text is not taken for code, since MkDocs indents its notes, and a mark in one must not be missed.
        self.tokens = MarkdownIt("commonmark").enable("table").disable(["inline", "code"]).parse(source.text)

    def cases(self) -> list[Case | SourceError]:
        fences = [token for token in self.tokens if token.type == "fence"]
        events: list[tuple[int, Token | re.Match[str]]] = [
            (start, fence) for fence in fences if self._is_ours(fence.info, start := self._span(fence)[0])
        ]
        comments = _COMMENT.finditer(self._prose())
        events += [(c.start(), c) for c in comments if c["word"] is None or self._is_pointer(c)]
        pending = (event for _, event in sorted(events, key=lambda pair: pair[0]))
        cases: list[Case | SourceError] = []
        for event in pending:
            if isinstance(event, Token):
                cases += self._block(event)
            elif event["file"] is not None:
                cases.append(self._pointer(event))
            else:
                claim = self._mark(event, next(pending, None))
                if not cases:
                    raise claim.place.error(f"the mark for {claim.name} has no case above it")
                if isinstance(cases[-1], Case):
                    cases[-1].claims.append(claim)
        return cases

    def _is_pointer(self, comment: re.Match[str]) -> bool:
        names_a_case = re.search(r"\.ya?ml", comment["file"], re.IGNORECASE)
        return (
            self._is_ours(comment["word"], comment.start()) if names_a_case else comment["word"].lower() == "verifier"
        )

    def _is_ours(self, text: str, start: int) -> bool:
        """A misspelt block or pointer is refused. Passing over it would give its marks to the case before."""
        words = re.findall(r"\w+", text.lower())[:2]
        if "verifier" not in words and (close := get_close_matches("verifier", words, cutoff=0.85)):
            raise self._place(start, start).error(f"found {close[0]}; did you mean verifier?")
        return "verifier" in words

    def _span(self, token: Token) -> tuple[int, int]:
        first, end = token.map or (0, 0)
        return self.starts[first], self.starts[end]

    def _prose(self) -> str:
        """The page with its code blanked out, since a mark that is shown as code is no mark."""
        characters = list(self.source.text)
        for start, end in self._code():
            characters[start:end] = " " * (end - start)
        return "".join(characters)

    def _code(self) -> Iterator[tuple[int, int]]:
        yield from (self._span(token) for token in self.tokens if token.type == "fence")
        for opening, token in pairwise(self.tokens):
            if opening.type == "tr_open":  # a code span ends with its cell
                spans = [cell.span() for cell in _CELL.finditer(self.source.text, *self._span(opening))]
            else:
                spans = [self._span(token)] if opening.type in ("paragraph_open", "heading_open") else []
            yield from (match.span() for span in spans for match in _CODE_SPAN.finditer(self.source.text, *span))

    def _place(self, start: int, end: int) -> Place:
        return Place(self.source, bisect_right(self.starts, start, hi=len(self.lines)), start, end, MARK)

    def _block(self, token: Token) -> list[Case | SourceError]:
        first = (token.map or [0])[0] + 1
        text = ""
        for line, content in zip(self.lines[first:], token.content.removesuffix("\n").split("\n"), strict=False):
            # The markers of a quote or list become spaces, so that every character keeps its offset.
            margin = max(len(line.rstrip("\r\n")) - len(content), 0)
            text += " " * margin + line[margin:]
        return read_cases(self.source, text, first, self.starts[first])

    def _pointer(self, match: re.Match[str]) -> Case | SourceError:
        place = self._place(*match.span())
        name, _, choice = (part.strip() for part in match["file"].partition("#"))
        try:
            cases = read_cases(Source.open(self.source.path.parent / name))
        except SourceError as error:
            return place.error(str(error))
        for number, case in enumerate(cases, 1):
            if (
                choice == str(number)
                or (not choice and len(cases) == 1)
                or (choice and choice == getattr(case, "title", ""))
            ):
                return replace(case, claims=[], shown_at=place) if isinstance(case, Case) else case
        return place.error(f"{name} holds {len(cases)} cases; choose one by its number or title, as in {name}#1")

    def _mark(self, opening: re.Match[str], closing: Token | re.Match[str] | None) -> Claim:
        place = self._place(*opening.span())
        if opening["name"] is None:
            raise place.error("<!--/--> closes no mark; a mark looks like <!--=risk-->0.25<!--/-->")
        if not isinstance(closing, re.Match) or closing.lastgroup:
            raise place.error(f"the mark for {opening['name'].strip()} is not closed by <!--/-->")
        span = opening.end(), closing.start()
        emphasis = _EMPHASIS.fullmatch(self.source.text, *span)
        place = self._place(*(emphasis.span(2) if emphasis else span))
        return Claim(opening["name"].strip(), Scalar(self.source.text[place.start : place.end], place), place)
