"""The factors that a percent sign, a word of scale or a unit may bring into a relation without being written."""

import re
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction

from verifier.messages import Message

_METRIC = (
    r"(?:[kKMGTPEZmµμunc]|[kKMGTP]i|kilo|mega|giga|tera|peta|milli|micro|nano|centi)?"
    r"(?:[Bbsmgl]|L|W|J|V|A|Hz|Wh|[Bb]ytes?|[Bb]its?|bps|(?i:flops?)|OPs?|sec(?:ond)?s?|met(?:er|re)s?|grams?|lit(?:er|re)s?|watts?)"
)
_OTHERS = r"[kKMGT]|bn|min(?:ute)?s?|h|hrs?|hours?|days?|weeks?|months?|years?|cents?|pp|bp|ppm|per\s*cent|percentage"
_UNIT = re.compile(rf"\s*\\?(?:(?:{_METRIC}|{_OTHERS})(?![A-Za-z])|[毫微纳千]?[秒米克]|分钟?|小时|天|[个倍成]?百分)")
_FOREIGN = re.compile(
    r"\s*(?:(?:ft|feet|foot|inch(?:es)?|miles?|mph|lbs?|pounds?|oz|ounces?|deg(?:rees?)?|rad\w*|dB|nats?|dozen|pairs?|basis)\b|°)"
    r"|\s*(?:\w+ ){0,2}(?:per\s+(?:\d|hundred|thousand|million|mille)|‰|[(/]?每?[十百千万]+人)"
)
_OF_TIME = re.compile(r"\s*(?:s\b|sec|min|h\b|hr|hour|day|week|month|year|[秒分小天])")
_OF_MEMORY = re.compile(r"\s*[A-Za-z]{0,4}(?:B|[bB]it|[bB]yte|bps)|\s*[kKMGT]b?\b")
_TIMES = (60, 3600, 86400, 365 * 86400, 1440, 24, 7, 12, 365)
"""The factors between units of time."""
_MEMORIES = (2**10, 2**20, 2**30, 2**40)
_CONVERTS = re.compile(r"(?<![\d.])(?:1[0,]+|0\.0*1|60|3,?600|3\.6|24|7|12|8|1024)(?![\d.]|\s*\\text)")
"""A bare number by which one unit is turned into another."""
_SI = r"(?:kg|Pa|Hz|ohms?|[msNJWVAΩ])(?:[²³]|\^[23])?"
SI_UNIT = rf"{_SI}(?:[/· ]{_SI})*"
"""A product of amounts in these units needs no conversion."""

UNIT_WORD = (
    r"(?:/(?:h|hr|hour|day|week|month|year|min|km|kg|mile|person|night|unit)"
    r"| ?(?!(?:of|to|in|is|and|or|mod|plus|minus|times|over|squared|cubed|sqrt|log|ln|exp|pi|sin|cos|tan)\b)"
    r"(?!hundred|thousand|[mb]illion|trillion)"
    r"[A-Za-z]{2,}| [ghmsL]|°[CF]?| ?(?:[平立]方)?[^\W\x00-\u4dff的乘除加减余万亿]{1,2})"
    r"(?:/[A-Za-z]+)?(?:[²³]|\^[23])?(?![\w(^]| \d)"
)
"""What may be the unit of the number before it, where words are not set apart from symbols as LaTeX sets them."""


def with_units_set(text: str) -> str:
    return re.sub(rf"(?<=\d){UNIT_WORD}", lambda unit: rf"\text{{{unit[0].strip()}}}", text)


def is_a_unit(text: str) -> bool:
    return bool(_UNIT.match(text) or is_foreign(text))


def need_no_conversion(left: Iterable[str], right: str) -> bool:
    """Whether a product in these units comes out in that one, as `km` over `h` does in `km/h`."""
    ours = {base for unit in left for base in _bases(unit)}
    if all(re.fullmatch(SI_UNIT, base) for base in ours | _bases(right)):
        return True
    kinds = [_kind_of(base) for base in ours if is_a_unit(base)]
    return _bases(right) <= ours and len(set(kinds)) == len(kinds) and not any(map(is_foreign, ours))


def lacks_a_conversion(left: Iterable[str], right: str, working: str) -> bool:
    """Whether it would hold only if two units of one kind were the same, as in `3 km + 400 m = 403 km`."""
    ours = {base for unit in left for base in _bases(unit)}
    is_a_product = not re.search(r"\S.*[-+]", working)
    if (is_a_product and _bases(right) <= ours) or _CONVERTS.search(working):
        return False
    kinds = [kind for base in ours | _bases(right) if is_a_unit(base) and (kind := _kind_of(base))]
    return len(set(kinds)) < len(kinds)


def _bases(unit: str) -> set[str]:
    words = re.split(r"/| per | (?=[msN]\b)", unit)
    return {re.sub(r"(?<=\w\w)s$|[²³]$|\^[23]$", "", word.strip()) for word in words if word.strip()}


def _kind_of(base: str) -> str:
    """Metric units of one kind end alike, as mg and kg do. Those that are spelt out are all taken for one kind."""
    return "time" if _OF_TIME.match(base) or base in ("ms", "us", "ns") else base[-1].lower() if len(base) < 3 else ""


def is_percent(text: str) -> bool:
    return bool(re.match(r"\s*(?:per\s*cent|pp\b|个?百分点)", text))


def is_foreign(text: str) -> bool:
    """Whether it starts with a unit whose conversions are not known here, such as `mph` or `per 1,000`."""
    return bool(_FOREIGN.match(text))


def factors(left: str, right: str, units: Sequence[str], has_inner_units: bool) -> Iterator[tuple[Fraction, str]]:
    percent = Message("It holds if a percent sign is understood.")
    if "%" not in right:
        yield Fraction(100), percent
    if "%" in right or "%" in left:
        yield Fraction(1, 100), percent
    for scale in re.findall(r"1e\+(\d\d)", left + right):
        for sign in (1, -1):
            yield Fraction(10) ** (sign * int(scale)), Message("It holds if a unit is understood.")
    if not (has_inner_units or any(map(_UNIT.match, units))):
        return
    sizes = [100, *(10**power for power in range(3, 19, 3))]
    if has_inner_units or any(map(_OF_MEMORY.match, units)):
        sizes += [*_MEMORIES, *(8 * size for size in (1, *sizes, *_MEMORIES))]
    if has_inner_units or any(map(_OF_TIME.match, units)):
        sizes += _TIMES
    for size in sizes:
        for factor in (Fraction(size), Fraction(1, size)):
            yield factor, Message("It holds if a unit is understood.")
