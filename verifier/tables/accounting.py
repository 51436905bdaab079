"""What became of each column. One that could change the result is never passed over, or put to use, on a guess."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from difflib import get_close_matches

from verifier.messages import Message
from verifier.tables.table import Table
from verifier.values.errors import InputError
from verifier.values.labels import Labels

_WEIGHT = re.compile("weight|gewicht|权重|權重")
_MISSPELLING = 0.8
"""An unused column is queried if its name is at least this similar, by difflib's ratio, to that of a missing role."""


@dataclass(frozen=True)
class Account:
    """How a table was read. Columns go by the table's own headers."""

    file: str | None
    encoding: str | None
    sheet: str | None
    rows: int
    left_out: dict[str, int]
    """The rows that are no records, by reason: `title`, `footer`, `where`, or a `count` of 0."""
    used: Labels
    ignored: Labels


def _used_places(table: Table) -> set[int | None]:
    return {*map(table.places.get, (*table.used, *table.time_columns)), *table.filters}


def account_of(table: Table) -> Account:
    grid, origin = table.grid, table.origin
    used = _used_places(table)
    headers = grid.headers
    return Account(
        origin.file or None,
        origin.encoding,
        origin.sheet,
        len(table),
        grid.left_out,
        tuple(header for place, header in enumerate(headers) if place in used),
        tuple(header for place, header in enumerate(headers) if place not in used),
    )


def unused_columns(table: Table) -> Labels:
    used = {*_used_places(table), table.places.get("count"), *table.unnamed}
    return tuple(name for name, place in table.places.items() if place not in used)


def unnamed_columns(table: Table) -> Labels:
    return tuple(name for name, place in table.places.items() if place in table.unnamed and name not in table.used)


def other_columns(table: Table, *roles: str) -> Labels:
    """The columns that serve as features or candidates where none are named. A weight is never taken for one."""
    return tuple(
        name
        for name, place in table.places.items()
        if name not in (*roles, "count")
        and (name in table.named or (place not in table.filters | table.unnamed and not _WEIGHT.search(name)))
    )


def undecided_column(table: Table, name: str, doubt: str, role: str | None, also: Sequence[str] = ()) -> InputError:
    """A refusal that shows both ways to settle what a column is. `also` are to be ignored along with it."""
    origin, header, doubt = table.origin, table.header(name), Message(doubt)
    if origin.is_typed:
        advice = Message("call it {0}, or delete it", role) if role else Message("delete it")
        return table.fault(Message("{0}; {1}", doubt, advice), name)
    if name in table.named:
        return table.fault(Message("{0}; move it to `ignore`", doubt), name)
    ignoring = origin.settled_by(ignore=[header, *map(table.header, also)])
    if role is None:
        return table.fault(Message("{0}; to leave it alone, write {1}", doubt, ignoring), name)
    using = origin.settled_by(columns={role: header})
    return table.fault(Message("{0}; to use it write {1}, or to leave it alone, {2}", doubt, using, ignoring), name)


def require_known_columns(table: Table, roles: Collection[str], features: Collection[str] | None) -> None:
    """Refuse doubtful columns before a table is read. `features` is None if the problem takes only its roles."""
    if features and "count" in features:
        raise table.fault(
            "count repeats its row, so it cannot also be a feature; give the feature another name", "count"
        )
    absent = [role for role in roles if not table.has(role) and role != "p_"]
    for name in unused_columns(table):
        if name in roles or name in (features or ()) or (name.startswith("p_") and "p_" in roles):
            continue
        if close := get_close_matches(name, absent, n=1, cutoff=_MISSPELLING):
            raise undecided_column(
                table, name, Message("this column is not used (did you mean {0}?)", close[0]), close[0]
            )
        if _WEIGHT.search(name) and "weight" in absent:
            raise undecided_column(table, name, "this column is not used, but may hold the weights", "weight")
        if "inner" in name and "inner" in absent:
            raise undecided_column(table, name, "this column is not used, but may hold the inner folds", "inner")
        if table.origin.is_typed and features is None:
            raise table.fault(
                Message("unknown column; choose from {0}", ", ".join(roles).replace("p_", "p_CLASS")), name
            )


def require_accounted(table: Table, roles: Collection[str]) -> None:
    """Refuse columns that may weigh or count the rows, once a problem has read what it needs."""
    unused = unused_columns(table)
    if weights := [name for name in unused if _WEIGHT.search(name)]:
        raise undecided_column(
            table, weights[0], "this column may hold weights, which are not used here", None, weights[1:]
        )
    has_others = any(name not in roles for name in unused) or table.origin.options.ignore
    if has_others:
        require_named_count(table)


def require_weights_used(table: Table) -> None:
    """Refuse unused weights or counts in a table whose columns have no roles, once every formula has been read."""
    doubtful = [name for name in table.places if name not in table.used and (name == "count" or _WEIGHT.search(name))]
    if doubtful and not table.origin.is_typed and table.places[doubtful[0]] not in table.filters:
        raise undecided_column(
            table, doubtful[0], "no formula uses this column, but it may weigh the rows", None, doubtful[1:]
        )


def require_named_count(table: Table) -> None:
    """Beside columns that the problem does not know, `count` may as well be a count of anything."""
    if table.has("count") and "count" not in table.named and not table.origin.is_typed:
        raise undecided_column(table, "count", "this may say how often its row occurs, or be any other count", "count")
