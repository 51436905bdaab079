"""The words that people put round an answer. Each list is closed, so a word that changes the value is never dropped."""

import re
from collections.abc import Sequence
from string import ascii_letters

from verifier.expressions import Node, Unreadable
from verifier.expressions.grammar import unaligned
from verifier.expressions.spelling import NARROW
from verifier.messages import Message

# Words that introduce an answer, such as `Answer:` or `答案是`.
_LEAD = re.compile(
    r"\s*(?:(?:答案?|解|answer|ans\.?)\s*:|答案?[是为]|the answer is\b|一?共有?(?=\s*[\d$])|总计)", re.IGNORECASE
)
_ABOUT = re.compile(r"(?<![\w\\])(?:about|approximately|roughly)\b|大约是?|约等于|约为", re.IGNORECASE)
_EVERY = re.compile(r"\s*(?:(?:all|each)(?: are| is| equal to)?\b|(?:均|都|全部?|各)(?:为|是|等于))", re.IGNORECASE)
_PERCENT = re.compile(r"(?<=\d)\s*per ?cent\b", re.IGNORECASE)
_COUNTED = (
    r"(?:次|个|项|条|折|名|人|例|行|天|日|步|轮|类)(?:独立)?(?:实体|拟合|校准|预测|记录|样本)?"
    r"|(?:fit|fold|row|record|day|step|prediction|calibration|time|example|case|model)s?|entit(?:y|ies)|class(?:es)?"
)
# A count and the noun that it counts, such as `12 folds` or `三次拟合`.
COUNT = re.compile(
    rf"([\s$]*(?:\d+|[零〇一二两三四五六七八九十]+|[a-z]+(?=\s))[\s$]*)({_COUNTED})[.。\s]*", re.IGNORECASE
)
# A word that multiplies the number before it, as in `3 million` or `3万`.
_MAGNITUDE = re.compile(
    r"(?<=[\d一二两三四五六七八九十])\s*(?:[百千万亿成倍]|(?:hundred|thousand|[mb]illion|dozen)s?\b)", re.IGNORECASE
)
_REAL_LINE = re.compile(
    r"[\s$]*(?:全体实数|整个实数轴|整条实轴|实数集|ℝ|"
    r"\\mathbb\s*\{?R\}?|(?:the )?(?:whole |entire )?real line|all real numbers)[\s$.。]*",
    re.IGNORECASE,
)
_TO = r"至|到|\bto\b|\bthrough\b|~|–|—|\.{2,3}|…+|\\sim\b"
_NUMBER = r"[\s$]*[-−+]?[\d./%]+[\s$]*"
_SPAN = re.compile(rf"(?:\s*(?:from|从))?({_NUMBER})(?:{_TO})({_NUMBER})[。\s]*", re.IGNORECASE)
# A run of labels, such as `A to F`, `e1-e5` or `A, ..., F`.
_RUN = re.compile(rf"(?:from |从)?(\w+?)\s*(?:{_TO}|-|,\s*(?:\.\.\.|…|\\l?dots)\s*,)\s*(\w+)", re.IGNORECASE)

_CHINESE = "零一二三四五六七八九"
_ENGLISH = (
    *("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"),
    *("thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen", "twenty"),
)


def in_chinese(number: int) -> str:
    """The Chinese numeral for a number from 0 to 99."""
    tens, ones = divmod(number, 10)
    return (_CHINESE[tens] * (tens > 1) + "十" * (tens > 0) + _CHINESE[ones] * (ones > 0)) or "零"


NUMERALS = {in_chinese(n): n for n in range(100)} | {"两": 2, "〇": 0} | {word: n for n, word in enumerate(_ENGLISH)}


def numeral_like(old: str, number: int, *, is_ordinal: bool = False) -> str | None:
    """A whole number in words, if the old one was and this one is small enough."""
    if old.casefold() not in NUMERALS or not 0 <= number < (len(_ENGLISH) if old.isascii() else 100):
        return None
    word = _ENGLISH[number] if old.isascii() else "两" if number == 2 and not is_ordinal else in_chinese(number)
    return word.capitalize() if old[0].isupper() else word


def _blanked(text: str, start: int, end: int, sign: str = "") -> str:
    """The text with spaces and `sign` in place of one span, so that every other character keeps its column."""
    return text[:start] + sign.rjust(end - start) + text[end:]


def without_lead(text: str) -> str:
    lead = _LEAD.match(text.translate(NARROW))
    return _blanked(text, *lead.span()) if lead else text


def without_words(text: str) -> tuple[str, bool]:
    """The answer with spaces for its words, and whether it says that every entry is so."""
    text = without_lead(text)
    if magnitude := _MAGNITUDE.search(text):
        raise Unreadable(
            Message("{0} changes the value; write the whole number in digits", magnitude[0].strip()), magnitude.start()
        )
    every = None if _REAL_LINE.fullmatch(text) else _EVERY.match(text)
    if every:
        text = _blanked(text, *every.span())
    for about in _ABOUT.finditer(text):
        text = _blanked(text, *about.span(), "≈")
    for percent in _PERCENT.finditer(text):
        text = _blanked(text, *percent.span(), "%")
    if count := COUNT.fullmatch(text.translate(NARROW)):
        text = _blanked(text, *count.span(2))
    return text, bool(every)


def worded_value(text: str) -> Node | None:
    """A small number or the real line, written in words."""
    word = text.strip(" \t\n$.。")
    start = text.find(word)
    if word.casefold() in NUMERALS:
        return Node("number", text=str(NUMERALS[word.casefold()]), start=start, end=start + len(word))
    if _REAL_LINE.fullmatch(text):
        top = Node("name", text="inf", start=-1)
        return Node("vector", (Node("sign", (top,), "-", start=-1), top), "(", start=start, end=start + len(word))
    return None


def ends_of_span(text: str) -> list[tuple[int, int]]:
    """Where the two numbers of `1.6 to 2.4` stand."""
    span = _SPAN.fullmatch(text.translate(NARROW))
    return [span.span(1), span.span(2)] if span else []


def run_of_labels(text: str) -> list[str] | None:
    """`A to F`, or `e1–e5`. What lies between the ends comes from the alphabet or from counting, not from the case."""
    if not (run := _RUN.fullmatch(text.strip())):
        return None
    first, last = run.groups()
    if len(first) == len(last) == 1 and {first, last} <= set(ascii_letters) and first.isupper() == last.isupper():
        return list(map(chr, range(ord(first), ord(last) + 1))) or None
    ends = [re.fullmatch(r"(\D*)(\d{1,6})", end) for end in (first, last)]
    if not (ends[0] and ends[1] and ends[0][1] == ends[1][1]):
        return None
    return [f"{ends[0][1]}{n:0{len(ends[0][2])}}" for n in range(int(ends[0][2]), int(ends[1][2]) + 1)] or None


def run_like(old: str, labels: Sequence[str]) -> str | None:
    """The labels as a run in the words of the old one, if they are one."""
    if not (run := _RUN.fullmatch(old)) or len(labels) < 2:
        return None
    text = old[: run.start(1)] + labels[0] + old[run.end(1) : run.start(2)] + labels[-1]
    return text if run_of_labels(text) == list(labels) else None


# Group 1 is an opening bracket, group 2 a closing one, and group 3 a separator such as `,`, `\quad` or `and`.
_PIECE = re.compile(
    r"(\\begin\{|[(\[{（【])|(\\end\{\w+\*?\}|[)\]}）】])"
    r"|((?:[,，;；、]|\\q?quad\b|\\\\|\band\b|"
    r"(?<=[\d$%\s)）])[和与及](?=[\s\d$(（≈约])|\\text\{ ?and ?\})(?:\s|\\q?quad\b|\\[,;: ]|and\b)*)|\\[,;]"
)


def parts_of(text: str) -> list[tuple[int, int]]:
    """The spans between the commas that stand outside every bracket."""
    text = unaligned(text)
    spans, start, depth = [], 0, 0
    for piece in _PIECE.finditer(text):
        if piece[1]:
            depth += 2 if piece[1] == "\\begin{" else 1  # the brace after the environment's name closes one
        elif piece[2]:
            depth -= 1
        is_in_number = re.fullmatch(r"\d,\d{3}\D?", text[piece.start() - 1 : piece.start() + 5])
        if piece[3] and depth == 0 and not is_in_number:
            spans.append((start, piece.start()))
            start = piece.end()
    return [(a, b) for a, b in [*spans, (start, len(text))] if text[a:b].strip(" \t\r\n$.。")]
