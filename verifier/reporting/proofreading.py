"""The report of `proofread`, for people and for machines."""

from collections import Counter
from collections.abc import Iterator

from click import style

from verifier.explaining.language import Words
from verifier.messages import Message, printable
from verifier.proofreading.findings import VERDICTS, Proofreading, Relation

_COLOURS = {"wrong": "red", "loose": "yellow"}
NAMES = {
    "exact": Message("exact"),
    "rounded": Message("rounded"),
    "loose": Message("loose"),
    "wrong": Message("wrong"),
    "unread": Message("unread"),
}


def lines(report: Proofreading, words: Words, *, verbose: bool = False) -> Iterator[str]:
    """What is wrong comes first, in the order of the text."""
    for relation in report.with_verdict("wrong", "loose"):
        yield from relation_lines(relation, words)
    others = [own for own in (*report.relations, *report.unread) if verbose and own.verdict not in _COLOURS]
    for relation in sorted(others, key=lambda own: (own.place.source.path, own.place.start)):
        yield from relation_lines(relation, words)
    counts = Counter(relation.verdict for relation in report.relations)
    parts = ", ".join(f"{counts[grade]:,} {words(NAMES[grade])}" for grade in VERDICTS if counts[grade])
    checked = f"{len(report.relations):,} ({parts})" if parts else "0"
    summary = words("Relations checked: {0}. Seen but unread: {1:,}.", checked, len(report.unread))
    yield summary + (f" {words('`--verbose` lists them.')}" if report.unread and not verbose else "")


def relation_lines(relation: Relation, words: Words) -> Iterator[str]:
    verdict = style(words(NAMES[relation.verdict]), fg=_COLOURS.get(relation.verdict))
    yield f"{printable(str(relation.place))}: {verdict}: {printable(relation.text)}"
    if relation.verdict in _COLOURS:
        yield "    " + printable(advice_on(relation, words))


def advice_on(relation: Relation, words: Words) -> str:
    is_news = relation.actual and not (relation.verdict == "loose" and relation.text.endswith(f" {relation.actual}"))
    value = [words("It comes to {0}.", relation.actual)] if is_news else []
    return words.space.join([*value, *([words(relation.message)] if relation.message else [])])


def relation_data(relation: Relation, words: Words) -> dict[str, object]:
    where = {"file": str(relation.place.source.path), "line": relation.place.line}
    if relation.verdict == "unread":
        return where | {"text": relation.text}
    return where | {
        "kind": relation.kind,
        "text": relation.text,
        "verdict": relation.verdict,
        "actual": relation.actual or None,
        "message": words(relation.message) if relation.message else None,
    }


def data(report: Proofreading, words: Words) -> dict[str, object]:
    return {
        "passed": report.passed,
        "relations": [relation_data(relation, words) for relation in report.relations],
        "unread": [relation_data(relation, words) for relation in report.unread],
        "unchecked": [{"file": str(path), "part": words(part)} for path, part in report.unchecked],
        "skipped": list(map(str, report.skipped)),
        "errors": [{"file": str(own.file), "line": own.line, "message": words(own.message)} for own in report.errors],
    }
