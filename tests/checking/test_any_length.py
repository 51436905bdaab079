"""Size changes speed and nothing else: a verdict depends neither on a vector's path nor on other claims."""

import random
import subprocess
import sys
from contextlib import suppress
from fractions import Fraction

import pytest
from support import ROOT

import verifier
from verifier.exact import Real, Undecided, Undefined, exp, is_vector, log, sqrt, total
from verifier.exact.arrays import sequences
from verifier.exact.numbers.reals import real
from verifier.worksheet import Draw, InputError, MissingInput, Worksheet
from verifier.worksheet.registry import problem_class, problem_names

ON, OFF = 1, 10**18
CELLS = [
    ["0.01"],
    ["2"],
    ["0", "1"],
    ["0", "0.25", "1", "4", "2.25"],
    ["2", "8", "0.5", "3"],
    ["-2", "-0.5", "0", "1", "3"],
    ["1/3", "2/7", "6", "1"],
    ["1", "1.00000000000000000001", "0.99999999999999999999", "1e-30"],
]
NUMBERS = ["0", "1", "2", "(1/10)", "(-1/2)", "sqrt(2)", "log(2)"] * 3 + ["inf"]
OF_ONE = [
    *("sqrt({0})", "sqrt(abs({0}))", "log({0})", "log(1 + abs({0}))", "exp(min({0}, 3))", "abs({0})", "floor({0})"),
    *("ceil({0})", "({0})^2", "({0})^-1", "(-{0})", "sort({0})", "cumsum({0})", "({0} - mean({0}))"),
]
OF_TWO = [
    *("({0} + {1})", "({0} - {1})", "({1} * {0})", "({0} / {1})", "({1} / {0})", "min({0}, {1})", "max({1}, {0})"),
    *("({0} < {1})", "({0} >= {1})", "({0} == {1})", "where({0} > {1}, {0}, {1})", "where(rows.y, {1}, {0})"),
]
TO_NUMBER = ["sum({0})", "mean({0})", "min({0})", "max({0})", "sd({0})", "dot(1 * {0}, rows.y)"]
TIES = [
    "sum({0}) >= sum(sort({0}))",
    "max({0}) <= max(sort({0}))",
    "sum({0} - mean({0})) <= 0",
    "max(cumsum(abs({0}))) <= sum(abs({0}))",
    "sum({0} * {0}) >= dot(1 * {0}, {0})",
    "min({0}) < min({0} + 0)",
]


def vector(draw, depth):
    if not depth:
        return draw.choice(["rows.x", "rows.y", "rows.z"])
    inner = vector(draw, depth - 1)
    if draw.random() < 0.5:
        return draw.choice(OF_ONE).format(inner)
    other = vector(draw, draw.randrange(depth))
    return draw.choice(OF_TWO).format(
        inner, draw.choice([other, other, draw.choice(NUMBERS), draw.choice(TO_NUMBER).format(other)])
    )


def table(draw):
    size = draw.choice([1, 2, 3, 5, 8, 13, 60])

    def column():
        if draw.random() < 0.25:
            return [repr(draw.random()) for _ in range(size)]
        return draw.choices(draw.choice(CELLS), k=size)

    return {name: column() for name in "xyz"}


def with_threshold(threshold, compute, *arguments):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sequences, "LONG", threshold)
        return compute(*arguments)


def results(case):
    checked = verifier.check(case)
    assert not checked.errors, checked.errors
    return [result for own in checked.cases for result in own.results]


def verdicts(case, bounds):
    return dict(zip(bounds, (result.verdict.value for result in results(case | {"bounds": bounds})), strict=True))


def claims_about(case):
    """True, false and nearly true claims about the number `a`, and ties that the entries of `v` make."""
    (found,) = results(case | {"stated": {"a": "0"}})
    near = Fraction(1)
    if isinstance(found.actual, Fraction | Real):
        with suppress(Undecided):
            near = real(found.actual).enclosure(512)[0]
    marks = [near.limit_denominator(10**digits) for digits in (3, 16, 100)]
    return [f"a {sign} {mark}" for mark in marks for sign in ("<=", ">=")] + [tie.format("v") for tie in TIES]


def assert_alike(seed):
    draw = random.Random(seed)
    case = {
        "given": {"rows": table(draw)},
        "define": {"v": vector(draw, draw.randint(1, 3)), "a": draw.choice(TO_NUMBER).format("v")},
    }
    bounds = list(dict.fromkeys(with_threshold(OFF, claims_about, case)))
    expected = with_threshold(OFF, verdicts, case, bounds)
    assert with_threshold(ON, verdicts, case, bounds) == expected, case
    draw.shuffle(bounds)
    assert with_threshold(draw.choice([ON, 4, OFF]), verdicts, case, bounds) == expected, case
    return expected


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(60))
def test_a_random_formula_has_the_same_verdicts_on_every_path_and_in_any_order(seed):
    assert_alike(seed)


def test_collecting_like_terms_keeps_the_value():
    """Both paths rely on the terms, so they are held to the bounds of the arithmetic as it was written."""
    draw = random.Random(0)
    steps = [
        *(lambda a, b: a + b, lambda a, b: a - b, lambda a, b: a * b, lambda a, b: a / b, lambda a, b: a * b / a),
        *(lambda a, _: sqrt(abs(a)), lambda a, _: log(abs(a)), lambda a, _: exp(1 / (1 + a * a)), lambda a, _: a**-2),
        lambda a, b: total([a, b, *(log(n) * a for n in range(2, 20))]),
    ]
    for _ in range(150):
        numbers = [Fraction(-2, 3), sqrt(2), sqrt(3), log(2), 1 + Fraction(1, 3**7000)]
        for _ in range(6):
            with suppress(ZeroDivisionError, Undefined, Undecided):
                numbers.append(draw.choice(steps)(*draw.choices(numbers[-5:], k=2)))
        for number in map(real, numbers[5:]):
            assert number.ball(512).overlaps(real(number.simplified).ball(512))


def of_length(size):
    draw = random.Random(size)
    p, q = ([draw.random() for _ in range(size)] for _ in "pq")
    return {"p": p, "q": q, "x": [0.01] * size, "two": [2] * size, "even": [2, 8] * (size // 2) + [4.5] * (size % 2)}


AT_ANY_LENGTH = [
    "1/10 <= mean(sqrt(rows.x)) <= 1/10",
    "log(2) <= mean(log(rows.two)) <= log(2)",
    "sqrt(4.5) <= mean(sqrt(rows.even)) <= sqrt(4.5)",
    "mean(cumsum(sqrt(rows.two))) <= sqrt(2) * (size(rows.x) + 1)/2",
    "mean(cumsum(rows.p/rows.q)) > 0",
    "mean(cumsum(sort(log(rows.p)))) < 0",
    "mean((rows.p - mean(rows.p/rows.q))^2) > 0",
    "sum(rows.p/rows.q - mean(rows.p/rows.q)) <= 0",
    "sum(sqrt(rows.p)^2) <= sum(rows.p)",
    "max(log(rows.p)) <= log(max(rows.p))",
    "max(sort(log(rows.even))) < 3",
    "sum(log(rows.two) == log(2)) >= size(rows.x)",
    "max(abs(log(3 * rows.two) - log(3) - log(rows.two))) < 1",
    "sum(where(cumsum(rows.two) < 2 * size(rows.x), log(rows.p), inf)) > 0",
]


@pytest.mark.parametrize("size", [1, 2, 160, 1001])
def test_a_true_bound_is_proved_at_any_length(size):
    found = verdicts({"given": {"rows": of_length(size)}, "define": {"unused": "1"}}, AT_ANY_LENGTH)
    assert found == dict.fromkeys(AT_ANY_LENGTH, "proved")


def test_a_tie_that_cannot_be_decided_still_has_a_value():
    tied = "where(rows.x, log(rows.x), sqrt((1 + log(6))^2) - 1)"
    case = {"given": {"rows": {"x": [6, 0, 1, 6]}}, "define": {"v": tied}}
    bounds = ["1.79 < max(v) < 1.8", "8.95 < dot(sort(v), (9, 1, 2, 2)) < 8.96", "7.1 < sum(max(v, log(6))) < 7.2"]
    expected = dict.fromkeys(bounds, "proved") | {"max(v) <= log(6)": "undecided"}
    for threshold in (ON, OFF):
        assert with_threshold(threshold, verdicts, case, list(expected)) == expected


def plain(value):
    if isinstance(value, Worksheet):
        return {name: quantity(value, name) for name, step in value.steps.items() if not step.hidden}
    if isinstance(value, dict):
        return {key: plain(entry) for key, entry in value.items()}
    if isinstance(value, Real):
        return value.simplified if isinstance(value.simplified, Fraction) else f"{value:.10g}"
    return list(map(plain, value)) if is_vector(value) else str(value) if isinstance(value, Undefined) else value


def quantity(sheet, name):
    try:
        return plain(sheet.evaluate(name))
    except (MissingInput, Undecided) as error:
        return str(error)


def assert_problem_alike(name, seed):
    kind, draw = problem_class(name), Draw(random.Random(seed).randint)
    given = kind.arbitrary(draw) if seed else kind.example

    def quantities():
        try:
            return plain(kind(**given))
        except InputError as error:
            return str(error)

    assert with_threshold(ON, quantities) == with_threshold(OFF, quantities)


@pytest.mark.parametrize("name", problem_names())
def test_a_problem_has_the_same_quantities_on_every_path(name):
    for seed in range(4):
        assert_problem_alike(name, seed)


def test_problems_and_tables_reach_vectors_only_through_the_face_of_exact():
    paths = [path for folder in ("problems", "tables") for path in (ROOT / "verifier" / folder).rglob("*.py")]
    assert not [path for path in paths if "exact.arrays" in path.read_text("utf-8")]


def test_a_short_table_does_not_load_numpy():
    case = {"given": {"rows": of_length(20)}, "define": {"unused": "1"}, "bounds": AT_ANY_LENGTH}
    script = f"import sys, verifier; assert verifier.check({case}).passed; assert 'numpy' not in sys.modules"
    subprocess.run([sys.executable, "-c", script], check=True)
