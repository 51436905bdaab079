"""The labels that an answer gives to itself or to its entries, as in `π0 = 0.3, π1 = 0.7`."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from verifier.expressions import Node
from verifier.expressions.spelling import Key, plain_label, plain_name
from verifier.expressions.tree import named

# A name that ends in an index, such as `pi_1`, `pi(1)` or `pi1`.
_INDEX = re.compile(r".*?[^\W\d_].*?(?:[_,]([^_,()]+)|[(\[]([^()\[\]|]+)[)\]]|(?<=[^\d_.])(\d+))")
# One word of a name, such as the `recall` or the `Dog` of `recallDog`.
_WORD = re.compile(r"[A-Z]?[a-z]+|\d+(?:\.\d+)?|[^\W\d_a-z]+(?![a-z])")
_MOST_WORDS = 12
"""Only this many words of a name are searched for a label, since each run of them is tried."""
_PLAIN_NAME = re.compile(r"(\w+:)*[^\W\d]\w*\u0302?(_.*)?")


@dataclass(frozen=True)
class Label:
    """A name before an equals sign, taken apart."""

    name: str
    keys: tuple[Key, ...]
    start: int
    whole: str
    """All of it, as the label of a class would be written."""
    index: str | None
    """The `1` of `π_1`, `π1`, `\\pi_{T,1}` or `π(1)`."""
    stem: str
    """The `pi_T` of `pi_T,1` or `pi_T(1)`."""
    words: tuple[tuple[str, ...], ...]
    """For each word of `dog_recall` or `recallDog`, the labels that may start there: also `hot_dog`, or the `dog` of
    `dogs` and `Rdog`."""
    is_raised: bool = False
    is_application: bool = False

    @classmethod
    def of(cls, text: str, start: int, *, is_raised: bool = False) -> "Label":
        name = plain_name(text := text.strip(" $"))
        index = (found := _INDEX.fullmatch(name)) and next(filter(None, found.groups()))
        stem = name[: name.rindex(index)].rstrip("_,([") if index else name
        return cls(name, named(text).keys, start, plain_label(text), index, stem, _words(plain_label(text)), is_raised)


def _words(text: str) -> tuple[tuple[str, ...], ...]:
    spans = [word.span() for word in _WORD.finditer(text)][:_MOST_WORDS]

    def readings(start: int, later: Sequence[tuple[int, int]]) -> Iterator[str]:
        for _, end in reversed(later):
            yield from (word := text[start:end], word.removesuffix("s"))
            if re.fullmatch("[A-Z][a-z]{3,}", word):
                yield word[1:]

    return tuple(tuple(dict.fromkeys(readings(start, spans[i:]))) for i, (start, _) in enumerate(spans))


def labels_of(side: Node) -> tuple[Label, ...]:
    """The labels of a side such as `a` or `(a, b)`. There are none unless the whole side could be a label."""
    if side.entries is not None:
        parts = list(map(labels_of, side.entries))
        return tuple(label for part in parts for label in part) if all(parts) else ()
    name = part = side.bare
    if part.kind == "application":
        return (replace(Label.of(part.text, part.start), name=part.keys[0].text, is_application=True),)
    if part.signs == ("@",) and part.children[1].kind == "number":
        name = part.children[0]  # NDCG@10
    if part.kind == "power" and part.children[0].text[:1].isupper() and not part.children[1].names:
        name = part.children[0]  # C^{-1}
    is_plain = _PLAIN_NAME.fullmatch(name.name) and not re.search(r"[+*/=-]", name.text.split("_{")[0])
    if name.kind != "name" or name.is_keyword or not is_plain:
        return ()
    return (Label.of(name.text, part.start, is_raised=name is not part),)
