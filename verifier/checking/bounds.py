"""The verdict on a bound: a chain of relations between true values."""

import operator
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

from verifier.checking.closed_forms import branches_text, closed_form
from verifier.checking.domain import Domain, Scope, point_text
from verifier.checking.verdicts import Result, Verdict
from verifier.exact.extended import INF, Infinity, Undefined
from verifier.exact.limits import Undecided
from verifier.exact.text import is_vector, value_text
from verifier.reading.arithmetic import evaluate
from verifier.reading.cases import Claim
from verifier.reading.grammar import Node, Unreadable, parse, relation_of
from verifier.values.labels import identity

_RELATIONS = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


@dataclass(frozen=True)
class Comparison:
    """One relation between two single values, or between two values whose shapes do not match."""

    left: Any
    relation: str
    right: Any
    sign: Node
    entry: str = ""

    def fault(self) -> str | None:
        """Why this does not hold, or None if it does."""
        for value in (self.left, self.right):
            if isinstance(value, Undefined):
                return f"one side is undefined: {value}"
        if is_vector(self.left) or is_vector(self.right):
            return "the two sides need the same number of entries, and at least one"
        left, right = self._comparable()
        return None if _RELATIONS[self.relation](left, right) else ""

    def _comparable(self) -> tuple[Any, Any]:
        if not any(isinstance(value, str | bool) for value in (self.left, self.right)):
            return self.left, self.right
        left, right = (identity(side) if isinstance(side, str) else side for side in (self.left, self.right))
        kinds = {type(side) if isinstance(side, str | bool) else Fraction for side in (left, right)}
        is_alike = len(kinds) == 1 or (isinstance(self.left, str) and isinstance(self.right, str))
        if self.relation not in ("==", "!=") or not is_alike:
            raise Unreadable("a label or truth value can only be equal or unequal to another one", self.sign.start)
        return left, right

    @property
    def slack(self) -> Any:
        low, high = (self.left, self.right) if "<" in self.relation else (self.right, self.left)
        if isinstance(low, Infinity) or isinstance(high, Infinity):
            return 0 if low == high else INF
        return high - low


class Bound:
    """A bound in one scope."""

    def __init__(self, text: str, scope: Scope) -> None:
        self.scope = scope
        chain = parse(text).children
        self.nodes, self.signs = chain[::2], chain[1::2]
        if not self.signs:
            raise Unreadable("a bound needs a relation, such as <= or ==", len(text))

    @cached_property
    def sides(self) -> list[Any]:
        return list(map(self._side, self.nodes))

    def _side(self, node: Node) -> Any:
        try:
            return evaluate(node, lambda name, _: self.scope.value(name))
        except Undefined as undefined:
            return undefined

    def comparisons(self) -> Iterator[Comparison]:
        relations = list(map(relation_of, self.signs))
        for left, sign, relation, right in zip(self.sides, self.signs, relations, self.sides[1:], strict=False):
            yield from _by_entry(Comparison(left, relation, right, sign))

    def failure(self) -> tuple[Comparison, str] | None:
        """A comparison that is false outweighs one that cannot be decided."""
        obstacle = None
        for comparison in self.comparisons():
            try:
                if (fault := comparison.fault()) is not None:
                    return comparison, fault
            except Undecided as undecided:
                obstacle = undecided
        if obstacle:
            raise obstacle
        return None

    def slack(self) -> Any:
        return min(c.slack for c in self.comparisons() if c.relation not in ("==", "!="))

    def is_attained(self) -> bool:
        return any(c.left == c.right for c in self.comparisons() if c.relation in ("<=", ">="))

    def __str__(self) -> str:
        texts = [value_text(side, most=6) for side in self.sides]
        return texts[0] + "".join(
            f" {relation_of(sign)} {text}" for sign, text in zip(self.signs, texts[1:], strict=True)
        )


def _by_entry(whole: Comparison) -> Iterator[Comparison]:
    sides = whole.left, whole.right
    lengths = {len(side) for side in sides if is_vector(side)}
    if lengths == {0} and whole.relation == "==" and all(map(is_vector, sides)):
        return
    if len(lengths) != 1 or lengths == {0}:
        yield whole
        return
    for i in range(lengths.pop()):
        left, right = (side[i] if is_vector(side) else side for side in sides)
        yield from _by_entry(Comparison(left, whole.relation, right, whole.sign, f"{whole.entry or 'entry'} {i + 1},"))


def check_bound(claim: Claim, domain: Domain) -> Result:
    try:
        scope = domain.counterexample(lambda scope: Bound(claim.text, scope).failure() is None)
    except Unreadable as obstacle:
        return Result(claim, Verdict.UNREADABLE, notes=[str(obstacle)])
    except Undecided as obstacle:
        return Result(claim, Verdict.UNDECIDED, notes=[str(obstacle)])
    result = Result(claim, Verdict.WRONG if scope else Verdict.PROVED)
    with suppress(Undecided):  # the verdict stands, whether or not its details can be put into digits
        if scope:
            _explain_failure(result, Bound(claim.text, scope))
        else:
            _measure_slack(result, domain)
    return result


def _explain_failure(result: Result, bound: Bound) -> None:
    point = bound.scope.point
    result.counterexample = point or None
    result.actual = str(bound)
    comparison, fault = bound.failure() or (None, "")
    assert comparison is not None
    if not fault:
        sides = value_text(comparison.left), value_text(comparison.right)
        is_tie = comparison.relation != "==" and comparison.left == comparison.right
        fault = f"both sides are {sides[0]}" if is_tie else f"it reads {sides[0]} {comparison.relation} {sides[1]}"
    if not (point or comparison.entry or len(bound.signs) > 1) and fault.startswith("it reads"):
        return  # the values beside the verdict say as much
    sentence = f"in {comparison.entry} {fault}" if comparison.entry else fault
    sentence = f"at {point_text(point)}, {sentence}" if point else sentence
    result.notes.append(f"{sentence[0].upper()}{sentence[1:]}.")


def _measure_slack(result: Result, domain: Domain) -> None:
    text, reference = result.claim.text, Bound(result.claim.text, domain.reference)
    if not domain.case.ranges:
        result.actual = str(reference)
    if all(relation_of(sign) in ("==", "!=") for sign in reference.signs):
        return
    tight = domain.counterexample(lambda scope: not Bound(text, scope).is_attained())
    result.attained = tight is not None
    if tight and tight.point:
        result.notes.append(f"Attained at {point_text(tight.point)}.")
    result.slack = branches_text(closed_form(domain, lambda scope: Bound(text, scope).slack()))
