"""What a student means by the habits of a keyboard, a calculator or a spreadsheet."""

import re
from collections.abc import Sequence
from fractions import Fraction

from verifier.exact import is_vector
from verifier.exact.numbers.digits import significant_text
from verifier.exact.numbers.rationals import read_digits, read_literal
from verifier.expressions.spelling import NARROW
from verifier.messages import OwnText
from verifier.reading.precision import FLOAT_DIGITS
from verifier.resolving.words import is_worded
from verifier.teaching.units import without_unit
from verifier.worksheet.quantities import Quantity

_DECIMAL_COMMA = re.compile(r"[~≈]? ?-?(?![1-9]\d{0,2},\d{3}\b)\d+,\d+ ?%?")
_GROUPED = re.compile(r"(-?\d{1,3}(?:(?:,\d{3})+\.\d+|(?:,\d{3}){2,}))")
"""Commas that can only group thousands."""
_NO_VALUE = re.compile(
    r"(?:none|dne|(?:it )?does(?: not|n.t) exist|not defined|no inverse|无法确定|不存在|无定义|未定义|无)[.。]?",
    re.IGNORECASE,
)
_NUMBER = r"-?[\d./]*\d%?"
_BETWEEN = re.compile(rf"({_NUMBER}) *(?:<=?|≤) *[^\W\d]\w* *(?:<=?|≤) *({_NUMBER})")
_DASHED = re.compile(r"([\d.]*\d%?) *- *([\d.]*\d%?)")
_IN_WORDS = re.compile(rf"between ({_NUMBER}) and ({_NUMBER})", re.IGNORECASE)
_LEAD = re.compile(
    r"(?:∂?[^\W\d]\w*+(?:\^2)?['′]?(?: ?- ?|[ /])?){1,3}(?:(?<=\b[tF])\([\d, ]+\))? *(?:=|←|:=) *(?=.*\d)"
)
"""In `w = 0.75` or `dL/dw = 0.2` the student names the answer, even if the case has an input of that name."""
_ABOUT = re.compile(r"(?:approx(?:imately|\.)?|about|around|roughly|大?约(?:为|等于)?) *(?=[-.\d])", re.IGNORECASE)
_INTERVAL = re.compile(r"(?:\d\d ?% ?)?(?:CI|(?:confidence )?interval|置信区间)(?: is|为)? *[:=]? *", re.IGNORECASE)
TWO_NUMBERS = re.compile(r"([\d./]+%?) ?\(([\d./]+%?)\)")
"""`0.73 (49/67)` is one value in two forms, and `2(1/3)` may be a product."""
_MIXED_NUMBER = re.compile(r"(-?)(\d+) (\d+/\d+)")
_IMPLIED_PRODUCT = re.compile(r"((?<![\w.])[\d.]+(?=\([\d.]+\).{0,200}[=≈])|± ?[\d.]+(?=\([\d.]+\)))")
"""`2.87(8)` may be a value with its uncertainty, but not after ±, or in working that goes on to a result."""
_FLOAT = re.compile(r"(?<![\d.])\d{1,9}\.\d{13,30}(?![\d.eE])")


def as_meant(answer: str, quantity: Quantity, unit: OwnText, *, is_a_label: bool) -> str:
    """The answer as a case would state it. Each rewriting applies only where the kind of answer leaves one meaning."""
    text = re.sub("^['=＝]", " ", answer)  # It starts a formula or a text in a spreadsheet.
    whole = text.translate(NARROW).strip()
    if _NO_VALUE.fullmatch(whole) and not is_a_label:
        return "∅" if is_worded(quantity.value) and is_vector(quantity.value) else "undefined"
    if is_worded(quantity.value):
        return text if is_a_label else text.replace("`", "").rstrip().removesuffix(".")
    if not (quantity.form.shape or quantity.indices) and (lead := _LEAD.match(whole)):
        text = whole = whole[lead.end() :]
    if about := _ABOUT.match(whole) or (quantity.form.shape == (2,) and _INTERVAL.match(whole)):
        text = whole = whole[about.end() :]
    if (number := without_unit(whole, unit)) != whole:
        text = whole = number
    text = (_as_a_list(whole, quantity.form.shape) if quantity.form.shape else _as_a_number(whole)) or text
    text = re.sub(r"(\.\d+)(?:\.{3}|…+)", r"\1", text)
    return _FLOAT.sub(_without_noise, _IMPLIED_PRODUCT.sub(r"\1*", text))


def _as_a_number(text: str) -> str | None:
    if mixed := _MIXED_NUMBER.fullmatch(text):
        return mixed.expand(r"\1(\2 + \3)")
    if percent := re.fullmatch(r"([\d.]+) ?per ?cent", text, re.IGNORECASE):
        return f"{percent[1]}%"
    if both := TWO_NUMBERS.fullmatch(text):
        return both[1] if (" " in text or "%" in text) and _are_one_value(*both.groups()) else None
    if money := _GROUPED.fullmatch(text):
        return money[1].replace(",", "")
    return text.replace(",", ".") if _DECIMAL_COMMA.fullmatch(text) else None


def _are_one_value(first: str, second: str) -> bool:
    """Whether the two are equal, or the one with fewer places is a rounding of the other."""
    one, other = read_literal(first), read_literal(second)
    units = [digits.unit for text in (first, second) if (digits := read_digits(text)) and digits.unit < 1]
    return bool(one and other and abs(one - other) <= max(units, default=Fraction(0)) / 2)


def _as_a_list(text: str, shape: Sequence[int | None]) -> str | None:
    if ";" in text and shape == (text.count(";") + 1,):
        return re.sub(r"(?<=\d),(?=\d{1,2}\b)|(?<=\b0),(?=\d)", ".", text).replace(";", ",")
    if shape != (2,):
        return None
    if ends := _BETWEEN.fullmatch(text) or _DASHED.fullmatch(text) or _IN_WORDS.fullmatch(text):
        return f"[{ends[1]}, {ends[2]}]"
    return re.sub(r"\+/?-", "±", text) if "," not in text and re.search(r"\+/?-", text) else None


def _without_noise(number: re.Match[str]) -> str:
    """Excel keeps a typed 33.3% as 0.33299999999999996, which is 0.333 to twelve digits."""
    rounded = significant_text(Fraction(number[0]), FLOAT_DIGITS)
    return rounded.rstrip("0").rstrip(".") if "." in rounded and rounded.endswith("000") else number[0]
