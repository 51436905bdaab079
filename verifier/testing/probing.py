"""Searching for the smallest input on which float code disagrees with the exact value."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain, islice
from typing import Any

from verifier.testing.calls import Call
from verifier.testing.disagreements import Disagreement, mistakes_in
from verifier.testing.dtypes import DType
from verifier.testing.shrinking import shrunk
from verifier.testing.stress import Flat
from verifier.testing.targets import Target
from verifier.testing.trials import Supply, attempt
from verifier.values import kinds
from verifier.values.errors import InputError, at
from verifier.worksheet.presets import Argument

EXAMPLES = 500
_MOST_DIAGNOSED = 10  # The call to shrink is chosen among the first so many with its fault.
_LEAST_AGREEING = 3  # A named mistake that so many of those show is preferred to having no diagnosis.


class Probe(Iterator[Disagreement]):
    """Each kind of fault, as it is found. `calls` are those made so far, apart from shrinking."""

    def __init__(self, supply: Supply, function: Callable[..., Any], examples: int, shrink: bool) -> None:
        self.target, self.function, self.shrink, self.calls = supply.target, function, shrink, list[Call]()
        self._boundaries = list(supply.boundaries())
        trials = chain(self._boundaries, supply.trials(examples))
        self._coming = filter(None, map(partial(Call.of, self.target, function), trials))
        self._reported = {""}

    def __next__(self) -> Disagreement:
        for call in self._each_call():
            if call.kind not in self._reported:
                self._reported.add(call.kind)
                if self.shrink and not any(call.trial is smallest for smallest in self._boundaries):
                    call = self._typical(call.kind)
                    call = shrunk(call, partial(self._alike, call.kind, set(mistakes_in(call))))
                assert call.evidence is not None
                name = getattr(getattr(self.function, "func", self.function), "__name__", "function")
                return Disagreement(name, call, call.evidence, lambda: list(self._each_call()))
        if self._reported == {""} and all(call.error for call in self.calls):
            raise InputError("the function raised an error on every input, and none had a value, so nothing was tested")
        raise StopIteration

    def _each_call(self) -> Iterator[Call]:
        yield from self.calls[:]
        for call in self._coming:
            self.calls.append(call)
            yield call

    def _typical(self, kind: str) -> Call:
        """The shortest early call with this fault and its commonest diagnosis. A rare diagnosis may be chance."""
        calls = list(islice((call for call in self._each_call() if call.kind == kind), _MOST_DIAGNOSED))
        diagnoses = [tuple(mistakes_in(call)) for call in calls]
        counts = Counter(diagnoses)
        usual = max(
            diagnoses,
            key=lambda diagnosis: (counts[diagnosis] >= _LEAST_AGREEING and bool(diagnosis), counts[diagnosis]),
        )
        alike = (call for call, diagnosis in zip(calls, diagnoses, strict=True) if diagnosis == usual)
        return min(alike, key=lambda call: call.trial.rows)

    def _alike(self, kind: str, mistakes: set[str], flat: Flat) -> Call | None:
        """The call on these inputs, if it shows the same fault and still fits each of the mistakes."""
        call = Call.of(self.target, self.function, trial) if (trial := attempt(self.target, flat)) else None
        return call if call and call.kind == kind and (not mistakes or mistakes <= set(mistakes_in(call))) else None


def probe(
    target: str,
    function: Callable[..., Any],
    *,
    call: Mapping[str, Argument] | None = None,
    given: Mapping[str, Any] | None = None,
    where: str | Sequence[str] = (),
    take: str | int = "",
    dtype: object = None,
    rtol: object = None,
    atol: object = None,
    rows: int | None = None,
    seed: int = 0,
    examples: int = EXAMPLES,
    shrink: bool = True,
) -> Probe:
    """Each kind of fault that the function shows. Raises `InputError` if it cannot be called as the target needs.

    >>> [found.kind for found in probe("regression.mae", lambda actual, predicted: abs(actual[0] - predicted[0]))]
    ['a wrong value']
    """
    tolerances = {}
    for name, value in (("rtol", rtol), ("atol", atol)):
        with at(name):
            tolerances[name] = None if value is None else kinds.nonnegative(value)
    conditions = [where] if isinstance(where, str) else where
    aim = Target.of(
        target, function, call, given=given or {}, where=conditions, take=str(take), dtype=DType.of(dtype), **tolerances
    )
    return Probe(Supply(aim, seed, rows), function, examples, shrink)


def assert_agrees(target: str, function: Callable[..., Any], **options: Any) -> None:
    """Fail a test, with a full report, if the function disagrees with the exact value. The options are `probe`'s."""
    __tracebackhide__ = True
    if report := "\n\n".join(map(str, probe(target, function, **options))):
        raise AssertionError(report)
