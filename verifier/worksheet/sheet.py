"""Worksheets and their steps.

A step reads other steps as they are, except that an undefined one raises, so that a formula needs no special cases.
Users of the Python API hold another face of the same worksheet, whose values are `published`.
"""

import numbers
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import (
    TYPE_CHECKING,
    Any,
    ClassVar,
    Generic,
    NamedTuple,
    Self,
    TypeVar,
    get_args,
    get_origin,
    get_type_hints,
    overload,
)

from verifier.exact import Interval, Matrix, OverLimit, Undecided, Undefined, View, settled
from verifier.exact.numbers.reals import worked_out
from verifier.exact.symbolic.subregions import SignChanges
from verifier.expressions import Node, Unreadable, latex, parse_formula
from verifier.expressions.spelling import plain_symbol
from verifier.expressions.terms import Term
from verifier.messages import Message
from verifier.values.errors import Address, InputError
from verifier.worksheet.inputs import NAMES_READ, Axes, as_axes, note_reading
from verifier.worksheet.overrides import overridden

if TYPE_CHECKING:
    from sympy import ImmutableMatrix

    from verifier.worksheet.problem import AnyProblem
    from verifier.worksheet.quantities import Quantity

T = TypeVar("T")
ParentT = TypeVar("ParentT", bound="Worksheet")


class FaultyStep(InputError):
    """A step of a plug-in raised an exception, or gave a float."""


class Trees(NamedTuple):
    """The expressions of a step that a case defines."""

    symbol: Node
    as_typed: Node


class Step(Generic[T]):
    """One quantity: computed when first read, then kept."""

    def __init__(self, function: Callable[[Any], T], formula: str, by: Axes, *, hidden: bool = False) -> None:
        self.function, self.formula, self.by, self.hidden = function, formula, as_axes(by), hidden
        self.name = function.__name__
        self.trees: Trees | None = None
        self.__doc__ = self.doc = " ".join((function.__doc__ or "").split())

    @cached_property
    def symbol(self) -> str:
        """What stands for its whole value: `w` for `w_y = ...`. It is empty unless the grammar reads one name there."""
        if self.trees:
            return plain_symbol(latex(self.trees.symbol))
        with suppress(Unreadable):
            if (left := parse_formula(self.formula.partition(" = ")[0])).kind == "name":
                stem, _, subscript = left.name.partition("_")
                return stem if self.by and len(subscript) == 1 and subscript.islower() else left.name
        return ""

    @cached_property
    def lengths(self) -> list[int | None]:
        """The shape that its annotation promises, which it keeps when it is undefined."""
        kind, lengths = get_type_hints(self.function)["return"], list[int | None]()
        while get_origin(kind) in (tuple, list, Sequence):
            kind, lengths = get_args(kind)[0], [*lengths, None]
        return [*lengths, *([2] if kind is Interval else [None, None] if kind is Matrix else [])]

    @cached_property
    def child_type(self) -> "type[Worksheet] | None":
        """The class of the worksheets that this step holds, read from its annotation."""
        kind = get_type_hints(self.function)["return"]
        while get_origin(kind) is dict:
            kind = get_args(kind)[1]
        return kind if isinstance(kind, type) and issubclass(kind, Worksheet) else None

    @overload
    def __get__(self, sheet: None, owner: type) -> Self: ...

    @overload
    def __get__(self: "Step[Matrix]", sheet: "Worksheet", owner: type) -> "ImmutableMatrix": ...

    @overload
    def __get__(self, sheet: "Worksheet", owner: type) -> T: ...

    def __get__(self, sheet: "Worksheet | None", owner: type) -> object:
        if sheet is None:
            return self
        value = sheet.evaluate(self.name)
        if not sheet.is_public:
            return value.spread() if isinstance(value, Undefined) else value
        if self.name not in sheet.public_values:
            sheet.public_values[self.name] = published(value)
        return sheet.public_values[self.name]


def published(value: object) -> object:
    """A result as the Python manual promises it."""
    if isinstance(value, Worksheet):
        return value.face(is_public=True)
    if isinstance(value, dict):
        return {key: published(entry) for key, entry in value.items()}
    if isinstance(value, Matrix):
        return value.as_sympy()
    if isinstance(value, View | range | list):
        value = settled(value)
    return tuple(map(worked_out, value)) if type(value) is tuple else worked_out(value)


def step(formula: str = "", *, by: Axes = ()) -> Callable[[Callable[[Any], T]], Step[T]]:
    """Declare a quantity, with its formula in LaTeX and the labels of its entries.

    Where `by` names a table, there is an entry for each row, and the counts of the rows apply.
    For a dict of worksheets, `by` only says what the keys are.
    """
    return lambda function: Step(function, formula, by)


def helper(function: Callable[[Any], T]) -> Step[T]:
    """Declare an intermediate result that users neither see nor state."""
    return Step(function, "", (), hidden=True)


def reachable(starts: Iterable[Address], links: Mapping[Address, Iterable[Address]]) -> set[Address]:
    found, pending = set[Address](), list(starts)
    while pending:
        if (path := pending.pop()) not in found:
            found.add(path)
            pending += links.get(path, ())
    return found


@dataclass
class Run:
    """What a worksheet shares with all its children."""

    overrides: dict[Address, Any] = field(default_factory=dict)
    mistake: str | None = None
    root: "AnyProblem | None" = None
    finished: dict[Address, int] = field(default_factory=dict)
    """The steps computed so far, each with its place in the order of the computation."""
    sheets: dict[Address, "Worksheet"] = field(default_factory=dict)
    reads: dict[Address, dict[Address, None]] = field(default_factory=dict)
    """For each step, those that it read."""
    readers: list[Address] = field(default_factory=list)
    """The steps that are being computed now, with the innermost last."""
    names_read: dict[Address, set[str]] = field(default_factory=dict)
    """For each step, the inputs that it read, and the steps of which it asked whether they are replaced."""
    holders: set[Address] = field(default_factory=set)
    """The steps whose values hold worksheets."""
    taken_over: Callable[[Address], object] | None = None
    """For a rerun, the true value of a step that need not be computed again, or else None."""
    dependencies: object = None
    """This and the next two are caches of `explaining.reruns`, which every student's answers can use again."""
    reached: dict[tuple[str, int], set[Address]] = field(default_factory=dict)
    reruns: dict[str, "AnyProblem"] = field(default_factory=dict)
    quantities: dict[str, "Quantity"] = field(default_factory=dict)
    """What each name or formula that was looked up stands for."""

    def __post_init__(self) -> None:
        self.replaced: set[Address] = set()
        """The steps that are overridden, as a whole or in an entry, and the groups that they are in."""
        self.override(self.overrides)

    def override(self, changes: Mapping[Address, object]) -> None:
        self.overrides |= changes
        self.replaced.update(key[:length] for key in changes for length in range(1, len(key) + 1))

    def leading_to(self, paths: Iterable[Address]) -> set[Address]:
        """These steps, and all that they have read."""
        return reachable(paths, self.reads)

    @contextmanager
    def reading_for(self, path: Address) -> Iterator[None]:
        self.readers.append(path)
        try:
            yield
        finally:
            self.readers.pop()


class Worksheet:
    """Some steps. A step's value may be another worksheet, or a dict of them."""

    __slots__ = ("__dict__", "is_public")

    steps: ClassVar[dict[str, Step[Any]]] = {}
    own_names: ClassVar[frozenset[str]] = frozenset()
    """The names that a case brought in. Their letter case matters, as it does in mathematics."""
    is_family: ClassVar[bool] = False
    """Whether the steps are variants of one quantity, named in brackets like `repaired[clip]`."""

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        members = {name: member for base in reversed(cls.__mro__) for name, member in vars(base).items()}
        cls.steps = {name: member for name, member in members.items() if isinstance(member, Step)}

    def __init__(self) -> None:
        self.path: Address = ()
        self.run = Run()
        self._values: dict[str, object] = {}
        self.terms: dict[str, Term] = {}
        self.public_values: dict[str, object] = {}
        self.is_public = False

    def __repr__(self) -> str:
        steps = ", ".join(name for name, step in self.steps.items() if not step.hidden)
        return f"<{type(self).__name__} {'.'.join(map(str, self.path))}: {steps}>"

    def __reduce__(self) -> tuple[object, ...]:
        """Only the problem's inputs are pickled. Its steps are computed again when they are read."""
        root: Any = self.run.root
        overrides = {} if self.run.mistake else self.run.overrides
        return _revived, (type(root), root.given.raw, self.run.mistake, overrides, self.path)

    def face(self, *, is_public: bool) -> Self:
        """The same worksheet, with all its state, as users see it or as steps do."""
        if is_public == self.is_public:
            return self
        face = object.__new__(type(self))
        face.__dict__, face.is_public = self.__dict__, is_public
        return face

    def evaluate(self, name: str) -> Any:
        """The value of a step, which may be `Undefined`."""
        path, run = (*self.path, name), self.run
        if run.readers:
            run.reads.setdefault(run.readers[-1], {})[path] = None
        if name not in self._values:
            self._values[name] = self._outcome(name, path)
            run.finished.setdefault(path, len(run.finished))
        if isinstance(value := self._values[name], OverLimit):
            raise value.with_traceback(None)  # The error is cached, since reaching a limit can be slow.
        return value

    def _outcome(self, name: str, path: Address) -> object:
        """A step's value, or the `Undefined` or `OverLimit` that it met. The run notes what the step reads."""
        run = self.run
        run.sheets[self.path] = private = self.face(is_public=False)
        run.readers.append(path)
        before = NAMES_READ.set(names := run.names_read.get(path) or set())
        try:
            if not run.taken_over or path in run.replaced or (value := run.taken_over(path)) is None:
                self._adopt(value := private._compute(name, path), path)
        except Undefined as undefined:
            value = undefined.with_traceback(None)
        except OverLimit as limit:
            value = limit
        except (Undecided, SignChanges, InputError):
            raise
        except Exception as error:
            if not (run.overrides and isinstance(error, ZeroDivisionError)):
                self._blame_a_plugin(name, error)
                raise
            value = Undefined("it divides by zero")
        finally:
            run.readers.pop()
            NAMES_READ.reset(before)
        if names:
            run.names_read[path] = names
        return value

    def value_if_known(self, name: str) -> object:
        return self._values.get(name)

    def _blame_a_plugin(self, name: str, error: Exception) -> None:
        """The command line shows no traceback for a fault in a user's step. In Python, the fault is its cause."""
        if not self.steps[name].function.__module__.startswith("verifier."):
            fault = f"{type(error).__name__}: {error}"
            raise FaultyStep(Message("the step {0} of {1} failed: {2}", name, type(self).__name__, fault)) from error

    def _compute(self, name: str, path: Address) -> object:
        if path not in self.run.replaced:
            return self.steps[name].function(self)
        return overridden(self.run.overrides, path, lambda: self.steps[name].function(self))

    def _adopt(self, value: object, path: Address) -> None:
        """Give each worksheet in a step's value its place, and refuse any float in it."""
        if type(value) in (Fraction, int, str, bool):
            return
        is_inexact = isinstance(value, numbers.Number) and not isinstance(value, numbers.Rational)
        if is_inexact or getattr(getattr(value, "dtype", None), "kind", "") in ("f", "c"):
            raise TypeError(f"the step {path[0]} of {type(self).__name__} gave the float {value!r}, but must be exact")
        if isinstance(value, Worksheet):
            self.run.holders.add(self.run.readers[-1])
        if isinstance(value, Worksheet) and not value.path and vars(value) is not vars(self):
            value.is_public = False
            value.attach(self.run, path)
        elif isinstance(value, dict):
            for key, entry in value.items():
                self._adopt(entry, (*path, str(key)))
        elif isinstance(value, tuple | list | set | frozenset):
            # Rows of records are named tuples of what the tables gave, and there may be millions of them.
            doubtful = {kind for kind in set(map(type, value)) - {Fraction, int, str} if not hasattr(kind, "_fields")}
            for entry in value if doubtful else ():
                if type(entry) in doubtful:
                    self._adopt(entry, path)

    def attach(self, run: Run, path: Address) -> None:
        self.run, self.path = run, path

    def is_beside_the_point(self, name: str) -> bool:
        """Whether this step would tell the reader of the worked solution nothing."""
        return False

    def formula_of(self, name: str) -> str:
        """A step's formula, which a worksheet may spell out further for the inputs at hand."""
        return self.steps[name].formula

    def term_of(self, name: str) -> Term:
        """The resolved formula of a step that has `trees`."""
        return self.terms[name]

    def axes_of(self, name: str) -> tuple[str, ...]:
        return () if self.steps[name].child_type else self.steps[name].by

    def is_defined(self, name: str) -> bool:
        return not isinstance(self.evaluate(name), Undefined)

    def works_from(self, name: str) -> bool:
        """Whether a step that has a quicker way should go through this one instead, because it was overridden."""
        note_reading(name)
        return (*self.path, name) in self.run.replaced


def _revived(
    kind: "type[AnyProblem]",
    inputs: dict[str, object],
    mistake: str | None,
    overrides: dict[Address, object],
    path: Address,
) -> Worksheet:
    found = kind(**inputs)
    if mistake:
        found = found.mistake[mistake]
    elif overrides:
        found = found.with_overrides(overrides)
    for key in map(str, path):
        found = {str(k): sheet for k, sheet in found.items()}[key] if isinstance(found, dict) else getattr(found, key)
    return found


class Part(Worksheet, Generic[ParentT]):
    """A group of steps inside another worksheet, such as one fold."""

    def __init__(self, parent: ParentT) -> None:
        super().__init__()
        self.parent = parent
