"""Which column of a class's table answers which part. A header has to say so; no column is taken by its position."""

import re
import shlex
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

from verifier.expressions.labels import folded
from verifier.messages import Message
from verifier.reading.phrases import NUMERALS
from verifier.values.errors import InputError, nearest

STUDENT_HEADERS = [
    ("student",),
    ("first name", "last name"),
    ("first name", "surname"),
    *((header,) for header in ("name", "姓名", "email address", "email", "username", "id number", "学号")),
]
"""What may say whose a row is, the best first."""

_OF_A_PLATFORM = {
    *("timestamp", "score", "total score", "id", "start time", "completion time", "last modified time", "total points"),
    *("quiz feedback", "grade posted time", "state", "status", "started on", "started", "completed", "time taken"),
    *("duration", "institution", "department", "grade"),
    *(header for headers in STUDENT_HEADERS for header in headers),
}
"""What Moodle, Google Forms and Microsoft Forms add to the answers."""
_BESIDE_AN_ANSWER = re.compile(
    r"(?:points|feedback) - .*|.* \[(?:score|feedback)\]|right answer \d+|grade/[\d.,]+", re.DOTALL
)
_WORTH = r"(?:[(\[][\d.]+ ?(?:points?|pts?|marks?|分)[)\]])?"
_ONLY_A_NUMBER = re.compile(
    rf"(?:q|question|response|answer|part|problem|第|题目?|问题)?[ .]*\(?(\d{{1,3}}|[一二三四五六七八九十]{{1,3}})"
    rf"[).:]? ?(?:小?[题问])? ?{_WORTH}"
)
_SHORTEST_WORD = 3
"""A shorter name, such as `a` or `n`, stands in many a sentence, so it has to be the whole header."""


class Columns:
    """A role is `variant` or the name of a part. Each column goes by its place among the `headers`."""

    def __init__(
        self, headers: Sequence[str], prompts: Mapping[str, set[str]], chosen: Mapping[str, str], ignored: Sequence[str]
    ) -> None:
        self.headers, self._prompts = headers, prompts
        roles, parts = ["student", *prompts], [name for name in prompts if name != "variant"]
        self.of_role = {
            roles[_place(role, roles, Message("is no part of the key"))]: _place(
                header, headers, Message("is no column of the table")
            )
            for role, header in chosen.items()
        }
        self.of_points = {
            parts[_place(own[1], parts, Message("is no part of the key"), f"{header}: ")]: place
            for place, header in enumerate(headers)
            if (own := re.fullmatch(r"points for (.+)", header, re.IGNORECASE))
            and header not in chosen.values()
            and header not in ignored
        }
        """The columns in which the teacher gives points by hand."""
        self._taken = {
            *self.of_points.values(),
            *self.of_role.values(),
            *(place for place, own in enumerate(headers) if folded(own) in map(folded, ignored)),
        }
        self._is_an_export = sum(folded(header) in _OF_A_PLATFORM for header in headers) > 1
        self._free = [
            place for place in range(len(headers)) if place not in self._taken and not self._is_no_answer(place)
        ]
        self._named = {place: self._roles_in(headers[place]) for place in self._free}

    def _is_no_answer(self, place: int) -> bool:
        header, others = folded(self.headers[place]), set(map(folded, self.headers))
        is_moodles_question = header.startswith("question ") and header.replace("question", "response") in others
        is_the_platforms = header in _OF_A_PLATFORM and (self._is_an_export or self.headers[place] not in self._prompts)
        return is_moodles_question or is_the_platforms or bool(_BESIDE_AN_ANSWER.fullmatch(header))

    def _roles_in(self, header: str) -> list[str]:
        """Of two names or prompts, one of which is a piece of the other, the header holds only the longer."""
        bare = re.sub(rf"^\W*(?:Q?\d+[).:] *)?| *{_WORTH}$", "", header)
        if exact := [r for r in self._prompts if r in (header, bare)] or [
            r for r in self._prompts if folded(r) == folded(bare)
        ]:
            return exact
        held = {
            role: max(found, key=len)
            for role, texts in self._prompts.items()
            if (found := [_letters(own) for own in texts if _holds(header, own)])
        }
        held = held or {role: _letters(role) for role in self._prompts if _holds(header, role)}
        return [role for role, own in held.items() if not any(own != other and own in other for other in held.values())]

    def place_of(self, role: str, number: int | None = None) -> int | None:
        """`number` is that of a part on its sheet. Raises `InputError` if two columns could be meant."""
        if role in self.of_role:
            return self.of_role[role]
        places = [
            place
            for place, roles in self._named.items()
            if roles == [role]
            or (number and not roles and self._number_at(place) == number and self._numbers_are_the_sheets)
        ]
        if len(places) > 1:
            both = ", ".join(self.headers[place] for place in places)
            raise InputError(
                Message(
                    "the columns {0} could each be {1}; choose one, as in {2}",
                    both,
                    role,
                    self._option(role, places[0]),
                )
            )
        return places[0] if places else None

    def _number_at(self, place: int) -> int | None:
        found = _ONLY_A_NUMBER.fullmatch(folded(self.headers[place]))
        return (int(found[1]) if found[1].isdecimal() else NUMERALS.get(found[1])) if found else None

    @cached_property
    def _numbers_are_the_sheets(self) -> bool:
        """They are not if the form has numbered questions of its own, such as one for the variant."""
        of_parts = {place for role, place in self.of_role.items() if role not in ("student", "variant")}
        numbered = {
            place: n
            for place in range(len(self.headers))
            if not self._is_no_answer(place) and (n := self._number_at(place))
        }
        count = len(self._prompts.keys() - {"variant"})
        is_shifted = any(number <= count for place, number in numbered.items() if place in self._taken - of_parts)
        return not is_shifted and all(number <= count for place, number in numbered.items() if place not in self._taken)

    def refusal(self, lacking: Sequence[str], used: set[int]) -> InputError:
        """With the options to paste. They follow the order of the spare columns, which the teacher has to check."""
        spare = [place for place in self._free if place not in used]
        places: Iterator[int | None] = iter(spare if len(spare) == len(lacking) else ())
        options = " ".join(self._option(role, next(places, None)) for role in lacking)
        reason = Message(
            "no header says which column is {0}; check these options, and add them: {1}", ", ".join(lacking), options
        )
        return InputError(
            Message("{0}. The other columns are {1}", reason, "; ".join(self.headers[place] for place in spare) or "-")
        )

    def _option(self, role: str, place: int | None) -> str:
        return "--column " + shlex.quote(f"{role}={'HEADER' if place is None else self.headers[place]}")


def _place(name: str, names: Sequence[str], otherwise: Message, where: str = "--column: ") -> int:
    """Letter case matters only where it tells two apart, as with N and n."""
    places = [i for i, own in enumerate(names) if own == name] or [
        i for i, own in enumerate(names) if folded(own) == folded(name)
    ]
    if len(places) > 1:
        raise InputError(Message("there are two columns named {0}", name))
    if not places:
        raise InputError(Message("{0}{1} {2}; {3}", where, name, otherwise, nearest(name, names)))
    return places[0]


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", folded(text))


def _holds(header: str, phrase: str) -> bool:
    """Whether it stands there as whole words, whatever the punctuation."""
    ours, theirs = (" ".join(re.findall(r"[a-z]+|\d+|[^\W_]", folded(text))) for text in (phrase, header))
    return len(_letters(phrase).encode()) >= _SHORTEST_WORD and f" {ours} " in f" {theirs} "
