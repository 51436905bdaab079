"""Values as the text of a case file."""

import re
from collections.abc import Mapping
from fractions import Fraction

from verifier.exact import Value, is_vector
from verifier.exact.numbers.digits import decimal_places
from verifier.expressions import label_text, value_text
from verifier.messages import printable

_MOST_PLACES = 6
"""A number whose decimal has more places is written as a fraction."""
_INPUT_WIDTH, _KEY_WIDTH = 70, 100
"""A mapping that is wider than this, as an input or under another key, gets a line for each entry."""


def quoted(text: str) -> str:
    return "'" + printable(text).replace("'", "''") + "'"


def scalar(text: str, *, in_flow: bool) -> str:
    """The text, in quotes if YAML would read it as anything else."""
    special = r"^[\s\[\]{},#&*!|>'\"%@`?:]|^-(\s|$)|^$|:(\s|$)|\s#|\s$|[^ \S]"
    is_special = re.search(special, text) or (in_flow and re.search(r"[\[\]{},?]", text)) or printable(text) != text
    return quoted(text) if is_special else text


def flow(value: object, *, in_flow: bool = False) -> str:
    if isinstance(value, Mapping):
        entries = (f"{flow(key, in_flow=True)}: {flow(entry, in_flow=True)}" for key, entry in value.items())
        return f"{{{', '.join(entries)}}}"
    if is_vector(value):
        return f"[{', '.join(flow(entry, in_flow=True) for entry in value)}]"
    if isinstance(value, Fraction) and (decimal_places(value) or 0) <= _MOST_PLACES:
        return label_text(value)
    return scalar(value_text(value, bits=None), in_flow=in_flow)


def answer(value: Value) -> str:
    """An answer that checks as true."""
    is_list = is_vector(value) and (len(value) < 2 or isinstance(value[0], str) or is_vector(value[0]))
    return flow(value) if is_list else scalar(value_text(value), in_flow=False)


def input_lines(name: str, value: object) -> list[str]:
    """One entry of `given`. The columns of a table get a line each."""
    text = flow(value)
    if isinstance(value, Mapping) and len(text) > _INPUT_WIDTH:
        return [f"  {name}:", *(f"    {flow(key)}: {flow(entry)}" for key, entry in value.items())]
    return [f"  {name}: {text}"]


def key_text(key: str, value: object, indent: str = "") -> str:
    """One key of a case. The entries of a mapping get a line each, and a text keeps its lines."""
    head = f"{indent}{flow(key)}:"
    if isinstance(value, str) and "\n" in value.strip():
        lines = (f"{indent}  {printable(line)}".rstrip() + "\n" for line in value.strip().splitlines())
        return f"{head} |\n" + "".join(lines)
    if not (isinstance(value, Mapping) and value and (not indent or _needs_lines(value))):
        return f"{head} {flow(value)}\n"
    return f"{head}\n" + "".join(key_text(name, entry, indent + "  ") for name, entry in value.items())


def _needs_lines(value: object) -> bool:
    return len(flow(value)) >= _KEY_WIDTH or _has_lines(value)


def _has_lines(value: object) -> bool:
    return any(map(_has_lines, value.values())) if isinstance(value, Mapping) else "\n" in str(value).strip()


def case_text(problem: str, given: Mapping[str, object], stated: Mapping[str, str]) -> str:
    lines = [f"problem: {problem}"] if problem else []
    if given:
        lines.append("given:")
    lines += [line for name, value in given.items() for line in input_lines(name, value)]
    lines += ["stated:", *(f"  {scalar(name, in_flow=False)}: {text}" for name, text in stated.items())]
    return "\n".join(lines) + "\n"
