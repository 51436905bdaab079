"""A sheet of working in plain text, in which a name keeps its value until it is given another."""

import re
from functools import partial

from verifier.proofreading.findings import VERDICTS, Found, Judgement
from verifier.proofreading.links import links_of
from verifier.proofreading.names import CONSTANTS, FUNCTIONS, NAME, NO_VALUE, WORDS, key_of, value_as_text, with_values
from verifier.proofreading.statements import TextChain, as_plain, chains_in_prose, chains_of
from verifier.proofreading.units import SI_UNIT, UNIT_WORD
from verifier.reading.documents.model import Document, Span

_LINE = re.compile(
    r"[ \t]*(?:(?:\d+[.)]|[-*•]) +(?=[^\W\d])|(?:\(?[a-z]\)|Q\d+[a-z]?[.):]) +|\(\d\d?\) ?(?=[^\W\d]\w))?"
    r"([^\n#]*(?:\n[ \t]*[=≈][^\n#]*)*)(?:#.*)?"
)
"""A line, without its number or bullet and its comment, and with any following lines that start with `=`."""
_BETWEEN_STATEMENTS = re.compile(r"(?<=[\d$%]) (?:and|then|so)(?= (?!a ))|(?: or|或者?)(?= ?\w+ *=)")
"""The word between the statements of `a = 1 and b = 2`."""
_SPACED_APART = re.compile(r"(\d%?(?: [^\s\d=]{1,5})?(?<![-+*/·^(]))(?:\t| (?= ))(?=[ \t]*[^\W\d]\w* *=)")
"""What stands between the statements of `a = 6 ohm   b = 12`."""
_TYPED = re.compile(rf"\s*[\d.,%$€£¥-]+(?:{UNIT_WORD}| {SI_UNIT})?\s*")
"""A number that is typed out, perhaps with its unit, as opposed to working."""
_LEAD = re.compile(
    r"\s*(?:(?:let|so|then|and|thus|hence|with|where|given|therefore)\b,?\s+|[^:=]*:\s*|设|则|所以)*", re.IGNORECASE
)
"""Words before a statement, such as `So` or `Step 2:`."""
_LABELLED = re.compile(r"((?:[A-Za-z]{3,} +)+|[\u4e00-\u9fff]+ *)([A-Za-zα-ω](?:_\w+|\d)?)")
"""A letter after its label, as in `radius r`."""
_CALCULATES = re.compile(
    rf"\b(?:{'|'.join(FUNCTIONS)}|twice|half|double|times|minus|plus|root|delta)\b|(?:[倍乘除加减负]以?|一半|根号) *$",
    re.IGNORECASE,
)
"""What makes words before a letter a part of a formula, and no label."""
_QUESTION = re.compile(
    r"[\s#*]*(?:第.{1,3}题|(?:Q|Question|Problem|Exercise|Example|Ex|Task|题目?|例题?|习题)\.? ?\d+"
    r"(?![\da-z(]| *[-+*/=]))",
    re.IGNORECASE,
)
"""The heading of a question, such as `Q2` or `第2题`. `Q2 = 5` is none."""
_HYPOTHESIS = re.compile(r"\s*H_?\{?[01aA₀₁ₐ]\}?\s*:")
"""`H1: p > 0.5` claims nothing, and `H0: p = 0.5` gives p no value."""
_UNIT_IN_BRACKETS = re.compile(r"(?<=\d)\(((?:[平立]方)?[^\W\x00-\u4dff万亿]{1,2})\)")


class WorkingSheet:
    def __init__(self) -> None:
        self._worked = dict(CONSTANTS)
        self._stated = dict(CONSTANTS)
        """Each name has the value that its working gives, and the one that its line ends with.

        A later line may go on from either, so a slip is blamed once.
        """
        self._sure = dict(CONSTANTS)
        """The stated values that may accuse a line. Those of earlier questions may not, since letters get reused."""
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
            if _HYPOTHESIS.match(line[1]):
                continue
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
        self._assign(name, chain, stated, worked, sure)
        self._solve_for(name)
        return _best_links(stated, worked, sure)

    def _assign(self, name: str, typed: TextChain, stated: TextChain, worked: TextChain, sure: TextChain) -> None:
        # In `p = 1/30 < 0.05`, only the sides before the inequality are values of p.
        last = next((place for place, sign in enumerate(typed.signs) if sign not in "=≈"), len(typed.signs))
        values = (value_as_text(side.text) for side in worked.sides[: last + 1])
        self._worked[name] = next(filter(None, values), NO_VALUE)
        result = stated.sides[last].text
        self._stated[name] = value_as_text(result) or NO_VALUE
        # A typed number keeps its digits, since they say how far it may have been rounded.
        if self._stated[name] != NO_VALUE and _TYPED.fullmatch(typed.sides[last].text):
            self._stated[name] = result.strip()
            if last == 0 and result == worked.sides[0].text:
                self._worked[name] = result.strip()
        self._sure[name] = self._stated[name] if sure.sides[last].text == result else NO_VALUE

    def _readings(self, chain: TextChain) -> tuple[TextChain, TextChain, TextChain]:
        """Once m has a value, `5 m` may be five metres or a product, so each reading takes one of those too."""
        return (
            with_values(chain, self._stated, prefers_units=True),
            with_values(chain, self._worked, prefers_units=False),
            with_values(chain, self._sure, prefers_units=True),
        )

    def _solve_for(self, name: str) -> None:
        """`3t + 5 = 20` just before `t = 5` is an equation for the new t, so an earlier t cannot accuse it."""
        for equation in self._equations:
            substituted = partial(with_values, equation, prefers_units=True)
            if substituted({name: "0"}) == substituted({}):  # The name is not in this equation.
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
        if bracket and (head in FUNCTIONS or (head in self._stated and re.search("[-+*/]", inside))):
            return None
        if (labelled := _LABELLED.fullmatch(text)) and not _CALCULATES.search(labelled[1]):
            return None if any(word in self._stated for word in labelled[1].split()) else labelled[2]
        return key_of(text) if NAME.fullmatch(text) or WORDS.fullmatch(text) else None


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
