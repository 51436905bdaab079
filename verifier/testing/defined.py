"""A step that a case defines, as the target of a probe."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from verifier.authoring import case_text
from verifier.expressions import Node, Unreadable, parse_formula
from verifier.expressions.spelling import plain_name
from verifier.reading.cases import Case, all_valid
from verifier.reading.discovery import cases_in
from verifier.reading.source import Source
from verifier.reporting.values import valid_domain
from verifier.values.errors import InputError, nearest
from verifier.worksheet.problem import AnyProblem


@dataclass(frozen=True)
class DefinedStep:
    case: Case
    name: str
    sheet: AnyProblem
    """The worksheet with the case's own inputs."""

    @classmethod
    def of(cls, path: Path, name: str) -> "DefinedStep":
        """The name may have an index, as in `z[1]`."""
        cases, head = list(all_valid(cases_in(Source.open(path)))), plain_name(name.partition("[")[0])
        owners = [case for case in cases if head in _definitions(case)]
        if not owners:
            known = [name for case in cases for name in _definitions(case)]
            raise InputError(f"{path} defines no step {head}; {nearest(head, known) if known else 'add `define`'}")
        if len(owners) > 1:
            lines = " and ".join(str(case.place.line) for case in owners[:2])
            raise InputError(f"{path} defines {head} in the cases at lines {lines}; give one a file of its own")
        if owners[0].ranges:
            raise InputError(f"{owners[0].place} has `for_all`, but a probe needs numbers to draw others like them")
        return cls(owners[0], name, valid_domain(owners[0]).reference.sheet)

    @property
    def bounds(self) -> list[str]:
        return [claim.name for claim in self.case.claims if claim.is_bound]

    def reads(self, formulas: Iterable[str]) -> set[str]:
        """The inputs and definitions that these formulas lead to. A problem's steps may read any of its inputs."""
        found, definitions = set(self.sheet.given.raw if self.case.base else ()), _definitions(self.case)
        pending = [name for formula in formulas for name in names_in(formula)]
        while pending:
            first, *rest = (key.text for key in pending.pop().keys)
            if (word := rest[0] if first == "given" and rest else first) not in found:
                found.add(word)
                pending += definitions[word].names if word in definitions else ()
        return found

    def text(self, given: Mapping[str, object], stated: Mapping[str, str]) -> str:
        """A case with only what the step reads, since another formula may not fit these inputs."""
        needed = self.reads([self.name])
        inputs = {name: value for name, value in given.items() if self.case.base or name in needed}
        define = {name: raw for name, raw in self.case.keys["define"].items() if plain_name(name) in needed}
        head, _, answers = case_text.case_text(self.case.problem, inputs, stated).rpartition("stated:\n")
        return f"{head}{case_text.key_text('define', define)}stated:\n{answers}"


def _definitions(case: Case) -> dict[str, Node]:
    return {name: step.trees.as_typed for name, step in case.kind.steps.items() if step.trees}


def names_in(formula: str) -> list[Node]:
    try:
        return list(parse_formula(formula).names)
    except Unreadable as obstacle:
        raise InputError(f"{formula} is no formula: {obstacle}") from None
