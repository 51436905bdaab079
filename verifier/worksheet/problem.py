"""A problem: a worksheet with inputs of its own, and the named mistakes that people make on it."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from inspect import Parameter, Signature
from keyword import iskeyword
from typing import Any, ClassVar, Generic, Self, TypeVar

from verifier import services
from verifier.exact import ZERO, Scalar
from verifier.messages import Message
from verifier.values.errors import Address, UnknownName, nearest
from verifier.worksheet.figures import Figure
from verifier.worksheet.inputs import Inputs
from verifier.worksheet.overrides import Overrides, as_address, overridden
from verifier.worksheet.presets import Preset
from verifier.worksheet.random_inputs import Draw, Given
from verifier.worksheet.sheet import Run, Worksheet

GivenT = TypeVar("GivenT", bound=Inputs)
ProblemT = TypeVar("ProblemT", bound="AnyProblem")


@dataclass(frozen=True)
class Mistake:
    """A common slip. The lesson is a sentence, in which `{name}` stands for a true value."""

    name: str
    lesson: str
    overrides: Callable[[Any], Overrides]


def mistake(function: Callable[[Any], Overrides]) -> Mistake:
    """Declare a named mistake: a method that gives its overrides, with the lesson as its docstring."""
    return Mistake(function.__name__, " ".join((function.__doc__ or "").split()), function)


class Problem(Worksheet, Generic[GivenT]):
    """A worksheet with inputs of its own. Call it with those inputs as keywords."""

    inputs: ClassVar[type[Inputs]]
    mistakes: ClassVar[dict[str, Mistake]] = {}
    assumptions: ClassVar[tuple[str, ...]] = ()
    """What the results rest on that arithmetic cannot check. Records hold these: see `reporting/earlier_wording.py`."""
    notation: ClassVar[str] = ""
    """What the letters of the formulas stand for, with mathematics between dollar signs."""
    example: ClassVar[dict[str, object]] = {}
    """The inputs of the problem's template."""
    headline: ClassVar[tuple[str, ...]] = ()
    """The quantities that the template states."""
    evidence: ClassVar[dict[str, tuple[str, ...]]] = {}
    """For a quantity, the lists of findings to show when a claim about it fails."""
    recorded: ClassVar[dict[str, str]] = {}
    """For each heading of a result record, a pattern for the quantities that belong under it. Under `loss` and
    `weights_source`, they are inputs."""
    misleading: ClassVar[tuple[str, ...]] = ()
    """Inputs that no name may reach here, such as a fold's table, which holds the rows of every fold."""
    yielding: ClassVar[tuple[str, ...]] = ()
    """Names that give way to a case's own definitions and labels, since stored cases may have had them first."""
    presets: ClassVar[dict[str, Preset]] = {}
    choices: ClassVar[dict[str, tuple[str, str]]] = {}
    """The quantities that float code has to match exactly, with what it means to be below and to be above."""

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        cls.mistakes = cls.mistakes | {name: slip for name, slip in vars(cls).items() if isinstance(slip, Mistake)}
        keywords = [
            Parameter(name, Parameter.KEYWORD_ONLY, default=Parameter.empty if field.required else field.default)
            for name, field in cls.inputs.fields.items()
            if not iskeyword(name)  # A case's own input may be called lambda.
        ]
        cls.__signature__ = Signature(keywords)  # type: ignore[attr-defined]

    def __init__(self, given: GivenT | None = None, /, **inputs: object) -> None:
        super().__init__()
        self.given: GivenT = self.inputs(inputs) if given is None else given  # type: ignore[assignment]
        self.is_public, self.run.root = given is None, self

    def __repr__(self) -> str:
        if self.path:
            return super().__repr__()
        inputs = ", ".join(f"{name}={self.given.summary(name)}" for name in self.given.raw)
        call = f"{type(self).__name__}({inputs})"
        if self.run.mistake:
            return f"{call}.mistake[{self.run.mistake!r}]"
        return f"{call}.with_overrides(...)" if self.run.overrides else call

    def _repr_html_(self) -> str | None:
        return None if self.path or self.run.mistake or self.run.overrides else services.solution_html(self)

    def check(self, **keys: object) -> services.Report:
        """Judge claims about this problem. The keywords are those of a case, as `stated`, `bounds` and `define`."""
        return services.check_sheet(self, keys)

    @classmethod
    def arbitrary(cls, draw: Draw) -> Given:
        """Inputs for a property test. A problem that knows its boundaries aims at them."""
        return cls.inputs(cls.example).redrawn(draw)

    @classmethod
    def boundaries(cls) -> Iterator[Given]:
        """Inputs that a probe tries first, smallest first, where shrinking would not find the smallest."""
        return iter(())

    def conditioning(self, name: str) -> Scalar:
        """By how much a float solver rightly magnifies its rounding errors in a quantity."""
        return ZERO

    def require_sound_formulas(self) -> None:
        """Refuse a formula of the case's own that has no value, whether or not a claim reads it."""

    def findings_for(self, name: str) -> tuple[str, ...]:
        return self.evidence.get(name, ())

    def unseen(self) -> Iterator[str]:
        """What these particular inputs cannot show. Every report says so, beside the verdicts."""
        return iter(())

    def figures(self) -> Iterator[Figure]:
        return iter(())

    def attach(self, run: Run, path: Address, truth: Self | None = None) -> None:
        """Joins a run at this path, and applies the run's mistake and its overrides of inputs."""
        super().attach(run, path)
        if run.mistake in self.mistakes:
            changes = self.mistakes[run.mistake].overrides(truth or self._fresh())
            run.override({(*path, *as_address(key)): value for key, value in changes.items()})
        prefix = (*path, "given")
        names = [name for name in self.given.fields if (*prefix, name) in run.replaced]
        values = {
            name: overridden(run.overrides, (*prefix, name), partial(self.given.value_of, name)) for name in names
        }
        self.given = self.given.replaced(values)

    def needing(self, *names: str) -> Self:
        """This worksheet, provided that those inputs are given."""
        for name in names:
            self.given.value_of(name)
        return self

    def with_overrides(self, overrides: Overrides) -> Self:
        """The same problem, with some inputs, steps or single entries replaced."""
        return self.rerun(Run({as_address(key): value for key, value in overrides.items()}))

    def rerun(self, run: Run) -> Self:
        run.root = sheet = self._fresh()
        sheet.attach(run, (), self.face(is_public=False))
        return sheet.face(is_public=self.is_public)

    def _fresh(self) -> Self:
        """A copy with the same inputs, a run of its own, and no step computed."""
        sheet = object.__new__(type(self))
        vars(sheet).update(vars(self))
        Worksheet.__init__(sheet)
        vars(sheet).pop("_mistaken", None)
        sheet.run.root = sheet
        return sheet

    @property
    def mistake(self) -> Mapping[str, Self]:
        """The problem as it comes out under each named mistake."""
        return _Mistaken(self, vars(self).setdefault("_mistaken", {}))


AnyProblem = Problem[Any]


class _Mistaken(Mapping[str, ProblemT]):
    def __init__(self, truth: ProblemT, sheets: dict[str, ProblemT]) -> None:
        self._truth, self._sheets = truth, sheets

    def __getitem__(self, name: str) -> ProblemT:
        if name not in self:
            raise UnknownName(Message("unknown mistake {0}; {1}", name, nearest(name, self)))
        if name not in self._sheets:
            self._sheets[name] = self._truth.rerun(Run(mistake=name))
        return self._sheets[name].face(is_public=self._truth.is_public)

    def __contains__(self, name: object) -> bool:
        return name in self._truth.mistakes

    def __iter__(self) -> Iterator[str]:
        return iter(self._truth.mistakes)

    def __len__(self) -> int:
        return len(self._truth.mistakes)
