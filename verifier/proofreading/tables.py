"""Totals, averages, differences, F1 and percentages in tables. A column is held to a rule only on its own evidence."""

import re
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import permutations
from typing import NamedTuple

from verifier.exact import total
from verifier.messages import Message
from verifier.proofreading.amounts import Amount, compared, explained
from verifier.proofreading.cells import Cell, NumberGrid
from verifier.proofreading.findings import Found, Judgement

_UNIT = r"(?: ?[(\[][^()\[\]=]{1,12}[)\]])?"
_TOTAL = re.compile(rf"(?:(?:grand |row |column )?(?:totals?|sum)|[合总共]计|总数|总和){_UNIT}", re.IGNORECASE)
_MEAN = re.compile(rf"(?!.*(?:sq|weight|geo))(?:.*\b(?:avg|average)\b.*|mean|平均.?|均值){_UNIT}", re.IGNORECASE)
_CHANGE = re.compile(r"Δ|∆|\\Delta|\b(?:delta|diff(?:erence)?|gain|change|improvement)\b|差值|提升", re.IGNORECASE)
_F1 = re.compile(r"F[-_ ]?\{?1?\}?(?:[- ]?(?:score|measure))?(?: ?\(?%\)?)?", re.IGNORECASE)
_PRECISION = re.compile(r"(?:P|Prec\.?|Precision|精确率|准确率)(?: ?\(?%\)?)?", re.IGNORECASE)
_RECALL = re.compile(r"(?:R|Rec\.?|Recall|召回率)(?: ?\(?%\)?)?", re.IGNORECASE)
_MOST_OPERANDS, _MOST_PAIRED = 60, 8
"""A total or a mean is tried on at most so many cells, and a difference on the pairs among so many."""
_NEAR = Fraction(1, 20)
"""A cell that misses its rule by less than this share is more likely a slip than a sign of another rule."""


class _Rule(NamedTuple):
    kind: str
    name: str
    operands: Sequence[int]
    """The columns, or for a rule down the columns the rows."""
    compute: Callable[[Sequence[Amount]], Amount]


class _Trial(NamedTuple):
    cell: Cell
    amount: Amount
    judgement: Judgement

    @property
    def fits(self) -> bool:
        return self.judgement.verdict not in ("wrong", "unread")


def relations_in(grid: NumberGrid) -> Iterator[Found]:
    """A cell that fits its row is not blamed for a slip elsewhere in its column, nor the other way round."""
    found = list(_relations(grid))
    sound = {own.span for own in found if own.judgement.verdict in ("exact", "rounded")}
    # A summary of summaries is at the mercy of every other cell, so it is blamed only if no other is.
    corners = {
        cell.span
        for row, label in zip(grid.rows, grid.labels, strict=True)
        for cell, header in zip(row, grid.headers, strict=True)
        if _is_a_summary(label) and _is_a_summary(header)
    }
    if any(own.judgement.verdict == "wrong" and own.span not in corners for own in found):
        sound |= corners
    return (own for own in found if own.judgement.verdict in ("exact", "rounded") or own.span not in sound)


def _is_a_summary(head: str) -> bool:
    return bool(_TOTAL.fullmatch(head) or _MEAN.fullmatch(head) or _CHANGE.search(head))


def _relations(grid: NumberGrid) -> Iterator[Found]:
    for lines, heads in ((grid.rows, grid.headers), (grid.columns, grid.labels)):
        for target, head in enumerate(heads):
            rules = list(_rules(head, target, heads, lines))
            tried = [(rule, trials) for rule in rules if (trials := _trials(rule, target, lines))]
            if tried:
                yield from _findings(*max(tried, key=lambda own: sum(trial.fits for trial in own[1])))
    for column, header in zip(grid.columns, grid.headers, strict=True):
        yield from _shares(column, header, grid.labels)


def _rules(head: str, target: int, heads: Sequence[str], lines: Sequence[Sequence[Cell]]) -> Iterator[_Rule]:
    if not any(pattern.search(head) for pattern in (_TOTAL, _MEAN, _CHANGE, _F1)):
        return
    numeric = [i for i in range(len(heads)) if i != target and any(line[i].digits for line in lines)]
    before, after = [i for i in numeric if i < target][-_MOST_OPERANDS:], [i for i in numeric if i > target]
    runs = [
        *(before[i:] for i in range(len(before) - 1)),
        *(after[:i] for i in range(2, min(len(after), _MOST_OPERANDS) + 1)),
    ]
    # Another summary may stand between it and the data.
    data = [i for i in before if not _is_a_summary(heads[i])]
    runs += [data[i:] for i in range(len(data) - 1)] if data != before else []
    if _TOTAL.fullmatch(head):
        yield from (_Rule("total", Message("the total"), run, _sum) for run in runs)
    elif _MEAN.fullmatch(head):
        yield from (_Rule("average", Message("the mean"), run, _mean) for run in runs)
    elif _CHANGE.search(head):
        pairs = permutations([*before[-_MOST_PAIRED:], *after[:2]], 2)
        yield from (_Rule("difference", Message("the difference"), pair, _difference) for pair in pairs)
    elif _F1.fullmatch(head):
        for start in (target - 2, target + 1):
            pair = heads[max(start, 0) : start + 2]
            if len(pair) == 2 and any(map(_PRECISION.fullmatch, pair)) and any(map(_RECALL.fullmatch, pair)):
                yield _Rule("f1", Message("the harmonic mean"), (start, start + 1), _harmonic_mean)


def _sum(amounts: Sequence[Amount]) -> Amount:
    return Amount(*map(total, zip(*amounts, strict=True)))


def _mean(amounts: Sequence[Amount]) -> Amount:
    return _sum(amounts).times(Fraction(1, len(amounts)))


def _difference(amounts: Sequence[Amount]) -> Amount:
    first, second = amounts
    return Amount(first.value - second.value, first.low - second.high, first.high - second.low)


def _harmonic_mean(amounts: Sequence[Amount]) -> Amount:
    return Amount(*(2 * p * r / (p + r) if p > 0 < r else 0 * p for p, r in zip(*amounts, strict=True)))


def _trials(rule: _Rule, target: int, lines: Sequence[Sequence[Cell]]) -> list[_Trial]:
    trials = []
    for line in lines:
        amounts = [amount for i in rule.operands if (amount := line[i].amount)]
        if (stated := line[target].digits) and len(amounts) == len(rule.operands):
            judgement = compared(amount := rule.compute(amounts), stated)
            # In a row of totals, a value that lies among those above it is a pooled rate or a mean.
            is_among = min(own.value for own in amounts) <= stated.value <= max(own.value for own in amounts)
            # In a row of means, a count is often added up instead, as scikit-learn's support is.
            is_another_summary = (
                is_among if rule.compute is _sum else rule.compute is _mean and stated.value == _sum(amounts).value
            )
            if is_another_summary and judgement.verdict == "wrong":
                judgement = Judgement("unread")
            trials.append(_Trial(line[target], amount, judgement))
    return trials


def _findings(rule: _Rule, trials: Sequence[_Trial]) -> Iterator[Found]:
    # A fit counts as evidence only if it could hardly be chance, so it needs two digits.
    fits = sum(trial.fits and trial.cell.is_telling for trial in trials)
    misses = [trial for trial in trials if not trial.fits and trial.judgement.verdict != "unread"]
    are_near = all(abs(t.amount.value - t.cell.value) <= _NEAR * abs(t.cell.value) for t in misses)
    if misses and not ((fits >= 2 and fits > len(misses)) or (fits >= 3 and are_near) or rule.kind == "f1"):
        # The rule is too doubtful to accuse a cell. The cell is counted as unread if the rule is at all likely.
        for trial in misses if fits or rule.kind == "total" else ():
            yield Found(rule.kind, trial.cell.span, Judgement("unread"), trial.cell.described)
        return
    is_usual = fits >= 4 * len(misses)
    for cell, amount, judgement in trials:
        # A mean of F1 over classes or runs is at most the harmonic mean of the mean precision and recall.
        is_possible = cell.value < amount.value or not (fits or cell.value < amount.value * (1 + _NEAR))
        if judgement.verdict == "wrong" and rule.kind == "f1" and is_possible and not is_usual:
            judgement = Judgement("unread")
        message = judgement.message
        judgement = explained(judgement, amount.value, cell.digits, cell.text.replace("%", ""))
        if judgement.verdict == "wrong":
            evidence = Message(
                "It should be {0}. That rule fits {1} of these {2} cells.",
                rule.name,
                len(trials) - len(misses),
                len(trials),
            )
            message = Message("{0} {1}", evidence, judgement.message) if judgement.message else evidence
        yield Found(rule.kind, cell.span, judgement._replace(message=message), cell.described)


def _shares(column: Sequence[Cell], header: str, labels: Sequence[str]) -> Iterator[Found]:
    """Cells such as `12 (30%)`, as shares of their column or of a size in its header."""
    cells = [cell for cell, label in zip(column, labels, strict=True) if cell.share and not _TOTAL.fullmatch(label)]
    sizes = [
        total([cell.value for cell in cells]),
        *(Fraction(n.replace(",", "")) for n in re.findall(r"= ?(\d[\d,]{0,15})", header)),
    ]

    def trial(cell: Cell, size: Fraction) -> _Trial:
        share, own = 100 * cell.value / size, cell._replace(digits=cell.share)
        assert cell.share is not None
        return _Trial(own, amount := Amount(share, share, share), compared(amount, cell.share))

    if tried := [[trial(cell, Fraction(size)) for cell in cells] for size in sizes if size and cells[1:]]:  # type: ignore[arg-type]
        best = max(tried, key=lambda trials: sum(own.fits for own in trials))
        yield from _findings(_Rule("share", Message("the percentage"), (), _sum), best)
