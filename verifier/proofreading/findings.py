"""What proofreading finds."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple

from verifier.messages import Message
from verifier.reading.documents.model import Span
from verifier.reading.source import SourceError
from verifier.reading.tree import Place

RelationVerdict = Literal["exact", "rounded", "loose", "wrong", "unread"]
VERDICTS: tuple[RelationVerdict, ...] = ("exact", "rounded", "loose", "wrong", "unread")


class Judgement(NamedTuple):
    verdict: RelationVerdict
    actual: str = ""
    """The right value, in the style of the stated one."""
    message: str = ""


class Found(NamedTuple):
    """A relation at a span of a document's text. `end` is where the formula that holds it ends."""

    kind: str
    span: Span
    judgement: Judgement
    text: str = ""
    end: int = 0
    stated: int = 0
    """Where its right side starts, if it has one."""


@dataclass(frozen=True)
class Relation:
    place: Place
    kind: str
    text: str
    verdict: RelationVerdict
    actual: str
    message: str


@dataclass
class Proofreading:
    relations: list[Relation] = field(default_factory=list)
    unread: list[Relation] = field(default_factory=list)
    """Arithmetic that was seen, but could not be read whole."""
    errors: list[SourceError] = field(default_factory=list)
    is_strict: bool = False
    unchecked: list[tuple[Path, Message]] = field(default_factory=list)
    """What a reader of a file sees that is not in its text, such as an included file that is missing."""
    skipped: list[Path] = field(default_factory=list)
    """The files of a folder that are no documents."""

    def with_verdict(self, *verdicts: RelationVerdict) -> list[Relation]:
        """Those of the first verdict come first."""
        return [relation for verdict in verdicts for relation in self.relations if relation.verdict == verdict]

    @property
    def failures(self) -> list[Relation]:
        failing = ("wrong", "loose") if self.is_strict else ("wrong",)
        return [relation for relation in self.relations if relation.verdict in failing]

    @property
    def exit_status(self) -> int:
        return 2 if self.errors else int(bool(self.failures))

    @property
    def passed(self) -> bool:
        return self.exit_status == 0
