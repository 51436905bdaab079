"""The value of a term."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from verifier.exact import OverLimit, Undefined, Value, bulk, is_vector, limits, merged, picked, rows_where
from verifier.expressions.arithmetic import flattened, require_room, undefined_entries
from verifier.expressions.forms import Form, Misfit
from verifier.expressions.terms import Conditional, Entrywise, Reordered, Term
from verifier.expressions.tree import Unreadable

Chosen = Sequence[int] | None
"""The positions, counted row by row, of the entries that take a branch of `where`. None stands for all entries."""


def evaluate(term: Term) -> Value:
    """An `Undefined` is returned, not raised."""
    try:
        return work_out(term)
    except Undefined as undefined:
        return undefined.with_traceback(None)


def work_out(term: Term) -> Value:
    """Arithmetic that has no value raises `Undefined`, while the word `undefined` is a value like any other."""
    return _Evaluation().value(term, None)


@dataclass
class _Evaluation:
    work: int = 0
    """The total size in bits of the long values computed so far, which `limits.TYPED_WORK` bounds."""

    def value(self, term: Term, chosen: Chosen) -> Value:
        # A sum of many terms nests to the left, deeper than Python's stack would go.
        waiting = []
        while isinstance(term, Entrywise):
            waiting.append(term)
            term = term.operands[0]
        value = self._innermost(term, chosen)
        for outer in reversed(waiting):
            value = self._apply(outer, value, *(self.value(operand, chosen) for operand in outer.operands[1:]))
        return value

    def _innermost(self, term: Term, chosen: Chosen) -> Value:
        if isinstance(term, Conditional):
            return self._choice(term, chosen)
        if isinstance(term, Reordered):
            positions = term.positions if chosen is None else [term.positions[i] for i in chosen]
            entries = self.value(term.operands[0], positions)
            return in_shape(entries, term.form) if chosen is None else entries
        value = self._apply(term, *(self.value(operand, None) for operand in term.operands))
        return picked(flattened(value), chosen) if chosen is not None and is_vector(value) else value

    def _apply(self, term: Term, *operands: Value) -> Any:
        try:
            result = term.compute(*operands)
            if operands:
                bits, count = bulk(result)
                require_room(bits, count)
                self.work += bits * count if bits > limits.LONG_VALUE else 0
                limits.TYPED_WORK.check(self.work)
        except Misfit as misfit:
            raise Unreadable(misfit.message, term.start) from None
        except (ZeroDivisionError, OverLimit) as error:
            obstacle = error if isinstance(error, OverLimit) else Undefined("it divides by zero")
            # Where no name is involved, as in 1/0, the fault lies in the text itself, which is then unreadable.
            if term.node is None or term.node.names or isinstance(error, limits.TooClose):
                raise obstacle from None
            raise Unreadable(obstacle.message, term.node.start) from None
        return result

    def _choice(self, term: Conditional, chosen: Chosen) -> Value:
        test, *branches = term.operands
        if not is_vector(tested := self.value(test, chosen)):
            value = self.value(branches[0] if self._apply(term, tested)[0] else branches[1], chosen)
            return value if is_vector(value) or chosen is not None else in_shape(value, term.form)
        tests = flattened(tested)
        holes = undefined_entries(tests)
        decided = [i for i in range(len(tests)) if i not in holes] if holes else None
        parts: list[tuple[list[int], Value]] = [(list(holes), tuple(holes.values()))] if holes else []
        outcomes = self._apply(term, tests if decided is None else picked(tests, decided))
        for rows, branch in zip(rows_where(outcomes), branches, strict=True):
            if positions := _among(rows, decided):
                parts.append((positions, self.value(branch, _among(positions, chosen))))
        entries = merged(len(tests), parts)
        return in_shape(entries, term.form) if chosen is None else entries


def _among(positions: list[int], chosen: Chosen) -> list[int]:
    """Converts positions among the chosen entries to positions among all entries."""
    return positions if chosen is None else [chosen[i] for i in positions]


def in_shape(entries: Value, form: Form) -> Value:
    """Builds a value of this form from a flat list of its entries, or from one value that every entry has."""
    if not form.axes or isinstance(entries, Undefined):
        return entries
    lengths = [length for length in form.shape if length is not None]
    if len(lengths) < len(form.axes) and not is_vector(entries):
        raise Undefined("the other branch has no one length")
    shaped = entries if is_vector(entries) else (entries,) * math.prod(lengths)
    for length in reversed(lengths[1:]):
        shaped = tuple(shaped[start : start + length] for start in range(0, len(shaped), length or 1))
    return shaped
