"""What is probed: a quantity of a problem or a step of a case, and how a function is called for it."""

import inspect
import re
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property, partial
from pathlib import Path
from random import Random
from typing import Any

from verifier.exact import Undecided
from verifier.expressions.labels import folded
from verifier.testing.defined import DefinedStep, names_in
from verifier.testing.dtypes import DType
from verifier.testing.likeness import Likeness, model_of
from verifier.testing.stress import Flat, nested
from verifier.values.errors import nearest
from verifier.worksheet import Draw, Given, InputError
from verifier.worksheet.formulas import look_up
from verifier.worksheet.presets import Argument, Preset
from verifier.worksheet.problem import AnyProblem
from verifier.worksheet.registry import problem_class, problem_name, problem_names

_FORMS = "PROBLEM.QUANTITY or CASE.yaml#NAME"


def presets() -> dict[str, tuple[str, Preset]]:
    """Every preset by name, each with the name of its problem."""
    return {name: (p, preset) for p in problem_names() for name, preset in problem_class(p).presets.items()}


@dataclass(frozen=True)
class Target:
    """A path is the name of an input, or of a column, as in `records.y`."""

    problem: str
    preset: Preset
    is_named: bool = False
    """Whether the problem vouches that the arguments are all that the function needs."""
    given: Mapping[str, Any] = field(default_factory=dict)
    where: Sequence[str] = ()
    dtype: DType = field(default_factory=DType)
    take: str = ""
    rtol: Fraction | None = None
    atol: Fraction | None = None
    defined: DefinedStep | None = None

    @classmethod
    def of(
        cls, name: str, function: Callable[..., Any], call: Mapping[str, Argument] | None, **options: Any
    ) -> "Target":
        head, _, quantity = name.partition(".")
        _require_constants(function)
        if "#" in name:
            file, _, step = name.rpartition("#")
            defined = DefinedStep.of(Path(file), step)
            target = cls(defined.case.problem, Preset(step, {}, ""), defined=defined, **options)
            target = replace(target, where=[*defined.bounds, *target.where])
            call = call or target._own_keywords(function)
        elif quantity:
            target = cls(problem_name(head), Preset(quantity, {}, ""), **options)
            call = call or target._own_keywords(function)
        elif name in (known := presets()):
            target = cls(*known[name], is_named=True, **options)
        else:
            raise InputError(f"unknown target {name}; write {_FORMS}, or a preset: {nearest(name, known)}")
        shapes = [f"{key} == {value}" for key, value in target.given.items() if not target.is_path(key)]
        target = replace(
            target,
            preset=replace(target.preset, call=call or target.preset.call),
            given={key: value for key, value in target.given.items() if target.is_path(key)},
            where=[*(re.sub("(?<![<>=!])=(?!=)", "==", relation) for relation in target.where), *shapes],
        )
        target._require_signature(name, function)
        return target

    @property
    def kind(self) -> type[AnyProblem]:
        return self.defined.case.kind if self.defined else problem_class(self.problem)

    def inputs(self, flat: Flat) -> Given:
        """The drawn inputs, together with those that stay fixed."""
        return self.kept | nested(flat | dict(self.given))

    def sheet(self, flat: Flat) -> AnyProblem:
        return self.kind(self.kind.inputs(self.inputs(flat)))

    @cached_property
    def _model(self) -> Flat:
        """The inputs of a case that are drawn anew. As for `vary`, a problem's settings stay, unless passed."""
        assert self.defined
        given, sources = self.defined.sheet.given, [s for s in self.preset.call.values() if isinstance(s, str)]
        settings = {
            name for name, declared in given.fields.items() if declared.default is not None or name in given.fixed
        }
        names = self.defined.reads([self.preset.quantity, *sources]) - (settings - self.passed)
        paths = [node.keys for formula in (*sources, *self._conditions) for node in names_in(formula)]
        model = model_of(given, names, [(keys[0].text, keys[1].text) for keys in paths if keys[1:]])
        return {path: value for path, value in model.items() if not is_among(path, self.given)}

    @property
    def _conditions(self) -> list[str]:
        return [f"({condition})" for condition in self.where]

    @cached_property
    def kept(self) -> Given:
        """The other inputs of a case, as it has them."""
        if not self.defined:
            return {}
        drawn = nested(self._model)
        return {name: raw for name, raw in self.defined.sheet.given.raw.items() if name not in drawn}

    @cached_property
    def likeness(self) -> Likeness | None:
        if not self.defined:
            return None
        formulas = [self.preset.quantity, *self._conditions, *self.preset.call.values()]

        def fits(flat: Flat) -> bool:
            with suppress(InputError, Undecided):
                sheet = self.sheet(flat)
                return all(look_up(sheet, formula) for formula in formulas if isinstance(formula, str))
            return False

        return Likeness(self._model, self.defined.sheet.given, self.dtype.is_single, fits)

    def sentences(self) -> Iterator[str]:
        """For a step of a case, how each input that it may read is drawn."""
        if self.defined and self.likeness:
            yield from self.likeness.sentences()
            read = self.defined.reads([self.preset.quantity, *self._conditions]).difference(self.given)
            yield from (f"{name}: always as in the case" for name in self.kept if name in read)

    def is_path(self, name: str) -> bool:
        head, _, column = name.partition(".")
        fields = self.kind.inputs.fields
        return head in fields and (not column or (bool(fields[head].roles) and column.isidentifier()))

    @cached_property
    def _named(self) -> set[str]:
        nodes = (node for source in self.preset.call.values() if isinstance(source, str) for node in names_in(source))
        paths = (node.name.removeprefix("given.").partition("[")[0].partition(".") for node in nodes)
        return {head + dot + folded(column) for head, dot, column in paths}

    @cached_property
    def passed(self) -> frozenset[str]:
        """The paths that the arguments name."""
        return frozenset(filter(self.is_path, self._named))

    @property
    def sees_only_passed(self) -> bool:
        """Whether the function can know only the `passed` inputs. An argument computed from steps may carry any."""
        has_step = any(name.partition(".")[0] in self.kind.steps for name in self._named - self.passed)
        return not (self.is_named or has_step or any(map(callable, self.preset.call.values())))

    def _own_keywords(self, function: Callable[..., Any]) -> dict[str, Argument]:
        """The parameters that are named like an input or a column."""
        fields = self.kind.inputs.fields
        drawn = nested(self._model) if self.defined else self.kind.arbitrary(Draw(Random(0).randint))
        columns = {
            column: f"{name}.{column}"
            for name in sorted(fields, key=lambda name: (name in drawn, -list(fields).index(name)))
            for column in [*fields[name].roles, *(drawn.get(name, ()) if fields[name].roles else ())]
        }
        known = columns | {name: name for name in fields}
        if self.defined:  # Nothing is drawn that the case lacks.
            paths = {*self._model, *self.given, *self.defined.sheet.given.raw}
            known = {name: path for name, path in known.items() if path in paths}
        try:
            parameters = inspect.signature(function).parameters.values()
        except ValueError:
            raise InputError("this function does not say what it takes; map its arguments with --call") from None
        fixed = getattr(function, "keywords", {})  # those of a partial
        named = [p for p in parameters if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD) and p.name not in fixed]
        if strangers := [p.name for p in named if p.default is p.empty and p.name not in known]:
            owner = "the case" if self.defined else self.problem
            raise InputError(
                f"{strangers[0]} is no input or column of {owner}; map each argument, as in "
                f"--call {strangers[0]}=NAME. The names are {', '.join(dict.fromkeys(known.values()))}"
            )
        return {p.name: known[p.name] for p in named if p.name in known}

    def _require_signature(self, name: str, function: Callable[..., Any]) -> None:
        if both := getattr(function, "keywords", {}).keys() & self.preset.call.keys():
            raise InputError(f"{min(both)} is both a constant and an argument of the probe; to fix it, use --given")
        arguments, keywords = split(dict.fromkeys(self.preset.call))
        try:
            with suppress(ValueError):  # a compiled function may not say what it takes
                inspect.signature(function).bind(*arguments, **keywords)
        except TypeError as error:
            raise InputError(f"{name} calls the function with {', '.join(self.preset.call)}, but: {error}") from None


def is_among(path: str, paths: Container[str]) -> bool:
    """Whether the path is one of `paths`, or is a column of a table that is one of them."""
    return path in paths or path.partition(".")[0] in paths


def _require_constants(function: Callable[..., Any]) -> None:
    if isinstance(function, partial):
        try:
            with suppress(ValueError):
                inspect.signature(function.func).bind_partial(*function.args, **function.keywords)
        except TypeError as error:
            raise InputError(f"the function does not take these constants: {error}") from None


def split(arguments: Mapping[str, Any]) -> tuple[list[Any], dict[str, Any]]:
    """The positional arguments, which are those named by a number, and the keyword arguments."""
    places = sorted(filter(str.isdecimal, arguments), key=int)
    return [arguments[place] for place in places], {k: v for k, v in arguments.items() if k not in places}
