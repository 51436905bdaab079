"""The numbers substituted into a step, found by running the step itself on numbers that remember their arithmetic.

What is printed is therefore what was computed, and there is no second copy of any formula.
"""

import inspect
import operator
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, fields, is_dataclass, replace
from fractions import Fraction
from typing import Any

from verifier.exact.extended import Undefined
from verifier.exact.text import decimal_places, fraction_text, is_long, label_text
from verifier.worksheet import Inputs, Worksheet
from verifier.worksheet.sheet import Step, as_step

_MOST_ENTRIES, _MOST_CHARACTERS = 40, 230
SUM, QUOTIENT, PRODUCT, POWER, ATOM = range(5)


class _TooLong(Exception):
    """Nobody would read this substitution."""


def number_text(value: Fraction | int, decimals: bool) -> str:
    places = decimal_places(Fraction(value))
    return label_text(Fraction(value)) if decimals and places is not None and places <= 4 else fraction_text(value)


def _binary(sign: str, operation: Callable[[Any, Any], Any], *, reflected: bool = False) -> Any:
    def method(self: "Traced", other: Any) -> Any:
        if not isinstance(other, int | Fraction):
            return NotImplemented
        left, right = (other, self) if reflected else (self, other)
        neutral = 0 if sign in "+-" else 1
        value = operation(_plain(left), _plain(right))
        if not isinstance(other, Traced) and other == neutral and (not reflected or sign in "+*"):
            return _traced(value, self.text, self.level, self.decimals)
        level = {"+": SUM, "-": SUM, "*": PRODUCT, "/": QUOTIENT, "^": POWER}[sign]
        first = _operand(
            left, {"^": ATOM, "*": PRODUCT, "/": PRODUCT}.get(sign, SUM), self.decimals, leads=sign in "+-"
        )
        second = _operand(right, {"+": SUM, "-": QUOTIENT, "*": PRODUCT}.get(sign, POWER), self.decimals, leads=False)
        return _traced(value, f"{first}{sign if sign in '/^' else f' {sign} '}{second}", level, self.decimals)

    return method


class Traced:
    """A number with the arithmetic that gave it. `level` says how tightly that text binds."""

    text: str
    level: int
    decimals: bool

    __add__, __radd__ = _binary("+", operator.add), _binary("+", operator.add, reflected=True)
    __sub__, __rsub__ = _binary("-", operator.sub), _binary("-", operator.sub, reflected=True)
    __mul__, __rmul__ = _binary("*", operator.mul), _binary("*", operator.mul, reflected=True)
    __truediv__, __rtruediv__ = _binary("/", operator.truediv), _binary("/", operator.truediv, reflected=True)
    __pow__ = _binary("^", operator.pow)

    def __abs__(self) -> Any:
        return _traced(abs(_plain(self)), f"abs({self.text})", ATOM, self.decimals)


class _TracedFraction(Traced, Fraction):
    pass


class _TracedInt(Traced, int):
    pass


def _plain(value: Any) -> Any:
    return int(value) if isinstance(value, int) else Fraction(value.numerator, value.denominator)


def _traced(value: Fraction | int, text: str, level: int, decimals: bool) -> Traced:
    if len(text) > _MOST_CHARACTERS:
        raise _TooLong
    number = _TracedInt(value) if isinstance(value, int) else _TracedFraction(value)
    number.text, number.level, number.decimals = text, level, decimals
    return number


def _leaf(value: Fraction | int, decimals: bool) -> Traced:
    if is_long(value):
        raise _TooLong
    text = number_text(value, decimals)
    return _traced(value, text, SUM if value < 0 else QUOTIENT if "/" in text else ATOM, decimals)


def _operand(value: Any, level: int, decimals: bool, *, leads: bool) -> str:
    number = value if isinstance(value, Traced) else _leaf(value, decimals)
    needs_brackets = number.level < level or (number.text.startswith("-") and not leads)
    return f"({number.text})" if needs_brackets else number.text


@dataclass
class Trace:
    """One run of a step: its value with traced numbers, and the quantities and inputs that it read."""

    decimals: bool
    follows_arithmetic: bool = True
    value: Any = None
    read: dict[str, Any] = field(default_factory=dict)

    def wrap(self, value: Any) -> Any:
        if type(value) in (int, Fraction):
            return _leaf(value, self.decimals) if self.follows_arithmetic else value
        if isinstance(value, Worksheet | Inputs):
            return _Spy(value, self)
        if isinstance(value, tuple | list | dict) and len(value) > _MOST_ENTRIES:
            raise _TooLong
        if isinstance(value, dict):
            return {key: self.wrap(entry) for key, entry in value.items()}
        if isinstance(value, tuple | list):
            return getattr(value, "_make", type(value))(map(self.wrap, value))
        if is_dataclass(value) and type(value).__module__.startswith("verifier.problems"):
            return replace(value, **{f.name: self.wrap(getattr(value, f.name)) for f in fields(value)})  # type: ignore[type-var]
        return value


class _Spy:
    """Stands in for a worksheet or its inputs, and hands out their values as traced numbers."""

    def __init__(self, real: Worksheet | Inputs, trace: Trace) -> None:
        self._real, self._trace = real, trace

    def works_from(self, name: str) -> bool:
        """A reader is better served by the route that shows its working."""
        return isinstance(self._real, Worksheet) and self._real.is_defined(name)

    def __getattr__(self, name: str) -> Any:
        member = getattr(type(self._real), name, None)
        if inspect.isfunction(member) and not hasattr(Worksheet, name):
            return member.__get__(self)
        value = getattr(self._real, name)
        # A fitted model has to read through the spy too, and a helper stands for the values that it read.
        if isinstance(member, Step) and (callable(value) or (member.hidden and not self._trace.follows_arithmetic)):
            return member.function(self)
        if hasattr(member, "doc") and not getattr(member, "hidden", False):
            self._trace.read[name] = value
        return self._trace.wrap(value)


def trace(sheet: Worksheet, name: str, *, decimals: bool) -> Trace:
    """Where the substitution would be too long to read, only the values that went in are noted."""
    for run in (Trace(decimals), Trace(decimals, follows_arithmetic=False)):
        with suppress(_TooLong, Undefined):
            run.value = as_step(sheet.steps[name].function, _Spy(sheet, run))
            break
    return run


def working_of(value: Any) -> str | None:
    """The arithmetic behind a traced number, unless it is just the number itself."""
    if isinstance(value, Traced) and value.text != number_text(_plain(value), value.decimals):
        return value.text
    return None
