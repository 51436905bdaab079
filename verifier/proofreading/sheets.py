"""A sheet of working in plain text, in which a name keeps its value until it is given another."""

import re
from contextlib import suppress
from fractions import Fraction

from verifier.exact import Undecided, Undefined
from verifier.exact.numbers.digits import is_long
from verifier.expressions import Unreadable, plain
from verifier.proofreading.amounts import amount_of
from verifier.proofreading.findings import VERDICTS, Found, Judgement
from verifier.proofreading.links import links_of
from verifier.proofreading.readings import readings_of
from verifier.proofreading.statements import TextChain, as_plain, chains_in_prose, chains_of
from verifier.proofreading.units import SI_UNIT, UNIT_WORD, is_a_unit, with_units_set
from verifier.reading.documents.model import Document, Span

_LINE = re.compile(
    r"[ \t]*(?:(?:\d+[.)]|[-*•]) +(?=[^\W\d])|(?:\(?[a-z]\)|Q\d+[a-z]?[.):]) +)?"
    r"([^\n#]*(?:\n[ \t]*[=≈][^\n#]*)*)(?:#.*)?"
)
_NAME = re.compile(
    r"(?<![^\W\d])(?<!\d[.,])(?!(?<=\d)[eE][-+]?\d)[^\W\d²³](?:[^\W²³]|['\u0302\u0304])*(?:\([^()]*\)|\[[^\[\]]*\])?"
)
_WORDS = re.compile(r"(?<![^\W\d])[^\W\d]\w+(?: [^\W\d]\w+)+")
"""A name such as `total cost`."""
_BETWEEN_STATEMENTS = re.compile(r"(?<=[\d$%]) (?:and|then|so)(?= (?!a ))|(?: or|或者?)(?= ?\w+ *=)")
_SPACED_APART = re.compile(r"(\d%?(?: [^\s\d=]{1,5})?(?<![-+*/·^(]))(?:\t| (?= ))(?=[ \t]*[^\W\d]\w* *=)")
"""What stands between the statements of `a = 6 ohm   b = 12`."""
_TYPED = re.compile(rf"\s*[\d.,%$€£¥-]+(?:{UNIT_WORD}| {SI_UNIT})?\s*")
_MEASURE = re.compile(rf"\s*(-?[\d.,]+) ({SI_UNIT}|g|h|L)\s*")
_LEAD = re.compile(
    r"\s*(?:(?:let|so|then|and|thus|hence|with|where|given|therefore)\b,?\s+|[^:=]*:\s*|设|则|所以)*", re.IGNORECASE
)
_CONSTANTS = {"π": "1π", "pi": "1π"}
"""The 1 is there since a side with no digit is not taken for arithmetic."""
_NO_VALUE = "unknown"
_FUNCTIONS = ("sqrt", "log", "log2", "log10", "ln", "exp", "min", "max", "sin", "cos", "tan")
_LABELLED = re.compile(r"((?:[A-Za-z]{3,} +)+|[\u4e00-\u9fff]+ *)([A-Za-zα-ω](?:_\w+|\d)?)")
_CALCULATES = re.compile(
    rf"\b(?:{'|'.join(_FUNCTIONS)}|twice|half|double|times|minus|plus|root|delta)\b|(?:[倍乘除加减负]以?|一半|根号) *$",
    re.IGNORECASE,
)
"""What makes words before a letter a part of a formula, and no label."""
_QUESTION = re.compile(
    r"[\s#*]*(?:第.{1,3}题|(?:Q|Question|Problem|Exercise|Example|Ex|Task|题目?|例题?|习题)\.? ?\d+"
    r"(?![\da-z(]| *[-+*/=]))",
    re.IGNORECASE,
)
_UNIT_IN_BRACKETS = re.compile(r"(?<=\d)\(((?:[平立]方)?[^\W\x00-\u4dff万亿]{1,2})\)")


class WorkingSheet:
    def __init__(self) -> None:
        self._worked = dict(_CONSTANTS)
        self._stated = dict(_CONSTANTS)
        """A line may go on from either value of a name, so a slip is blamed once."""
        self._sure = dict(_CONSTANTS)
        """Those that may accuse. A new question may mean something else by the letters of an earlier one."""
        self._above_the_questions: dict[str, str] | None = None
        self._found: dict[Span, Found] = {}
        self._equations: list[TextChain] = []
        """The chains that give no name a value, since the last one that did."""

    def links_in(self, document: Document) -> list[Found]:
        text = as_plain(document.text).replace("\r\n", " \n").replace("\r", "\n")
        text = _BETWEEN_STATEMENTS.sub(lambda word: ";".ljust(len(word[0])), text)
        text = _SPACED_APART.sub(r"\1;", text)
        text = _UNIT_IN_BRACKETS.sub(r" \1 ", re.sub(r"(?<=[\d)%] )~(?= \d)", "≈", text))
        for line in _LINE.finditer(text):
            if _QUESTION.match(line[0]):
                self._begin_a_question()
            found = [link for chain in chains_of(text, *line.span(1)) for link in self._links(chain)]
            if not _is_judged(found):  # The arithmetic may stand in a sentence.
                in_prose = [link for chain in chains_in_prose(text, text, line.span(1)) for link in links_of(chain)]
                found = in_prose if _is_judged(in_prose) else found or in_prose
            self._found |= {link.span: link for link in found}
        return list(self._found.values())

    def _begin_a_question(self) -> None:
        shared = self._above_the_questions = self._above_the_questions or self._sure
        self._sure = {name: value for name, value in shared.items() if self._stated[name] == value}

    def _links(self, chain: TextChain) -> list[Found]:
        first = chain.sides[0]
        lead = _LEAD.match(first.text)
        assert lead is not None
        head = first._replace(text=first.text[lead.end() :], span=(first.span[0] + lead.end(), first.span[1]))
        name = self._name_in(head.text.strip()) if chain.signs[0] in "=≈" else None
        if not name:
            self._equations.append(equation := TextChain([head, *chain.sides[1:]], chain.signs))
            return _best_links(*self._readings(equation))
        chain = TextChain(chain.sides[1:], chain.signs[1:])
        stated, worked, sure = self._readings(chain)
        count = next((i for i, sign in enumerate(chain.signs) if sign not in "=≈"), len(chain.signs)) + 1
        _assign(self._worked, name, [_value(side.text) for side in worked.sides[:count]])
        last = stated.sides[count - 1].text
        is_typed = _TYPED.fullmatch(chain.sides[count - 1].text) and _value(last)
        _assign(self._stated, name, [last.strip() if is_typed else _value(last)])
        if is_typed and count == 1 and last == worked.sides[0].text:
            self._worked[name] = last.strip()
        self._sure[name] = self._stated[name] if sure.sides[count - 1].text == last else _NO_VALUE
        self._solve_for(name)
        return _best_links(stated, worked, sure)

    def _readings(self, chain: TextChain) -> tuple[TextChain, TextChain, TextChain]:
        """Once m has a value, `5 m` may be five metres or a product, so each reading takes one of those too."""
        return (
            _with_values(chain, self._stated, prefers_units=True),
            _with_values(chain, self._worked, prefers_units=False),
            _with_values(chain, self._sure, prefers_units=True),
        )

    def _solve_for(self, name: str) -> None:
        """`3t + 5 = 20` just before `t = 5` is an equation for the new t, so an earlier t cannot accuse it."""
        for equation in self._equations:
            if _with_values(equation, {name: "0"}, prefers_units=True) == _with_values(
                equation, {}, prefers_units=True
            ):
                continue
            for link in _best_links(*self._readings(equation)):
                if (before := self._found.get(link.span)) and before.judgement.verdict in ("wrong", "unread"):
                    self._found[link.span] = _unaccused(link)
        self._equations = []

    def _name_in(self, text: str) -> str | None:
        """`P(A)` is one, and so is the r of `radius r`. `sqrt(16)` is working, as `p(1 - p)` is once p has a value."""
        head, bracket, inside = text.partition("(")
        if re.fullmatch(r"C\(\d+, ?\d+\)", text):  # It is more likely a binomial coefficient.
            return None
        if bracket and (head in _FUNCTIONS or (head in self._stated and re.search("[-+*/]", inside))):
            return None
        if (labelled := _LABELLED.fullmatch(text)) and not _CALCULATES.search(labelled[1]):
            return None if any(word in self._stated for word in labelled[1].split()) else labelled[2]
        return _key(text) if _NAME.fullmatch(text) or _WORDS.fullmatch(text) else None


def _best_links(*readings: TextChain) -> list[Found]:
    """A link is wrong only if it is so on every reading."""
    different = [chain for place, chain in enumerate(readings) if chain not in readings[:place]]
    verdicts: dict[Span, list[Found]] = {}
    for chain in different:
        for link in links_of(chain, names_have_values=True):
            verdicts.setdefault(link.span, []).append(link)
    best = []
    for links in verdicts.values():
        link = min(links, key=lambda own: VERDICTS.index(own.judgement.verdict))
        is_sure = sum(own.judgement.verdict == "wrong" for own in links) == len(different)
        best.append(link if is_sure else _unaccused(link))
    return best


def _unaccused(link: Found) -> Found:
    return link._replace(judgement=Judgement("unread")) if link.judgement.verdict == "wrong" else link


def _is_judged(links: list[Found]) -> bool:
    return any(link.judgement.verdict != "unread" for link in links)


def _assign(values: dict[str, str], name: str, candidates: list[str | None]) -> None:
    values[name] = next(filter(None, candidates), _NO_VALUE)


def _key(name: str) -> str:
    return "".join(name.split())


def _with_values(chain: TextChain, values: dict[str, str], *, prefers_units: bool) -> TextChain:
    def value(name: re.Match[str]) -> str:
        before, (head, bracket, rest) = name.string[: name.start()], name[0].partition("(")
        is_after_a_number = before.rstrip(" ")[-1:].isdigit()
        factors = _factors(head, values)
        # `3 nights` is a number with its unit, even if `nights` has a value.
        is_a_word = name[0][1:].isalpha() and len(factors) == 1 and before.endswith(" ") and head not in _CONSTANTS
        if before.endswith("\\") or (is_after_a_number and head[1:] and (is_a_word or is_a_unit(head))):
            return name[0]
        if _key(name[0]) in values:
            return f"({values[_key(name[0])]})"
        # With a bracket it may be a product, or a function of other names.
        return ("".join(f"({values[own]})" for own in factors) or head) + bracket + _NAME.sub(value, rest)

    def with_values(text: str) -> str:
        if (measure := _MEASURE.fullmatch(text)) and (
            prefers_units or not all(letter in values for letter in re.findall(r"[^\W\d]+", measure[2]))
        ):
            return rf"{measure[1]}\text{{{measure[2]}}}"
        text = _WORDS.sub(lambda words: value(words) if _key(words[0]) in values else words[0], text)
        return with_units_set(_NAME.sub(value, text))

    return chain._replace(sides=[side._replace(text=with_values(side.text)) for side in chain.sides])


def _factors(word: str, values: dict[str, str]) -> list[str]:
    """The names of which it is the product, as `4ac` has two and `mcΔT` three. None unless each has a value."""
    if word in values or word in _FUNCTIONS:
        return [word] if word in values else []
    factors = re.findall(r"Δ?[^\W\d]\d*", word)
    return factors if "".join(factors) == word and all(own in values for own in factors) else []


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
