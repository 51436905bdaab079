"""The bytes of a file as a grid of cells. The format is told from the content, not from the file's name."""

import gzip
import io
import json
import re
import zlib
from collections.abc import Collection, Iterator

from verifier.exact import limits
from verifier.messages import Message
from verifier.tables.delimited import read_delimited
from verifier.tables.frames import grid_of_frame
from verifier.tables.origin import TableOrigin
from verifier.tables.structure import Grid
from verifier.values.errors import InputError, shown

_ENCODINGS = ["utf-8", "gb2312", "windows-1252", "gb18030"]
_NO_TEXT = re.compile("[\x01-\x08\x0e-\x19\ud800-\udfff]")
_ASCII_SAMPLE = 10_000
"""In an ASCII file, only this many characters are searched for the control codes of `_NO_TEXT`."""


def read_file(data: bytes, wanted: Collection[str], origin: TableOrigin) -> Grid:
    if data.startswith(b"\x1f\x8b"):
        data = _unzipped(data, origin)
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        from verifier.tables.workbooks import read_workbook

        return read_workbook(data, wanted, origin)
    if origin.options.sheet:
        raise origin.fault("has no sheets, since it is no workbook")
    if data.startswith(b"PAR1") and data.endswith(b"PAR1"):
        return _read_parquet(data, origin)
    text = _decoded(data, origin)
    if re.match(r'\s*(\[\s*)?\{\s*"', text):
        return _read_json(text, origin)
    return read_delimited(text, wanted, origin)


def _unzipped(data: bytes, origin: TableOrigin) -> bytes:
    try:
        content = gzip.GzipFile(fileobj=io.BytesIO(data)).read(limits.TABLE_BYTES.most + 1)
    except (OSError, EOFError, zlib.error):
        raise origin.fault("is a gzip file that is damaged or cut short") from None
    limits.TABLE_BYTES.check(len(content))
    return content


def _decoded(data: bytes, origin: TableOrigin) -> str:
    if declared := origin.options.encoding:
        try:
            text, origin.encoding = data.decode(declared), declared
        except UnicodeDecodeError as error:
            row = data.count(b"\n", 0, error.start) + 1
            raise origin.fault(Message("is not {0} text, as `encoding` says it is", declared), row) from None
        except (LookupError, ValueError):
            raise origin.fault(
                Message("{0} is no encoding; write one such as utf-8, gbk or cp1252", declared)
            ) from None
    else:
        from bs4.dammit import UnicodeDammit

        decoding = UnicodeDammit(data, user_encodings=_ENCODINGS)
        text, origin.encoding = decoding.unicode_markup or "", decoding.original_encoding
        # Past these, the library would go on to ask whichever detector is installed, and then to replace characters.
        trusted = [mark] if (mark := decoding.detector.sniffed_encoding) else _ENCODINGS
        if data and (origin.encoding not in trusted or decoding.contains_replacement_characters):
            text = "\0"
    if "\0" in text or _NO_TEXT.search(text[:_ASCII_SAMPLE] if text.isascii() else text):
        raise origin.fault(
            Message(
                "is no table that can be read: it needs to be CSV, JSON Lines, Parquet or a workbook. If it is text, "
                "save it as UTF-8 or name its encoding, as in {0}",
                origin.settled_by(encoding="utf-16-le"),
            )
        )
    return text.lstrip("\ufeff").removesuffix("\x1a")  # DOS ended a file with Ctrl-Z


def _read_parquet(data: bytes, origin: TableOrigin) -> Grid:
    try:
        import pyarrow
        from pyarrow.parquet import ParquetFile
    except ImportError:
        raise origin.fault("is a Parquet file, which needs pyarrow: install the extra `parquet`") from None
    try:
        # Arrow's threads may let go of a buffer as Python exits, which aborts the process if the buffer is Python's.
        (copy := pyarrow.BufferOutputStream()).write(data)
        file = ParquetFile(pyarrow.BufferReader(copy.getvalue()))
        limits.TABLE_CELLS.check(file.metadata.num_rows * file.metadata.num_columns)
        return grid_of_frame(file.read())
    except pyarrow.ArrowNotImplementedError as error:
        raise origin.fault(Message("is a Parquet file that pyarrow cannot read: {0}", shown(str(error)))) from None
    except (pyarrow.ArrowException, OSError):
        raise origin.fault("is a Parquet file that is damaged") from None
    except InputError as error:
        raise origin.fault(error.explanation) from None


def _read_json(text: str, origin: TableOrigin) -> Grid:
    """One object on each line, or one list of objects. Numbers stay the text that they are written as."""
    records = dict(_json_records(text, origin))
    headers = list(dict.fromkeys(key for record in records.values() for key in record))
    limits.TABLE_CELLS.check(len(headers) * len(records))
    columns = [[_json_cell(record.get(key)) for record in records.values()] for key in headers]
    return Grid(headers, columns, list(records), is_text=True)


def _json_records(text: str, origin: TableOrigin) -> Iterator[tuple[int, dict[str, object]]]:
    decoder = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str, object_pairs_hook=unique_keys)
    is_list, number = text.lstrip().startswith("["), None
    try:
        for number, entry in enumerate(decoder.decode(text) if is_list else io.StringIO(text, newline=""), 1):
            if is_list or entry.strip():
                if not isinstance(record := entry if is_list else decoder.decode(entry), dict):
                    raise InputError("it is no object")
                yield number, record
    except (ValueError, RecursionError) as error:
        reason = error.msg if isinstance(error, json.JSONDecodeError) else error
        raise origin.fault(
            Message('needs one JSON object for each row, such as {{"score": 0.1}}: {0}', reason), number
        ) from None


def unique_keys(pairs: list[tuple[str, object]]) -> dict[str, object]:
    """A JSON object. Left to itself, the parser keeps the last of two values without a word."""
    if len(members := dict(pairs)) < len(pairs):
        seen: set[str] = set()
        for key, _ in pairs:
            if key in seen:
                raise InputError(Message("the key {0} appears twice", key))
            seen.add(key)
    return members


def _json_cell(value: object) -> str:
    """A list or an object has no one value, so like null it is refused if its column is used."""
    return str(value) if isinstance(value, str | bool) else ""
