"""Labels of classes, entities and strata: how they are read, and how they sort."""

import numbers
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction

from verifier.exact import rational
from verifier.expressions import label_text
from verifier.expressions.labels import appearance, identity, position_of
from verifier.messages import Message
from verifier.values.errors import InputError, nearest, refusal

Labels = tuple[str, ...]


def label(raw: object) -> str:
    if isinstance(raw, str) and "\ufffd" in raw:
        raise InputError(
            Message("found {0}, in which � stands for a character that was lost; save it again as UTF-8", raw)
        )
    if isinstance(raw, str) and appearance(raw):
        return str(raw).strip()
    if is_truth_value(raw):
        return str(raw).lower()
    if isinstance(raw, numbers.Real | Decimal):
        with suppress(ValueError):
            return label_text(rational(raw))
    raise refusal(raw, "a label")


def is_truth_value(raw: object) -> bool:
    return type(raw).__name__ == "bool"  # numpy's is no subclass of Python's


def in_order(labels: Iterable[str]) -> Labels:
    """The distinct labels: sorted as numbers if all are numbers, and else as text."""
    spellings: dict[Fraction | str, str] = {}
    for text in dict.fromkeys(labels):
        spellings.setdefault(identity(text), text)
    if all(isinstance(key, Fraction) for key in spellings):
        return tuple(label_text(key) for key in sorted(spellings))
    return tuple(sorted(spellings.values()))


def in_sorted_order(labels: Collection[str]) -> Labels:
    """Labels that are distinct already, sorted as `in_order` sorts."""
    are_numbers = all(isinstance(identity(text), Fraction) for text in labels)
    return tuple(sorted(labels, key=identity if are_numbers else None))


def not_among(text: str, labels: Sequence[str], what: str) -> Message:
    return Message("{0} is not among {1}; {2}", text, Message(what), nearest(text, labels))


def positive_place(positive: str, classes: Sequence[str]) -> int:
    """The position among the classes of the one that the input `positive` names."""
    if (place := position_of(positive, classes)) is None:
        raise InputError(not_among(positive, classes, "the classes"), "positive")
    return place


def positions(cells: Iterable[str], labels: Sequence[str]) -> dict[str, int | None]:
    """Where each distinct spelling stands among the labels."""
    known = {identity(text): i for i, text in enumerate(labels)}
    return {text: known.get(identity(text)) for text in dict.fromkeys(cells)}


def require_one_spelling(labels: Iterable[str]) -> None:
    """Entities `7` and `07`, or `a` and `A`, may be one or two. Either guess could hide a leak."""
    seen: dict[Fraction | int | str, str] = {}
    for text in dict.fromkeys(labels):
        key = int(text) if text.isdecimal() and len(text) < 100 else identity(text)
        if (first := seen.setdefault(key, text)) != text:
            raise InputError(
                Message("found both {0} and {1}; spell them alike if they are one, or rename one of them", first, text)
            )


def numbered(count: int, first: int = 1) -> Labels:
    return tuple(map(str, range(first, first + count)))
