"""Which inputs of an exercise are drawn anew, and from what: the key `vary`, or else what the sheet shows."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from typing import Any

from verifier.checking.domain import Domain
from verifier.exact import is_vector
from verifier.exact.numbers.digits import decimal_places, decimal_text
from verifier.exact.numbers.rationals import read_digits, read_literal
from verifier.messages import Message, OwnText
from verifier.reading.cases import located
from verifier.reading.phrases import NUMERALS
from verifier.reading.placeholders import placeholders_in
from verifier.reading.questions import texts_under
from verifier.reporting.showing import needed_inputs, shown_inputs
from verifier.tables import Table
from verifier.values.errors import at, refusal
from verifier.worksheet import Draw, Given, InputError, kinds

_WORDS = (
    *(word for word, number in NUMERALS.items() if word.isascii() and number > 1),
    "(?:thir|for|fif|six|seven|eigh|nine)ty|(?:hundred|thousand|[mb]illion|dozen|third|quarter|fifth|tenth)s?",
    "half|halve[sd]|twice|doubled?|tripled?|percent|per cent|fair",
)
# A number in an author's text, such as `1,200`, `5%`, `twice` or `三`.
_NUMBER = re.compile(
    rf"\d(?:[\d.,]*\d)?(?:\s*\\?[%％‰])?|\b(?:{'|'.join(_WORDS)})\b|[二两三四五六七八九十百千万亿半倍½¼¾]",
    re.IGNORECASE,
)
_ITEM = re.compile(r"^\s*\d+[.)] ", re.MULTILINE)
_TRIES = 50
"""An input that keeps its old value through this many draws is taken to be one that the problem cannot draw."""

InputDrawer = Callable[[Draw], object]


def number_in(text: OwnText) -> str | None:
    """The first number outside the text's placeholders, in digits or words, that other inputs might make untrue."""
    for version in text.versions.values():
        for placeholder in reversed(list(placeholders_in(version))):
            version = f"{version[: placeholder.start]} {version[placeholder.end :]}"
        if found := [number for number in _NUMBER.findall(_ITEM.sub("", version)) if number not in ("0", "1")]:
            return str(found[0])
    return None


class Drawing:
    """Raises `SourceError` if other inputs could leave the author's words untrue."""

    def __init__(self, domain: Domain, draw: Draw) -> None:
        self.case, self.given = domain.case, domain.reference.sheet.given
        self.is_listed = "vary" in self.case.keys
        self._sources: dict[tuple[str, str], InputDrawer] = {}
        """What the author has said that an input, or one of its columns, is drawn from."""
        shown = shown_inputs(self.case)
        with located(self.case.tree):
            if self.is_listed:
                with at("vary"):
                    self.names = self._read(self.case.keys["vary"])
                self._require_placeholders(shown)
            else:
                self.names = shown | set(needed_inputs(domain, shown))
                self._require_no_numbers()
            self.left_to_the_problem = self.names - {name for name, _ in self._sources}
            wanted = self.left_to_the_problem if self.is_listed else ()
            self._draw = replace(
                draw, wanted=frozenset(wanted), kept=frozenset(self.given.raw) - self.left_to_the_problem
            )
            self._require_drawable(set(wanted))

    def drawn(self) -> Given:
        """Raises `InputError` for a draw that makes no sense."""
        drawn = self.given.redrawn(self._draw) if self.left_to_the_problem else {}
        given = {
            name: _in_style(drawn[name], raw) if name in self.left_to_the_problem else raw
            for name, raw in self.given.raw.items()
        }
        for (name, column), source in self._sources.items():
            given[name] = {**given[name], column: source(self._draw)} if column else source(self._draw)
        return given

    def _read(self, raw: object) -> set[str]:
        """Note the source of each input or column that `vary` lists, and give the names of those inputs."""
        olds: dict[str, tuple[str, str, Any]] = {name: (name, "", old) for name, old in self.given.raw.items()}
        for name, table in self.given.raw.items():
            olds |= {f"{name}.{key}": (name, key, table[key]) for key in table} if isinstance(table, Mapping) else {}
        if not (entries := kinds.settings(raw, olds, "input")):
            raise refusal(raw, "the inputs to draw, as in {n: 20..90}")
        for key, entry in entries.items():
            name, column, old = olds[key]
            with at(key):
                if column or str(entry).casefold() != "any":
                    self._sources[name, column] = _source(entry, old)
        return {olds[key][0] for key in entries}

    def _require_drawable(self, names: set[str]) -> None:
        for _ in range(_TRIES if names else 0):
            with suppress(InputError):
                given = self.drawn()
                names = {name for name in names if given[name] == self.given.raw[name]}
        if names:
            raise InputError("the problem has no way to draw this; list its values", "vary", min(names))

    def _numbers(self, *keys: str) -> Iterator[tuple[tuple[str, ...], str]]:
        for path, text in texts_under(self.case.keys, *keys).items():
            if number := number_in(text):
                yield path, number

    def _require_no_numbers(self) -> None:
        for path, number in self._numbers("question", "parts", "define", "mistakes"):
            advice = Message(
                "write each input as a placeholder such as {0}, and list those to draw under `vary`", "{n}"
            )
            raise InputError(Message("{0} might not hold for other inputs; {1}", number, advice), *path)

    def _require_placeholders(self, shown: set[str]) -> None:
        """A number in the question may be the old value of an input that has no placeholder."""
        hidden = [name for name in sorted(self.names - shown) if not isinstance(self.given.known[name], Table)]
        for path, number in self._numbers("question", "parts") if hidden else ():
            reason = Message(
                "{0} is drawn anew, but {1} would stay; show the input as {2}", hidden[0], number, f"{{{hidden[0]}}}"
            )
            raise InputError(reason, *path)


def _source(raw: Any, old: Any) -> InputDrawer:
    """A list of choices, or a range. For a vector or a matrix, a range is that of each entry."""
    if kinds.is_list(raw) and len(raw):
        if kinds.is_list(old) and not kinds.is_list(raw[0]):
            return lambda draw: _each(old, lambda: draw.choice(*raw))
        return lambda draw: draw.choice(*raw)
    ends = dict(zip(("from", "to"), raw.split(".."), strict=False)) if isinstance(raw, str) else raw
    if (
        not isinstance(ends, Mapping)
        or not {"from", "to"} <= (keys := kinds.settings(ends, ("from", "to", "step"))).keys()
    ):
        raise refusal(raw, "a range such as 20..90 or {from: 1%, to: 5%, step: 0.5%}, a list of choices, or any")
    texts = [str(keys[key]).strip() for key in ("from", "to")]
    (low, high), units = map(_literal, texts), [digits.unit for text in texts if (digits := read_digits(text))]
    if "step" not in keys and len(units) < 2:
        raise InputError("a range of fractions needs a step, as in {from: 1/6, to: 5/6, step: 1/6}")
    step = _literal(str(keys["step"])) if "step" in keys else min(units)
    if step <= 0 or low > high:
        raise InputError("a range goes upwards, by a step above 0")
    style = max(texts, key=lambda text: ("%" in text, "/" in text))
    return lambda draw: _each(old, lambda: _in_style(low + step * draw.integer(0, int((high - low) / step)), style))


def _literal(text: str) -> Fraction:
    if (value := read_literal(text)) is None:
        raise refusal(text, "a number")
    return value


def _each(old: Any, draw: Callable[[], object]) -> object:
    if isinstance(old, Mapping):
        return {key: _each(entry, draw) for key, entry in old.items()}
    return [_each(entry, draw) for entry in old] if kinds.is_list(old) else draw()


def _in_style(value: Any, typed: Any) -> Any:
    """The value written as the old input was: as a percentage, a fraction or a decimal."""
    if isinstance(value, Mapping) and isinstance(typed, Mapping):
        return {key: _in_style(entry, typed.get(key)) for key, entry in value.items()}
    if is_vector(value):
        olds = typed if kinds.is_list(typed) and len(typed) == len(value) else [None] * len(value)
        return list(map(_in_style, value, olds))
    if not isinstance(value, Fraction | int) or isinstance(value, bool):
        return value
    text, value = str(typed), Fraction(value)
    sign, scale = ("%", 100) if text.endswith("%") else ("", 1)
    if "/" in text or (places := decimal_places(value * scale)) is None:
        return str(value)
    shown = len(re.findall(r"\d", text.partition(".")[2])) if "e" not in text else 0
    return decimal_text(value * scale, max(places, shown)) + sign
