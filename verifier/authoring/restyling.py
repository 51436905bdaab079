"""A stale answer rewritten with the true value, in the style that it had."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import TypeGuard

from verifier.authoring.calculations import calculation_around
from verifier.authoring.typing_in import LeftToTheAuthor
from verifier.checking.comparison import Pair, pairs, verdict_on
from verifier.checking.domain import Scope
from verifier.checking.statements import reading_of, resolved_answer, target_of
from verifier.checking.verdicts import Verdict
from verifier.exact import ZERO, Real, Scalar, Value, is_vector, scalars_of
from verifier.exact.numbers.digits import decimal_places, decimal_text, is_long, magnitude
from verifier.expressions import Node, Unreadable, expression_of, latex, plain, value_text
from verifier.expressions.evaluation import evaluate
from verifier.expressions.values import decimal
from verifier.messages import Message
from verifier.reading.answers import Answer
from verifier.reading.cases import Claim
from verifier.reading.documents.numbers import is_a_price
from verifier.reading.documents.units import factors_around
from verifier.reading.marks import Mark, in_units
from verifier.reading.phrases import numeral_like, run_like, run_of_labels
from verifier.resolving.answers import Link
from verifier.resolving.entries import Entry, Reading, entries_of
from verifier.resolving.names import AnswerNames
from verifier.resolving.words import Worded, is_worded
from verifier.worksheet.quantities import Quantity

_TRUTH_WORDS = (("false", "true"), ("no", "yes"), ("否", "是"), ("假", "真"))
_CHINESE_WORDS = {"undefined": "无定义", "true": "是", "false": "否"}
_PERCENT = re.compile("[%％]|cent", re.IGNORECASE)
_NO_ROOM = "it is no short decimal, and has no ≈ before it"
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_CONTEXT = 300
"""How many characters on each side of a mark are read to tell the page's language and style."""
_FEW_CHINESE = 3
"""With more Chinese characters than this round a mark, the page counts as Chinese."""
_USUAL_PLACES, _MOST_PLACES = 4, 8
"""The decimal places of an answer that is written afresh, and the most that an exact decimal may grow to."""
_FEW_MORE_PLACES = 2
"""A result after `=` grows by up to so many places, if that makes it exact."""
_OPERAND_DIGITS = 6
"""The significant digits of a rounded operand. With the 1.0 of 1.035, `1.0^10 = 1.41` would read as false."""
_FULL_WIDTH = {ord(sign): ord(sign) + 0xFEE0 for sign in "0123456789./-"}


@dataclass(frozen=True)
class Setting:
    """Where an answer stands."""

    name: str = ""
    is_page: bool = False
    is_formula: bool = False
    is_chinese: bool = False
    is_ordinal: bool = False
    is_among_decimals: bool = False
    is_an_operand: bool = False
    """Whether it is only a part of a formula, so that a ≈ before it would make no sense."""
    is_scaled: bool = False
    is_one_number: bool = False
    is_before_a_result: bool = False
    """Whether a later number may be worked out from it."""
    is_after_equals: bool = False
    """Whether it is the result in `13/40 = 0.325`, where a short decimal is given in full."""
    is_plain_prose: bool = False
    """Whether it stands in a sentence, with no fraction near it."""
    is_a_price: bool = False
    follows_about: bool = False
    factors: tuple[Fraction, ...] = ()
    """By how much the number may be larger than its quantity, going by a unit such as `per 1,000`."""

    @classmethod
    def of(cls, claim: Claim) -> "Setting":
        if not isinstance(claim, Mark):
            return cls()
        document, (start, end) = claim.document, claim.span
        before, after = document.prose[max(start - _CONTEXT, 0) : start], document.prose[end : end + _CONTEXT]
        formula, around = document.formula_at(start), f"{before} {after}"
        calculation = calculation_around(document, claim.span)
        is_in_its_working = calculation is not None and end <= calculation.result_start
        return cls(
            name=claim.name,
            is_page=True,
            is_formula=formula is not None,
            is_chinese=len(re.findall("[一-鿿]", around + claim.text)) > _FEW_CHINESE,
            is_ordinal=before.rstrip().endswith("第") or after.startswith("分之"),
            is_among_decimals=len(re.findall(r"\d\.\d", around)) > len(re.findall(r"\d/\d|frac", around)),
            is_an_operand=bool(formula and document.text[formula.inside[0] : start].strip() and "=" not in claim.text),
            is_scaled=claim.is_scaled,
            is_one_number=claim.is_one_number,
            is_before_a_result=is_in_its_working or _is_in_a_product(claim),
            is_after_equals=bool(calculation and calculation.is_exact and calculation.result_start <= start),
            is_plain_prose=not re.search(r"\d/\d|frac", around) and not (formula or _is_latex(claim.text)),
            is_a_price=is_a_price(document, start) or bool(re.search(r"(?:\\\$|[€£¥])\d", claim.text)),
            follows_about=before.lower().endswith("about "),
            factors=tuple(factors_around(document, claim.span)),
        )

    @property
    def is_in_a_calculation(self) -> bool:
        return self.is_before_a_result or self.is_after_equals

    @property
    def has_cents(self) -> bool:
        """`$39.90` has, and `$39.9 million` has not."""
        return self.is_a_price and not any(factor < 1 for factor in self.factors)

    def word(self, text: str) -> str:
        """Our words for values, as a reader of the page would write them."""
        words = ({"inf": "∞"} if self.is_page else {}) | (_CHINESE_WORDS if self.is_chinese else {})
        return re.sub(r"(?<![\w\\])[a-z]+\b", lambda word: words.get(word[0], word[0]), text)


def _is_in_a_product(mark: Mark) -> bool:
    """Whether it is a number of a formula such as `0.85 ± 1.96 × 0.02`, whose result the prose goes on to give."""
    formula = mark.document.formula_at(mark.span[0])
    text = mark.document.text[slice(*formula.inside)] if formula and mark.is_one_number else ""
    return bool(re.search(r"[×·]|\\times|\\cdot", text)) and not re.search(r"=|≈|\\approx|10\^", text)


@dataclass(frozen=True)
class Restyler:
    scope: Scope
    setting: Setting
    barriers: tuple[Fraction, ...] = (Fraction(1),)
    """What no rounding may reach: 99.6% must not read as all, nor `0.0496 < 0.05` as `0.05 < 0.05`."""

    @property
    def about(self) -> str:
        """The sign that claims a rounding in plain text."""
        return "≈" if self.setting.is_page else "~"

    def answer(self, text: str, quantity: Quantity) -> str:
        """The new text. Raises `LeftToTheAuthor`, or `Unreadable` if the old text has no style that can be read."""
        if is_worded(value := quantity.value):
            return _labels(text, value, self.setting)
        return self._numbers(text, quantity) if text.strip() else self._fresh(value, "")

    def _numbers(self, text: str, quantity: Quantity) -> str:
        answer = resolved_answer(Answer(text), quantity, self.scope, is_scaled=self.setting.is_scaled)
        links, value = answer.links, quantity.value
        names = AnswerNames(self.scope.sheet, quantity)
        for name in (link.node.bare for link in links if link.node.bare.keys):
            if not name.is_keyword and (named := names.quantity_named(name)) and named.column:
                raise Unreadable(Message("{0} is a column of a table; mend it there", name.text), name.start)
        if answer.is_of_every_entry and len(set(map(value_text, entries := scalars_of(value)))) == 1:
            value = entries[0]
        elif answer.is_of_every_entry:
            dollar = "$" if "$" in text and not self.setting.is_formula else ""
            return dollar + self._fresh(value, text, claims_rounding=links[-1].claims_rounding) + dollar
        sides = (own for _, side, _ in answer.relations for own in scalars_of(evaluate(side)))
        restyler = replace(self, barriers=(*self.barriers, *(own for own in sides if isinstance(own, Fraction))))
        result = text[: links[0].node.start]
        for link, following in zip(links, [*links[1:], None], strict=True):
            new = restyler._link(text, link, target_of(link.node, value, quantity, self.scope.case.precision))
            is_working = following or self.setting.is_before_a_result
            if is_working and new != text[link.node.start : link.node.end] and _shows_its_counts(link.node):
                raise LeftToTheAuthor(Message("its ratio has to be redone; a `numbers:` mark could tie each count"))
            result += new
            result += text[link.node.end : following.node.start if following else None]
        return re.sub(r"=\s*(≈|~|\\approx )", lambda match: match[1].strip() + " ", result) if result != text else text

    def _link(self, text: str, link: Link, value: Value) -> str:
        reading = reading_of(link.stated)
        # In a calculation, a number that still rounds alike may be too coarse for its new neighbours.
        kept = (Verdict.EXACT,) if self.setting.is_in_a_calculation else (Verdict.EXACT, Verdict.ROUNDED)
        stale = [pair for pair in pairs(reading, value) if verdict_on(pair.stated, pair.actual) not in kept]
        old = text[link.node.start : link.node.end]
        edits = [(pair.stated, pair.actual) for pair in stale if isinstance(pair.stated, Entry)]
        if stale and not all(entry.unit or _is_literal(entry.node) for entry in _entries_to_replace(stale, reading)):
            raise LeftToTheAuthor(Message("its working has to be redone"))
        if len(edits) < len(stale) or any(
            entry.node is None or entry.node.start < 0 or is_vector(actual) for entry, actual in edits
        ):
            return self._fresh(
                value,
                old if link.node.entries or not _is_latex(text) else text,
                claims_rounding=link.claims_rounding,
                needs_sign=old[:1] in "≈~" or old.startswith(r"\approx"),
            )
        for entry, actual in sorted(edits, key=lambda edit: -(edit[0].node or link.node).start):
            assert entry.node is not None
            start, end = entry.node.start - link.node.start, entry.node.end - link.node.start
            typed = old[start:end]
            old = old[:start] + _in_characters_of(typed, self._entry(entry, typed, actual, text)) + old[end:]
        sign = self._rounding_sign(text)
        if (
            link.node.entries
            and old[:1] in "([（\\"
            and sign in old
            and sign not in text[link.node.start : link.node.end]
        ):
            has_fraction = "/" in old or "frac" in old  # A rounding sign before the whole cannot cover a fraction.
            return (
                self._fresh(value, old, claims_rounding=True, needs_sign=True)
                if has_fraction
                else sign + old.replace(sign, "")
            )
        return old

    def _rounding_sign(self, context: str) -> str:
        return r"\approx " if not self.setting.is_page and _is_latex(context) else self.about

    def _fresh(self, value: Value, old: str, *, claims_rounding: bool = False, needs_sign: bool = False) -> str:
        """The value written anew. With `needs_sign`, a rounding brings its own sign, since none stands before it."""
        if is_vector(value) and not claims_rounding and (needs_sign or any(map(is_long, scalars_of(value)))):
            claims_rounding = needs_sign = True

        def written(part: Value) -> Node:
            if is_vector(part):
                return replace(expression_of(part, most=2), children=tuple(map(written, part)))
            if claims_rounding and isinstance(part, Fraction | Real):
                return decimal(decimal_text(part, _USUAL_PLACES))
            return expression_of(part, places=_USUAL_PLACES if "." in old or self._is_among_decimals(old) else 0)

        tree = written(value)
        tree = replace(tree, text="[") if old.startswith("[") and is_vector(value) else tree
        sign = self._rounding_sign(old) if claims_rounding and needs_sign else ""
        return sign + self._printed(tree, old)

    def _is_among_decimals(self, context: str) -> bool:
        return not re.search(r"\d/\d|frac", context) and ("." in context or self.setting.is_among_decimals)

    def _printed(self, tree: Node, context: str) -> str:
        if not (self.setting.is_formula or _is_latex(context)):
            return self.setting.word(plain(tree).replace("~", self.about))
        text, command = self.setting.word(latex(tree)), re.search(r"\\[dtc]?frac", context)
        if not command and re.search(r"\d/\d", context):
            return re.sub(r"\\frac\{(\d+)\}\{(\d+)\}", r"\1/\2", text)
        return text.replace(r"\frac", command[0]) if command else text

    def _entry(self, entry: Entry, old: str, value: Value, context: str) -> str:
        if isinstance(value, int | Fraction | Real) and not isinstance(value, bool):
            self._require_the_same_unit(entry, old, value + ZERO)
            if entry.unit is not None:
                return self._decimal(entry, old, value + ZERO, context)
            if old.isdecimal() and not _is_whole(value) and (text := self._no_longer_whole(entry, old, value + ZERO)):
                return text
        if isinstance(value, bool) and (pair := next((p for p in _TRUTH_WORDS if old.casefold() in p), None)):
            return pair[value].capitalize() if old[0].isupper() else pair[value]
        if _is_whole(value) and (word := numeral_like(old, int(value), is_ordinal=self.setting.is_ordinal)):
            return word
        if self.setting.is_one_number and not (_is_whole(value) or _is_a_short_decimal(value)):
            raise LeftToTheAuthor(_NO_ROOM)
        if "/" in old and isinstance(value, Fraction) and not is_long(value):
            return value_text(value)
        places = (
            _MOST_PLACES if self.setting.is_one_number else _USUAL_PLACES if self._is_among_decimals(context) else 0
        )
        return self._printed(expression_of(value, digits=6, places=places), old if "frac" in old else context)

    def _no_longer_whole(self, entry: Entry, old: str, value: Scalar) -> str | None:
        """The decimal that takes a whole number's place, unless a fraction suits the page as well."""
        setting = self.setting
        is_rounded = setting.is_page and self.scope.case.precision.decimals_are_rounded
        if not (is_rounded or setting.is_a_price or (setting.is_plain_prose and not setting.is_one_number)):
            return None
        if is_rounded and not _is_a_short_decimal(value):
            return self._decimal(replace(entry, claims_rounding=True), f"{old}.00", value, "")
        text = self._decimal(entry, old, value, "")
        return text.removeprefix(self.about) if setting.follows_about and "." in text else text

    def _require_the_same_unit(self, entry: Entry, old: str, value: Scalar) -> None:
        """`70 per 1,000` that is tied to a risk of 0.07 is not out of date, and must not become `0.07 per 1,000`."""
        if not (self.setting.is_page and isinstance(stated := entry.value, Fraction) and stated and value != 0):
            return
        ratio = abs(stated / value)
        for factor in () if _PERCENT.search(old) else self.setting.factors or (Fraction(100),) * (ratio == 100):
            # On a logarithmic scale, the ratio is nearer to the factor than to 1.
            if (ratio**2 > factor) == (factor > 1):
                formula = in_units(self.setting.name, 1 / factor)
                raise LeftToTheAuthor(
                    Message("its unit may stand elsewhere; if so, mark it as {0}, and if not, empty the mark", formula)
                )

    def _decimal(self, entry: Entry, old: str, value: Scalar, context: str) -> str:
        match = re.fullmatch(r"[^\d.]*\d*(?:[.．](\d*))?(.*)", old, re.DOTALL)
        assert match is not None
        places, suffix = len(match[1] or ""), match[2]
        whole = 100 if _PERCENT.search(suffix) else 1
        if whole > 1:
            value *= whole
        elif suffix.strip():
            power = magnitude(value) if value != 0 else 0
            value /= Fraction(10) ** power
            braced = f"{{{power}}}" if "\\" in suffix else power
            raised = str(power).translate(_SUPERSCRIPTS) if re.search("[⁰¹²³⁴-⁹]", suffix) else f"^{braced}"
            suffix = f"{suffix[0]}{power}" if suffix[0] in "eE" else f"{suffix.partition('10')[0]}10{raised}"
        if entry.claims_rounding and entry.is_too_coarse and entry.unit:
            places += (self.scope.case.precision.places or 0) + magnitude(entry.unit)
        if entry.claims_rounding:
            shown = len(re.sub(r"\D", "", old[: match.start(2)]).lstrip("0"))
            return decimal_text(value, self._places_of_a_rounding(value, places, shown, whole)) + suffix
        exact = decimal_places(value) if isinstance(value, Fraction) else None
        exact = 2 if self.setting.has_cents and exact == 1 and places != 1 else exact
        if exact is not None and exact <= max(places, _MOST_PLACES):
            return decimal_text(value, max(exact, places if (match[1] or "").endswith("0") else 0)) + suffix
        if self.setting.is_one_number or (
            self.setting.is_an_operand and (suffix or is_long(value) or isinstance(value, Real))
        ):
            raise LeftToTheAuthor(_NO_ROOM)
        if self.setting.is_an_operand:
            return latex(expression_of(value))
        # At least three digits are shown, and the cents of a price.
        places = max(places, 2 - magnitude(value), self.scope.case.precision.places or 0, 2 * self.setting.has_cents)
        return self._rounding_sign(context) + decimal_text(value, places) + suffix

    def _places_of_a_rounding(self, value: Scalar, places: int, shown: int, whole: int) -> int:
        """`places` and `shown` are the old number's decimal places and digits. `whole` is 100 for a percentage."""
        # A smaller value gets the places that it needs to show two digits, or one if there was only one.
        digits = _OPERAND_DIGITS if self.setting.is_before_a_result else min(shown, 2) or 1
        needed = digits - 1 - magnitude(value) if value != 0 else 0
        exact = decimal_places(value) if isinstance(value, Fraction) and self.setting.is_in_a_calculation else None
        if exact is not None:
            may_grow = self.setting.is_after_equals and not self.setting.has_cents
            needed = exact if may_grow and exact <= places + _FEW_MORE_PLACES else min(needed, exact)
            # A long operand is not padded with zeros, so 2.88889 does not become 2.40000.
            if self.setting.is_before_a_result and shown >= _OPERAND_DIGITS:
                places = max(min(places, exact), 2 if self.setting.has_cents else 0)
        places = max(places, needed)

        def reaches_a_barrier(rounded: Fraction) -> bool:
            barriers = (whole * barrier for barrier in self.barriers)
            return any(value < barrier <= rounded or rounded <= barrier < value for barrier in barriers)

        while places < _MOST_PLACES and reaches_a_barrier(Fraction(decimal_text(value, places))):
            places += 1
        return places


def _is_whole(value: Value) -> TypeGuard[int | Fraction]:
    return isinstance(value, int | Fraction) and not isinstance(value, bool) and value.denominator == 1


def _is_a_short_decimal(value: Value) -> bool:
    return isinstance(value, Fraction) and 0 < (decimal_places(value) or 0) <= _MOST_PLACES


def _entries_to_replace(stale: Sequence[Pair], reading: Reading) -> list[Entry]:
    """The entries that would be replaced. That is all of them, if the shape has changed."""
    is_by_entry = all(isinstance(pair.stated, Entry) and not is_vector(pair.actual) for pair in stale)
    return [entry for pair in stale for entry in entries_of(pair.stated)] if is_by_entry else entries_of(reading)


def _in_characters_of(old: str, new: str) -> str:
    """The new number with the old one's full-width digits, plus sign or kind of minus sign."""
    if re.search("[０-９]", old):
        return new.translate(_FULL_WIDTH)
    if old.lstrip()[:1] == "+" and new[:1].isdigit():
        return "+" + new
    return new.replace("-", minus[0]) if (minus := re.search("[−–]", old)) else new


def _is_latex(text: str) -> bool:
    return "\\" in text or "$" in text


def _is_literal(node: Node | None) -> bool:
    """One number, perhaps as a ratio, rather than working."""
    if node is None or node.names or any(part.kind == "call" for part in node.walk()):
        return False
    parts = list(node.walk())
    signs, numbers = [sign for part in parts for sign in part.signs], sum(part.kind == "number" for part in parts)
    return numbers <= 2 and signs in ([], ["/"])


def _shows_its_counts(node: Node) -> bool:
    """Whether it is a ratio that is not in lowest terms. Before a result, `60/250` is working and not just a value."""
    numbers = [part.text for part in node.walk() if part.kind == "number"]
    is_a_ratio = len(numbers) == 2 and any("/" in part.signs for part in node.walk())
    return is_a_ratio and not (all(map(str.isdecimal, numbers)) and math.gcd(*map(int, numbers)) == 1)


def _labels(old: str, value: Worded, setting: Setting) -> str:
    if isinstance(value, str):
        return value
    text = old.strip()
    if value and not isinstance(value[0], str):
        return "[" + ", ".join(_labels("{}" if "{" in text else "[]", inner, setting) for inner in value) + "]"
    if run := run_like(text, value):
        return run
    opening, closing = (text[0], text[-1]) if text[:1] + text[-1:] in ("[]", "()", "{}") else ("", "")
    if (
        text.isalpha()
        and not run_of_labels(text)
        and len(text) > 1
        and all(len(label) == 1 and label.isalpha() for label in value)
        and value
    ):
        return "".join(value)
    comma = "、" if "、" in text or (setting.is_chinese and "," not in text) else ", "
    return (opening + comma.join(value) + closing) or "[]"
