"""Rewriting the stale answers of a page or a case file. Every other byte stays."""

import json
import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from difflib import unified_diff
from pathlib import Path

from verifier.authoring import case_text
from verifier.authoring.calculations import Calculation, calculation_around
from verifier.authoring.restyling import Restyler, Setting
from verifier.authoring.typing_in import LeftToTheAuthor, typed_in
from verifier.checking.bounds import Comparison
from verifier.checking.domain import Domain
from verifier.checking.statements import resolved_answer
from verifier.checking.verdicts import Verdict
from verifier.exact import Undecided, Undefined, Value, is_vector
from verifier.explaining.cases import check_case
from verifier.explaining.results import Result
from verifier.expressions import Unreadable, expression_of, latex, plain, value_text
from verifier.messages import Message
from verifier.proofreading.documents import proofread_pages
from verifier.proofreading.findings import Relation
from verifier.reading.cases import Case, Claim, all_valid
from verifier.reading.discovery import cases_in, find_cases, page_of
from verifier.reading.marks import Mark
from verifier.reading.pages import Page
from verifier.reading.source import Source, SourceError
from verifier.reading.tree import Items, Place, Text, Tree, text_of
from verifier.reading.yaml_tree import comments_in
from verifier.resolving.answers import Link
from verifier.resolving.words import is_worded
from verifier.worksheet.quantities import Quantity

Results = list[tuple[Case, Result]]
Edits = list[tuple[Claim, list[tuple[Place, str]]]]
"""For each stale claim, the new text of some places."""


@dataclass
class Synced:
    """A page or a case file, with the files that it includes."""

    source: Source
    rewritten: Source
    changes: list[tuple[Claim, Claim]] = field(default_factory=list)
    """Each stale claim, and what it has become."""
    left: list[tuple[Claim, str]] = field(default_factory=list)
    """What is false and can be mended only by its author."""
    false_arithmetic: list[Relation] = field(default_factory=list)

    @property
    def files(self) -> list[tuple[Source, bytes]]:
        """The files that change, with their new contents."""
        pairs = [(old, self.rewritten.included[path].data) for path, old in self.source.included.items()]
        return [(old, data) for old, data in ((self.source, self.rewritten.data), *pairs) if data != old.data]

    def summary(self) -> Iterator[str]:
        for old, new in self.changes:
            yield f"{old.place}: {old.name}: {old.text.strip() or '(empty)'} → {new.text.strip()}"


def diff_of(source: Source, data: bytes) -> str:
    old, new = (version.decode().splitlines(keepends=True) for version in (source.data, data))
    lines = unified_diff(old, new, str(source.path), str(source.path))
    return "".join(line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in lines)


def sync_all(paths: Iterable[Path], *, skip_others: bool = False) -> tuple[list[Synced], list[SourceError]]:
    found = find_cases(paths, skip_others=skip_others)
    if errors := [case for case in found if isinstance(case, SourceError)]:
        return [], errors
    files = []
    with_claims = (case.place.source for case in found if isinstance(case, Case) and case.claims)
    sources = {
        source.path.resolve(): source for source in (s.page.document.source if s.page else s for s in with_claims)
    }
    if not sources and not skip_others:
        errors += [
            case.place.error("nothing to sync; it has no answers or marks") for case in found if isinstance(case, Case)
        ]
    for source in sources.values():
        try:
            files.append(synced(source))
        except SourceError as error:
            errors.append(error)
    return files, errors


def _false_relation(claim: Claim, rewritten: Result) -> str:
    """After rewriting, only a bound or a relation may still fail. Anything else stops the whole file."""
    if not _is_a_relation(rewritten):
        raise claim.place.error(f"{claim.name} cannot be rewritten in its style; change it by hand")
    what = claim.name if claim.is_bound else f"the relation in {rewritten.claim.text.strip()}"
    return f"{what} is {rewritten.verdict}"


def synced(source: Source) -> Synced:
    """The file as it should be. Each answer that is rewritten has been checked as true. Raises `SourceError`."""
    cases = list(cases_in(source))
    before, edits, left = _results(cases), Edits(), dict[Claim, str]()
    kept = _all_but_answers(source, cases)
    changing = {_calculation_of(result.claim) for _, result in before if _is_stale(result)} - {None}
    for case, result in before:
        # A number that still rounds alike may be too coarse for the new numbers of its calculation.
        if _is_stale(result) or (result.verdict is Verdict.ROUNDED and _calculation_of(result.claim) in changing):
            try:
                edits.append((result.claim, _edits(case, result)))
            except LeftToTheAuthor as reason:
                left[result.claim] = _why_it_stays(case, result, reason)
    rewritten, after = _rewritten_and_checked(source, edits, before, kept)
    failed = {old.claim for (_, old), (_, new) in zip(before, after, strict=True) if _is_stale(new)} - left.keys()
    if failed:
        misfit = LeftToTheAuthor("it cannot be rewritten in its style")
        left |= {stale.claim: _why_it_stays(case, stale, misfit) for case, stale in before if stale.claim in failed}
        rewritten, after = _rewritten_and_checked(
            source, [edit for edit in edits if edit[0] not in failed], before, kept
        )
    outcome = Synced(source, rewritten)
    if source.page:
        outcome.false_arithmetic = _false_arithmetic(source.page, page_of(rewritten))
    for (_, old), (_, new) in zip(before, after, strict=True):
        claim = old.claim
        if not new.verdict.passes:
            outcome.left.append((claim, left[claim] if claim in left else _false_relation(claim, new)))
        if claim.text != new.claim.text:
            outcome.changes.append((claim, new.claim))
    return outcome


def _false_arithmetic(old: Page, new: Page) -> list[Relation]:
    """What is wrong, and what has just become loose, as it does when an unmarked operand is slightly out of date."""

    def line_of(relation: Relation) -> tuple[Path, int]:
        return relation.place.source.path, relation.place.line

    proofreading = proofread_pages([new])
    loose = [] if new is old else proofreading.with_verdict("loose")
    were_loose = set(map(line_of, proofread_pages([old]).with_verdict("loose") if loose else ()))
    return [*proofreading.failures, *(relation for relation in loose if line_of(relation) not in were_loose)]


def _rewritten_and_checked(source: Source, edits: Edits, before: Results, kept: list[object]) -> tuple[Source, Results]:
    if not edits:
        return source, before
    cases = list(cases_in(rewritten := _edited(source, edits)))
    if _all_but_answers(rewritten, cases) != kept:
        raise _first_harmful(source, edits, kept).place.error(
            "rewriting this answer would change an input or lose a comment; change it by hand"
        )
    return rewritten, _results(cases)


def _calculation_of(claim: Claim) -> Calculation | None:
    return calculation_around(claim.document, claim.span) if isinstance(claim, Mark) else None


def _is_stale(result: Result) -> bool:
    return not result.verdict.passes and not _is_a_relation(result)


def _why_it_stays(case: Case, result: Result, reason: LeftToTheAuthor) -> str:
    claim, change = result.claim, "has changed"
    with suppress(Undecided):
        true = result.actual if case.ranges else claim.quantity_in(Domain(case).reference.sheet).value
        change = change if true is None else f"is {value_text(true, most=12)}"
    return f"{claim.name} {change}, but {' '.join(claim.text.split())} stays: {reason}"


def _is_a_relation(result: Result) -> bool:
    """Whether what may fail is a relation, whose meaning only its author can change."""
    return result.claim.is_bound or isinstance(result.decision.finding.part, Comparison)


def _edited(source: Source, edits: Edits) -> Source:
    def edited(file: Source) -> bytes:
        # A macro's mark may be met under several cases, but has one text.
        texts = {(p.start, p.end): text for _, places in edits for p, text in places if p.source is file}
        return file.edited((*span, text) for span, text in texts.items())

    included = {path: Source(file.path, edited(file)) for path, file in source.included.items()}
    return Source(source.path, edited(source), source.tables, included)


def _first_harmful(source: Source, edits: Edits, kept: list[object]) -> Claim:
    """The first claim whose rewriting changes more than answers, found by bisection."""

    def is_harmful(count: int) -> bool:
        edited = _edited(source, edits[: count + 1])
        return _all_but_answers(edited, cases_in(edited)) != kept

    return edits[bisect_left(range(len(edits) - 1), True, key=is_harmful)][0]


def _all_but_answers(source: Source, cases: Iterable[Case | SourceError]) -> list[object]:
    """What no rewriting may change: each case less its stated answers, what it claims them of, and every comment."""
    kept: list[object] = []
    for case in cases:
        if isinstance(case, SourceError):
            return [case]
        others = {key: value for key, value in case.tree.items() if key.casefold() != "stated"}
        kept += [others, [claim.name for claim in case.claims], comments_in(case.tree)]
    return [*kept, *(note.text for note in source.page.document.notes)] if source.page else kept


def _results(cases: Sequence[Case | SourceError]) -> Results:
    results = []
    for case in all_valid(cases):
        if case.claims:
            results += [(case, result) for result in check_case(case, diagnoses=False).results]
    return results


def _edits(case: Case, result: Result) -> list[tuple[Place, str]]:
    claim = result.claim
    if isinstance(claim, Mark) and claim.beside:
        raise LeftToTheAuthor(claim.advice_on_beside)
    if result.verdict is Verdict.UNDECIDED or (result.verdict is Verdict.UNREADABLE and claim.text.strip()):
        raise claim.place.error(f"{claim.name} is {result.verdict}: {' '.join(result.notes)}")
    scope = Domain(case).reference
    quantity = claim.quantity_in(scope.sheet)
    if case.ranges:
        if result.actual is None or (isinstance(result.actual, str) and not is_worded(quantity.value)):
            raise claim.place.error(f"{claim.name} has no one closed form over the range; see `verifier solve`")
        has_links = claim.text.strip() and not is_worded(quantity.value)
        return _closed_form(
            claim, result.actual, resolved_answer(claim.parsed, quantity, scope).links if has_links else []
        )
    try:
        return list(_tree_edits(claim.answer, quantity, Restyler(scope, Setting.of(claim)), claim))
    except (Unreadable, Undefined, Undecided) as obstacle:
        raise claim.place.error(f"{claim.name} cannot be rewritten: {obstacle}") from None


def _closed_form(claim: Claim, value: Value, links: Sequence[Link]) -> list[tuple[Place, str]]:
    """The edits for an answer in symbols. Its label stays."""
    if links[1:]:
        raise LeftToTheAuthor(Message("its working has to be redone"))
    old, tree = claim.text, expression_of(value)
    start, end = (links[0].node.start, links[0].node.end) if links else (0, len(old))
    if not isinstance(claim, Mark):
        return [_replacement(claim.answer, old[:start] + (latex if "\\" in old else plain)(tree) + old[end:], claim)]
    is_formula = claim.document.formula_at(claim.span[0] + start)
    text = latex(tree) if is_formula else f"${latex(tree)}$" if re.search(r"[*^_]", plain(tree)) else plain(tree)
    return typed_in(claim, old[:start] + text + old[end:])


def _tree_edits(tree: Tree, quantity: Quantity, restyler: Restyler, claim: Claim) -> Iterator[tuple[Place, str]]:
    value = quantity.value
    if isinstance(tree, Items) and is_vector(value) and len(tree) == len(value):
        for position, part in enumerate(tree):
            yield from _tree_edits(part, quantity.entry(position), restyler, claim)
    elif isinstance(tree, Text):
        if (text := restyler.answer(str(tree), quantity)) != tree and isinstance(claim, Mark):
            yield from typed_in(claim, text, is_worded=is_worded(value))
        elif text != tree:
            yield _replacement(tree, text, claim)
    elif is_worded(value):
        yield _unshared_place(tree, claim), case_text.flow(value)
    else:
        yield _replacement(tree, restyler.answer(text_of(tree), quantity), claim)


def _unshared_place(tree: Tree, claim: Claim) -> Place:
    if tree.place.start < claim.place.start or tree.place.source.text.startswith("&", tree.place.start):
        raise claim.place.error(f"{claim.name} shares its answer through a YAML anchor; write the answer out")
    return tree.place


def _replacement(tree: Tree, text: str, claim: Claim) -> tuple[Place, str]:
    place = _unshared_place(tree, claim)
    if place.source.path.suffix.lower() == ".json" and not re.fullmatch(r"-?\d+(\.\d+)?|true|false", text):
        return place, json.dumps(text, ensure_ascii=False)
    if place.style == "[" and text.startswith("["):
        return place, text
    if place.style == '"':
        return place, json.dumps(text, ensure_ascii=False)
    if place.style == "'":
        return place, case_text.quoted(text)
    line = place.source.text[place.source.text.rfind("\n", 0, place.start) + 1 : place.start]
    in_flow = line.count("[") + line.count("{") > line.count("]") + line.count("}")
    written = (
        text
        if text.startswith("[") and text.endswith("]") and "\\" not in text
        else case_text.scalar(text, in_flow=in_flow)
    )
    if place.style in ("|", ">"):
        header, _, body = place.source.text[place.start : place.end].partition("\n")
        return place, f"{header}\n{body.replace(body.strip(), ' '.join(text.split()), 1)}"
    return place, f" {written}" if line.endswith(":") else written
