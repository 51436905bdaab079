"""The names in a sheet of working. Their values are put into the text, which is then read like any arithmetic."""

import re
from contextlib import suppress
from fractions import Fraction

from verifier.exact import Undecided, Undefined
from verifier.exact.numbers.digits import is_long
from verifier.expressions import Unreadable, plain
from verifier.proofreading.amounts import amount_of
from verifier.proofreading.readings import readings_of
from verifier.proofreading.statements import TextChain
from verifier.proofreading.units import SI_UNIT, is_a_unit, with_units_set

NAME = re.compile(
    r"(?<![^\W\d])(?<!\d[.,])(?!(?<=\d)[eE][-+]?\d)[^\W\d²³](?:[^\W²³]|['\u0302\u0304])*(?:\([^()]*\)|\[[^\[\]]*\])?"
)
"""A name such as `x1`, `p̂` or `P(A)`. The `e5` of `1e5` is none."""
WORDS = re.compile(r"(?<![^\W\d])[^\W\d]\w+(?: [^\W\d]\w+)+")
"""A name such as `total cost`."""
_MEASURE = re.compile(rf"\s*(-?[\d.,]+) ({SI_UNIT}|g|h|L)\s*")
"""A number with a unit whose letters could be names, such as `5 m` or `9.8 m/s²`."""
CONSTANTS = {"π": "1π", "pi": "1π"}
"""The 1 is there since a side with no digit is not taken for arithmetic."""
NO_VALUE = "unknown"
"""It stands for a name whose value could not be worked out, and makes any side that holds it symbolic."""
FUNCTIONS = ("sqrt", "log", "log2", "log10", "ln", "exp", "min", "max", "sin", "cos", "tan", "pnorm", "qnorm")


def key_of(name: str) -> str:
    return "".join(name.split())


def with_values(chain: TextChain, values: dict[str, str], *, prefers_units: bool) -> TextChain:
    """If m has a value, `5 m` is five metres with `prefers_units`, and else a product."""

    def value(name: re.Match[str]) -> str:
        before, (head, bracket, rest) = name.string[: name.start()], name[0].partition("(")
        is_after_a_number = before.rstrip(" ")[-1:].isdigit()
        factors = _factors(head, values)
        # `3 nights` is a number with its unit, even if `nights` has a value.
        is_a_word = name[0][1:].isalpha() and len(factors) == 1 and before.endswith(" ") and head not in CONSTANTS
        if before.endswith("\\") or (is_after_a_number and head[1:] and (is_a_word or is_a_unit(head))):
            return name[0]
        if key_of(name[0]) in values:
            return f"({values[key_of(name[0])]})"
        # With a bracket it may be a product, or a function of other names.
        return ("".join(f"({values[own]})" for own in factors) or head) + bracket + NAME.sub(value, rest)

    def substituted(text: str) -> str:
        if (measure := _MEASURE.fullmatch(text)) and (
            prefers_units or not all(letter in values for letter in re.findall(r"[^\W\d]+", measure[2]))
        ):
            return rf"{measure[1]}\text{{{measure[2]}}}"
        text = WORDS.sub(lambda words: value(words) if key_of(words[0]) in values else words[0], text)
        return with_units_set(NAME.sub(value, text))

    return chain._replace(sides=[side._replace(text=substituted(side.text)) for side in chain.sides])


def _factors(word: str, values: dict[str, str]) -> list[str]:
    """The names of which it is the product, as `4ac` has two and `mcΔT` three. Empty unless each has a value."""
    if word in values or word in FUNCTIONS:
        return [word] if word in values else []
    factors = re.findall(r"Δ?[^\W\d]\d*", word)
    return factors if "".join(factors) == word and all(own in values for own in factors) else []


def value_as_text(text: str) -> str | None:
    """The value of some arithmetic, as text for later lines. An irrational value keeps its formula, to stay exact."""
    with suppress(Unreadable, Undefined, Undecided, ZeroDivisionError):
        if (readings := readings_of(text)) and readings.ways:
            tree = readings.ways[0].tree
            value, units = amount_of(tree).value, {readings.unit, *readings.inner_units} - {""}
            is_short = isinstance(value, Fraction) and not is_long(value)
            number = str(value) if is_short else f"({plain(tree)})"
            return None if len(units) > 1 else number + "".join(rf"\text{{{unit}}}" for unit in units)
    return None
