"""Logarithms and exponentials of one symbol. Their bounds settle most signs, and their formulas settle the rest."""

import operator
from collections.abc import Callable, Mapping
from contextlib import suppress
from fractions import Fraction

from verifier.exact.limits import Undecided
from verifier.exact.numbers.intervals import Interval
from verifier.exact.numbers.reals import Real
from verifier.exact.numbers.scalars import Infinity, Operand, Scalar, Undefined, Varying
from verifier.exact.symbolic.subregions import Between, Subregion
from verifier.exact.symbolic.towers import UNIT, OutOfReach, Ratio
from verifier.exact.symbolic.zeros import TowerFunctions


class Elementary(Interval):
    """An interval that also knows its formula, on a subregion that has one variable."""

    def __init__(self, bounds: Interval, formula: Ratio, subregion: Subregion) -> None:
        super().__init__(bounds.low, bounds.high)
        self.formula, self.subregion = formula, subregion

    @classmethod
    def within(cls, bounds: Scalar, formula: Callable[[], Ratio], subregion: Subregion) -> Scalar:
        """The number with these bounds and this formula, or only the bounds if the formula is out of reach."""
        try:
            ratio = formula()
        except (OutOfReach, Undecided):
            return bounds
        return cls(Interval.of(bounds), ratio, subregion) if ratio.fraction is None else ratio.fraction

    def _formula_of(self, other: Operand) -> Ratio:
        if isinstance(other, Fraction | int):
            return Ratio.of(other)
        if isinstance(other, Real):
            if other.replay and not other.is_rational:
                return self._formula_of(other.replay(self.root_of))
            return self.subregion.tower.constant(other)
        if isinstance(other, Elementary) and other.subregion is self.subregion:
            return other.formula
        raise OutOfReach

    def _with(self, operation: Callable[..., Ratio], on_bounds: Callable[..., Scalar], other: Operand) -> Scalar:
        if isinstance(other, Infinity | Undefined):
            return on_bounds(self, other)
        other = other.traced() if isinstance(other, Varying) else other
        bounds = on_bounds(self, other)
        return self.within(bounds, lambda: operation(self.formula, self._formula_of(other)), self.subregion)

    def __add__(self, other: Operand) -> Scalar:
        return self._with(operator.add, Interval.__add__, other)

    def __mul__(self, other: Operand) -> Scalar:
        return self._with(operator.mul, Interval.__mul__, other)

    def reciprocal(self) -> Scalar:
        if not (sign := self.sign()):
            raise ZeroDivisionError("division by zero")
        return self.within(self.inverted(sign), lambda: Ratio(UNIT) / self.formula, self.subregion)

    def root_of(self, value: Scalar) -> Scalar:
        tower = self.subregion.tower
        return self.within(super().root_of(value), lambda: tower.call("sqrt", self._formula_of(value)), self.subregion)

    def logarithm(self) -> Scalar:
        return self.within(super().logarithm(), lambda: self.subregion.tower.call("log", self.formula), self.subregion)

    def exponential(self) -> Scalar:
        tower = self.subregion.tower
        return self.within(super().exponential(), lambda: tower.call("exp", self.formula), self.subregion)

    def sign(self) -> int:
        """A formula that failed on an interval is not tried again on its parts, which are left to their bounds."""
        failures = self.subregion.tower.failures
        if self.low <= 0 <= self.high and not (self.subregion.free and str(self.formula.top) in failures):
            with suppress(OutOfReach, Undecided):
                return self._sign_by_formula()
            failures.add(str(self.formula.top))
        return super().sign()

    def _sign_by_formula(self) -> int:
        functions = TowerFunctions(self.subregion)
        if not isinstance(extent := functions.extent, Between):
            return functions.sign_at(self.formula, extent)
        if zeros := functions.zeros(self.formula.top, extent):
            raise self.subregion.split(self.subregion.variables[0], zeros)
        # A continuous function with no zero on an interval has one sign all over it.
        return 0 if zeros is None else functions.sign_at(self.formula, extent.sample)

    def at(self, point: Mapping[str, Scalar]) -> Scalar:
        """Only at a single point is there a value to show."""
        functions = TowerFunctions(self.subregion)
        if isinstance(extent := functions.extent, Between):
            return super().at(point)
        return functions.value(self.formula.top, extent) / functions.value(self.formula.bottom, extent)
