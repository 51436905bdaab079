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

from verifier.exact import Undecided, Undefined
from verifier.exact.numbers.digits import is_long
from verifier.expressions import Node, expression_of, plain
from verifier.expressions.tree import operation
from verifier.worksheet import Input, Inputs, Worksheet
from verifier.worksheet.sheet import Step

_MOST_ENTRIES, _MOST_CHARACTERS = 40, 230
"""A substitution is given up if it reads a longer collection, or if its text grows longer."""
_OPERATIONS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv, "^": operator.pow}


class _TooLong(Exception):
    """Nobody would read this substitution."""


def _binary(sign: str, *, reflected: bool = False) -> Any:
    """The method of `Traced` for one operator. Adding a plain 0 or multiplying by a plain 1 leaves no trace."""

    def method(self: "Traced", other: object) -> object:
        if not isinstance(other, int | Fraction):
            return NotImplemented
        traced = other if isinstance(other, Traced) else _leaf(other, self.places)
        operands = (traced, self) if reflected else (self, traced)
        value = _OPERATIONS[sign](*(operand.untraced for operand in operands))
        neutral = 0 if sign in "+-" else 1
        is_neutral = not isinstance(other, Traced) and other == neutral and (not reflected or sign in "+*")
        return _traced(value, self.tree if is_neutral else operation(sign, *(o.tree for o in operands)), self.places)

    return method


class Traced:
    """A number with the arithmetic that gave it. A decimal of up to so many `places` is written as one."""

    untraced: Fraction | int
    tree: Node
    places: int

    __add__, __radd__ = _binary("+"), _binary("+", reflected=True)
    __sub__, __rsub__ = _binary("-"), _binary("-", reflected=True)
    __mul__, __rmul__ = _binary("*"), _binary("*", reflected=True)
    __truediv__, __rtruediv__ = _binary("/"), _binary("/", reflected=True)
    __pow__ = _binary("^")

    def __abs__(self) -> Any:
        return _traced(max(self.untraced, -self.untraced), Node("call", (self.tree,), "abs"), self.places)


class _TracedFraction(Traced, Fraction):
    pass


class _TracedInt(Traced, int):
    pass


def _traced(value: Fraction | int, tree: Node, places: int) -> Traced:
    if len(plain(tree)) > _MOST_CHARACTERS:
        raise _TooLong
    number = _TracedInt(value) if isinstance(value, int) else _TracedFraction(value)
    number.untraced, number.tree, number.places = value, tree, places
    return number


def _leaf(value: Fraction | int, places: int) -> Traced:
    if is_long(value):
        raise _TooLong
    return _traced(value, expression_of(value + 0, places=places), places)


@dataclass
class Trace:
    """One run of a step: its value with traced numbers, and the quantities and inputs that it read."""

    places: int
    follows_arithmetic: bool = True
    value: Any = None
    read: dict[str, object] = field(default_factory=dict)

    def wrap(self, value: Any) -> object:
        """A copy of the value in which each rational number is traced, and each worksheet is spied on."""
        if type(value) in (int, Fraction):
            return _leaf(value, self.places) if self.follows_arithmetic else value
        if isinstance(value, Worksheet | Inputs):
            return _Spy(value, self)
        if isinstance(value, tuple | list | dict) and len(value) > _MOST_ENTRIES:
            raise _TooLong
        if isinstance(value, dict):
            return {key: self.wrap(entry) for key, entry in value.items()}
        if isinstance(value, tuple | list):
            build: Callable[..., object] = getattr(value, "_make", type(value))
            return build(map(self.wrap, value))
        if is_dataclass(value) and not isinstance(value, type) and vars(type(value))["__dataclass_params__"].frozen:
            return replace(value, **{f.name: self.wrap(getattr(value, f.name)) for f in fields(value)})
        return value


class _Spy:
    """Stands in for a worksheet or its inputs, and hands out their values as traced numbers."""

    def __init__(self, real: Worksheet | Inputs, trace: Trace) -> None:
        self._real, self._trace = real, trace

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        """So that a method which runs on the spy can call `super()`."""
        return type(self._real)

    def works_from(self, name: str) -> bool:
        """A reader is better served by the route that shows its working."""
        with suppress(Undecided):
            return isinstance(self._real, Worksheet) and self._real.is_defined(name)
        return False

    def __getattr__(self, name: str) -> object:
        member = getattr(type(self._real), name, None)
        if inspect.isfunction(member) and not hasattr(Worksheet, name):
            return member.__get__(self)
        value = getattr(self._real, name)
        # A fitted model has to read through the spy too, and a helper stands for the values that it read.
        if isinstance(member, Step) and (callable(value) or (member.hidden and not self._trace.follows_arithmetic)):
            return member.function(self)
        if isinstance(member, Input) or (isinstance(member, Step) and not member.hidden):
            self._trace.read[name] = value
        return self._trace.wrap(value)


def trace(sheet: Worksheet, name: str, places: int) -> Trace:
    """Where the substitution would be too long to read, only the values that went in are noted."""
    for run in (Trace(places), Trace(places, follows_arithmetic=False)):
        with suppress(_TooLong, Undefined, Undecided):
            run.value = sheet.steps[name].function(_Spy(sheet, run))
            break
    return run


def working_of(value: object) -> Node | None:
    """The arithmetic behind a traced number, unless it is just the number itself."""
    if isinstance(value, Traced) and plain(value.tree) != plain(expression_of(value.untraced, places=value.places)):
        return value.tree
    return None
