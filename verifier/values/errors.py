"""Errors that say which field is wrong, what was found there and what was needed."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from itertools import islice

from verifier.exact.limits import OverLimit
from verifier.exact.text import value_text

Path = tuple[str | int, ...]
"""Names and keys from the outside in. An int is a position in a list, counted from 0."""


class InputError(ValueError):
    """Input that cannot be used. `path` leads to the field at fault."""

    def __init__(self, message: str, *path: str | int) -> None:
        super().__init__(message)
        self.message, self.path = message, path

    def __str__(self) -> str:
        field = "".join(f", entry {part + 1}" if isinstance(part, int) else f".{part}" for part in self.path)
        return f"{field.lstrip('., ')}: {self.message}" if field else self.message


class MissingInput(InputError):
    """A quantity was asked for without an input that it needs."""

    def __init__(self, needed: str) -> None:
        super().__init__(f"needs {needed}, which is not given")


class UnknownName(InputError):
    """A name that stands for no quantity, input or label."""


@contextmanager
def at(*path: str | int) -> Iterator[None]:
    """Place any input error raised inside at this field."""
    try:
        yield
    except InputError as error:
        error.path = (*path, *error.path)
        raise
    except OverLimit as limit:
        raise InputError(str(limit), *path) from None


def shown(value: object) -> str:
    """A user's value, short enough for a message."""
    text = "a mapping" if isinstance(value, dict) else value_text(value, most=8)
    return (text if len(text) <= 80 else text[:77] + "...") or "nothing"


def refusal(value: object, needed: str, *path: str | int) -> InputError:
    return InputError(f"found {shown(value)}, but needs {needed}", *path)


def nearest(name: str, known: Iterable[str]) -> str:
    """The known name most like this one, as a question, or else a list of the known ones."""
    names = list(islice(known, 10_000))
    folded = {candidate.casefold(): candidate for candidate in names}
    if close := get_close_matches(name.casefold()[:100], folded, n=1):
        return f"did you mean {folded[close[0]]}?"
    return f"choose from {', '.join(names[:30])}{', ...' if len(names) > 30 else ''}" if names else "there are none"
