"""Files, and errors that point into them."""

import codecs
import re
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING

from verifier.exact import OverLimit, limits
from verifier.exact.limits import Limit
from verifier.messages import Explained, Message
from verifier.reading.notebooks import Notebook
from verifier.values.errors import InputError
from verifier.values.files import read_bytes

if TYPE_CHECKING:
    from verifier.reading.pages import Page


class SourceError(Explained, ValueError):
    """Bad input, at a line of a file. Its `cause`, if it has one, says the same about a field of the case."""

    def __init__(self, file: Path, line: int | None, message: str, cause: InputError | None = None) -> None:
        super().__init__(message)
        self.file, self.line, self.cause = file, line, cause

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
    included: "dict[Path, Source]" = field(default_factory=dict, repr=False, compare=False)
    """The files that a LaTeX page includes."""
    page: "Page | None" = field(default=None, repr=False, compare=False)
    """The page that this file belongs to, once that has been read."""

    @classmethod
    def open(cls, path: Path) -> "Source":
        return cls(path, file_bytes(path, limits.TABLE_BYTES if _is_notebook(path) else limits.CASE_BYTES))

    @cached_property
    def text(self) -> str:
        """The file's text, which for a notebook is that of its Markdown cells."""
        return self._notebook.text if self._notebook else self._whole_text

    @property
    def sections(self) -> list[tuple[int, int]]:
        """The parts of the text that Markdown reads apart."""
        return self._notebook.cells if self._notebook else [(0, len(self.text))]

    @property
    def has_outputs(self) -> bool:
        return bool(self._notebook and self._notebook.has_outputs)

    @cached_property
    def starts(self) -> list[int]:
        """Where each line starts in the text, and then where the text ends."""
        return [0, *(ending.end() for ending in re.finditer(r"\r\n|\r|\n", self.text)), len(self.text)]

    def line_of(self, offset: int) -> int:
        return bisect_right(self.starts, offset, hi=len(self.starts) - 1)

    @cached_property
    def _notebook(self) -> Notebook | None:
        text = self._whole_text
        try:
            notebook = Notebook(text) if _is_notebook(self.path) else None
            limits.CASE_BYTES.check(len(notebook.text) if notebook else 0)
        except (ValueError, AttributeError, RecursionError, OverLimit) as error:
            reason = error.message if isinstance(error, OverLimit) else getattr(error, "msg", error)
            raise SourceError(
                self.path, getattr(error, "lineno", None), Message("is no notebook that can be read: {0}", reason)
            ) from None
        return notebook

    def edited(self, edits: Iterable[tuple[int, int, str]]) -> bytes:
        """The file with new text between some offsets of `text`. Every other byte stays."""
        pieces, end = [], 0
        for first, last, new in sorted(
            self._notebook.in_file(edits) if self._notebook else edits, key=lambda edit: edit[0]
        ):
            pieces += [self._whole_text[end:first], new]
            end = last
        encoding = "utf-8-sig" if self.data.startswith(codecs.BOM_UTF8) else "utf-8"
        return "".join([*pieces, self._whole_text[end:]]).encode(encoding)

    @cached_property
    def _whole_text(self) -> str:
        try:
            return self.data.decode("utf-8-sig")
        except UnicodeDecodeError as error:
            line = self.data.count(b"\n", 0, error.start) + 1
            raise SourceError(self.path, line, "is not UTF-8 text; save it as UTF-8") from None

    @property
    def files(self) -> dict[Path, bytes]:
        """The bytes of this file, and of each table that was read for it."""
        return {self.path: self.data, **{self.path.parent / name: data for name, data in self.tables.items()}}

    def table_bytes(self, name: str) -> bytes:
        if name not in self.tables:
            self.tables[name] = read_bytes(self.path.parent / name, limits.TABLE_BYTES)
        return self.tables[name]


def _is_notebook(path: Path) -> bool:
    return path.suffix.lower() == ".ipynb"


def fingerprint(data: bytes) -> str:
    """A hash that is the same for a text with either line ending, since git may change them."""
    return sha256(_line_endings(data)[0]).hexdigest()


def has_fingerprint(data: bytes, stored: object) -> bool:
    """Some records have the hash of a text as it stood, whatever its line endings were."""
    return any(sha256(form).hexdigest() == stored for form in (*_line_endings(data), data))


def _line_endings(data: bytes) -> list[bytes]:
    """A text with LF and with CRLF. As for git, a file with a zero byte or a lone CR is binary, and has one form."""
    if b"\0" in data or data.count(b"\r") != data.count(b"\r\n"):
        return [data]
    return [with_lf := data.replace(b"\r\n", b"\n"), with_lf.replace(b"\n", b"\r\n")]
