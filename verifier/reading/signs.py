"""The signs in a page that are meant for us: marks, pointers to cases, and blocks that hold a case.

Whatever resembles one of these is checked or refused, unless the page shows it as code. A missed mark would go
unchecked, and a missed block or pointer would give its marks to the case before. So in Markdown they are looked for in
the source, and the document only says what is code and what a reader sees.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Literal, NamedTuple

from verifier.expressions.labels import appearance
from verifier.expressions.spelling import NARROW
from verifier.messages import Message
from verifier.reading.cases import Case, read_cases
from verifier.reading.documents.model import Document, Note, place_in
from verifier.reading.source import Source, SourceError
from verifier.reading.tree import Place

# Editors turn -- into a dash, a Chinese keyboard gives full-width signs, and some write a comment as a link.
_COMMENT_START = re.compile(r"[<＜] ?(?:\\?[!！] ?\\?[-–—－]+|--+|[–—])|\[(?://|comment)\]: *(?:#|<>) *[(\"']")
_COMMENT_END = re.compile(r"[-–—－][-–—－ ]{0,3}[>＞]|<!--|\Z")
# The opening of a fenced block, with its first one or two words as group 1: ```verifier or :::{verifier}.
_FENCE_START = re.compile(
    r"(?:(?<!`)`{3,}|(?<!~)~{3,}|(?<!:):{3,}(?= ?\{|verifier\s))([^\w\r\n`]*\w+(?:[^\w\r\n`]+\w+)?)"
)
_FILE_NAME = re.compile(r"""[^\s#:：="'`(]{1,300}\.(?:ya?ml|json)\b""", re.IGNORECASE)
IGNORE = re.compile(r"verifier[- ]ignore", re.IGNORECASE)
"""The comment that excuses a line from proofreading."""
_TEX_POINTER = re.compile(r"[%\s!]*(\w+)\s*([:：=]?)\s*(\S.*?)\s*")


_LIKENESS = 0.85
"""How like `verifier` a word has to be, by difflib's ratio, to be taken for a slip of it."""
_SEARCHED = 500
"""How many characters of a comment are searched for the name of a case file."""


class Pointer(NamedTuple):
    """`offset` is where it stands in the document's text."""

    offset: int
    place: Place
    target: str


class CaseBlock(NamedTuple):
    offset: int
    cases: list[Case | SourceError]


@dataclass(frozen=True)
class _Sign:
    """Something that may be meant for us. `text` is what a comment holds, or how a fence is headed."""

    kind: Literal["mark", "end of mark", "pointer", "block"]
    start: int
    end: int
    text: str


def may_hold_claims(text: str, *, is_tex: bool) -> bool:
    if not is_tex:
        return next(_signs(text), None) is not None
    has_a_command = re.search(r"\\(?:checked\s*\{|input|include\b|subfile|(?:sub)?import)", text)
    return bool(has_a_command) or any(map(_is_a_tex_pointer, re.findall(r"%([^\r\n]*)", text)))


def name_among(words: list[str]) -> str | None:
    """`verifier`, or a slip of it."""
    words = [word.casefold() for word in words]
    return next(
        iter(get_close_matches("verifier", words, cutoff=_LIKENESS)), "verify" if "verify" in words[:1] else None
    )


def tex_signs(document: Document) -> Iterator[Note | Pointer]:
    for note in document.notes:
        if note.kind != "comment":
            yield note
        elif found := _is_a_tex_pointer(note.text):
            if found[1].casefold() != "verifier":
                raise note.place.error(Message("found {0}; did you mean verifier?", found[1]))
            yield Pointer(note.span[0], note.place, found[3])


def _is_a_tex_pointer(comment: str) -> re.Match[str] | None:
    if not (found := _TEX_POINTER.fullmatch(comment)) or not name_among([found[1]]):
        return None
    is_file = re.match(r"[^#]*\.(ya?ml|json)\s*(#|$)", found[3], re.IGNORECASE)
    return found if is_file or (found[2] and found[1].casefold() == "verifier") else None


def _signs(text: str) -> Iterator[_Sign]:
    is_closed = bool(re.search(r"<!--\s*/\s*-->", text))  # Without that, `numbers: ...` is only a remark.
    for start in _COMMENT_START.finditer(text):
        end = _COMMENT_END.search(text, start.end())
        assert end is not None
        content = text[start.end() : end.start()].strip()
        if kind := _resemblance(appearance(content).translate(NARROW), is_closed):
            yield _Sign(kind, start.start(), end.end(), content)
    for fence in _FENCE_START.finditer(text):
        if name_among(re.findall(r"\w+", fence[1])):
            yield _Sign("block", fence.start(), fence.end(), fence[1])


def _resemblance(comment: str, is_closed: bool) -> Literal["mark", "end of mark", "pointer"] | None:
    if comment.startswith("=") and not comment.startswith("==="):  # a row of them is a banner
        return "mark"
    if re.match(r"numbers? *[:=]", comment, re.IGNORECASE) and is_closed:
        return "mark"
    if IGNORE.fullmatch(comment):
        return None
    if comment == "/":
        return "end of mark"
    return "pointer" if _is_addressed(comment) or _FILE_NAME.search(comment[:_SEARCHED]) else None


def _is_addressed(comment: str) -> bool:
    """Whether a comment can only be meant for us."""
    is_case = re.search(r"\bproblem:", comment, re.IGNORECASE) and re.search(r"\bgiven:", comment, re.IGNORECASE)
    is_misspelt = name_among(re.findall(r"\w+", comment[:40])[:1]) and re.match(r"\w+\W+\S+\.ya?ml", comment)
    return bool(is_case or is_misspelt or re.match(r"verifier\s*([:：=]|\S*$|.*\.ya?ml)", comment, re.IGNORECASE))


def markdown_signs(document: Document) -> Iterator[Note | Pointer | CaseBlock]:
    """Raises `SourceError`."""
    source = document.source
    signs = sorted(_signs(source.text), key=lambda sign: sign.start)
    pending = (sign for sign in signs if not document.is_quoted(sign.start + 1) and _is_meant(sign, source))
    for sign in pending:
        offset, place = document.offset_of(sign.start), place_in(source, sign.start, sign.end)
        if sign.kind == "block":
            yield CaseBlock(offset, _cases_in_block(sign.text, place, document))
            continue
        _require_well_formed(place)
        if sign.kind == "pointer":
            if not (pointer := re.fullmatch(r"verifier(?:\s*[:：]|\s)\s*(\S.*)", sign.text, re.IGNORECASE)):
                forms = Message("a pointer is <!--verifier: case.yaml-->, and a case goes in a ```verifier block")
                raise place.error(Message("this comment looks like a pointer or a case, but is neither; {0}", forms))
            yield Pointer(offset, place, pointer[1])
            continue
        if sign.kind != "mark":
            raise place.error("<!--/--> closes no mark; a mark looks like <!--=risk-->0.25<!--/-->")
        name = appearance(sign.text).lstrip("=＝").strip()
        if (closing := next(pending, None)) is None or closing.kind != "end of mark":
            raise place.error(Message("the mark for {0} is not closed by <!--/-->", name))
        _require_well_formed(place_in(source, closing.start, closing.end))
        span = document.offset_of(sign.end), document.offset_of(closing.start)
        yield Note("mark", name, span, place_in(source, sign.end, closing.start))


def _is_meant(sign: _Sign, source: Source) -> bool:
    """A comment that names a file may be for another tool, or a remark on a case that the page points to."""
    if sign.kind != "pointer" or _is_addressed(appearance(sign.text).translate(NARROW)):
        return True
    named, text = _FILE_NAME.search(sign.text[:_SEARCHED]), source.text
    if not named or "<!--/" not in text.replace(" ", "") or re.search(rf"verifier\W+{re.escape(named[0])}", text):
        return False
    try:
        return any(isinstance(case, Case) for case in read_cases(Source.open(source.path.parent / named[0])))
    except SourceError:
        return False


def _require_well_formed(comment: Place) -> None:
    if not re.fullmatch(r"<!--.*-->", comment.source.text[comment.start : comment.end], re.DOTALL):
        raise comment.error("this comment needs to start with <!-- and to end with -->, in plain hyphens")


def _cases_in_block(heading: str, place: Place, document: Document) -> list[Case | SourceError]:
    if (name := name_among(re.findall(r"\w+", heading))) != "verifier":
        raise place.error(Message("found {0}; did you mean verifier?", name))
    if (fence := document.fences.get(place.line)) is None:
        advice = Message("start it with ```verifier on a line of its own, after a blank line and outside any comment")
        raise place.error(Message("Markdown sees no code block here; {0}", advice))
    source, text = place.source, ""
    starts = source.starts[place.line :]
    for start, end, content in zip(starts, starts[1:], fence.removesuffix("\n").split("\n"), strict=False):
        # The markers of a quote or list become spaces, so that every character keeps its offset.
        margin = max(len(source.text[start:end].rstrip("\r\n")) - len(content), 0)
        text += " " * margin + source.text[start + margin : end]
    return read_cases(source, text, place.line, starts[0])
