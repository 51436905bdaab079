"""The verdict on a claim."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from verifier.checking.bounds import Bound, Comparison, by_entry
from verifier.checking.comparison import Pair, pairs, place_of_zeros, verdict_on
from verifier.checking.domain import Domain, Scope
from verifier.checking.statements import Statement, read_statement
from verifier.checking.verdicts import Verdict
from verifier.exact import Undecided, Undefined, is_vector
from verifier.expressions import Unreadable, evaluate
from verifier.expressions.arithmetic import numbers
from verifier.reading.cases import Claim
from verifier.resolving.entries import Entry, value_of


@dataclass(frozen=True)
class Finding:
    """The verdict on one part of a claim in one scope: an entry of a link of an answer, or a relation of a bound."""

    verdict: Verdict
    part: Pair | Comparison | Undefined | Undecided | Unreadable | None = None
    statement: Statement | None = None
    link: int = 0


@dataclass(frozen=True)
class Decision:
    """`scope` is where the claim fails, if it does, and `finding` is its worst part there, which is never `carried`."""

    finding: Finding
    scope: Scope | None = None

    @property
    def verdict(self) -> Verdict:
        return self.finding.verdict


def decide(claim: Claim, domain: Domain) -> Decision:
    """Raises `InputError` for an unknown name or a missing input."""
    seen: dict[Verdict, Finding] = {}

    def passes(scope: Scope) -> bool:
        finding = _worst(claim, scope)
        return seen.setdefault(finding.verdict, finding).verdict.passes

    domain.renew_budget()
    try:
        if (scope := domain.counterexample(passes)) is not None:
            domain.renew_budget()
            return Decision(_worst(claim, scope) if scope.point else next(iter(seen.values())), scope)
    except Unreadable as obstacle:
        return Decision(Finding(Verdict.UNREADABLE, obstacle))
    except Undecided as obstacle:
        return Decision(Finding(Verdict.UNDECIDED, obstacle))
    # The search covered the whole domain and every part passed, so `seen` holds only verdicts that pass.
    if claim.is_bound:
        return Decision(Finding(Verdict.PROVED))
    return Decision(Finding(Verdict.ROUNDED if Verdict.ROUNDED in seen else Verdict.EXACT))


def _worst(claim: Claim, scope: Scope) -> Finding:
    """A part that is false outweighs one that cannot be decided, which raises `Undecided`."""
    worst = Finding(Verdict.PROVED)
    for finding in findings(claim, scope):
        if finding.verdict is Verdict.WRONG:
            return finding
        worst = max(worst, finding, key=lambda found: found.verdict.severity)
    if isinstance(worst.part, Undecided):
        raise worst.part
    return worst


def findings(claim: Claim, scope: Scope) -> Iterator[Finding]:
    if claim.is_bound:
        yield from _judged(Bound(claim, scope).comparisons())
        return
    try:
        statement = read_statement(claim, scope)
    except Undefined as undefined:
        yield Finding(Verdict.WRONG, undefined)
        return
    for link, reading in enumerate(statement.readings):
        for pair in pairs(reading, statement.target(link)):
            try:
                yield Finding(_graded(pair, statement, link), pair, statement, link)
            except Undecided as obstacle:
                yield Finding(Verdict.UNDECIDED, obstacle)
    yield from _relations(statement)


def _relations(statement: Statement) -> Iterator[Finding]:
    """What an answer goes on to say, as in `8/12 < 0.7`."""
    left = statement.quantity.value
    for sign, side, start in statement.answer.relations:
        yield from _judged(by_entry(Comparison(left, sign, right := evaluate(side), start)))
        left = right


def _judged(comparisons: Iterable[Comparison]) -> Iterator[Finding]:
    for comparison in comparisons:
        try:
            yield Finding(Verdict.PROVED if comparison.holds() else Verdict.WRONG, comparison)
        except Undecided as obstacle:
            yield Finding(Verdict.UNDECIDED, obstacle)


def _graded(pair: Pair, statement: Statement, link: int) -> Verdict:
    """The verdict on one entry of a link. Working from roundings, as in `1 - 0.667 ≈ 0.33`, need not be exact.

    Such working passes if it rounds to the last link, or if the last link is false and so is the one to blame. Neither
    lets a false answer pass: the last link never counts as working, so it is always compared with the true value.
    """
    verdict = verdict_on(pair.stated, pair.actual)
    if verdict is Verdict.WRONG and place_of_zeros(pair) is not None:
        return Verdict.INEXACT
    is_working = isinstance(pair.stated, Entry) and pair.stated.unit is None
    if verdict is not Verdict.WRONG or not is_working or not statement.is_working_from_roundings(link):
        return verdict
    worked, last = value_of(statement.readings[link]), statement.readings[-1]
    is_spread, ends_in_a_spread = (statement.links[i].node.kind == "spread" for i in (link, -1))
    if is_spread == ends_in_a_spread:
        found = (end.stated for end in pairs(last, statement.target()) if end.positions == pair.positions)
        ends = [(stated, value_of(pair.stated)) for stated in found]
    elif statement.quantity.is_interval and is_vector(worked) and len(worked) == 2:
        centre, half = numbers(worked)
        converted = (centre - half, centre + half) if is_spread else statement.target(-1, worked)
        ends = [(end.stated, end.actual) for end in pairs(last, converted)]
    else:
        return verdict
    if any(isinstance(stated, Entry) and stated.claims_rounding for stated, _ in ends):
        is_last_false = any(
            verdict_on(end.stated, end.actual) is Verdict.WRONG for end in pairs(last, statement.target())
        )
        if is_last_false or all(verdict_on(stated, value).passes for stated, value in ends):
            return Verdict.ROUNDED
    return verdict
