"""A mark's new text, typed into its page so that the markup stays and the page's own tools can still set it."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import accumulate

from verifier.messages import Explained, Message
from verifier.reading.documents import numbers
from verifier.reading.documents.model import Document, TextRun, place_in
from verifier.reading.marks import Mark
from verifier.reading.tree import Place
from verifier.reporting.formats import latex, markdown

_PIECE = re.compile(r"[\d.]+|\\?[A-Za-z]+|\\.|.", re.DOTALL)
_COMMANDS = {"≈": r"\approx ", "∞": r"\infty "}
_IN_PROSE = re.compile(
    r"(?:≈|\\approx) *(?:[-−–+]?[\d.]*\d(?:e-?\d+)?(?:\\?%)?|[(\[][-−\d.,% ()\[\]∞]*[)\]])?"
    r"|[-−]?(?:∞|\\infty|\\[dtc]?frac\{\d+\}\{\d+\})|−[\d.]*\d(?:\\?%)?"
)
"""What may have to become a formula when it is typed into prose, such as `≈ 0.3`, `-∞` or `\\frac{1}{2}`."""


class LeftToTheAuthor(Explained):
    """A stale answer that cannot be rewritten without losing or garbling something."""


def typed_in(mark: Mark, new: str, *, is_worded: bool = False) -> list[tuple[Place, str]]:
    """The edits that make a reader see `new`. Raises `LeftToTheAuthor`."""
    document, (start, end) = mark.document, mark.span
    if not mark.text.strip():
        is_math = document.formula_at(start) is not None
        return [(mark.inside, _spelt(new, document, is_math=is_math, is_worded=is_worded))]
    edits = []
    for run, pieces in _by_run(mark, _fitted(mark, new)):
        first, last = run.typed(start, end)
        inside = mark.inside
        if run.style.is_borrowed and not (run.source is inside.source and inside.start <= first <= inside.end):
            raise LeftToTheAuthor(Message("it comes from a macro, so put the mark into that macro's definition"))
        text = "".join(piece for piece, _ in pieces)
        if run.style.is_doubtful and document.is_tex and not re.fullmatch(r"[-−\d.,e ]*", text):
            raise LeftToTheAuthor(Message("the command round it may take nothing but a decimal"))
        text = text.replace("−", "-") if run.style.is_doubtful else text
        is_in_formula = bool(document.formula_at(max(run.at, start)) or run.style.kind == "math")
        is_math, is_code = is_in_formula and not run.style.is_borrowed, run.style.kind == "code"
        spelt = (
            _spelt(piece, document, is_math=is_math, is_worded=is_worded and not is_code)
            if is_new
            else run.source.text[first:last]
            for piece, is_new in ([(text, True)] if run.is_literal else pieces)
        )
        replacement = "".join(spelt)
        # A macro may be used both in prose and in a formula.
        if document.is_tex and (run.style.is_borrowed or run.style.kind == "unseen"):
            replacement = re.sub(r"\$([^$]+)\$", r"\\ensuremath{\1}", replacement)
        edits.append((place_in(run.source, first, last), replacement))
    old = "".join(place.source.text[place.start : place.end] for place, _ in edits)
    typed = "".join(text for _, text in edits)
    if _imbalance(old) != _imbalance(typed):
        raise LeftToTheAuthor(Message("its number is split between a formula or a style and the text round it"))
    return edits


def _imbalance(text: str) -> tuple[int, int]:
    bare = re.sub(r"\\.", "", text)
    return bare.count("{") - bare.count("}"), bare.count("$") % 2


def _fitted(mark: Mark, new: str) -> str:
    """The new text, with the page's separators and minus sign, and any brackets that its neighbours call for."""
    document, (start, end) = mark.document, mark.span
    is_a_price = numbers.is_a_price(document, start)
    if is_a_price and new.lstrip()[:1] in "-−–" and mark.text.lstrip()[:1] not in "-−–":
        raise LeftToTheAuthor(Message("its minus sign belongs before the currency sign"))
    if is_a_price and "≈" in new:
        raise LeftToTheAuthor(Message("it is no short decimal, so put `decimals: rounded` on the case"))
    if re.match(r"(?:st|nd|rd|th)\b", document.text[end : end + 3]):
        raise LeftToTheAuthor(Message("the ending of the ordinal may have to change too"))
    if (grouped := numbers.GROUPED.search(document.text[start:end])) and grouped[0] not in mark.text:
        new = re.sub(r"(?<![\d.])\d{4,}", lambda whole: f"{int(whole[0]):,}".replace(",", grouped[1]), new)
        if (
            grouped[1].isspace()
            and grouped[0] not in mark.typed
            and new.count(grouped[1]) > grouped[0].count(grouped[1])
        ):
            raise LeftToTheAuthor(Message("it needs one more separator of thousands, which you have to type"))
    elif re.fullmatch(r"\d{1,3}", mark.text.strip()) and new.strip().isdecimal() and _groups_thousands(document):
        new = new.replace(new.strip(), f"{int(new):,}".replace(",", "{,}" if document.formula_at(start) else ","))
    # A hyphen is too short for a minus, and after the dash of a range TeX would join the two into a longer dash.
    follows_a_dash = document.text.endswith(("–", "-"), 0, start)
    if follows_a_dash or ("-" not in mark.text and (document.is_tex or "−" in document.source.text)):
        new = re.sub(r"(?<![\w)])-(?=[\d.])", "−", new)
    is_bare = numbers.is_a_bare_argument(document, start)
    was_signed, is_negative = mark.text.lstrip()[:1] in "-−–+", new.lstrip()[:1] in "-−–"
    is_a_term = document.formula_at(start) and numbers.follows_an_operand(document, start)
    is_a_term = is_a_term or bool(re.search(r"\b[b-zA-HJ-Z] \Z", document.text[max(start - 3, 0) : start]))
    if is_negative and not was_signed and not is_bare:
        is_a_base = document.outline[end : end + 9].lstrip("\0")[:1] in ("^", "²", "³", "!")
        new = f"({new})" if is_a_base or is_a_term or numbers.follows_an_operator(document, start) else new
    elif was_signed and is_a_term and new.lstrip()[:1] not in "-−–+":  # Its sign was the operator.
        new = f"+ {new.lstrip()}"
    return f"{{{new}}}" if is_bare and len(new) > 1 else new


@lru_cache(maxsize=1)
def _groups_thousands(document: Document) -> bool:
    return bool(re.search(r"(?<![\d(\[,.])[1-9]\d{0,2}(?:,|\{,\})000", document.prose))


def _by_run(mark: Mark, new: str) -> Iterator[tuple[TextRun, list[tuple[str, bool]]]]:
    """Each run that changes, with the pieces that it comes to hold and whether each is new."""
    document, (start, end) = mark.document, mark.span
    before, after = _PIECE.findall(document.text[start:end]), _PIECE.findall(new)
    offsets = list(accumulate(map(len, before), initial=start))
    pieces: dict[int, list[tuple[str, bool]]] = {run.at: [] for run in document.runs_in(start, end)}
    for change, first, last, new_first, new_last in SequenceMatcher(None, before, after).get_opcodes():
        first, last = offsets[first], offsets[last]
        if change == "equal":
            for run in document.runs_in(first, last):
                pieces[run.at].append((document.text[max(run.at, first) : min(run.until, last)], False))
        else:
            pieces[document.run_at(min(first, end - 1)).at].append(("".join(after[new_first:new_last]), True))
    for run in document.runs_in(start, end):
        if "".join(piece for piece, _ in pieces[run.at]) != document.text[max(run.at, start) : min(run.until, end)]:
            yield run, pieces[run.at]


def _spelt(text: str, document: Document, *, is_math: bool, is_worded: bool) -> str:
    if is_worded:
        escape = latex.escape if document.is_tex else markdown.escape
        return re.sub(r"[^][(){}]+", lambda label: escape(label[0]), text)
    if is_math:
        return _as_formula(text)

    def spelt(part: re.Match[str]) -> str:
        # LaTeX's usual fonts lack these signs. A page that has one already is set with others.
        rare = [sign for sign in ("≈∞" if document.is_tex else "≈∞−") if sign in part[0]]
        is_settable = "\\" not in part[0] and all(sign in document.source.text for sign in rare)
        space = " " * (part[0].endswith(" ") or text[part.end() : part.end() + 1].isdigit())
        return part[0] if is_settable else f"${_as_formula(part[0]).strip()}${space}"

    text = _IN_PROSE.sub(spelt, text)
    return re.sub(r"(?<!\\)%", r"\\%", text).replace("–", "--").replace("−", "$-$") if document.is_tex else text


def _as_formula(text: str) -> str:
    text = re.sub("([≈∞]) *", lambda sign: _COMMANDS[sign[1]], text)
    return re.sub(r"(?<!\\)%", r"\\%", re.sub("[−–]", "-", text))
