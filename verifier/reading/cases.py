"""A case: a problem, what it is given, and the claims made about it."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Any

from verifier.exact.symbolic.search import Range
from verifier.exact.symbolic.subregions import Point
from verifier.expressions import Node, Unreadable, parse, parse_subject
from verifier.messages import Message, OwnText
from verifier.reading import precision
from verifier.reading.answers import Answer
from verifier.reading.placeholders import Placeholders
from verifier.reading.precision import Precision
from verifier.reading.questions import ExercisePart, read_about, read_parts
from verifier.reading.source import Source, SourceError
from verifier.reading.tree import Fields, Items, Place, Text, Tree, bound, place_of, text_of
from verifier.reading.yaml_tree import read_documents, with_keyboard_advice
from verifier.values.errors import at, nearest, refusal
from verifier.worksheet import InputError, Inputs, kinds
from verifier.worksheet.formulas import as_unknown_name, subject_of
from verifier.worksheet.problem import AnyProblem
from verifier.worksheet.quantities import Quantity
from verifier.worksheet.registry import name_of, problem_class, problem_name, problem_names

KEYS = (
    "title",
    "about",
    "problem",
    *precision.KEYS,
    "for_all",
    "given",
    "define",
    "mistakes",
    "stated",
    "bounds",
    "question",
    "parts",
    "vary",
)


@dataclass(frozen=True, eq=False)
class Claim:
    """A stated answer to the quantity `name`, or a bound, whose name is its text."""

    name: str
    answer: Tree
    place: Place
    is_bound: bool = False
    is_scaled: bool = False
    """Whether its digits count hundredths or millions, as those of the 62 in `62–78%` do."""

    @property
    def text(self) -> str:
        return text_of(self.answer)

    @property
    def typed(self) -> str:
        """The answer as it stands in its file."""
        return self.text

    @cached_property
    def parsed(self) -> Answer:
        return Answer(self.answer)

    @cached_property
    def tree(self) -> Node:
        """The chain of a bound, or what an answer is about. Raises `Unreadable`."""
        if not self.is_bound:
            return parse_subject(self.name)
        chain = parse(self.name)
        if not chain.signs:
            raise Unreadable("a bound needs a relation, such as <= or ==", len(self.name))
        if "≈" in chain.signs:
            start = chain.children[chain.signs.index("≈")].end
            raise Unreadable("a relation is exact, so it cannot use ≈; a rounding goes under stated", start)
        return chain

    def quantity_in(self, sheet: AnyProblem) -> Quantity:
        """What an answer is about. Raises `InputError` if that is no quantity or formula."""
        with as_unknown_name():
            return subject_of(sheet, self.name, lambda: self.tree)

    def formulas(self) -> Iterator[Node]:
        """The formulas of this claim, as far as they can be read."""
        with suppress(Unreadable):
            yield self.tree
            if not self.is_bound:
                yield from (side.node for side in self.parsed.chain().sides)
                yield from (side for _, side in self.parsed.chain().relations)

    def __getstate__(self) -> dict[str, object]:
        """Its text is parsed again when it is needed."""
        return {name: value for name, value in vars(self).items() if name not in ("parsed", "tree")}


@dataclass(eq=False)
class Case:
    tree: Fields
    base: type[AnyProblem] | None
    """The problem, before the case adds to it."""
    given: Mapping[Any, Any] | Inputs
    """The inputs as they were typed, or as a worksheet has read them already."""
    title: OwnText = field(default_factory=OwnText)
    about: Mapping[str, OwnText] = field(default_factory=dict)
    precision: Precision = field(default_factory=Precision)
    ranges: Mapping[str, Range] = field(default_factory=dict)
    claims: list[Claim] = field(default_factory=list)
    question: OwnText = field(default_factory=OwnText)
    parts: Mapping[str, ExercisePart] = field(default_factory=dict)
    shown_at: Place | None = None
    """Where a page points to this case, if the claims are that page's."""
    is_answered: bool = False
    """Whether the claims are a student's, which may name inputs only."""

    @property
    def place(self) -> Place:
        return self.shown_at or self.tree.place

    @property
    def files(self) -> dict[Path, bytes]:
        """All that was read for it: its own file, the page that points to it, and their tables."""
        places = (self.place, self.tree.place, *(claim.place for claim in self.claims))
        sources = {id(place.source): place.source for place in places}
        return {path: data for source in sources.values() for path, data in source.files.items()}

    @property
    def problem(self) -> str:
        return name_of(self.base.__name__) if self.base else ""

    @property
    def keys(self) -> dict[str, Any]:
        return kinds.settings(self.tree, KEYS)

    @property
    def typed_inputs(self) -> Mapping[str, Any]:
        return self.given.raw if isinstance(self.given, Inputs) else self.given

    @property
    def part_names(self) -> list[str]:
        """The quantities that the case asks for when it is set as an exercise."""
        return list(dict.fromkeys(claim.name for claim in self.claims if not claim.is_bound))

    def part(self, name: str) -> ExercisePart:
        """What `parts` says of a stated name, or else the defaults."""
        return self.parts.get(name, ExercisePart())

    def answered(self, claims: list[Claim]) -> "Case":
        """A copy whose claims are a student's answers. It shares what has been computed."""
        case = replace(self, claims=claims, precision=self.precision.in_class(), is_answered=True)
        case.kind = self.kind
        if not self.ranges:
            case._only_sheet = self._only_sheet
        return case

    @cached_property
    def kind(self) -> type[AnyProblem]:
        keys = self.keys
        if self.base and not keys.keys() & {"define", "mistakes"}:
            return self.base
        from verifier.worksheet.definitions import OwnFormulas, with_definitions
        from verifier.worksheet.own_inputs import own_inputs

        inputs = self.base.inputs if self.base else own_inputs(self.typed_inputs, self._columns(self._own_claims()))
        kind = with_definitions(self.base or OwnFormulas, inputs, keys.get("define", ""), keys.get("mistakes", ""))
        fill = Placeholders(kind, self.typed_inputs).filled
        for step in kind.steps.values():
            step.doc = fill(step.doc) if isinstance(step.doc, OwnText) else step.doc
        for name, mistake in kind.mistakes.items():
            if isinstance(mistake.lesson, OwnText):
                kind.mistakes[name] = replace(mistake, lesson=fill(mistake.lesson))
        return kind

    def _own_claims(self) -> Iterator[Claim]:
        """The claims in the case itself, which a page that points to the case replaces with its marks."""
        with suppress(InputError):
            yield from _stated(self.keys.get("stated", ""))
            yield from _bounds(self.keys.get("bounds", ""))

    def _columns(self, further: Iterable[Claim] = ()) -> list[tuple[str, str]]:
        """Each table and header that a formula may name."""
        formulas = [formula for claim in (*further, *self.claims) for formula in claim.formulas()]
        if self.keys.keys() & {"define", "mistakes"}:
            from verifier.worksheet.definitions import formulas_in

            formulas[:0] = formulas_in(self.keys.get("define", ""), self.keys.get("mistakes", ""))
        paths = ([key.text for key in name.keys] for formula in formulas for name in formula.names)
        paths = (path[1:] if path[0] == "given" else path for path in paths)
        # In `rows[p, 2]`, the header may end at the comma.
        return [(path[0], header) for path in paths if path[1:] for header in (path[1], path[1].partition(",")[0])]

    def sheet(self, point: Point) -> AnyProblem:
        """The worksheet with the symbols at these values. Raises `SourceError` if the inputs are not valid there."""
        return self._worksheet(bound(self.typed_inputs, point), point) if self.ranges else self._only_sheet

    @cached_property
    def _only_sheet(self) -> AnyProblem:
        return self._worksheet(self.given, {})

    def _worksheet(self, given: Mapping[Any, object] | Inputs, point: Point) -> AnyProblem:
        with located(self.tree), at("given"):
            inputs = given if isinstance(given, Inputs) else self.kind.inputs(given, point)
            if inputs.tables:
                inputs.read_columns(self._columns())
            return self.kind(inputs)

    def __getstate__(self) -> dict[str, object]:
        """The worksheet is built again when it is needed."""
        kept = {name: value for name, value in vars(self).items() if name not in ("kind", "_only_sheet")}
        return kept | {"given": self.typed_inputs}


@contextmanager
def located(tree: Tree) -> Iterator[None]:
    """Give an input error the file and line of its field."""
    try:
        yield
    except InputError as error:
        raise place_of(tree, error.path).error(with_keyboard_advice(error.explanation, tree.place), error) from None


def read_cases(source: Source, text: str | None = None, line: int = 0, offset: int = 0) -> list[Case | SourceError]:
    """Each case of a file, or the error in it, so that a bad case does not hide the others."""
    cases: list[Case | SourceError] = []
    for tree in read_documents(source, text, line, offset):
        if isinstance(tree, SourceError):
            cases.append(tree)
            continue
        try:
            cases.append(case_of(tree))
        except SourceError as error:
            cases.append(error)
    if not cases:
        raise SourceError(source.path, line or None, "holds no case; `verifier new` lists templates to start from")
    return cases


def all_valid(found: Iterable[Case | SourceError]) -> Iterator[Case]:
    """Raises the first error among them."""
    for case in found:
        if isinstance(case, SourceError):
            raise case
        yield case


def case_of(tree: Tree, sheet: AnyProblem | None = None) -> Case:
    """The problem and its inputs are those of the `sheet`, if there is one. Raises `SourceError`."""
    with located(tree):
        keys = kinds.settings(tree, KEYS)
        assert isinstance(tree, Fields)
        case = Case(tree, type(sheet), sheet.given) if sheet else Case(tree, *_problem_and_inputs(keys))
        return _completed(case, keys)


def _problem_and_inputs(keys: Mapping[str, Any]) -> tuple[type[AnyProblem] | None, Mapping[Any, Any]]:
    given = keys.get("given", "")
    if isinstance(keys.get("problem"), type):
        return keys["problem"], given
    if isinstance(keys.get("problem"), Text):
        with at("problem"):
            problem = problem_name(keys["problem"])
        if not isinstance(given, Fields):
            raise refusal(given, Message("the inputs; `verifier new {0}` shows them", problem), "given")
        return problem_class(problem), given
    from verifier.worksheet.definitions import new_name

    stated = keys["stated"] if isinstance(keys.get("stated"), Fields) else {}
    is_own = "define" in keys or (
        (stated or given or keys.get("bounds")) and all(not k.isidentifier() or k in given for k in stated)
    )
    if "problem" in keys or not is_own:
        advice = Message("or `define` steps of your own")
        raise InputError(Message("problem is missing; {0}", Message("{0}; {1}", nearest("", problem_names()), advice)))
    if given != "" and not isinstance(given, Fields):
        raise refusal(given, "lines such as `name: ...`, with a space after the colon", "given")
    inputs: dict[str, Any] = {}
    for text in given:
        with at("given", text):
            if (name := new_name(text, [])) in inputs:
                raise InputError(Message("{0} is given twice", name))
            inputs[name] = given[text]
    return None, inputs


def _completed(case: Case, keys: Mapping[str, Any]) -> Case:
    tree, kind = case.tree, case.kind
    fill = Placeholders(kind, case.typed_inputs).filled
    with at("title"):
        case.title = fill(kinds.own_text(keys.get("title", "")))
    with at("question"):
        case.question = fill(kinds.own_text(keys.get("question", "")))
    with at("about"):
        case.about = {key: fill(text) for key, text in read_about(keys.get("about", {})).items()}
    case.precision = Precision.read(keys)
    if keys.get("for_all"):
        from verifier.reading.ranges import read_ranges

        with at("for_all"):
            steps = [name for name, step in kind.steps.items() if not step.hidden]
            case.ranges = read_ranges(keys["for_all"], [*steps, *kind.inputs.fields, "given", "mistake"])
    with at("stated"):
        case.claims += _stated(keys.get("stated", ""))
    with at("parts"):
        case.parts = read_parts(keys.get("parts", ""), [claim.name for claim in case.claims], fill)
    with at("bounds"):
        case.claims += _bounds(keys.get("bounds", ""))
    for letter in case.ranges.keys() & {"e", "E"}:
        typed = tree.place.source.text[tree.place.start : tree.place.end]
        if clash := re.search(rf"\d{letter}[+-]\d+", typed):
            raise InputError(
                Message("{0} could be a power of ten or hold the symbol {1}; add spaces", clash[0], letter), "for_all"
            )
    return case


def _stated(raw: object) -> Iterator[Claim]:
    if raw != "" and not isinstance(raw, Fields):
        raise refusal(raw, "lines such as `risk: 1/4`, with a space after the colon")
    for name, answer in raw.items() if isinstance(raw, Fields) else ():
        if _has_mapping(answer):
            raise InputError(
                Message("found a mapping, but needs an answer; name each part, as in {0}[...] or {0}.risk", name), name
            )
        yield Claim(str(name), answer, name.place)


def _has_mapping(tree: Tree) -> bool:
    """`{A, B}` is a set of labels, which YAML reads as keys with no values."""
    if isinstance(tree, Items):
        return any(map(_has_mapping, tree))
    return isinstance(tree, Fields) and any(value != "" for value in tree.values())


def _bounds(raw: object) -> Iterator[Claim]:
    if raw == "":
        return
    for i, relation in enumerate(raw if isinstance(raw, Items) else [raw]):
        if not isinstance(relation, Text):
            raise refusal(relation, "a relation such as `risk <= 1/4`", i)
        if second := _second_relation(relation):
            advice = Message("give each bound its own dash, or break a long one after an operator or before a relation")
            raise InputError(Message("YAML joins the line `{0}` to the one above; {1}", second, advice), i)
        yield Claim(str(relation), relation, relation.place, is_bound=True)


def _second_relation(relation: Text) -> str | None:
    """A line that may be a bound of its own. Joined, `a >= 0` and `b <= 1` would read as `a >= 0 b <= 1`."""
    place = relation.place
    lines = place.source.text[place.start : place.end].splitlines()
    lines = [line.strip() for line in lines[1 if place.style in ("|", ">") else 0 :] if line.strip()]
    for above, line in pairwise(lines):
        if above[-1] not in "+-*/^(,<>=≤≥≠" and line[0] not in "<>=!≤≥≠)'\"":
            return line
    return None
