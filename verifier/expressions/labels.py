"""When two spellings are one label."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import cached_property

from verifier.exact import ONE, ZERO, OverLimit
from verifier.exact.numbers.rationals import read_literal
from verifier.expressions.spelling import NARROW, plain_label

TRUTH = {"true": ONE, "false": ZERO, "wahr": ONE, "falsch": ZERO}
"""How spreadsheets and data frames write a column of ones and zeros."""

_INVISIBLE = re.compile("[\u00ad\u034f\u061c\u180e\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe00-\ufe0f\ufeff]")
_DOTTED = re.compile(r"\d+\.0*[1-9]\d*")
_TYPESET = str.maketrans("‐‑−’ʼ", "---''")


def appearance(text: str) -> str:
    """A key for texts that look alike, whatever their Unicode composition, spaces and invisible characters."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", _INVISIBLE.sub("", text)).translate(_TYPESET)
    return " ".join(text.split())


def folded(text: str) -> str:
    """The `appearance` without letter case or character width. Headers are matched by this key."""
    return (appearance(text) if text.isascii() else appearance(text).translate(NARROW)).casefold()


def identity(text: str) -> Fraction | str:
    """The key that all spellings of one label share: the value of `1` and `1.0`, the letters of `Flu` and `flu`."""
    if (letters := folded(text)) in TRUTH:
        return TRUTH[letters]
    try:
        number = read_literal(letters) if letters[:1] in "0123456789+-." else None
    except OverLimit:
        number = None
    return letters if number is None else number


def numbered_apart(labels: Iterable[str]) -> Callable[[str], Fraction | str] | None:
    """If the labels hold a pair such as the sections `1.1` and `1.10`, an `identity` that keeps the two apart."""
    decimals = {text for text in labels if "." in text and _DOTTED.fullmatch(text)}
    if len({text.rstrip("0") for text in decimals}) == len(decimals):
        return None
    return lambda text: text if _DOTTED.fullmatch(text) else identity(text)


def are_one_label(left: str, right: str) -> bool:
    key = numbered_apart((left, right)) or identity
    return key(left) == key(right)


def position_of(text: str, labels: Sequence[str]) -> int | None:
    wanted = identity(text)
    if text in labels:
        return labels.index(text)
    return next((i for i, candidate in enumerate(labels) if identity(candidate) == wanted), None)


class Vocabulary(frozenset[str]):
    """The labels of a case."""

    @cached_property
    def _by_identity(self) -> dict[Fraction | str, str]:
        return {identity(label): label for label in sorted(self)}

    def spelling_of(self, text: str) -> str:
        """`0.50` is the label `0.5`, unless both are labels."""
        return text if text in self else self._by_identity.get(identity(text), text)

    @cached_property
    def dressed(self) -> list[str]:
        """The labels that look like LaTeX themselves. An answer that holds one must not have its LaTeX stripped."""
        return [label for label in self if plain_label(label) != label]

    def holds(self, text: str) -> bool:
        """Whether the text is one of the labels, in any spelling."""
        return text in self or identity(text) in self._by_identity

    def spells(self, name: str) -> bool:
        """Like `holds`, but a single letter must match in case, so that `a = 1/2` does not mean an entity A."""
        return self.holds(name) if len(name) > 1 else name in self
