"""Refusing a column of predictions that does not hold classes."""

from fractions import Fraction

from verifier.exact import distinct
from verifier.expressions.labels import identity
from verifier.messages import Message
from verifier.tables import Table


def require_classes(table: Table, name: str) -> None:
    """Probabilities, or labels in another spelling than `actual`, would all count as wrong predictions."""
    actual, cells = set(map(identity, distinct(table.classes("actual")))), table.classes(name)
    predicted = {identity(text): text for text in distinct(cells)}
    is_foreign = actual.isdisjoint(predicted) and not {*actual, *predicted} <= {0, 1}
    for key, text in predicted.items():
        if is_foreign or (key not in actual and isinstance(key, Fraction) and key.denominator != 1):
            fault = Message("found {0}, but needs a class, spelt as in `actual`", text)
            raise table.fault(fault, name, cells.index(text))
