"""A bound: a chain of relations between true values."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction

from verifier.checking.domain import Scope
from verifier.exact import Undefined, Value, is_vector
from verifier.expressions import Unreadable, evaluate
from verifier.expressions.arithmetic import RELATIONS
from verifier.expressions.labels import are_one_label, identity
from verifier.reading.cases import Claim
from verifier.resolving.bounds import resolve_bound


@dataclass(frozen=True)
class Comparison:
    """One relation between two single values, or between two values whose shapes do not match."""

    left: Value
    relation: str
    right: Value
    start: int
    positions: tuple[int, ...] = ()

    def holds(self) -> bool:
        left, right = self.left, self.right
        if isinstance(left, Undefined) or isinstance(right, Undefined) or is_vector(left) or is_vector(right):
            return False
        if any(isinstance(side, str | bool) for side in (left, right)):
            return self._are_the_same_word() == (self.relation == "==")
        if self.relation in RELATIONS:
            return bool(RELATIONS[self.relation](left, right))
        return (left == right) == (self.relation == "==")

    def _are_the_same_word(self) -> bool:
        left, right = (identity(side) if isinstance(side, str) else side for side in (self.left, self.right))
        kinds = {type(side) if isinstance(side, str | bool) else Fraction for side in (left, right)}
        are_labels = isinstance(self.left, str) and isinstance(self.right, str)
        if self.relation in RELATIONS or not (len(kinds) == 1 or are_labels):
            raise Unreadable("a label or truth value can only be equal or unequal to another one", self.start)
        return are_one_label(str(self.left), str(self.right)) if are_labels else left == right


class Bound:
    """A bound in one scope."""

    def __init__(self, claim: Claim, scope: Scope) -> None:
        bound = resolve_bound(claim.tree, scope.sheet)
        self.chain, self.sides = bound.chain, [evaluate(side) for side in bound.sides]

    def comparisons(self) -> Iterator[Comparison]:
        for i, relation in enumerate(self.chain.signs):
            yield from by_entry(Comparison(self.sides[i], relation, self.sides[i + 1], self.chain.children[i].end))


def by_entry(whole: Comparison) -> Iterator[Comparison]:
    """Splits a comparison into one for each entry, where a single value is compared with every entry.

    Two empty vectors are equal. Any other empty or mismatched vectors are yielded whole, and `holds` is false of
    them, so that no relation passes for want of entries.
    """
    sides = whole.left, whole.right
    lengths = {len(side) for side in sides if is_vector(side)}
    if lengths == {0} and whole.relation == "==" and all(map(is_vector, sides)):
        return
    if len(lengths) != 1 or lengths == {0}:
        yield whole
        return
    for i in range(lengths.pop()):
        left, right = (side[i] if is_vector(side) else side for side in sides)
        yield from by_entry(replace(whole, left=left, right=right, positions=(*whole.positions, i)))
