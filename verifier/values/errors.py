"""Errors that say which field is wrong, what was found there and what was needed."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from itertools import islice

from verifier.exact import OverLimit
from verifier.expressions import value_text
from verifier.messages import Explained, Message

Address = tuple[str | int, ...]
"""Names and keys from the outside in. An int is a position in a list, counted from 0."""

_SHOWN_ENTRIES, _SHOWN_LETTERS, _SHOWN_NAMES = 8, 80, 30
"""A message shows at most this many entries of a list, characters of a value, and names to choose from."""
_SEARCHED_NAMES, _SEARCHED_LETTERS = 10_000, 100
"""These bound the work of looking for a similar name."""


class InputError(Explained, ValueError):
    """Input that cannot be used. `path` leads to the field at fault."""

    def __init__(self, message: str, *path: str | int) -> None:
        super().__init__(message)
        self.path = path

    @property
    def explanation(self) -> Message:
        field = ""
        for part in self.path:
            if isinstance(part, int):
                field = Message("{0}, entry {1}", field, part + 1) if field else Message("entry {0}", part + 1)
            else:
                field = Message("{0}.{1}", field, part) if field else part
        return Message("{0}: {1}", field, self.message) if field else self.message


class MissingInput(InputError):
    """A quantity was asked for without an input that it needs."""

    def __init__(self, needed: str) -> None:
        super().__init__(Message("needs {0}, which is not given", needed))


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
        raise InputError(limit.message, *path) from None


def shown(value: object) -> str:
    """A user's value, short enough for a message."""
    text = Message("a mapping") if isinstance(value, dict) else value_text(value, most=_SHOWN_ENTRIES)
    return (text if len(text) <= _SHOWN_LETTERS else text[: _SHOWN_LETTERS - 3] + "...") or Message("nothing")


def refusal(value: object, needed: str, *path: str | int) -> InputError:
    return InputError(Message("found {0}, but needs {1}", shown(value), Message(needed)), *path)


def nearest(name: str, known: Iterable[str]) -> str:
    """The known name most like this one, as a question, or else a list of the known ones."""
    names = list(islice(known, _SEARCHED_NAMES))
    folded = {candidate.casefold(): candidate for candidate in names}
    if close := get_close_matches(name.casefold()[:_SEARCHED_LETTERS], folded, n=1):
        return Message("did you mean {0}?", folded[close[0]])
    if not names:
        return Message("there are none")
    listed = [*names[:_SHOWN_NAMES], "..."] if len(names) > _SHOWN_NAMES else names
    return Message("choose from {0}", ", ".join(listed))
