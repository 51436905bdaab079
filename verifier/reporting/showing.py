"""Which inputs an author's words show, and which others a student needs in order to answer."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import chain

from verifier.checking.domain import Domain
from verifier.exact import Undecided, Undefined, is_vector
from verifier.expressions import Unreadable, parse_formula, value_text
from verifier.messages import LANGUAGES
from verifier.reading.cases import Case, located
from verifier.reading.placeholders import Placeholders, placeholders_in
from verifier.reading.questions import texts_under
from verifier.reading.tree import bound
from verifier.values.errors import Address, at
from verifier.worksheet import InputError, kinds
from verifier.worksheet.formulas import look_up

_COMPARED_DIGITS = 30
"""Two rounded answers count as the same if they agree to this many digits."""
ALL_TEXTS = ("title", "about", "question", "parts", "define", "mistakes")


def require_known_placeholders(case: Case) -> None:
    values = Placeholders(case.kind, case.typed_inputs)
    for path, text in texts_under(case.keys, *ALL_TEXTS).items():
        with located(case.tree), at(*path):
            for placeholder in chain.from_iterable(map(placeholders_in, text.versions.values())):
                values.shown(placeholder)


def shown_inputs(case: Case, languages: Sequence[str] = LANGUAGES) -> set[str]:
    """The inputs that a placeholder of the question or of a prompt shows, in every one of these languages."""
    texts = texts_under(case.keys, "question", "parts").values()
    by_language = ([text.versions.get(language, str(text)) for text in texts] for language in languages)
    formulas = ([found.formula for text in versions for found in placeholders_in(text)] for versions in by_language)
    return set.intersection(*(_shown_by(in_language, case) for in_language in formulas))


def _shown_by(formulas: list[str], case: Case) -> set[str]:
    """Beside `{n}`, the placeholder `{n * p}` shows p too. A vector or matrix may be shown entry by entry."""
    values, inputs = Placeholders(case.kind, case.typed_inputs), case.typed_inputs
    shown, entries, named = set(formulas) & inputs.keys(), set[Address](), list[set[str]]()
    shown |= {
        name
        for name, raw in inputs.items()
        if isinstance(raw, Mapping) and {f"{name}.{key}" for key in raw} <= set(formulas)
    }
    for formula in set(formulas) - shown:
        with suppress(Unreadable, InputError, Undecided, Undefined):
            tree = parse_formula(formula)
            if not tree.keys:
                named.append({name.name for name in tree.names} & inputs.keys())
            elif (path := look_up(values.sheet, formula).path)[0] == "given":
                entries.add(path[1:])
    for _ in named:  # Each pass may show an input, and so leave only one unknown in another formula.
        shown.update(*(names - shown for names in named if len(names - shown) == 1))
    for name in {str(path[0]) for path in entries} - shown:
        paths = list(_entries_to_show((name,), values.sheet.given.known.get(name)))
        if paths and all(any(path[:length] in entries for length in (2, 3)) for path in paths):
            shown.add(name)
    return shown


def _entries_to_show(path: Address, value: object) -> Iterator[Address]:
    """The paths of the entries that are not zero. Zeros go without saying, as the costs of right predictions do."""
    if is_vector(value):
        yield from (inner for place, entry in enumerate(value) for inner in _entries_to_show((*path, place), entry))
    elif value != 0:
        yield path


def needed_inputs(domain: Domain, shown: set[str]) -> list[str]:
    """The inputs besides `shown` that an answer depends on, found by working the problem without each in turn."""
    case, fields = domain.case, domain.case.kind.inputs.fields
    given = dict(domain.reference.sheet.given.raw)
    try:
        true_answers, was_read = _worked(case, given, domain)
    except (InputError, Undecided):
        return [name for name in given if name not in shown]
    needed = []
    for name, field in reversed(fields.items()):
        if name in shown or not (name in given or name in was_read):
            continue
        without = {other: value for other, value in given.items() if other != name}
        if field.default is not None:
            words = field.kind.words if isinstance(field.kind, kinds.Choice) else ()
            others = (
                _answers(case, given | {name: word}, domain)
                for word in words
                if word != domain.reference.sheet.given.value_of(name)
            )
            # A choice is needed if another gives other answers. One that gives none counts only if the case chose.
            is_needed = (
                any(answers != true_answers and (answers or name in given) for answers in others)
                if words
                else name in was_read or _answers(case, without, domain) != true_answers
            )
        else:
            is_needed = (
                field.kind is kinds.distinct_labels
                or bool(case.ranges)
                or _answers(case, without, domain) != true_answers
            )
            given = given if is_needed else without
        if is_needed:
            needed.append(name)
    return needed[::-1]


def _answers(case: Case, given: Mapping[str, object], domain: Domain) -> list[str] | None:
    """The answers to the case's parts, or None if these inputs do not settle them."""
    with suppress(InputError, Undecided):
        return _worked(case, given, domain)[0]
    return None


def _worked(case: Case, given: Mapping[str, object], domain: Domain) -> tuple[list[str], set[str]]:
    """The answers as text, and the names of the inputs that were read for them."""
    domain.renew_budget()
    point = domain.reference.point
    sheet = case.kind(case.kind.inputs(bound(given, point) if point else given, point))
    return [
        value_text(look_up(sheet, name).value, digits=_COMPARED_DIGITS) for name in case.part_names
    ], sheet.given.was_read
