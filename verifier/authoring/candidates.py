"""The quantities of a case that a text could be stating, and whether that is more than a coincidence."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from verifier.checking.comparison import pairs, verdict_on
from verifier.checking.decisions import decide
from verifier.checking.statements import reading_of, resolved_answer
from verifier.checking.verdicts import Verdict
from verifier.exact import ZERO, Undecided, Undefined, Value, is_vector
from verifier.exact.numbers.scalars import Signed
from verifier.expressions import Node, Unreadable, plain
from verifier.expressions.spelling import plain_symbol
from verifier.reading.answers import Answer
from verifier.reading.cases import Case, Claim
from verifier.reading.marks import in_units
from verifier.reading.tree import Text
from verifier.reporting.values import valid_domain
from verifier.tables import Table
from verifier.worksheet import InputError
from verifier.worksheet.formulas import look_up
from verifier.worksheet.names import follow, is_named, quantity_names
from verifier.worksheet.problem import AnyProblem
from verifier.worksheet.quantities import Quantity
from verifier.worksheet.symbols import written_as

_LONGEST = 24
"""A longer vector is no candidate, and neither are its entries."""
_PLAIN_NAME = re.compile(r"(?:[\w.\[\],* ]|-(?!-))+")
"""A name that is safe in a mark, such as `fold[1].risk`. Other signs could end a comment, a cell or an argument."""


class Explanation(NamedTuple):
    names: Sequence[str] = ()
    """The quantities that the text could be stating."""
    sure: str | None = None
    """The one that it is safe to choose without asking the author."""
    roundings: Sequence[str] = ()
    """The quantities that would explain the text if it claimed a rounding."""
    is_a_value: bool = False
    is_telling: bool = False
    """Whether the text has too many digits to equal a quantity by chance."""


class Candidates:
    def __init__(self, case: Case) -> None:
        self.case, self.domain = case, valid_domain(case)
        self.sheet = sheet = self.domain.reference.sheet
        steps = list(_values(sheet, [name for name in quantity_names(sheet) if _is_of_interest(sheet, name)]))
        inputs = [name for key, value in sheet.given.known.items() for name in _input_names(sheet, key, value)]
        top_steps = [name for name, _ in steps if name in sheet.steps]
        # The likeliest come first: whole inputs and steps, then those of folds, then single entries.
        self.true = sorted([*_values(sheet, inputs), *steps], key=lambda named: len(re.findall(r"[.\[,]", named[0])))
        self.mistaken = list(
            _values(sheet, [f"mistake[{mistake}].{name}" for mistake in sheet.mistakes for name in top_steps])
        )
        self.explain = cache(self._explain)

    def _explain(self, text: str, label: str, scale: Fraction) -> Explanation:
        """`label` stands before the text with an equals sign, and `scale` is that of a word after it."""
        with suppress(InputError, Unreadable, Undefined, Undecided):
            answer = Answer(text)
            shape = (ZERO,) * 3 if re.search(r"±|\\pm|\+/-", text) else ZERO
            stand_in = Quantity("", ("",), self.sheet, lambda: shape)
            last = resolved_answer(answer, stand_in, self.domain.reference).links[-1]
            if last.node.names:
                return Explanation()
            reading = reading_of(last.stated)

            def is_near(value: Value) -> bool:
                if scale != 1 or last.node.kind == "spread":
                    return is_vector(value) == (last.node.kind == "spread")
                return all(verdict_on(pair.stated, pair.actual) is not Verdict.WRONG for pair in pairs(reading, value))

            true, mistaken = (
                {
                    name: self._verdict(name, text, scale)
                    for name, value in candidates
                    if _PLAIN_NAME.fullmatch(name) and is_near(value)
                }
                for candidates in (self.true, self.mistaken)
            )
            names, is_telling = [name for name in true if true[name].passes], _is_telling(last.node)
            labels = () if answer.in_words else answer.chain().labels
            owner = self._owner(label or (labels[0].name if len(labels) == 1 and not labels[0].is_raised else ""))
            if named := [name for name in names if look_up(self.sheet, name).path == owner]:
                return Explanation(named, named[0], is_a_value=True, is_telling=is_telling)
            # Many values round to the same two digits.
            is_sure = len(names) == 1 and _is_telling(last.node, more=true[names[0]] is Verdict.ROUNDED)
            is_sure &= not re.fullmatch(r"[~+-]*\d+%", plain(last.node))  # Such as the 95% of a confidence interval.
            # A number that only a mistake explains may be that very mistake, which a mark would then certify.
            return Explanation(
                names or [name for name in mistaken if mistaken[name].passes and is_telling],
                names[0] if is_sure and not owner else None,
                [name for name in true if true[name] is Verdict.INEXACT and is_telling],
                is_a_value=True,
                is_telling=is_telling,
            )
        return Explanation()

    def _verdict(self, name: str, text: str, scale: Fraction) -> Verdict:
        place = self.case.place
        return decide(Claim(in_units(name, scale), Text(text, place), place), self.domain).verdict

    def names_another(self, words: Sequence[str], name: str) -> bool:
        """Whether the last of these words, such as "log loss", are the name of another quantity than this one."""
        owners = (self._owner("_".join(words[first:]).lower()) for first in range(len(words)))
        return next(filter(None, owners), None) not in (None, look_up(self.sheet, name).path)

    def _owner(self, label: str) -> object:
        """The path of the one quantity that has this name or symbol."""
        with suppress(InputError):
            is_a_name = label.isidentifier() and len(label) > 1 and is_named(self.sheet, label)
            if is_a_name or label in self.sheet.own_names:
                return look_up(self.sheet, label).path
            owners = written_as(self.sheet, plain_symbol(label)) if label else []
            return follow(self.sheet, owners[0]).path if len(owners) == 1 else None
        return None


def _is_telling(value: Node, *, more: int = 0) -> bool:
    """Whether the value has too many digits to match by chance. A whole number, 0.4, 70% or 1/3 turns up anywhere."""
    digits = [part.text for part in value.walk() if part.kind == "number"]
    significant = sum(len(re.sub(r"\D", "", re.split("[eE]", text)[0]).strip("0")) for text in digits)
    if value.entries is not None or value.kind == "spread":
        return significant > 2 or (significant == 2 and not all(map(str.isdecimal, digits)))
    is_whole = bool(re.fullmatch(r"[~+-]*[\d,]+(\.0*)?", plain(value)))
    return not is_whole and significant > len(digits) + more


def _input_names(sheet: AnyProblem, key: str, value: object) -> list[str]:
    name = f"given.{key}" if key in sheet.steps else key
    with suppress(InputError, Undecided):
        if key in sheet.steps and sheet.evaluate(key) == value:  # The step only hands the input on.
            return []
    if isinstance(value, Table):
        return [f"{name}.{column}" for column in value.used]
    return [f"{name}[{label}]" for label in value] if isinstance(value, dict) else [name]


def _is_of_interest(sheet: AnyProblem, name: str) -> bool:
    with suppress(InputError, Undefined, Undecided):
        path = look_up(sheet, name).path
        owners = ((sheet.run.sheets.get(path[:length]), key) for length, key in enumerate(path))
        return not any(owner and owner.is_beside_the_point(str(key)) for owner, key in owners)
    return False


def _values(sheet: AnyProblem, names: Sequence[str]) -> Iterator[tuple[str, Value]]:
    """Each quantity and entry, with its value. A step that only hands on another's vector takes that one's place."""
    found: dict[object, Quantity] = {}
    for name in names:
        with suppress(InputError, Undefined, Undecided):
            quantity = look_up(sheet, name)
            is_vector_of_a_step = quantity.is_step and is_vector(quantity.value)
            found[(id(quantity.sheet), id(quantity.value)) if is_vector_of_a_step else name] = quantity

    def with_entries(quantity: Quantity) -> Iterator[tuple[str, Value]]:
        if not is_vector(value := quantity.value):
            if isinstance(value, int | Fraction | Signed) and not isinstance(value, bool | Undefined):
                yield quantity.name, value
        elif 0 < len(value) <= _LONGEST and isinstance(value[0], int | Fraction | Signed | tuple):
            if len(value) > 1:
                yield quantity.name, value
            yield from (entry for i in range(len(value)) for entry in with_entries(quantity.entry(i)))

    return (entry for quantity in found.values() for entry in with_entries(quantity))
