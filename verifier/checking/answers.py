"""The verdict on a stated answer."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field

from verifier.checking import diagnosis
from verifier.checking.carrying import Working
from verifier.checking.closed_forms import branches_text, closed_form
from verifier.checking.comparison import Pair, grade, pairs
from verifier.checking.domain import Domain, Scope, point_text
from verifier.checking.statements import Statement, read_statement
from verifier.checking.verdicts import Result, Verdict
from verifier.exact.extended import Infinity, Undefined
from verifier.exact.limits import Undecided
from verifier.exact.text import is_vector, value_text
from verifier.reading.answers import Entry, value_of
from verifier.reading.cases import Claim
from verifier.reading.grammar import Unreadable
from verifier.worksheet import MissingInput
from verifier.worksheet.names import Quantity, look_up


@dataclass
class Finding:
    """The worst part of an answer in one scope."""

    verdict: Verdict
    statement: Statement | None = None
    pair: Pair | None = None
    link: int = 0
    follows_from: list[str] = field(default_factory=list)
    obstacle: Undecided | Undefined | None = None


class AnswerChecker:
    def __init__(self, domain: Domain) -> None:
        self.domain = domain
        self._working = Working(domain.reference)

    def check(self, claim: Claim) -> Result:
        result = Result(claim, Verdict.UNDECIDED)
        try:
            self._decide(result)
        except Unreadable as obstacle:
            result.verdict, result.notes = Verdict.UNREADABLE, [str(obstacle)]
        except Undecided as obstacle:
            result.verdict, result.notes = Verdict.UNDECIDED, [str(obstacle)]
        with suppress(Undecided):
            branches = closed_form(self.domain, lambda scope: look_up(scope.sheet, claim.name).value)
            result.actual = branches_text(branches) if branches[0].condition else branches[0].value
        return result

    def _decide(self, result: Result) -> None:
        claim, seen = result.claim, {Verdict.EXACT}

        def passes(scope: Scope) -> bool:
            seen.add(verdict := self._finding(claim, scope, carry=False).verdict)
            return verdict.passes

        if (scope := self.domain.counterexample(passes)) is None:
            result.verdict = Verdict.ROUNDED if Verdict.ROUNDED in seen else Verdict.EXACT
            return
        if self.domain.case.ranges:
            with suppress(Undecided):
                scope = self.domain.counterexample(lambda s: self._finding(claim, s).verdict != Verdict.WRONG) or scope
            result.counterexample = scope.point
        finding = self._finding(claim, scope)
        result.verdict, result.follows_from = finding.verdict, finding.follows_from
        result.notes = list(_explanation(claim, finding, scope))
        if finding.verdict in (Verdict.WRONG, Verdict.CARRIED) and finding.statement:
            if not finding.statement.quantity.is_mistaken:
                result.mistakes = diagnosis.fitting_mistakes(claim, self.domain, is_explained=bool(result.follows_from))
            for name in result.mistakes:
                lesson = diagnosis.lesson(scope.case.kind, name, None if scope.point else scope.sheet)
                result.notes.append(f"{name}: {lesson}")

    def _finding(self, claim: Claim, scope: Scope, *, carry: bool = True) -> Finding:
        """Raises `Undecided` if nothing is worse than that."""
        try:
            statement = read_statement(claim, scope)
        except Undefined as undefined:
            return Finding(Verdict.WRONG, obstacle=undefined)
        working = self._working if scope is self.domain.reference else Working(scope)
        worst = Finding(Verdict.EXACT)
        for link, reading in enumerate(statement.readings):
            for pair in pairs(reading, statement.quantity.value):
                finding = Finding(Verdict.UNDECIDED, statement, pair, link)
                try:
                    finding.verdict = grade(pair.stated, pair.actual)
                except Undecided as obstacle:
                    finding.obstacle = obstacle
                if carry and finding.verdict is Verdict.WRONG:
                    finding.follows_from = working.explains(statement.quantity, pair)
                    finding.verdict = Verdict.CARRIED if finding.follows_from else Verdict.WRONG
                if finding.verdict is Verdict.WRONG:
                    return finding
                worst = max(worst, finding, key=lambda found: found.verdict.severity)
        if worst.obstacle:
            raise worst.obstacle
        return worst


def _explanation(claim: Claim, finding: Finding, scope: Scope) -> Iterator[str]:
    where = [f"At {point_text(scope.point)}"] if scope.point else []
    statement, pair = finding.statement, finding.pair
    if statement is None or pair is None:
        yield f"{', '.join([*where, 'the answer has no value'])}: {finding.obstacle}."
        return
    if len(statement.links) > 1:
        node = statement.links[finding.link].node
        where.append(f"in `{claim.text[node.start : node.end]}`")
    if mismatch := _mismatch(statement.quantity, pair, is_located=bool(where)):
        sentence = ", ".join([*where, mismatch])
        yield f"{sentence[0].upper() if where else sentence[0]}{sentence[1:]}."
    if finding.verdict is Verdict.INEXACT:
        number = pair.stated.node if isinstance(pair.stated, Entry) else None
        typed = claim.text[number.start : number.end] if number else claim.text
        yield f"A right rounding, typed as an equality. Write ~{typed}, or put `decimals: rounded` on the case."
    elif finding.verdict is Verdict.CARRIED:
        yield f"Follows from the stated {' and '.join(finding.follows_from)}."
    else:
        yield from diagnosis.slips(statement, pair)
        if isinstance(pair.actual, Undefined):
            yield f"It is undefined because {pair.actual}."
        elif isinstance(pair.actual, Infinity) and pair.actual.reason:
            yield f"It is infinite because {pair.actual.reason}."
        yield from evidence(statement.quantity.name, scope)


def _mismatch(quantity: Quantity, pair: Pair, *, is_located: bool) -> str:
    for position in pair.positions:
        quantity = quantity.entry(position)
    stated = value_of(pair.stated)
    if is_vector(pair.actual):
        count = len(stated) if is_vector(stated) else 1
        return f"{quantity.name} has {len(pair.actual)} entries, not {count}"
    if is_vector(stated) and not isinstance(pair.actual, Undefined):
        return f"{quantity.name} is one value, not {len(stated)}"
    if pair.positions or is_located:
        return f"{quantity.name} is {value_text(pair.actual)}, not {value_text(stated, most=8)}"
    return ""


def evidence(name: str, scope: Scope) -> Iterator[str]:
    """The findings behind a quantity, such as the leaks that make a split unclean."""
    for source in scope.sheet.evidence.get(name, ()):
        with suppress(MissingInput):
            findings = look_up(scope.sheet, source).value
            yield from findings[:5]
            if len(findings) > 5:
                yield f"... and {len(findings) - 5:,} more {source}, which `verifier solve --full` lists."
