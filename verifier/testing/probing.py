"""Searching for the smallest input on which float code disagrees with the exact value."""

import inspect
import warnings
from collections.abc import Callable, Iterator
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass
from fractions import Fraction
from random import Random
from typing import Any

from hypothesis import HealthCheck, Phase, find, settings
from hypothesis.errors import Flaky, NoSuchExample

from verifier.authoring import case_text
from verifier.exact import Undefined, is_vector, normalized
from verifier.exact.arrays.vectors import is_rational
from verifier.explaining.carrying import value_under
from verifier.explaining.diagnosis import lesson
from verifier.expressions import value_text
from verifier.reporting.terminal import printable
from verifier.testing import faults
from verifier.testing.targets import TARGETS, Judgement, Target
from verifier.values.errors import nearest
from verifier.worksheet import Given, InputError
from verifier.worksheet.formulas import look_up
from verifier.worksheet.registry import problem_class

EXAMPLES = 500


@dataclass(frozen=True)
class Disagreement:
    """One kind of fault, on the smallest input that was found for it."""

    target: Target
    function: str
    arguments: dict[str, Any]
    returned: str
    judgement: Judgement

    @property
    def kind(self) -> str:
        return self.judgement.fault or ""

    @property
    def mistakes(self) -> dict[str, str]:
        """The named mistakes that give the returned value, each with its lesson."""
        judgement, target, lessons = self.judgement, self.target, dict[str, str]()
        if not judgement.given or isinstance(judgement.found, Undefined):
            return {}
        sheet = problem_class(target.problem)(**judgement.given)
        for name in sheet.mistakes:
            if (value := value_under(sheet.mistake[name], judgement.quantity)) is None or value == judgement.exact:
                continue
            if target.judge(value, judgement.found, faults.TOLERANCE) is None:
                lessons[name] = lesson(type(sheet), name, sheet)
            elif _is_multiple(value, judgement.found) and not _is_multiple(value, judgement.exact):
                lessons[name] = lesson(type(sheet), name, sheet) + " The result is also rescaled."
        return lessons

    @property
    def case(self) -> str:
        """A case file that states the returned value, so that `verifier check` fails on it."""
        judgement = self.judgement
        if not judgement.given or self.kind == faults.MALFORMED:
            return ""
        stated = case_text.flow(judgement.found)
        return case_text.case_text(self.target.problem, judgement.given, {judgement.quantity: stated})

    def _is_on_the_level(self) -> bool:
        given = self.judgement.given
        return (
            "coverage" in given
            and given["coverage"] in look_up(problem_class(self.target.problem)(**given), "cumulative_mass").value
        )

    def __str__(self) -> str:
        call = ", ".join(f"{name}={_python(value)}" for name, value in self.arguments.items())
        exact = self.judgement.exact
        lines = [
            f"{self.function}: {self.kind}",
            "",
            f"    call      {self.function}({call})",
            f"    returned  {printable(self.returned)}",
            f"    {'leaked' if self.judgement.quantity == 'leaked_entities' else 'exact':10}{value_text(exact)}"
            + (f", because {exact}" if isinstance(exact, Undefined) else ""),
            *(f"    mistake   {name} gives the same here. {text}" for name, text in self.mistakes.items()),
        ]
        if self.kind == "a wrong value" and _is_multiple(exact, self.judgement.found):
            lines.append("    note      This is the exact result rescaled, which may be a convention.")
        if self._is_on_the_level():
            lines.append("    note      A cumulative mass equals the coverage exactly, so rounding alone can tip it.")
        if self.case:
            lines += ["", "`verifier check` fails on this case:", "", "```yaml", self.case + "```"]
        return "\n".join(lines)


def _python(value: Any) -> str:
    if isinstance(value, list) and len(value) > 12 and value == list(range(1, len(value) + 1)):
        return f"[float(i) for i in range(1, {len(value) + 1})]"
    return repr(value)


def _is_multiple(left: Any, right: Any) -> bool:
    both = (left, right)
    if not all(is_vector(v) and len(v) > 1 and is_rational(v) and sum(v) for v in both):
        return False
    return faults.continuous(normalized(left), normalized(right), faults.TOLERANCE) is None


def _as_floats(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_as_floats, value))
    return float(value) if isinstance(value, Fraction) else value


def _call(target: Target, function: Callable[..., Any], given: Given) -> Disagreement:
    arguments = {name: _as_floats(value) for name, value in target.arguments(given).items()}
    name = getattr(function, "__name__", "function")
    try:
        with warnings.catch_warnings(action="ignore"):
            returned = function(**deepcopy(arguments))
            returned = list(returned) if isinstance(returned, Iterator) else returned
    except (Exception, SystemExit) as error:  # noqa: BLE001 (whatever the code under test raises is a finding)
        return Disagreement(
            target, name, arguments, f"raised {type(error).__name__}: {error}"[:500], target.raised(given)
        )
    shown = repr(returned.tolist() if hasattr(returned, "tolist") else returned)
    return Disagreement(target, name, arguments, shown[:500], target.judged(given, returned))


def probe(
    target: str, function: Callable[..., Any], *, seed: int = 0, examples: int = EXAMPLES, shrink: bool = True
) -> Iterator[Disagreement]:
    """Each kind of fault that the function shows. Raises `InputError` if it cannot be called as the target needs."""
    if target not in TARGETS:
        raise InputError(f"unknown target {target}; {nearest(target, TARGETS)}")
    _require_signature(target, function)
    return _search(TARGETS[target], function, seed, examples, shrink)


def _require_signature(target: str, function: Callable[..., Any]) -> None:
    signature = TARGETS[target].signature
    try:
        with suppress(ValueError):  # a compiled function may not say what it takes
            inspect.signature(function).bind(**dict.fromkeys(signature.split(", ")))
    except TypeError as error:
        raise InputError(f"{target} calls the function with the keywords {signature}, but: {error}") from None


def _search(
    target: Target, function: Callable[..., Any], seed: int, examples: int, shrink: bool
) -> Iterator[Disagreement]:
    phases = [Phase.generate, Phase.shrink] if shrink else [Phase.generate]
    chosen = settings(
        settings.get_profile("default"),
        max_examples=examples,
        derandomize=False,
        database=None,
        deadline=None,
        phases=phases,
        suppress_health_check=list(HealthCheck),
    )
    seen = {""}
    for given in target.smallest():
        if (call := _call(target, function, given)).kind not in seen:
            seen.add(call.kind)
            yield call
    while True:
        finds: list[Disagreement] = []

        def shows_fault(given: Given, finds: list[Disagreement] = finds) -> bool:
            call = _call(target, function, given)
            # Once a fault is found, shrinking keeps to its kind.
            is_wanted = call.kind == finds[0].kind if finds else call.kind not in seen
            if is_wanted:
                finds.append(call)
            return is_wanted

        try:
            with suppress(Flaky):  # code that is not deterministic still gave what it gave
                find(target.inputs, shows_fault, settings=chosen, random=Random(seed))
        except NoSuchExample:
            return
        seen.add(finds[-1].kind)
        yield finds[-1]


def assert_agrees(target: str, function: Callable[..., Any], *, seed: int = 0, examples: int = EXAMPLES) -> None:
    """Fail a test, with a full report, if the function disagrees with the exact value."""
    __tracebackhide__ = True
    if report := "\n\n".join(map(str, probe(target, function, seed=seed, examples=examples))):
        raise AssertionError(report)
