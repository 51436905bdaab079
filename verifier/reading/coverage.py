"""What the marks of a page leave unchecked."""

from dataclasses import dataclass, field
from pathlib import Path

from verifier.messages import Message


@dataclass
class Coverage:
    """The coverage of one file. Each entry of `unmarked` and `advice` starts with its line number."""

    path: Path
    numbers: int = 0
    unmarked: list[tuple[int, str]] = field(default_factory=list)
    advice: list[tuple[int, Message]] = field(default_factory=list)
    unread: list[Message] = field(default_factory=list)
