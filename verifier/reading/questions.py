"""A case's own words: its title, its question, and the prompt and points of each stated answer."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from verifier.exact import ONE, Scalar
from verifier.messages import Message, OwnText
from verifier.values import kinds
from verifier.values.errors import InputError, at, nearest, refusal


@dataclass(frozen=True)
class ExercisePart:
    prompt: OwnText = field(default_factory=OwnText)
    points: Scalar = ONE
    unit: OwnText = field(default_factory=OwnText)


def read_about(raw: Any) -> dict[str, OwnText]:
    if isinstance(raw, str) or kinds.is_in_languages(raw):
        return {"about": kinds.own_text(raw)}
    return kinds.mapping_of(kinds.own_text)(raw) if raw else {}


def read_parts(raw: object, stated: Sequence[str], fill: Callable[[OwnText], OwnText]) -> dict[str, ExercisePart]:
    if raw != "" and not isinstance(raw, Mapping):
        raise refusal(raw, "lines such as `risk: {prompt: What is the risk?, points: 2}`")
    parts = {}
    for name, entry in raw.items() if isinstance(raw, Mapping) else ():
        with at(name):
            if name not in stated:
                raise InputError(Message("this is not among the stated answers; {0}", nearest(name, stated)))
            is_a_prompt = isinstance(entry, str) or kinds.is_in_languages(entry)
            keys = {"prompt": entry} if is_a_prompt else kinds.settings(entry, ("prompt", "points", "unit"))
            with at("points"):
                points = kinds.nonnegative(keys.get("points", 1))
            with at("unit"):
                unit = kinds.own_text(keys.get("unit", ""))
            parts[str(name)] = ExercisePart(fill(kinds.own_text(keys.get("prompt", ""))), points, unit)
    return parts


def texts_under(keys: Mapping[str, Any], *wanted: str) -> dict[tuple[str, ...], OwnText]:
    """The author's texts under some keys of a case, each by its path, with their placeholders still in them."""
    inner = {"parts": "prompt", "define": "means", "mistakes": "lesson"}
    found: dict[tuple[str, ...], OwnText] = {}
    for key in filter(keys.get, wanted):
        if key == "about":
            found |= {(key, name): text for name, text in read_about(keys[key]).items()}
        elif key not in inner:
            found[key,] = kinds.own_text(keys[key])
        for name, entry in keys[key].items() if key in inner else ():
            if key == "parts" and (isinstance(entry, str) or kinds.is_in_languages(entry)):
                found[key, name] = kinds.own_text(entry)
            elif isinstance(entry, Mapping):
                found |= {(key, name, k): kinds.own_text(entry[k]) for k in entry if k.casefold() == inner[key]}
    return found
