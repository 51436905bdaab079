"""The words of a worked solution, in English or Chinese."""

import re
from functools import cache
from pathlib import Path

import yaml

from verifier.reporting.document import Line, Math
from verifier.reporting.notation import to_plain
from verifier.values.labels import Phrase


@cache
def catalogue(language: str) -> dict[str, str]:
    """English sentences to their translations."""
    if language == "en":
        return {}
    return dict(yaml.load(Path(__file__).with_name(f"{language}.yaml").read_bytes(), Loader=yaml.CBaseLoader))


class Words:
    def __init__(self, language: str) -> None:
        self.language = language

    def __call__(self, english: str, *details: object) -> str:
        text = catalogue(self.language).get(english, english)
        return text.format(*map(self.phrase, details)) if details else text

    def term(self, key: str) -> str:
        """A name that English does without."""
        return catalogue(self.language).get(key, "")

    def phrase(self, value: object) -> str:
        return self(value.template, *value.details) if isinstance(value, Phrase) else str(value)

    def with_math(self, english: str) -> Line:
        """One of our own sentences, with mathematics between dollar signs."""
        parts = re.split(r"\$", self(english))
        return [Math(part, to_plain(part)) if i % 2 else part for i, part in enumerate(parts)]
