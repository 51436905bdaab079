"""An answer as labels. They may hold any character, so it is cut into pieces of text and is never a formula."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from verifier.expressions import Node
from verifier.expressions.spelling import plain_label
from verifier.expressions.tree import KEYWORDS, named
from verifier.reading.labels import Label
from verifier.reading.phrases import run_of_labels, without_lead
from verifier.reading.tree import Fields, Items, Tree


@dataclass(frozen=True)
class TypedLabels:
    """A label, or a list of them. `listed` are its entries if YAML has parted them already."""

    text: str
    listed: Sequence["TypedLabels"] | None = None
    is_set: bool = False

    @classmethod
    def of(cls, typed: Tree | str) -> "TypedLabels":
        if isinstance(typed, Items | Fields):
            return cls("", list(map(cls.of, typed)), isinstance(typed, Fields))
        return cls(str(typed), is_set=typed.startswith("{"))

    @cached_property
    def name(self) -> Node:
        """The text as a name, in case it names a quantity."""
        return named(self.text)

    @cached_property
    def label(self) -> Label:
        return Label.of(self.text, 0)

    @property
    def could_be_a_label_of_the_answer(self) -> bool:
        return self.text.isidentifier() and self.text.casefold() not in KEYWORDS

    @cached_property
    def inside(self) -> "TypedLabels":
        is_bracketed = self.text[:1] + self.text[-1:] in ("[]", "()", "{}", "（）", "【】")
        return TypedLabels(self.text[1:-1] if is_bracketed else self.text)

    @cached_property
    def lists(self) -> list["TypedLabels"]:
        """The inner lists, if the text is a list of lists."""
        return list(map(TypedLabels.of, re.findall(r"[\[({][^\[\]{}()]*[\]})]|[^,，\s][^,，]*", self.inside.text)))

    @cached_property
    def entries(self) -> list["TypedLabels"]:
        text = self.inside.text.strip()
        return (
            [TypedLabels(label.strip()) for label in re.split(r"[,，、]\s*|\n", text)] if text not in ("", "∅") else []
        )

    @cached_property
    def run(self) -> list[str]:
        """The labels that `A to F` stands for."""
        return run_of_labels(self.text) or []

    @property
    def letters(self) -> list[str]:
        """The labels that `ABCD` stands for, one for each character."""
        return list(self.text.replace(" ", ""))


@dataclass(frozen=True)
class WordedAnswer:
    whole: TypedLabels
    as_typed: Sequence[TypedLabels]
    """The sides of its equals signs."""
    without_latex: Sequence[TypedLabels]

    @classmethod
    def of(cls, typed: Tree | str) -> "WordedAnswer":
        if not isinstance(typed, str):
            return cls(whole := TypedLabels.of(typed), [whole], [whole])
        text = without_lead(typed).strip()
        sides = (
            [TypedLabels.of(side.strip()) for side in form.rstrip("。").split("=")]
            for form in (text, plain_label(text))
        )
        return cls(TypedLabels.of(text), *sides)
