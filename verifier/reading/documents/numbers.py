"""The numbers of a document, each as far as a reader takes it to reach."""

import re
from fractions import Fraction
from typing import NamedTuple

from verifier.reading.documents.model import NARROW_NUMBERS, Document, Span

# The groups after the first digits of `1,250` or `1\,250`. In `(1,250)` the comma parts two numbers.
_THOUSANDS = r",\d{3}(?!\d|,\d)(?<![(\[]\d,\d{3})|(?:,\d{3}){2,}(?!\d)|(?:(?:\{,\}|\\,|[\u2009\u202f])\d{3})+"
_DIGITS = rf"(?:\d+(?:{_THOUSANDS})?(?:\.\d+)?|\.\d+)(?:[eE][-+]?\d+)?"
# A number that may state a value, such as `0.25`, `3/4`, `\frac{1}{2}` or `∞`.
_VALUE = re.compile(
    rf"\\[dtc]?frac\s*(?:\{{\s*-?\d+\s*\}}|\d)\s*(?:\{{\s*\d+\s*\}}|\d)|∞|\\infty|(?<![A-Za-z\d_.#§]){_DIGITS}"
    rf"(?:/\d+(?:{_THOUSANDS})?(?!\.?\d))?"
)
_NOT_A_VALUE = re.compile(
    r"[_^](?:\{(?![^{}]*[A-Za-z] *[-+] *(?:[2-9]|\d\d))[^{}]*\}|\d)|\\(?![dtc]?frac|infty)[A-Za-z]+(?=[.\d])"
    r"|[\d.]+(?:pt|e[mx]|[cm]m|\\\w+(?:width|height))\b|\\begin\{array\}\{(?:[^{}]|\{[^{}]*\})*\}"
    r"|(?:\b(?i:figure|fig\.|table|chapter|section|equation|eq\.|theorem|lemma|exercise|page)s?|(?<![代列])[图表]|"
    r"(?<![比\d])例|习题|(?<![列等形方模])式) ?[(（]?\d+(?:[.-]\d+)*(?: and \d+)?(?![\d%])"
    r"|第 ?[\d.]+ ?[章节页题]"
)
"""Lengths, the numbers of figures, and indices and exponents, unless they have an offset such as that of `s + 3`."""
_EVERY_NUMBER = re.compile(
    rf"\\[dtc]?frac\s*(?:(\d)\s*(\d)?|(?=\{{))|(?<=[_^])(\d)|\\[A-Za-z]+|[A-Za-z][A-Za-z\d]*|((?:(?<!\.)|(?=\d)){_DIGITS})"
)
_BARE_ARGUMENT = re.compile(r"(?:[_^]|\\sqrt|\\[dtc]?frac\s*(?:\d|\{[^{}]*\})?)\s*\Z")

GROUPED = re.compile(r"(?<![\d.,])[1-9]\d{0,2}(,|\{,\}|\\,|[ \u00a0\u2009\u202f])\d{3}(?:\1\d{3})*(?![\d,])")
"""A number such as 1,250. Group 1 is the separator of its thousands."""
SCALES = {"hundred": 10**2, "thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12, "dozen": 12}
SCALES |= {"百": 10**2, "千": 10**3, "万": 10**4, "百万": 10**6, "千万": 10**7, "亿": 10**8, "万亿": 10**12}

# These are matched in the document's outline.
_REACH = 40
"""How many characters on each side of a number are searched for what belongs to it."""
_SPACE = r"(?:[\0 \u00a0\u2009\u202f]|\n(?!\n)|\\[,;:! ])*"
_EXPONENT = r"\0*(?:\^\0*(?:\{\0*[-−+]?\0*\d[^{}]*\}|[-−]?\d+)|⁻?[⁰¹²³⁴-⁹]+)"
_FRACTION_OR_GROUP = r"\0*(?:[¼-¾]|\\[dt]?frac\s*[{\d]\d[\d{}]*)|(?:\\,|[\0\u2009\u202f])+\d{3}(?!\d)"
"""The rest of a mixed number, or a group of thousands after a thin space."""
# What continues a number, such as `.5`, `,000`, `e-3`, `^2` or ` × 10^{-3}`.
_MORE_DIGITS = re.compile(
    rf"(?:\0*(?:\.|\{{,\}})?\d[\d.]*(?<!\.)|,\d{{3}}(?!\d)|{_FRACTION_OR_GROUP}|[eE][-+]?\d+|{_EXPONENT}|{_SPACE}(?:[×x·]|\\times|\\cdot){_SPACE}10{_EXPONENT})+"
)
_PERCENT = re.compile(rf"(?:\}}\{{)?{_SPACE}(?:\\?[%‰]|\\?per ?cent\b)", re.IGNORECASE)
_SCALE = re.compile(
    rf"{_SPACE}-?({'|'.join(sorted(SCALES, key=len, reverse=True))})(?![a-z克米瓦卡帕一分])", re.IGNORECASE
)
_LETTER_OF_SCALE = re.compile(r"\0*(?:[kKMB]| ?[bm]n)(?![A-Za-z])")
_BETWEEN = rf"(?:\0*[–~至到]\0*|(?<!\0)-| to |{_SPACE}(?:±|\\pm){_SPACE})"
_CLOSER = r"\0*(?:\\right)?[)\]]"
_OTHER_END = re.compile(rf"{_BETWEEN}\0*[-−]?[\d.]*\d(?:{_CLOSER})?|, ?\0*[-−]?[\d.]*\d{_CLOSER}")
"""In `93.1–95.7%`, `(86.1 ± 1.3)%` and `3 to 5 million`, the last word belongs to both numbers."""
# What comes before the second number of a pair in brackets, such as `(86.1 ± `.
_AFTER_THE_FIRST = re.compile(rf"[(\[]\0*[-−]?[\d.]+(?:(?!-){_BETWEEN}|, ?)\0*\Z")
PAIR = re.compile(rf"[\s\0(]*[-−+]?[\d.]+(?:\\?%)?(?:\0*_\{{)?{_BETWEEN}\0*[-−]?[\d.]+[\0)}}]*(?:{_SPACE}\\?%)?[\s\0]*")
"""A range, or a centre with its spread."""
_DIGITS_BEFORE = re.compile(r"(?:(?<![_^])\d[\d.]*(?:\{,\})?|(?<![\w.)])\.|[十百千万]|[百千]分之)\0*\Z")
_SIGN_IN_WORDS = r"(?<![胜正])负|(?:(?<=\b(?:is|of|by|to|at) )|(?<=\bwas )|(?<=about )|(?<=: ))(?:minus|negative) "
_SIGN = re.compile(rf"(?:[-−–+]|(?<=[=≈(] )[-−–] |{_SIGN_IN_WORDS})\0*[€£¥]?\0*\Z")
# A dash after an operand, such as `x` or `3天`, is no sign. After a command such as `\approx`, it is one.
_OPERAND = re.compile(r"(?:[A-Za-z\dα-ωΑ-Ω)\]}%!'∞]|\d[天日月年个次人岁元])(?:\0|\\[,;:!])*\Z")
_OPERATOR = re.compile(
    r"\\(?:approx|[lg]eq?|neq?|lt|gt|sim|times|cdot|div|pm|to|in|q?quad|begin\{\w+\*?\}(?:\{[^{}]*\})?)(?:\0|\\[,;:!])*\Z"
)
_START_OF_A_NUMBER = re.compile(r"[\d.(∞一二三四五六七八九]|\\[dtc]?frac|\\infty")
_ONES = "(?:one|two|three|four|five|six|seven|eight|nine)"
_END_OF_A_NUMBER = re.compile(rf"(?:[\d)\]}}两一二三四五六七八九十]|\b(?:{_ONES}|ten))\Z")
_TENS = "(?:twen|thir|for|fif|six|seven|eigh|nine)ty"
_PARTS = "(?:half|third|quarter|(?:four|fif|six|seven|eigh|nin|ten)th)s?"
_WORDS_BEFORE = re.compile(rf"\b(?:{_TENS}[- ]|(?:hundred|thousand) (?:and )?)\Z", re.IGNORECASE)
_WORDS_AFTER = re.compile(rf"(?:(?<=ty)[- ]{_ONES}|(?:(?<=[a-z])[- ]| and a ){_PARTS})\b", re.IGNORECASE)
"""What continues a number in words, as in `twenty-five`, `five-sixths` and `five and a half`."""
_ABOUT = re.compile(rf"(?:≈|约|\\approx|(?<![\w%)])~){_SPACE}(?:\\\0|[€£¥])?\0*\Z")


class Seen(NamedTuple):
    """A number with all that belongs to it. What gives it a `scale` is not in `span`, but reaches to `end`."""

    span: Span
    scale: Fraction
    end: int


def values(document: Document) -> list[Span]:
    """The numbers in digits that state a value, each with its sign and percent sign."""
    prose = _NOT_A_VALUE.sub(lambda hidden: " " * len(hidden[0]), document.prose.translate(NARROW_NUMBERS))
    return [as_seen(document, match.span(), (0, document.length)).span for match in _VALUE.finditer(prose)]


def every_number(document: Document, start: int, end: int) -> list[Span]:
    r"""All numbers, even indices and exponents. `3/24` and `\frac12` are two each, and the 1 of `F1` is none."""
    found = _EVERY_NUMBER.finditer(document.text[start:end].translate(NARROW_NUMBERS))
    spans = (match.span(group) for match in found for group in range(1, 5) if match[group])
    return [(start + first, start + last) for first, last in spans]


def is_a_bare_argument(document: Document, offset: int) -> bool:
    """Whether LaTeX takes just one character here, as in `x^2`."""
    return bool(document.formula_at(offset) and _BARE_ARGUMENT.search(document.text[max(offset - _REACH, 0) : offset]))


def as_seen(document: Document, span: Span, apart: Span = (0, 0)) -> Seen:
    """The number at `span`, with its sign, power and unit. Other digits within `apart` are separate numbers."""
    text = document.outline[slice(*span)]
    start, end = span[0] + len(text) - len(text.lstrip("\0 \n")), span[0] + len(text.rstrip("\0 \n"))
    core = text.strip("\0 \n")
    if _START_OF_A_NUMBER.match(core):
        start = _start_of(document, start, core, apart)
    elif core.isalpha() and (words := _WORDS_BEFORE.search(document.outline, max(start - _REACH, 0), start)):
        start = words.start()
    start, scale = min(start, span[0]), Fraction(1)
    if words := _WORDS_AFTER.match(document.outline, end):
        return Seen((start, words.end()), scale, words.end())
    if not _END_OF_A_NUMBER.search(core):
        return Seen((start, span[1]), scale, span[1])
    after = document.outline[end : end + _REACH]
    more = _MORE_DIGITS.match(after) if core[-1].isdigit() or core[-1] in ")}" else None
    first_seen = end + len(after) - len(after.lstrip("\0"))
    reached = more.end() if more and first_seen >= apart[1] else 0
    if word := _SCALE.match(after, reached):
        return Seen((start, end + reached), scale * SCALES[word[1].lower()], end + word.end())
    letter = _LETTER_OF_SCALE.match(after, reached)
    if unit := _PERCENT.match(after, reached) or (not document.formula_at(first_seen) and letter):
        reached = unit.end()
    elif re.fullmatch(r"[-−]?[\d.]+", core) and (other := _rest_of_a_pair(document, start, after, reached)):
        is_subtraction = other[0][0] == "-" and document.formula_at(end)
        if shared := not is_subtraction and (_SCALE.match(after, other.end()) or _PERCENT.match(after, other.end())):
            size = SCALES[shared[1].lower()] if shared.lastindex else Fraction(1, 1000 if "‰" in shared[0] else 100)
            return Seen((start, max(span[1], end + reached)), scale * size, end + shared.end())
    end = max(span[1], end + reached)
    return Seen((start, end), scale, end)


def _rest_of_a_pair(document: Document, start: int, after: str, reached: int) -> re.Match[str] | None:
    is_the_second = _AFTER_THE_FIRST.search(document.outline[max(start - _REACH, 0) : start])
    if document.outline.endswith("etween ", 0, start):
        return re.compile(r"\0* and \0*[-−]?[\d.]*\d").match(after, reached)
    return (re.compile(_CLOSER) if is_the_second else _OTHER_END).match(after, reached)


def _start_of(document: Document, start: int, number: str, apart: Span) -> int:
    before = document.outline[(first := max(start - _REACH, 0)) : start]
    digits = _DIGITS_BEFORE.search(before)
    if not digits and re.match(r"\d{3}(?!\d)", number):
        digits = re.search(r"(?<= )\d{1,3},\Z", before)
    if digits and not apart[0] <= first + digits.start() < apart[1]:
        before = before[: digits.start()]
    if (sign := _SIGN.search(before)) and is_unary(before[: sign.start()]):
        before = before[: sign.start()]
    return first + len(before)


def is_unary(before: str) -> bool:
    """Whether a dash after this text is a sign, and neither a subtraction, a hyphen nor the dash of a range."""
    return not _OPERAND.search(before) or bool(_OPERATOR.search(before))


def follows_an_operator(document: Document, offset: int) -> bool:
    before = document.outline[max(offset - _REACH, 0) : offset]
    return bool(re.search(r"[\w)}%][\0 ]*(?:[-−+*/×·]|\\times|\\cdot)\0*\Z|\d [-−+*/×·] \Z", before))


def follows_an_operand(document: Document, offset: int) -> bool:
    return not is_unary(document.outline[max(offset - _REACH, 0) : offset])


def is_a_price(document: Document, start: int) -> bool:
    before = document.text[max(start - 2, 0) : start]
    return bool(re.search(r"(?:\\\$|[€£¥])\Z" if document.formula_at(start) else r"[$€£¥]\Z", before))


def with_its_rounding_sign(document: Document, start: int) -> int:
    """Where the ≈ right before a number starts, or else the number."""
    before = document.outline[max(start - _REACH, 0) : start]
    # Before a whole number, "about" may be the preposition of "a study about 24 patients".
    is_a_decimal = re.match(r"[\s\0]*[-−–+]?\d*\.\d", document.outline[start : start + _REACH])
    sign = _ABOUT.search(before) or (is_a_decimal and re.search(rf"\b[Aa]bout {_SPACE}\Z", before))
    return start - len(sign[0]) if sign else start


def without_its_scale(document: Document, start: int, end: int) -> int:
    """Where a text such as `24 million` ends, less that word."""
    found = re.fullmatch(rf"([^\d]*[\d.,]+\0*){_SCALE.pattern}[\0\s]*", document.outline[start:end], re.IGNORECASE)
    return start + found.end(1) if found else end
