"""The placeholders in an author's text: `{n}` for an input as it was typed, and `{n * p}` for a formula's value."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from verifier.exact import Undecided, Undefined
from verifier.expressions import Unreadable, expression_of, parse_formula, plain
from verifier.expressions.printers import ARGUMENTS
from verifier.expressions.typeset import IN_WORDS, MATHEMATICS
from verifier.messages import Message, OwnText
from verifier.values import kinds
from verifier.values.errors import InputError
from verifier.worksheet.formulas import look_up
from verifier.worksheet.problem import AnyProblem

_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|\S")
_GROUP = re.compile(r"\{([^{}\\$]+)\}")
# The LaTeX commands whose argument is no placeholder even outside a formula, with their number of arguments.
_IN_PROSE = dict.fromkeys((r"\textbf", r"\textit", r"\emph", r"\texttt", r"\begin", r"\end"), 1)
_MOST_PLACES = 8
"""A computed value is shown as a decimal only if that has at most this many places."""


class Placeholder(NamedTuple):
    start: int
    end: int
    formula: str
    is_in_mathematics: bool


@lru_cache(maxsize=1024)
def placeholders_in(text: str) -> tuple[Placeholder, ...]:
    r"""Each brace group that holds a name, unless it is an argument in LaTeX, as that of `\hat{p}` is."""
    found, reached = list[Placeholder](), 0
    for formula in MATHEMATICS.finditer(text):
        found += _groups(text, reached, formula.start(), _IN_PROSE)
        found += _groups(text, *formula.span(), ARGUMENTS | _IN_PROSE)
        reached = formula.end()
    return (*found, *_groups(text, reached, len(text), _IN_PROSE))


def _groups(text: str, start: int, end: int, arguments: Mapping[str, int]) -> Iterator[Placeholder]:
    awaited, command, is_mathematics = 0, "", arguments is not _IN_PROSE
    around: list[tuple[int, str]] = []
    """For each open brace, what is awaited after it, and the command whose argument it opens."""
    for token in _TOKEN.finditer(text, start, end):
        if token[0] == "}":
            awaited, command = around.pop() if around else (0, "")
        elif token[0] == "{":
            if not awaited and (group := _GROUP.match(text, token.start())) and re.search(r"[^\W\d]", group[1]):
                is_in_words = any(enclosing in IN_WORDS for _, enclosing in around)
                yield Placeholder(*group.span(), group[1].strip(), is_mathematics and not is_in_words)
            around.append((max(awaited - 1, 0), command if awaited else ""))
            awaited = 0
        elif token[0] in arguments:
            awaited, command = arguments[token[0]], token[0]
        else:
            awaited = max(awaited - 1, 0)


def typed_text(raw: Any) -> str:
    if isinstance(raw, Mapping):
        return "; ".join(f"{key}: {typed_text(value)}" for key, value in raw.items())
    return f"({', '.join(map(typed_text, kinds.entries(raw)))})" if kinds.is_list(raw) else str(raw)


def has_decimals(text: str) -> bool:
    return bool(re.search(r"\.\d|\d%", text))


class Placeholders:
    """The values of placeholders for one set of inputs."""

    def __init__(self, kind: type[AnyProblem], inputs: Mapping[str, Any]) -> None:
        self.kind, self.inputs = kind, inputs

    @cached_property
    def sheet(self) -> AnyProblem:
        return self.kind(self.kind.inputs(self.inputs))

    def filled(self, text: OwnText) -> OwnText:
        """A placeholder with no value stays as it is. No verdict rests on it, and a sheet refuses it."""
        return text.rewritten(self._filled)

    def _filled(self, text: str) -> str:
        for placeholder in reversed(list(placeholders_in(text))):
            with suppress(InputError):
                if (shown := self.shown(placeholder)) is not None:
                    text = text[: placeholder.start] + _set_in(shown, placeholder, text) + text[placeholder.end :]
        return text

    def typed(self, formula: str) -> Any:
        """The input or the column of a typed table that it names, if it does."""
        found: Any = self.inputs
        for key in formula.split("."):
            found = found.get(key) if isinstance(found, Mapping) else None
        return found

    def shown(self, placeholder: Placeholder) -> str | None:
        """None if the braces are the author's own, as those of `{A, B}` and `${x}^2$` are. Raises `InputError`."""
        formula = placeholder.formula
        if (typed := self.typed(formula)) is not None:
            return typed_text(typed)
        try:
            if parse_formula(formula).kind == "vector":
                return None
            value = look_up(self.sheet, formula).value
        except (InputError, Unreadable, Undecided, Undefined) as error:
            is_a_set = "," in formula.partition("(")[0].partition("[")[0]
            if is_a_set or (placeholder.is_in_mathematics and len(formula) == 1):
                return None
            raise InputError(Message("{0} has no value: {1}", f"{{{formula}}}", error)) from None
        is_decimal = (
            has_decimals(typed_text(self.inputs) + formula) or "round" in formula or "/" not in typed_text(self.inputs)
        )
        return plain(expression_of(value, digits=6, places=_MOST_PLACES * is_decimal)).replace("~", "≈")


def _set_in(shown: str, placeholder: Placeholder, text: str) -> str:
    """A value as it goes into the text. In a formula it is one group, in brackets if a neighbour would split it."""
    is_in_formula = any(formula.start() < placeholder.start < formula.end() for formula in MATHEMATICS.finditer(text))
    shown = shown.replace("%", r"\%") if is_in_formula else shown
    if not placeholder.is_in_mathematics:
        return shown
    is_bound = re.match(r"\s*[!^]", text[placeholder.end :]) or re.search(r"[\d/]\s*$", text[: placeholder.start])
    return f"{{({shown})}}" if is_bound and re.search(r"^-|/", shown) and shown[0] != "(" else f"{{{shown}}}"
