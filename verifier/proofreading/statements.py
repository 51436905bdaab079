"""The chains of relations in a document, such as `a = 3/4 ≈ 0.8`, in its formulas and in its prose."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from verifier.expressions.spelling import PLAIN
from verifier.proofreading.units import UNIT_WORD, with_units_set
from verifier.reading.documents.model import Document, Span

_RELATION = (
    r"(?<![:!<>=])[<>]?=(?![>:=])|[≈≤≥≃≐≅]|(?<![-=<>])[<>](?![-<>=])|约等于"
    r"|\\(?:approx(?:eq)?|simeq|doteq|cong|[lg]eq?(?:slant)?|[lg]t)(?![a-z])"
)
_SIGNS = {"≤": "<=", "≥": ">=", r"\le": "<=", r"\ge": ">=", r"\lt": "<", r"\gt": ">"}
OPERATOR = r"[-+*/·^±]|\\(?:times|cdot|div|pm)(?![a-z])"
_GAP = r"(?:\s|[&$~]|\\[,;:! ]|\\q?quad|\{\})*"
_LAYOUT = re.compile(
    r"\\(?:begin|end)\{(?:align\w*|split|gather\w*|equation|eqnarray|multline|flalign|displaymath|array)\*?\}"
    r"(?:(?<=\{array\})\s*\{[^{}]*\})?|\\(?:label|tag\*?|hspace\*?|phantom)\{[^{}]*\}|\\no(?:number|tag)|\\[()\[\]]"
    r"|(?<=\\\\)\[[\d.]+\w\w\]"
)
"""LaTeX that only lays a formula out."""
_PIECE = re.compile(
    rf"(?P<relation>{_RELATION})|(?P<open>[(\[{{]|\\\{{|\\begin(?=\{{))|(?P<close>[)\]}}]|\\\}}|\\end(?=\{{))"
    r"|(?P<gap>(?:\\\\|&|\\q?quad)(?:\s|\\\\|&|\\q?quad|\\[,;:! ])*)"
    r"|(?P<stop>,(?!\d{3}(?!\d))(?<!\d,(?=\d))|(?<!\d),|[;。≠→⇒]|[:=!]=|=>|->|<-"
    r"|\\(?:[lL]ong)?(?:[rR]ight|[lL]eftright)arrow|\\(?:implies|iff|therefore|to|neq?|sim|in|propto)(?![a-z])"
    r"|\\(?:text\w*|mbox)\{[\s,]*(?:and|or|so|where|with|if|for|since|then|thus|hence)\b[^{}]*\})|\\[A-Za-z]+|\\."
)
"""What shapes a chain: a relation, a bracket, a gap between rows or cells, or something that ends a statement."""
_GOES_ON = re.compile(rf"{_GAP}(?:{_RELATION}|{OPERATOR})")
_LEFT_OPEN = re.compile(rf"(?:{_RELATION}|{OPERATOR}){_GAP}\Z")
_OWN_ROW = re.compile(rf"[^&\\]*(?:\\[^\\][^&\\]*)*&\s*(?:{_RELATION})")
_COLUMNS = re.compile(r"&\s*=(?:[^\\&]|\\[^\\]){0,300}+&(?:[^\\&]|\\[^\\]){0,300}+&\s*=")
"""Two workings side by side, in which a row does not go on from the end of the row above."""
_MODULAR = re.compile(r"\\[bp]?mod|\bmod(?:ulo)?\b|\\equiv|≡|\\oplus")
_TO_A_MODULUS = 10

# In prose, \1 stands for each character of a formula.
_STRETCH = re.compile(
    rf"(?:(?:[-+*/·]|(?<= )x) ?\d[\d.,]*{UNIT_WORD}(?= ?[=≈)])|(?<=\d){UNIT_WORD}(?= ?[+*/·] ?[\d(]| [-x] [\d(])|"
    r"[\d\x01()\[\]%+\-*/·^±=≈≤≥<>~ \u00a0\u2009\u202f⁰¹²³⁴-⁹⁻√½¼¾$€£¥万亿]|\.(?=\d)|(?<=\d),(?=\d)"
    r"|,(?= ?-?[\d.]+%?[)\]])|\n(?!\n)|约等于|(?<=\d)[eE](?=[-+]?\d)|(?<=[\d)%] )x(?= [\d(.])|(?<=\d)x(?=\d)"
    r"|(?<=% )of(?= \$?\d)|(?<=\d)!(?= ?[-+*/=)])"
    r"|(?<=\^)\{|(?<=\d)\}|\b(?:sqrt|log|ln|exp)(?=\()|(?<=[\d\x01] )(?:thousand|[mb]illion|trillion)\b)+"
)
"""A run of prose that may be arithmetic: digits, operators, relations, inline formulas and the units between them."""
_WORD_BEFORE = re.compile(
    r"(?:[A-Za-z_\\|'’.#\ufffc]|[\d:]:|[α-ωΑ-Ω]|[的乘除以加减]|分之|\d又|\d\.\n)\Z"
    r"|(?:\b(?:[b-zB-HJ-Z]|of|times|plus|minus|over|by|choose|log\w*|ln|sqrt|root|"
    r"sin|cos|tan|per|in|to|than"
    r"|Step|Example|Exercise|Problem|Question|Case|Part|Table|Figure|Section|Chapter|Day|Week|Month|Year|Model|[Ff]old|Task"
    r"|(?:[Rr]ecall|[Pp]recision|[Aa]ccuracy) at)"
    r"|[α-ωΑ-Ω\ufffc]) \Z"
)
"""What makes the arithmetic after it only a part of an expression."""
_WORD_AFTER = re.compile(
    r"[_\\|'\ufffc]|:\d|,\d"
    r"| ?(?:[b-df-jln-ru-z]|squared|cubed|times|plus|minus|over|choose"
    r"|(?:out of|in|of|to)(?= \d| base| binary)|and a|remainder|R)\b"
    r"| ?[α-ω]| ?(?:…+|\.{3,}|余|又|分之) ?\d"
)
"""What makes the arithmetic before it only a part of an expression."""


class TextSide(NamedTuple):
    text: str
    span: Span
    is_whole: bool = True
    """False if words that belong to it were cut off."""
    after: str = ""
    """The prose that follows it, which may start with its unit."""
    is_tied: bool = False
    """Whether it ends in a number that a mark holds to the case, so that its final zeros are digits."""


class TextChain(NamedTuple):
    sides: list[TextSide]
    signs: list[str]
    is_prose: bool = False
    end: int = 0
    """Where its formula or its stretch of prose ends."""
    has_a_mark: bool = False
    """Whether one of its numbers is tied to a case, which shows that it is a quantity and no code or version."""


def as_plain(text: str) -> str:
    """In the signs that the patterns here know. Every character keeps its place."""
    return re.sub(r"(?<=\d)又(?=\d+/\d)", " ", text.translate(PLAIN))


def chains_in(document: Document) -> Iterator[TextChain]:
    text, pieces, reached = as_plain(document.prose), [], 0
    for first, last in (formula.whole for formula in document.formulas):
        is_display = not re.match(r"\$[^$]|\\\(", text[first : first + 2])
        pieces += [text[reached:first], ("\2" if is_display else "\1") * (last - first)]
        reached = last
        if is_display:
            yield from (chain._replace(end=last) for chain in chains_of(text, first, last))
    for start, end in document.code_spans:
        yield from _chains_in_typewriter(document.text[start:end].translate(PLAIN), start)
    masked = "".join([*pieces, text[reached:]])
    for paragraph in paragraphs_with(_RELATION, text):
        yield from chains_in_prose(text, masked, paragraph)


def paragraphs_with(sign: str, text: str) -> Iterator[Span]:
    """Most paragraphs hold no arithmetic, and looking for one sign is far quicker than looking for a whole pattern."""
    pattern = re.compile(sign)
    return (lines.span() for lines in re.finditer(r".+(?:\n.+)*", text) if pattern.search(text, *lines.span()))


def _chains_in_typewriter(text: str, offset: int) -> Iterator[TextChain]:
    """`44 days * 8960 / 171 = 2305 days` is no code in any language, but arithmetic in another typeface."""
    for chain in () if re.search(r"[;<>&|^!#]|==|//", text) else chains_of(text, 0, len(text)):
        sides = [TextSide(with_units_set(own), (offset + start, offset + end)) for own, (start, end), *_ in chain.sides]
        yield TextChain(sides, chain.signs, is_prose=True)


def chains_in_prose(text: str, masked: str, span: Span) -> Iterator[TextChain]:
    """An inline formula is read together with any arithmetic beside it."""
    for stretch in _STRETCH.finditer(masked, *span):
        if len(stretch[0]) < 3 or not re.search(_RELATION, text[stretch.start() : stretch.end()]):
            continue
        for start, end in _parts_of_stretch(text, masked, *stretch.span()):
            own = masked[start:end].strip()
            before, after = masked[max(start - 12, 0) : start + masked[start:end].find(own)], masked[end : end + 30]
            after = masked[start:end][len(masked[start:end].rstrip()) :] + after
            for chain in chains_of(text, start, end):
                sides = [
                    side if "\1" in masked[slice(*side.span)] else side._replace(text=with_units_set(side.text))
                    for side in chain.sides
                ]
                if re.search(r"\S[<>]\S", own):  # Set tight, these are brackets or arrows, as in beamer's <5-6>.
                    continue
                if sides[0].span[0] == start and own[0] != "\1":
                    is_cut = _WORD_BEFORE.search(before) or (own[0] == "-" and (own[1] == " " or before[-1:].isalpha()))
                    sides[0] = sides[0]._replace(is_whole=not is_cut and own[0] != "+")
                if sides[-1].span[1] == end:
                    is_whole = own[-1] == "\1" or not _WORD_AFTER.match(after)
                    sides[-1] = sides[-1]._replace(is_whole=is_whole, after=after.partition("\n\n")[0])
                yield chain._replace(sides=sides, is_prose=own.strip("\1") != "", end=end)


def _parts_of_stretch(text: str, masked: str, start: int, end: int) -> Iterator[Span]:
    """It is cut at brackets that belong to the sentence, and between a formula and a neighbour that is no operator."""
    cuts, opened = [], list[int]()
    if dash := re.compile(r"(?<=\x01) -+ \Z").search(masked, start, end):  # It is the sentence's, and no minus.
        end = dash.start()
    for piece in re.compile(r"[(\[]|[)\]]|(?<=\x01)\s+(?=[\x01\d(])|(?<=[\d)%])\s+(?=[\x01(])|\n").finditer(
        masked, start, end
    ):
        if piece[0] in "([":
            opened.append(piece.start())
        elif piece[0] in ")]":
            if not opened:
                cuts.append(piece.start())
            elif re.search(_RELATION, text[(first := opened.pop()) : piece.start()]) and "\1" not in masked[first - 1]:
                cuts += [first, piece.start()]
        elif not (
            _GOES_ON.match(text, piece.end()) or _LEFT_OPEN.search(text[max(piece.start() - 12, 0) : piece.start()])
        ):
            is_a_product = masked[piece.end() : piece.end() + 1] == "(" and masked[piece.start() - 1] == ")"
            cuts += [] if is_a_product or opened else [piece.start()]
    edges = sorted({start - 1, *cuts, *opened, end})
    return ((first + 1, last) for first, last in pairwise(edges) if masked[first + 1 : last].strip())


def chains_of(text: str, start: int, end: int) -> Iterator[TextChain]:
    """Those of one formula. A row that starts with a relation or an operator goes on from the row above."""
    formula = _LAYOUT.sub(lambda layout: " " * len(layout[0]), text[start:end])
    # The search reaches further than a match may start, so that it does not cut "model" short.
    if (modulus := _MODULAR.search(text, start, end + 2 * _TO_A_MODULUS)) and modulus.start() < end + _TO_A_MODULUS:
        return
    has_columns, is_a_table = bool(_COLUMNS.search(formula)), "{array}" in text[start:end]
    chain, depth, first = TextChain([], []), 0, 0
    for piece in (*_PIECE.finditer(formula), None):
        kind, (at, until) = (piece.lastgroup, piece.span()) if piece else ("stop", (len(formula),) * 2)
        if kind == "gap" and is_a_table and "\\\\" in formula[at:until] and not chain.signs:
            kind = "stop"  # Its next row may start with a label such as ≥ 4.
        depth += (kind == "open") - (kind == "close")
        if piece and (
            depth > 0
            or kind not in ("relation", "stop", "gap")
            or (kind == "gap" and _joins(formula, piece, has_columns))
        ):
            continue
        chain.sides.append(TextSide(formula[first:at], (start + first, start + at)))
        first = until
        if piece and kind == "relation":
            chain.signs.append(_SIGNS.get(piece[0][:3], piece[0] if piece[0][0] in "<>=" else "≈"))
            continue
        if chain.signs:
            yield chain
        chain = TextChain([], [])


def _joins(formula: str, gap: re.Match[str], has_columns: bool) -> bool:
    if has_columns and ("\\\\" in gap[0] or gap[0].count("&") > 1):
        return False
    if _LEFT_OPEN.search(formula[max(gap.start() - 20, 0) : gap.start()]):
        return True
    goes_on = _GOES_ON.match(formula, gap.end())
    if not goes_on or re.search(_RELATION, goes_on[0]):
        return bool(goes_on)
    # A minus sign may also start the next cell, or a row that has a relation of its own.
    is_a_new_row = "\\\\" in gap[0] and "&" not in gap[0] and _OWN_ROW.match(formula, gap.end())
    return not is_a_new_row and (gap[0].strip() != "&" or "-" not in goes_on[0])
