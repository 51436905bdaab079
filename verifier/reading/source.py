"""Files, and errors that point into them."""

from dataclasses import dataclass, field
from functools import cached_property
from hashlib import sha256
from pathlib import Path

from verifier.exact import limits
from verifier.exact.limits import Limit
from verifier.messages import Explained, Message
from verifier.values.errors import InputError
from verifier.values.files import read_bytes


class SourceError(Explained, ValueError):
    """Bad input, at a line of a file."""

    def __init__(self, file: Path, line: int | None, message: str) -> None:
        super().__init__(message)
        self.file, self.line = file, line

    @property
    def explanation(self) -> Message:
        return Message("{0}: {1}", f"{self.file}:{self.line}" if self.line else self.file, self.message)


def file_bytes(path: Path, limit: Limit) -> bytes:
    try:
        return read_bytes(path, limit)
    except InputError as error:
        raise SourceError(path, None, error.message) from None


@dataclass
class Source:
    """A case file or page, and the tables that were read for it."""

    path: Path
    data: bytes = field(repr=False)
    tables: dict[str, bytes] = field(default_factory=dict, repr=False)

    @classmethod
    def open(cls, path: Path) -> "Source":
        return cls(path, file_bytes(path, limits.CASE_BYTES))

    @cached_property
    def text(self) -> str:
        try:
            return self.data.decode("utf-8-sig")
        except UnicodeDecodeError as error:
            line = self.data.count(b"\n", 0, error.start) + 1
            raise SourceError(self.path, line, "is not UTF-8 text; save it as UTF-8") from None

    @property
    def files(self) -> dict[Path, bytes]:
        """Itself, and each table that was read for it."""
        return {self.path: self.data, **{self.path.parent / name: data for name, data in self.tables.items()}}

    def table_bytes(self, name: str) -> bytes:
        if name not in self.tables:
            self.tables[name] = read_bytes(self.path.parent / name, limits.TABLE_BYTES)
        return self.tables[name]


def fingerprint(data: bytes) -> str:
    return sha256(data).hexdigest()
