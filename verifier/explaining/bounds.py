"""What is said about a bound: where it fails, or how much slack it has."""

from dataclasses import replace

from verifier.checking.bounds import Bound, Comparison
from verifier.checking.domain import Domain, point_text
from verifier.exact import INF, ZERO, Infinity, Scalar, Undefined, is_vector, scalars_of
from verifier.explaining.answers import at_point
from verifier.explaining.closed_forms import closed_form
from verifier.explaining.results import Result
from verifier.expressions import expression_of, plain, value_text
from verifier.messages import Message


def explain_bound(result: Result, domain: Domain) -> None:
    claim, comparison, scope = result.claim, result.decision.finding.part, result.decision.scope
    if scope and isinstance(comparison, Comparison):
        bound = Bound(claim, scope)
        result.counterexample = scope.point or None
        result.actual = _values_text(bound)
        if fault := _fault(comparison, is_located=bool(scope.point or comparison.positions or bound.chain.signs[1:])):
            entry = ", ".join(str(position + 1) for position in comparison.positions)
            result.notes.append(at_point(scope.point, Message("in entry {0}, {1}", entry, fault) if entry else fault))
    elif result.verdict.passes:
        reference = Bound(claim, domain.reference)
        result.actual = None if domain.case.ranges else _values_text(reference)
        if not set(reference.chain.signs) <= {"==", "!="}:
            tight = domain.counterexample(lambda scope: not _is_attained(Bound(claim, scope)))
            result.attained = tight is not None
            if tight and tight.point:
                result.notes.append(Message("Attained at {0}.", point_text(tight.point)))
            result.slack = closed_form(domain, lambda scope: _slack(Bound(claim, scope))).text


def _values_text(bound: Bound) -> str:
    return plain(replace(bound.chain, children=tuple(expression_of(side, most=6) for side in bound.sides)))


def _fault(comparison: Comparison, *, is_located: bool) -> Message | None:
    """Why a comparison fails, or None if the values that are shown beside the verdict already say so."""
    left, relation, right = comparison.left, comparison.relation, comparison.right
    if isinstance(undefined := left if isinstance(left, Undefined) else right, Undefined):
        return Message("one side is undefined: {0}.", undefined)
    if is_vector(left) or is_vector(right):
        return Message("the two sides need the same number of entries, and at least one.")
    if relation != "==" and left == right:
        return Message("both sides are {0}.", value_text(left))
    return Message("it reads {0} {1} {2}.", value_text(left), relation, value_text(right)) if is_located else None


def _is_attained(bound: Bound) -> bool:
    return any(c.left == c.right for c in bound.comparisons() if c.relation in ("<=", ">="))


def _slack(bound: Bound) -> Scalar:
    def gap(comparison: Comparison) -> Scalar:
        left, right = scalars_of([comparison.left, comparison.right])
        low, high = (left, right) if "<" in comparison.relation else (right, left)
        if isinstance(low, Infinity) or isinstance(high, Infinity):
            return ZERO if low == high else INF
        return high - (low + ZERO)

    return min(gap(c) for c in bound.comparisons() if c.relation not in ("==", "!="))
