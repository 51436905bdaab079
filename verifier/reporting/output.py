"""Writing files so that a failure leaves every one of them as it was."""

import os
import shutil
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from verifier.exact.interrupts import uninterrupted
from verifier.messages import Message
from verifier.reading.source import Source, SourceError


def write_folder(
    folder: Path, contents: Mapping[Path, bytes], sparing: Iterable[Path] = (), outdated: Iterable[Path] = ()
) -> None:
    """Write `contents`, whose paths are relative to the folder. No file may replace one of the inputs in `sparing`.

    The `outdated` files are removed, unless they are written again.
    """
    files = {folder / path: data for path, data in contents.items()}
    inputs = {path.resolve() for path in sparing}
    for path in files:
        if path.resolve() in inputs:
            raise SourceError(path, None, "is an input, and would be lost; choose another output")
    for parent in {path.parent for path in files}:
        try:
            parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise SourceError(parent, None, Message("cannot be written: {0}", error.strerror)) from None
    write_files(files, outdated=[path for path in outdated if path not in files])


def rewrite_files(files: Sequence[tuple[Source, bytes]]) -> None:
    """New contents for files that were read. Nothing is written if one of them has changed since."""
    write_files({source.path: data for source, data in files}, {source.path: source.data for source, _ in files})


def _require_unchanged(path: Path, as_read: bytes) -> None:
    if not path.is_file() or path.read_bytes() != as_read:
        raise SourceError(path, None, "has changed since it was read, so nothing was written; run this again")


def write_files(
    contents: Mapping[Path, bytes], as_read: Mapping[Path, bytes] | None = None, outdated: Sequence[Path] = ()
) -> None:
    """Each file is written in full beside its place, and only when all are ready are they moved in."""
    staged: dict[Path, Path] = {}
    try:
        for path, data in contents.items():
            target = path.resolve()  # through a link, so that the link stays one
            if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
                raise SourceError(path, None, "cannot be written: it is read-only, or not a plain file")
            staged[target] = draft = target.with_name(f".{target.name}.{os.getpid()}.tmp")
            draft.write_bytes(data)
            if target.exists():
                shutil.copymode(target, draft)
        for path, data in (as_read or {}).items():
            _require_unchanged(path, data)
        with uninterrupted():
            for path in outdated:  # first, since one may differ from a new name only in letter case
                path.unlink()
            for path, draft in staged.items():
                draft.replace(path)
    except OSError as error:
        raise SourceError(path, None, Message("cannot be written: {0}", error.strerror)) from None
    finally:
        for draft in staged.values():
            if draft.exists():
                draft.unlink()
