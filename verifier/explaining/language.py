"""Messages in English or Chinese. A catalogue is a gettext PO file, and what it lacks stays in English."""

from functools import cache
from pathlib import Path

from verifier.messages import Explained, Message, OwnText


@cache
def catalogue(language: str) -> dict[str, str]:
    if language == "en":
        return {}
    import polib

    entries = polib.pofile(str(Path(__file__).with_name(f"{language}.po"))).translated_entries()
    return {f"{entry.msgctxt} {entry.msgid}" if entry.msgctxt else entry.msgid: entry.msgstr for entry in entries}


class Words:
    def __init__(self, language: str = "en") -> None:
        self.language, self._catalogue = language, catalogue(language)

    def __call__(self, key: str, *values: object) -> str:
        if isinstance(key, OwnText):
            return key.versions.get(self.language, str(key))
        message = Message(key, *values)
        if not self._catalogue:
            return str(message)
        text = self._catalogue.get(message.key, message.key)
        return text.format(*map(self._value, message.values)) if message.values else text

    def _value(self, value: object) -> object:
        return self.phrase(value) if isinstance(value, Message | Explained) else value

    def phrase(self, value: object) -> str:
        """A message or an error, translated. Other text is the user's own, and stays as it is."""
        value = value.explanation if isinstance(value, Explained) else value
        return self(value) if isinstance(value, Message) else str(value)

    @property
    def space(self) -> str:
        """What stands between two sentences."""
        return "" if self.language == "zh" else " "

    def term(self, key: str) -> str:
        """The translation of a key that has no English text of its own, or an empty string."""
        return self._catalogue.get(key, "")


ENGLISH = Words()
