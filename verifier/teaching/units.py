"""The unit in a student's answer. It is passed over only if the teacher has stated it for that part."""

import re

from verifier.messages import OwnText

_SYNONYMS = (
    {"$", "dollar", "usd", "美元"},
    {"€", "euro", "eur", "欧元"},
    {"£", "gbp", "英镑"},
    {"¥", "yuan", "rmb", "元"},
    {"%", "percent", "per cent"},
    {"hour", "h", "hr", "小时"},
    {"minute", "min", "分钟"},
    {"second", "s", "sec", "秒"},
    {"metre", "meter", "m", "米"},
)
_CURRENCY = re.compile(r"[$€£¥]")
_LAST_WORDS = re.compile(r"[-~≈\d.,/ ]*\d(?: +|(?=[^\x00-\x7f]))([^\W\d][^\d()=]*?)\.?")
_IN_BRACKETS = re.compile(r"[-~≈\d.,/ ]*\d +\(([^\W\d_]+)\)\.?")
"""`-10 (loss)` is no product, even if the case has an input called `loss`."""


def first_spelling(unit: str) -> str:
    return _spellings(unit)[0]


def _spellings(unit: str) -> list[str]:
    return re.split(r"\s*[,，、]\s*", unit.strip())


def without_unit(answer: str, unit: OwnText) -> str:
    """`45 min` is `45`, if the part's unit is minutes."""
    words = {_singular(word) for version in unit.versions.values() for word in _spellings(version) if word}
    words = words.union(*(group for group in _SYNONYMS if group & {word.casefold() for word in words}))
    if not words or (answer.startswith("$") and answer.endswith("$")):  # A pair of dollar signs encloses LaTeX.
        return answer
    signs = "".join(filter(_CURRENCY.fullmatch, words))
    answer = re.sub(rf"[{signs}] ?(?=[-.\d])", "", answer) if signs else answer
    spelt = "|".join(map(_pattern, sorted(words, key=len, reverse=True)))
    return re.sub(rf"(?<=[\d)\]]) *(?:{spelt})\.?(?= *(?:$|[,;)\]=≈±]|to |and ))", " ", answer).strip()


def _singular(word: str) -> str:
    return re.sub(r"(?<=[a-z]{3})s\b", "", word)


def _pattern(word: str) -> str:
    """A word may be plural and in any case. A symbol may not, since `ms` and `M` are not `m`."""
    is_a_word = len(word) > 2 or word == "hr"
    return f"(?i:{'s? +'.join(map(re.escape, word.split()))}s?)" if is_a_word else re.escape(word)


def stray_unit(answer: str) -> str:
    """A currency sign, or the words after a number."""
    if answer.count("$") != 2 and (sign := _CURRENCY.search(answer)):
        return sign[0]
    return words[1] if (words := _LAST_WORDS.fullmatch(answer) or _IN_BRACKETS.fullmatch(answer)) else ""
