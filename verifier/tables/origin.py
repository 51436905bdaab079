"""Where a table comes from, and what its user has said about it."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any, Self

from verifier.messages import Message, joined
from verifier.values import kinds
from verifier.values.errors import InputError, at
from verifier.values.labels import Labels, label


def _one_or_more(raw: object) -> Labels:
    return kinds.list_of(label, may_be_empty=True)(raw if kinds.is_list(raw) else [raw])


@dataclass(frozen=True)
class Options:
    """The keys beside `file`, and the keywords of `read_table`."""

    columns: Mapping[str, str] = field(default_factory=dict)
    where: Mapping[str, Labels] = field(default_factory=dict)
    ignore: Labels = ()
    encoding: str | None = None
    sheet: str | None = None
    header: int | None = None
    footer: int | None = None
    dates: str | None = None

    @classmethod
    def read(cls, raw: Mapping[str, object]) -> Self:
        settings = {}
        for key, value in raw.items():
            if value is not None and not (isinstance(value, Mapping) and not value):
                with at(key):
                    settings[key] = OPTIONS[key](value)
        return cls(**settings)


OPTIONS: dict[str, kinds.Reader[Any]] = {
    "columns": kinds.mapping_of(label),
    "where": kinds.mapping_of(_one_or_more),
    "ignore": _one_or_more,
    "encoding": label,
    "sheet": label,
    "header": kinds.integer(1),
    "footer": kinds.integer(0),
    "dates": kinds.Choice("dmy", "mdy", "ymd"),
}


@dataclass
class TableOrigin:
    """`file` is empty for a data frame, and for columns that are typed out."""

    file: str = ""
    options: Options = field(default_factory=Options)
    is_in_case: bool = False
    holds_answers: bool = False
    """Whether it is a class's table: its cells may say anything, and its options are those of `grade`."""
    is_typed: bool = False
    """Whether the columns were written out for this input alone, rather than saved or computed for any purpose."""
    encoding: str | None = None
    sheet: str | None = None

    def fault(self, message: str, row: int | None = None, column: str | None = None) -> InputError:
        places = [self.file, row is not None and Message("row {0}", row), column and Message("column {0}", column)]
        where = [place for place in places if place]
        return InputError(Message("{0}: {1}", joined("{0}, {1}", where), Message(message)) if where else message)

    def settled_by(self, **added: Any) -> str:
        """The input as it has to be written, with these options added to those that it has."""
        if self.holds_answers:
            return " ".join(f"`--{key} {value}`" for key, value in added.items())
        options = {option.name: getattr(self.options, option.name) for option in fields(Options)}
        for key, value in added.items():
            if key == "columns":
                options[key] = {**options[key], **value}
            elif key == "ignore":
                options[key] = [*options[key], *value]
            else:
                options[key] = value
        given = {key: value for key, value in options.items() if value or value == 0}
        if self.is_in_case:
            return f"`{_flow({'file': self.file, **given})}`"
        return f"`read_table({', '.join(['...', *(f'{key}={value!r}' for key, value in given.items())])})`"


def _flow(value: object) -> str:
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{_flow(key)}: {_flow(entry)}" for key, entry in value.items()) + "}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_flow, value))}]"
    return str(value) if re.fullmatch(r"[\w./][\w ./-]*", str(value)) else json.dumps(value, ensure_ascii=False)
