"""The jobs of an exercise: showing how an answer is read, and grading."""

import json
from base64 import b64decode
from functools import lru_cache
from html import escape

from verifier.checking.domain import Scope
from verifier.checking.statements import read_statement
from verifier.exact import Undecided, Undefined, rational
from verifier.explaining.language import Words
from verifier.expressions import Unreadable, plain, value_text
from verifier.reading.cases import all_valid
from verifier.reading.mappings import read_mapping
from verifier.reporting.document import Math
from verifier.reporting.formats.mathml import mathml
from verifier.reporting.typesetting import Typesetter, equation
from verifier.resolving.entries import entries_of, value_of
from verifier.teaching.grader import Grader, lead
from verifier.teaching.site.engine import Data


@lru_cache(maxsize=8)
def _grader(exercise: str) -> Grader:
    data = json.loads(exercise)
    tables = {name: b64decode(table) for name, table in data["tables"].items()}
    (case,) = all_valid([read_mapping(data["case"], tables=tables)])
    return Grader(case, rational(data["carried"]))


def preview(request: Data, words: Words) -> Data:
    """How an answer is read, and what its arithmetic comes to."""
    grader, name = _grader(request["exercise"]), request["name"]
    case = grader.answered({name: request["answer"]})
    try:
        statement = read_statement(case.claims[0], Scope(case, grader.point))
        value, setter = value_of(statement.readings[-1]), Typesetter(words, decimals=True)
        if not statement.links:
            return {"html": escape(value_text(value))}
        sides = [link.node for link in statement.links]
        is_arithmetic = not case.ranges and any(part.signs or part.kind == "call" for part in sides[-1].walk())
        if is_arithmetic and setter.is_mathematical(value) and len(entries_of(statement.readings[-1])) <= 4:
            sides += [side for side in setter.result(value) if plain(side) != plain(sides[-1])]
    except (Unreadable, Undefined, Undecided) as obstacle:
        return {"error": words(obstacle.message.as_sentence())}
    shown = equation(*sides) if len(sides) > 1 else Math(sides[0])
    return {"html": mathml(shown.tree)}


def grade(request: Data, words: Words) -> Data:
    grades = _grader(request["exercise"]).grades(request["answers"])
    parts = [
        {
            "outcome": m.outcome,
            "verdict": m.verdict(words),
            "hints": list(map(words, m.hints)),
            "first": m.is_first_wrong,
        }
        for m in grades
    ]
    return {"lead": words.space.join(map(words, lead(grades))), "parts": parts}
