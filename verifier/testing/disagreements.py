"""A fault as it is reported: the call, both values, what explains it, and a case that reproduces it."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, partial
from itertools import groupby, islice
from typing import Any

from verifier.authoring import case_text
from verifier.exact import Undecided, Undefined, Value, is_rational, is_vector, normalized
from verifier.explaining.carrying import value_under
from verifier.explaining.diagnosis import lesson
from verifier.expressions import value_text
from verifier.messages import printable
from verifier.testing import faults
from verifier.testing.calls import TOLERANCE, Call
from verifier.testing.dtypes import mapped
from verifier.testing.trials import LONG_INPUT
from verifier.worksheet import InputError, kinds
from verifier.worksheet.presets import Evidence

_MOST_SHOWN = 2_000  # A longer line of a report is cut to so many characters, and a longer case is left out.
_MOST_RETURNED = 500  # The returned value is cut to so many characters.
_MOST_ENTRIES = 12  # A longer list is abbreviated.
_MOST_COMPARED = 100  # An explanation is tried on so many other calls with the same fault.


@dataclass(frozen=True)
class Disagreement:
    """One kind of fault, on the smallest input that was found for it."""

    function: str
    call: Call
    evidence: Evidence
    all_calls: Callable[[], Sequence[Call]]

    @property
    def kind(self) -> str:
        return self.evidence.fault

    @property
    def arguments(self) -> dict[str, Any]:
        return self.call.arguments

    @property
    def returned(self) -> str:
        error, value = self.call.error, self.call.returned
        shown = repr(value.tolist() if hasattr(value, "tolist") else value)
        return (f"raised {type(error).__name__}: {error}" if error else shown)[:_MOST_RETURNED]

    @property
    def mistakes(self) -> dict[str, str]:
        return mistakes_in(self.call)

    @cached_property
    def convention(self) -> str:
        """A setting or named mistake under which this kind of fault goes away on every input, and none is added."""
        target = self.call.target
        settings = [
            (name, word)
            for name, field in target.kind.inputs.fields.items()
            if isinstance(field.kind, kinds.Choice) and name not in {*target.given, *target.passed}
            for word in field.kind.words
        ]
        rivals = {f"--given {name}={word}": partial(_with_setting, name, word) for name, word in settings}
        rivals |= {f"the mistake {name}": partial(_mistaken, name) for name in target.kind.mistakes}
        for name, value_in in () if target.preset.audit or self.call.error else rivals.items():
            if self.call.gives(value_in(self.call)):
                calls = sorted(self.all_calls(), key=lambda call: (not call.kind, call.trial.rows))
                if all(call.is_right_for(value_in) for call in calls if call.kind in ("", self.kind)):
                    return name
        return ""

    @property
    def case(self) -> str:
        """A case file that states the returned value, so that `verifier check` fails on it."""
        evidence, defined = self.evidence, self.call.target.defined
        if not (evidence.problem or defined) or self.kind == faults.MALFORMED:
            return ""
        given = mapped(lambda number: repr(float(number)).removesuffix(".0"), evidence.given)
        stated = {evidence.quantity: case_text.flow(_typed(evidence.found))}
        return defined.text(given, stated) if defined else case_text.case_text(evidence.problem, given, stated)

    def _is_usual(self, holds: Callable[[Call], bool]) -> bool:
        """Whether this holds here and in nine of ten calls with the same fault. One input fits many explanations."""
        others = (call for call in self.all_calls() if call.kind == self.kind and call.trial.rows < LONG_INPUT)
        found = list(map(holds, islice(others, _MOST_COMPARED)))
        return holds(self.call) and 10 * sum(found) >= 9 * len(found)

    def _notes(self) -> Iterator[tuple[str, str]]:
        exact = self.evidence.exact
        yield "call", f"{self.function}({', '.join(map(_python_argument, self.arguments.items()))})"
        yield "returned", self.returned
        reason = f", because {exact}" if isinstance(exact, Undefined) else ""
        is_same_problem = self.evidence.problem in ("", self.call.target.problem)
        subject = "" if is_same_problem else f"{self.evidence.quantity} is "
        yield "exact", f"{subject}{value_text(exact, most=_MOST_ENTRIES)}{reason}"
        yield from (("mistake", f"{name} gives the same here. {text}") for name, text in self.mistakes.items())
        if self.convention:
            is_all = all(call.kind in ("", self.kind) for call in self.all_calls())
            yield (
                "convention",
                f"Every difference{'' if is_all else ' of this kind'} is explained by {self.convention}.",
            )
        elif not self.call.target.preset.audit and self._is_usual(Call.may_be_rounding):
            yield "note", "Inputs that are a rounding error away give this value, so rounding can be the cause."
        if self.kind == faults.WRONG and self._is_usual(lambda call: _is_multiple(call.trial.exact, call.found)):
            yield "note", "This is the exact result rescaled, which may be a convention."

    def __str__(self) -> str:
        lines = [f"{self.function}: {self.kind}", ""]
        lines += [f"    {title:12}{printable(text)[:_MOST_SHOWN]}" for title, text in self._notes()]
        if 0 < len(case := self.case) <= _MOST_SHOWN:
            lines += ["", "`verifier check` fails on this case:", "", "```yaml", case + "```"]
        return "\n".join(lines)


def mistakes_in(call: Call) -> dict[str, str]:
    """The named mistakes that give the returned value, each with its lesson."""
    sheet, lessons = call.trial.sheet, dict[str, str]()
    for name in () if call.target.preset.audit or isinstance(call.found, Undefined) else sheet.mistakes:
        if call.gives(value := _mistaken(name, call)):
            lessons[name] = lesson(type(sheet), name, sheet)
        elif _is_multiple(value, call.found) and not _is_multiple(value, call.trial.exact):
            lessons[name] = lesson(type(sheet), name, sheet) + " The result is also rescaled."
    return lessons


def _mistaken(name: str, call: Call) -> Value | None:
    with suppress(InputError, Undecided, Undefined):
        return value_under(call.trial.sheet.mistake[name], call.target.preset.quantity)
    return None


def _with_setting(name: str, word: str, call: Call) -> Value | None:
    with suppress(InputError, Undecided):
        return value_under(call.target.sheet(call.trial.flat | {name: word}), call.target.preset.quantity)
    return None


def _typed(found: Any) -> Any:
    return list(map(_typed, found)) if is_vector(found) else repr(float(found)) if type(found) is Fraction else found


def _is_multiple(left: Any, right: Any) -> bool:
    if not all(is_vector(v) and len(v) > 1 and is_rational(v) and sum(v) for v in (left, right)):
        return False
    return not faults.Tolerance(TOLERANCE, TOLERANCE).fault(normalized(left), normalized(right))


def _python_argument(argument: tuple[str, Any]) -> str:
    name, value = argument
    return _python(value) if name.isdecimal() else f"{name}={_python(value)}"


def _python(value: Any) -> str:
    """The value as Python source. A long list is written as an expression that makes it, if there is a short one."""
    if hasattr(value, "dtype"):
        entries = [float(str(x)) for x in value] if value.dtype.kind == "f" and value.ndim == 1 else value.tolist()
        return f"np.array({_python(entries)}, np.{value.dtype})"
    if not isinstance(value, list) or len(value) <= _MOST_ENTRIES:
        return repr(value)
    if value == list(range(1, len(value) + 1)):
        return f"[float(i) for i in range(1, {len(value) + 1})]"
    runs = [(entry, len(list(run))) for entry, run in groupby(value)]
    return " + ".join(f"[{entry!r}] * {n}" for entry, n in runs) if 4 * len(runs) < len(value) else repr(value)
