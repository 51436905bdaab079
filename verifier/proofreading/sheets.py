"""A sheet of working in plain text, in which a name keeps its value until it is given another."""

import re
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

from verifier.exact import Undecided, Undefined
from verifier.exact.numbers.digits import is_long
from verifier.expressions import Unreadable, plain
from verifier.expressions.spelling import PLAIN
from verifier.proofreading.amounts import amount_of
from verifier.proofreading.findings import GRADES, Found
from verifier.proofreading.links import links_of
from verifier.proofreading.readings import readings_of
from verifier.proofreading.statements import Chain, chains_in_prose, chains_of
from verifier.proofreading.units import SI_UNIT, UNIT_WORD, is_a_unit, with_units_set
from verifier.reading.documents.model import Document

_LINE = re.compile(
    r"[ \t]*(?:(?:\d+[.)]|[-*•]) +(?=[^\W\d])|(?:\(?[a-z]\)|Q\d+[a-z]?[.):]) +)?"
    r"([^\n#]+(?:\n[ \t]*[=≈][^\n#]*)*)(?:#.*)?"
)
_NAME = re.compile(
    r"(?<![^\W\d])(?<!\d[.,])(?!(?<=\d)[eE][-+]?\d)[^\W\d²³](?:[^\W²³]|['\u0302\u0304])*(?:\([^()]*\)|\[[^\[\]]*\])?"
)
_WORDS = re.compile(r"(?<![^\W\d])[^\W\d]\w+(?: [^\W\d]\w+)+")
"""A name such as `total cost`."""
_BETWEEN_STATEMENTS = re.compile(r"(?<=[\d$%]) (?:and|then|so)(?= (?!a ))")
_AFTER_A_NUMBER = tuple(f"{digit} " for digit in range(10))
_TYPED = re.compile(rf"\s*[\d.,%$€£¥-]+(?:{UNIT_WORD}| {SI_UNIT})?\s*")
_MEASURE = re.compile(rf"\s*(-?[\d.,]+) ({SI_UNIT}|g|h|L)\s*")
_LEAD = re.compile(
    r"\s*(?:(?:let|so|then|and|thus|hence|with|where|given|therefore)\b,?\s+|[^:=]*:\s*|设|则|所以)*", re.IGNORECASE
)
_CONSTANTS = {"π": "1π", "pi": "1π"}
"""The 1 is there since a side with no digit is not taken for arithmetic."""
_NO_VALUE = "unknown"
_FUNCTIONS = ("sqrt", "log", "log2", "log10", "ln", "exp", "min", "max", "sin", "cos", "tan")


class Sheet:
    def __init__(self) -> None:
        self._worked = dict(_CONSTANTS)
        self._stated = dict(_CONSTANTS)
        """A line may go on from either value of a name, so a slip is blamed once."""

    def links_in(self, document: Document) -> Iterator[Found]:
        text = document.text.translate(PLAIN).replace("\r\n", " \n").replace("\r", "\n")
        text = _BETWEEN_STATEMENTS.sub(lambda word: ";".ljust(len(word[0])), text)
        text = re.sub(r"(?<=[\d)%] )~(?= \d)", "≈", text)
        for line in _LINE.finditer(text):
            found = [link for chain in chains_of(text, *line.span(1)) for link in self._links(chain)]
            if not _is_judged(found):  # The arithmetic may stand in a sentence.
                in_prose = [link for chain in chains_in_prose(text, text, line.span(1)) for link in links_of(chain)]
                found = in_prose if _is_judged(in_prose) else found or in_prose
            yield from found

    def _links(self, chain: Chain) -> list[Found]:
        first = chain.sides[0]
        lead = _LEAD.match(first.text)
        assert lead is not None
        head = first._replace(text=first.text[lead.end() :], span=(first.span[0] + lead.end(), first.span[1]))
        name = _key(head.text) if self._is_a_name(head.text.strip()) and chain.signs[0] in "=≈" else None
        chain = Chain(chain.sides[1:], chain.signs[1:]) if name else Chain([head, *chain.sides[1:]], chain.signs)
        # Once m has a value, `5 m` may be five metres or a product, so each of the two readings takes one of those.
        stated = _with_values(chain, self._stated, prefers_units=True)
        worked = _with_values(chain, self._worked, prefers_units=False)
        best: dict[tuple[int, int], Found] = {}
        for own in (stated, worked) if worked != stated else (stated,):
            for link in links_of(own, names_have_values=True):
                other = best.setdefault(link.span, link)
                best[link.span] = min(other, link, key=lambda own: GRADES.index(own.judgement.verdict))
        if name:
            count = next((i for i, sign in enumerate(chain.signs) if sign not in "=≈"), len(chain.signs)) + 1
            _assign(self._worked, name, [_value(side.text) for side in worked.sides[:count]])
            last = stated.sides[count - 1].text
            is_typed = _TYPED.fullmatch(chain.sides[count - 1].text) and _value(last)
            _assign(self._stated, name, [last.strip() if is_typed else _value(last)])
            if is_typed and count == 1 and last == worked.sides[0].text:
                self._worked[name] = last.strip()
        return list(best.values())

    def _is_a_name(self, text: str) -> bool:
        """`P(A)` is one. `sqrt(16)` is working, and so is `p(1 - p)` once p has a value."""
        head, bracket, inside = text.partition("(")
        is_working = bracket and (head in _FUNCTIONS or (head in self._stated and re.search("[-+*/]", inside)))
        return not is_working and any(pattern.fullmatch(text) for pattern in (_NAME, _WORDS))


def _is_judged(links: list[Found]) -> bool:
    return any(link.judgement.verdict != "unread" for link in links)


def _assign(values: dict[str, str], name: str, candidates: list[str | None]) -> None:
    values[name] = next(filter(None, candidates), _NO_VALUE)


def _key(name: str) -> str:
    return "".join(name.split())


def _with_values(chain: Chain, values: dict[str, str], *, prefers_units: bool) -> Chain:
    def value(name: re.Match[str]) -> str:
        if name.string[: name.start()].endswith("\\"):
            return name[0]
        if (
            name[0][1:].isalpha()
            and not name[0].startswith(tuple(_CONSTANTS))
            and name.string[: name.start()].endswith(_AFTER_A_NUMBER)
        ):
            return name[0]  # `3 nights` is a number with its unit, even if `nights` has a value.
        if _key(name[0]) in values:
            return f"({values[_key(name[0])]})"
        head, bracket, rest = name[0].partition("(")  # It may be a product, or a function of other names.
        factors = [head] if head in values or is_a_unit(head) or head in _FUNCTIONS else list(head)  # As in `4ac`.
        if all(factor in values for factor in factors):
            head = "".join(f"({values[factor]})" for factor in factors)
        return head + bracket + _NAME.sub(value, rest)

    def with_values(text: str) -> str:
        if (measure := _MEASURE.fullmatch(text)) and (prefers_units or measure[2] not in values):
            return rf"{measure[1]}\text{{{measure[2]}}}"
        text = _WORDS.sub(lambda words: value(words) if _key(words[0]) in values else words[0], text)
        return with_units_set(_NAME.sub(value, text))

    return chain._replace(sides=[side._replace(text=with_values(side.text)) for side in chain.sides])


def _value(text: str) -> str | None:
    """Written for later lines. An irrational value keeps its formula, since no digits would equal it."""
    with suppress(Unreadable, Undefined, Undecided, ZeroDivisionError):
        if (readings := readings_of(text)) and readings.ways:
            tree = readings.ways[0].tree
            value, units = amount_of(tree).value, {readings.unit, *readings.inner_units} - {""}
            is_short = isinstance(value, Fraction) and not is_long(value)
            number = str(value) if is_short else f"({plain(tree)})"
            return None if len(units) > 1 else number + "".join(rf"\text{{{unit}}}" for unit in units)
    return None
