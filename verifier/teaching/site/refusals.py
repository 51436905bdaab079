"""A refusal as a form shows it: beside its field, and with a button for each setting that would settle it."""

import re

from verifier.explaining.language import Words
from verifier.reading.source import SourceError
from verifier.teaching.site.engine import Data
from verifier.teaching.site.filled import FilledForm, read_field
from verifier.values.errors import InputError, MissingInput

_SECTIONS = ("given", "define", "stated")
"""The keys of a case whose entries each have a field."""
_SETTING = re.compile(r"`(\{file: .*?\})`")
"""A table as it would have to be given in a case file."""
_ADVICE_WITH_A_SETTING = re.compile(r"[;；][^;；`]*`\{file: .*")


def refusal_in(form: Data, error: InputError | SourceError, words: Words) -> Data:
    cause = error if isinstance(error, InputError) else error.cause or InputError(error.message)
    if isinstance(cause, MissingInput) and (lacking := _lacking_column(cause, form, words)):
        return lacking
    depth = 2 if cause.path[:1] and cause.path[0] in _SECTIONS else int(cause.path[:1] == ("digits",))
    field = ".".join(map(str, cause.path[:depth])) if len(cause.path) >= depth else ""
    if isinstance(error, SourceError):
        field = FilledForm(form).field_at(error.line) or field
    if isinstance(cause, MissingInput) and str(needed := cause.message.values[0]).isidentifier():
        field = f"given.{needed}"
    text = words(InputError(cause.message, *cause.path[depth:]).explanation.as_sentence())
    settings = [read_field(own) for own in _SETTING.findall(text)]
    text = _ADVICE_WITH_A_SETTING.sub("", text).replace("`", "")
    return {"error": as_chosen(text, form, words), "field": field, "settings": settings}


def _lacking_column(error: MissingInput, form: Data, words: Words) -> Data | None:
    table, _, column = str(error.message.values[0]).partition(".")
    if not (column and isinstance(form.get("inputs", {}).get(table), dict)):
        return None
    text = words(
        "No column of this table is chosen as {0}, which an answer needs.", words.term(f"role {column}") or column
    )
    return {"error": text, "field": f"given.{table}", "settings": []}


def as_chosen(text: str, form: Data, words: Words) -> str:
    """A table goes by the name of the file that was chosen, rather than by the one that it has beside the case."""
    for name, entered in form.get("inputs", {}).items():
        if isinstance(entered, dict):
            own = entered["name"] if entered.get("data") else words("The table")
            text = own.join(re.split(rf"(?i)\b{name}\.(?:csv|{re.escape(own.rpartition('.')[2])})\b", text))
    return text
