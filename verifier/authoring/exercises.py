"""New exercises of the same shape as a case."""

import math
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import starmap
from operator import eq
from random import Random
from typing import Any

from verifier.authoring import case_text
from verifier.authoring.drawing import Drawing, number_in
from verifier.authoring.sync import synced
from verifier.checking.decisions import decide
from verifier.checking.domain import Domain
from verifier.exact import Infinity, Real, Undecided, Undefined, Value, is_vector, scalars_of
from verifier.exact.numbers.digits import decimal_places
from verifier.explaining.carrying import is_changed, value_under
from verifier.explaining.reruns import Reruns
from verifier.expressions import value_text
from verifier.messages import OwnText
from verifier.reading import precision
from verifier.reading.cases import Case
from verifier.reading.placeholders import Placeholders, placeholders_in
from verifier.reading.questions import read_about, texts_under
from verifier.reading.source import Source, SourceError
from verifier.reporting.showing import ALL_TEXTS, require_known_placeholders
from verifier.worksheet import Draw, InputError, MissingInput, kinds
from verifier.worksheet.formulas import look_up
from verifier.worksheet.problem import AnyProblem

ATTEMPTS = 4_000
"""How many draws are made for one exercise before the search is given up."""
PATIENCE = 60
"""Once an exercise is found, the search for a better one ends after this many draws in all."""
_STEPS_OF_PATIENCE = 1_200
"""That search also ends after about this many steps, so a long worksheet gets fewer draws."""
SHORTLIST = 8
"""The search ends early when it has this many exercises with no flaws."""
SMALL_DENOMINATOR = 100
"""A denominator up to this is always allowed, even if the original's are smaller."""
_DEMANDS = (1, 10, math.inf)
"""By what factor the answers' denominators may pass the original's. Each is kept until it yields no exercise."""
_ATTEMPTS_PER_DEMAND = 200
"""After this many draws for one exercise, the next of those factors applies."""
_UNTITLED = OwnText({"en": "Exercise", "zh": "练习"})


@dataclass(frozen=True)
class Exercise:
    given: Mapping[Any, object]
    answers: tuple[str, ...]
    """In the order of the computation."""
    denominator: int
    flaws: int
    """How many answers have become zero, negative or all alike."""
    exposes: frozenset[str]
    """The mistakes that would cost a student points."""


class Variations:
    """Raises `SourceError` for a case that cannot be varied."""

    def __init__(self, case: Case, seed: int) -> None:
        self.case = case
        if case.ranges:
            raise case.place.error("a case with for_all already covers every value; vary needs numbers")
        domain = Domain(case)
        self.original = domain.reference.sheet
        if any(table.is_file for table in self.original.given.tables.values()):
            raise case.place.error("vary needs inline tables, since an exercise has to show its data")
        self.names = case.part_names
        if not self.names:
            raise case.place.error("vary needs `stated` answers, to know what the exercises ask for")
        require_known_placeholders(case)
        paths = {name: look_up(self.original, name).step_path for name in self.names}
        self.drawing = Drawing(domain, Draw(Random(seed).randint))
        self.order = sorted(self.names, key=lambda name: self.original.run.finished.get(paths[name], -1))
        self.model = self._assessed(self.original, case.typed_inputs)
        self._chosen, self._spare = [self.model], list[Exercise]()
        self.shortfall: SourceError | None = None
        self._seen = {case_text.flow(case.typed_inputs)}
        self._tried: set[tuple[str, float, bool]] = set()
        """Each draw with what was demanded of it. Short lists give the same draws again and again."""
        self._demands = list(_DEMANDS)
        self._patience = min(PATIENCE, _STEPS_OF_PATIENCE // max(len(self.original.run.finished), 1))
        self._takes_any = False
        """Whether answers may repeat and mistakes may go unseen, as a last resort within the author's own ranges."""
        self._shown = list(_formulas_shown(case))

    def texts(self, count: int) -> Iterator[str]:
        for number in range(1, count + 1):
            if not (shortlist := self._shortlist()):
                self.shortfall = self.case.place.error(
                    f"found only {number - 1} of {count} exercises whose answers differ: none of {ATTEMPTS:,} more "
                    "draws met the bounds, kept the answers of the same kind, and told the mistakes from the right "
                    "answer; give wider ranges under `vary`"
                )
                return
            best = min(shortlist, key=lambda new: (new.flaws, self._repeats(new), -len(new.exposes), new.denominator))
            self._chosen.append(best)
            self._spare = [exercise for exercise in shortlist if exercise is not best]
            yield self._text(best)

    def _repeats(self, exercise: Exercise) -> int:
        """How many answers this exercise shares with the chosen one that it is most like."""
        return max(sum(map(eq, exercise.answers, other.answers)) for other in self._chosen)

    def _shortlist(self) -> list[Exercise]:
        """Once one exercise is found, the search for better ones is short."""
        found = list(filter(self._is_new, self._spare))
        for attempt in range(ATTEMPTS):
            if (found and attempt >= self._patience) or sum(not exercise.flaws for exercise in found) >= SHORTLIST:
                break
            if attempt and attempt % _ATTEMPTS_PER_DEMAND == 0:
                self._takes_any |= self.drawing.is_listed and len(self._demands) == 1 and attempt >= ATTEMPTS // 4
                self._demands = self._demands[1:] or self._demands
            with suppress(InputError, Undecided):
                found += filter(self._is_new, filter(None, [self._candidate()]))
        return found

    def _is_new(self, exercise: Exercise) -> bool:
        return self._takes_any or all(exercise.answers != other.answers for other in self._chosen)

    def _candidate(self) -> Exercise | None:
        kind, given = self.case.kind, self.drawing.drawn()
        if (text := case_text.flow(given)) in self._seen or (text, self._demands[0], self._takes_any) in self._tried:
            return None
        self._tried.add((text, self._demands[0], self._takes_any))
        sheet = kind(kind.inputs(given))
        is_good = (
            self._reads_alike(sheet)
            and self._keeps_its_sense(sheet)
            and self._is_alike(sheet, max(SMALL_DENOMINATOR, self.model.denominator) * self._demands[0])
            and (self._takes_any or all(self._shows(sheet, mistake) for mistake in sorted(self.model.exposes)))
            and self._meets_the_bounds(given)
        )
        if not (is_good and self._is_new(exercise := self._assessed(sheet, given))):
            return None
        self._seen.add(text)
        return exercise

    def _pairs(self, sheet: AnyProblem, names: Iterable[str]) -> Iterator[tuple[Any, Any]]:
        return ((look_up(sheet, name).value, look_up(self.original, name).value) for name in names)

    def _reads_alike(self, sheet: AnyProblem) -> bool:
        """What a placeholder computes stays whole if it was, so that no question speaks of 3.5 people."""
        pairs = self._pairs(sheet, self._shown)
        return all(_kind_of_number(new) <= _kind_of_number(old) and _is_in_range(new, old) for new, old in pairs)

    def _keeps_its_sense(self, sheet: AnyProblem) -> bool:
        """Whether drawn inputs still suit the question. If the author gave every range, that is left to `bounds`."""
        if not self.drawing.left_to_the_problem:
            return True
        defined = (name for name, step in sheet.steps.items() if step.trees)
        return sheet.given.keeps_the_sense_of(self.original.given) and all(
            starmap(_is_in_range, self._pairs(sheet, defined))
        )

    def _is_alike(self, sheet: AnyProblem, limit: float) -> bool:
        pairs = self._pairs(sheet, self.names)
        return all(
            _character(new) == _character(old) and is_vector(new) == is_vector(old) and _denominator(new) <= limit
            for new, old in pairs
        )

    def _meets_the_bounds(self, given: Mapping[Any, object]) -> bool:
        domain = Domain(replace(self.case, given=given))
        return all(decide(claim, domain).verdict.passes for claim in self.case.claims if claim.is_bound)

    def _shows(self, sheet: AnyProblem, mistake: str) -> bool:
        """Whether a student who makes this mistake loses points for some answer."""
        return any(self._differs(sheet, mistake, name) for name in self.order)

    def _differs(self, sheet: AnyProblem, mistake: str, name: str) -> bool:
        reruns, quantity = Reruns(sheet), look_up(sheet, name)
        with suppress(MissingInput):
            if not (quantity.is_mistaken or reruns.reached_by_mistake(mistake).isdisjoint(quantity.steps_read)):
                value = value_under(reruns.with_mistake(mistake), name)
                return (
                    value is not None and is_changed(value, quantity) and not self._rounds_alike(value, quantity.value)
                )
        return False

    def _rounds_alike(self, mistaken: Value, true: Value) -> bool:
        """Whether a student could round the mistaken value and still earn full points."""
        if is_vector(mistaken) and is_vector(true):
            return len(mistaken) == len(true) and all(map(self._rounds_alike, mistaken, true))
        if not (isinstance(mistaken, Fraction | Real) and isinstance(true, Fraction | Real)):
            return value_text(mistaken) == value_text(true)
        return abs(mistaken - true) < precision.needed_unit(true, self.case.precision.in_class().places or 0)

    def _assessed(self, sheet: AnyProblem, given: Mapping[Any, object]) -> Exercise:
        quantities = {name: look_up(sheet, name) for name in self.names}
        exposes = frozenset(mistake for mistake in sheet.mistakes if self._shows(sheet, mistake))
        flaws = sum(
            _is_flat(quantities[name].value) > _is_flat(look_up(self.original, name).value) for name in self.names
        )
        answers = tuple(value_text(quantities[name].value) for name in self.order)
        return Exercise(
            given, answers, max(_denominator(quantity.value) for quantity in quantities.values()), flaws, exposes
        )

    def _stays_true(self, text: OwnText) -> bool:
        return self.drawing.is_listed or not number_in(text)

    def _text(self, exercise: Exercise, afresh: Collection[str] = ()) -> str:
        """The answers keep their style, except those that hold the original's working and are written `afresh`."""
        case, keys = self.case, self.case.keys
        stated = {claim.name: case_text.flow(claim.answer) for claim in case.claims if not claim.is_bound}
        stated |= dict.fromkeys(stated.keys() & afresh, "")
        title = kinds.own_text(keys.get("title", ""))
        title = title if title and self._stays_true(title) else _UNTITLED
        text = case_text.key_text("title", _as_typed(title))
        text += case_text.case_text(case.problem, exercise.given, stated)
        for key in filter(keys.__contains__, ("question", "parts", *precision.KEYS, "define", "mistakes", "vary")):
            text += case_text.key_text(key, keys[key])
        if about := {
            key: _as_typed(note) for key, note in read_about(keys.get("about")).items() if self._stays_true(note)
        }:
            text += case_text.key_text("about", about)
        if bounds := [f"  - {case_text.flow(claim.answer)}\n" for claim in case.claims if claim.is_bound]:
            text += "bounds:\n" + "".join(bounds)
        if unseen := [name for name in case.kind.mistakes if name not in exercise.exposes]:
            text += f"# These mistakes do not change the stated answers, as students round them: {', '.join(unseen)}\n"
        outcome = synced(Source(case.place.source.path.with_suffix(".yaml"), text.encode()))
        if outcome.left and not afresh:
            return self._text(exercise, [claim.name for claim, _ in outcome.left])
        return outcome.rewritten.data.decode()


def _as_typed(text: OwnText) -> object:
    return text.versions["en"] if text.versions.keys() == {"en"} else text.versions


def _formulas_shown(case: Case) -> Iterator[str]:
    """The placeholders that are computed, rather than typed."""
    values = Placeholders(case.kind, case.typed_inputs)
    versions = (version for text in texts_under(case.keys, *ALL_TEXTS).values() for version in text.versions.values())
    placeholders = {found.formula: found for version in versions for found in placeholders_in(version)}
    return (formula for formula, found in placeholders.items() if values.typed(formula) is None and values.shown(found))


def _kind_of_number(value: Value) -> int:
    """0 for whole numbers, 1 for decimals that end, 2 for other fractions, and 3 for what has to be rounded."""
    if is_vector(value):
        return max(map(_kind_of_number, value), default=0)
    if not isinstance(value, Fraction):
        return 3 if isinstance(value, Real) else 0
    return 0 if value.denominator == 1 else 2 if decimal_places(value) is None else 1


def _is_in_range(new: Value, old: Value) -> bool:
    """What was not negative stays so, and a single share stays below 1."""
    olds, news = ([x for x in scalars_of(side) if isinstance(x, Fraction | Real)] for side in (old, new))
    is_a_share = not is_vector(old) and all(0 < x < 1 for x in olds)
    return any(x < 0 for x in olds) or all(x >= 0 and (x <= 1 or not is_a_share) for x in news)


def _character(value: Value) -> object:
    """What an exercise is about, and so must keep: that a result is infinite, undefined, empty, true or false."""
    if is_vector(value) and len(value) == 0:
        return "empty"
    if is_vector(value):
        return frozenset(map(_character, value)) - {None} or None
    return value_text(value) if isinstance(value, bool | Infinity | Undefined) else None


def _is_flat(value: Value) -> bool:
    if is_vector(value):
        return any(map(_is_flat, value)) or (len(value) > 1 and all(entry == value[0] for entry in value))
    return isinstance(value, int | Fraction) and not isinstance(value, bool) and value <= 0


def _denominator(value: Value) -> int:
    if is_vector(value):
        return max(map(_denominator, value), default=1)
    return value.denominator if isinstance(value, Fraction) else 1
