"""One call of the function, and whether what it returned is within what floats allow."""

import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, partial
from typing import Any

import numpy as np

from verifier.exact import Undecided, Undefined, Value, binary_value, scalars_of
from verifier.testing import faults
from verifier.testing.dtypes import epsilon, mapped
from verifier.testing.stress import Flat
from verifier.testing.targets import Target, split
from verifier.testing.trials import Trial
from verifier.worksheet import InputError
from verifier.worksheet.formulas import look_up
from verifier.worksheet.presets import Evidence

TOLERANCE = Fraction(1, 10**9)
"""The part of the default tolerance that does not depend on the type of the floats."""

# These four are in units of the machine epsilon. docs/probing.md states the tolerance that they make up.
_BASE_ULPS = 64  # Any result may be off by so much.
_ULPS_PER_CONDITIONING = 450  # So much more is allowed for each unit of the problem's condition number.
_ULPS = 16  # An input that is "a rounding error away" has moved by so much.
_CLOSER_ULPS = Fraction(1, 1000)  # This far smaller move tells a steep slope from a jump.

_JUMP_RATIO = 100  # Unless the smaller move divides the change by more than this, the change is a jump.
_MARGIN = 4  # An error may be so many times as large as the effect of moving the inputs.
_PATTERNS = 10  # The inputs are moved in so many patterns of up and down.
_MOST_ROWS_TO_MOVE = 1_000  # Longer inputs are not moved, since each pattern computes the exact value again.
_SHORT_DIGITS_SINGLE, _SHORT_DIGITS_DOUBLE = 6, 13  # A number with more digits is taken to fill its float.


@dataclass(frozen=True)
class Call:
    target: Target
    trial: Trial
    returned: Any = None
    error: BaseException | None = None

    @classmethod
    def of(cls, target: Target, function: Callable[..., Any], trial: Trial) -> "Call | None":
        """None if the arguments do not fit their type."""
        try:
            arguments, keywords = split(cls(target, trial).arguments)
        except OverflowError:
            return None
        try:
            with warnings.catch_warnings(action="ignore"):
                returned = function(*arguments, **keywords)
                returned = list(returned) if isinstance(returned, Iterator) else returned
        except (Exception, SystemExit) as error:  # noqa: BLE001 (whatever the code under test raises is a finding)
            return cls(target, trial, error=error.with_traceback(None))
        return cls(target, trial, _taken(returned, target.take))

    @property
    def arguments(self) -> dict[str, Any]:
        return {name: self.target.dtype.argument(value) for name, value in self.trial.values.items()}

    @cached_property
    def found(self) -> Any:
        found = faults.as_exact(self.returned)
        # A comparison in a formula is 1 or 0, where Python's is True or False.
        is_numeric = self.target.defined and not any(isinstance(x, bool) for x in scalars_of(self.trial.exact))
        return _truths_as_numbers(found) if is_numeric else found

    @cached_property
    def evidence(self) -> Evidence | None:
        target, trial = self.target, self.trial
        if target.preset.audit:
            evidence = target.preset.audit(self.arguments, self.returned)
        elif (fault := self.tolerance.fault(trial.exact, self.found)) and not self._is_excused():
            given = target.inputs(trial.flat)
            evidence = Evidence(fault, trial.exact, self.found, target.problem, given, target.preset.quantity)
        else:
            return None
        return replace(evidence, fault=faults.EXCEPTION) if evidence and self.error else evidence

    @property
    def kind(self) -> str:
        return self.evidence.fault if self.evidence else ""

    def gives(self, value: Value | None) -> bool:
        return value is not None and not self.tolerance.fault(value, self.found)

    def is_right_for(self, value_in: "Callable[[Call], Value | None]") -> bool:
        """Whether the call is right under another convention. One that changes nothing here changes no verdict."""
        value = value_in(self)
        return self.gives(value) or (not self.kind and (value is None or _distance(self.trial.exact, value) == 0))

    @cached_property
    def _epsilon(self) -> Fraction:
        """The machine epsilon of the arguments' type or the result's, whichever is coarser."""
        first = self.returned[0] if isinstance(self.returned, list | tuple) and self.returned else self.returned
        is_single = str(getattr(first, "dtype", "")).endswith("float32")
        return epsilon(np.float32 if is_single else self.target.dtype.floats)

    @cached_property
    def tolerance(self) -> faults.Tolerance:
        """A sum may lose a unit in the last place for each term, and a solver for each unit of conditioning."""
        target, kind, units = self.target, self.target.kind, Fraction(_BASE_ULPS + self.trial.rows // 2)
        with suppress(InputError, Undecided, Undefined):
            if faults.is_finite(factor := self.trial.sheet.conditioning(target.preset.quantity)):
                units += _ULPS_PER_CONDITIONING * binary_value(factor)
        if target.likeness:
            units += _ULPS * target.likeness.remoteness(self.trial.flat)
        relative = TOLERANCE + units * self._epsilon if target.rtol is None else target.rtol
        choice = kind.choices.get(target.preset.quantity)
        return faults.Tolerance(relative, relative if target.atol is None else target.atol, choice)

    def _is_excused(self) -> bool:
        target = self.target
        if isinstance(self.found, Undefined) and target.preset.may_refuse(self.trial.sheet):
            return True
        if target.dtype.is_single and self.gives(self._value(self._as_held())):
            return True
        if self.trial.rows > _MOST_ROWS_TO_MOVE:
            return False
        if self.tolerance.fault(self.trial.exact, self.found) == faults.MALFORMED:
            return False
        if target.rtol is None and self._is_ill_conditioned():
            return True
        return self._has_all_digits() and self.may_be_rounding()

    def _as_held(self) -> Flat:
        """The inputs as float32 holds them. Its 0.2 is so far above 1/5 that a right function may see the gap."""
        held = partial(mapped, lambda x: binary_value(np.float32(float(x))))
        return {path: held(value) if isinstance(value, list) else value for path, value in self.trial.flat.items()}

    def _value(self, flat: Flat) -> Value | None:
        with suppress(InputError, Undecided):
            value: Value = look_up(self.target.sheet(flat), self.target.preset.quantity).value
            return value
        return None

    def _moved(self, pattern: int, share: Fraction) -> Value | None:
        """The exact value if each number is off by a share. Equal floats stay equal, and 0 and 1 are exact.

        The first two patterns move all numbers alike. In the others, a bit of its rank says which way each goes, so
        that two close numbers part in at least one.
        """
        ranks = {number: rank for rank, number in enumerate(sorted(set(self._numbers())))}

        def move(number: Fraction) -> Fraction:
            is_up = (pattern + (ranks.get(number, 0) >> (pattern // 2 - 1) if pattern > 1 else 0)) % 2
            return number if number == 1 else number * (1 + share if is_up else 1 - share)

        return self._value(mapped(move, self._movable))

    def _numbers(self) -> Iterator[Fraction]:
        return (x for value in self._movable.values() for x in scalars_of(value) if type(x) is Fraction)

    @cached_property
    def _movable(self) -> Flat:
        return self.target.likeness.as_reals(self.trial.flat) if self.target.likeness else self.trial.flat

    @cached_property
    def _neighbours(self) -> list[Value | None]:
        return [self._moved(pattern, _ULPS * self._epsilon) for pattern in range(_PATTERNS)]

    def _is_ill_conditioned(self) -> bool:
        """Whether rounding the inputs makes as large an error. A jump, as at the edge of a bin, is no excuse."""
        exact = self.trial.exact
        if self.tolerance.choice or (error := _distance(exact, self.found)) is None:
            return False
        for pattern, neighbour in enumerate(self._neighbours):
            if (change := _distance(exact, neighbour)) and _MARGIN * change >= error:
                closer = _distance(exact, self._moved(pattern, _CLOSER_ULPS * self._epsilon))
                if closer is not None and closer < change / _JUMP_RATIO:
                    return True
        return False

    def _has_all_digits(self) -> bool:
        """Whether some input fills its float. It was not put on a boundary on purpose, so either side will do."""
        digits = _SHORT_DIGITS_SINGLE if self.target.dtype.is_single else _SHORT_DIGITS_DOUBLE
        return any(Fraction(f"{float(number):.{digits}g}") != number for number in self._numbers())

    def may_be_rounding(self) -> bool:
        """Whether inputs that are a rounding error away give what was returned."""
        close = self.tolerance
        if close.choice:
            close = faults.Tolerance(_MARGIN * _ULPS * self._epsilon, Fraction(0))
        neighbours = self._neighbours if self.trial.rows <= _MOST_ROWS_TO_MOVE else []
        return any(value is not None and not close.fault(value, self.found) for value in neighbours)


def _truths_as_numbers(found: Any) -> Any:
    if isinstance(found, tuple):
        return tuple(map(_truths_as_numbers, found))
    return Fraction(found) if isinstance(found, bool) else found


def _distance(exact: Any, other: Any) -> float | None:
    """The largest difference between matching entries, or None unless both have numbers in the same places."""
    pairs = [(a, b) for a, b in faults.paired(exact, other) if not (faults.has_no_value(a) and faults.has_no_value(b))]
    if not all(faults.is_finite(a) and faults.is_finite(b) for a, b in pairs):
        return None
    with suppress(OverflowError, Undecided):
        return max((abs(float(a) - float(b)) for a, b in pairs), default=0.0)
    return None


def _taken(returned: Any, path: str) -> Any:
    """The part of the returned value that `--take` names."""
    for key in path.split(".") if path and returned is not None else ():
        try:
            if key.lstrip("-").isdecimal():
                returned = returned[int(key)]
            else:
                returned = returned[key] if isinstance(returned, Mapping) else getattr(returned, key)
        except (LookupError, AttributeError, TypeError):
            raise InputError(f"--take {path}: the function returned {returned!r:.200}, which has no {key}") from None
    return returned
