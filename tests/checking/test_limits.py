"""Past a limit there is a refusal or `undecided` that names it, and no text makes the readers crash."""

from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import TASK2, TASK3, bounding, refusal, report, results, stating

from verifier.authoring.templates import template
from verifier.reporting import machine, terminal
from verifier.worksheet.registry import problem_names

ALIASES = "a0: &a0 [1, 1]\n" + "".join(f"a{i}: &a{i} [{', '.join([f'*a{i - 1}'] * 9)}]\n" for i in range(1, 12))
DEEP_ALIASES = "a0: &a0 [1]\n" + "".join(f"a{i}: &a{i} [*a{i - 1}]\n" for i in range(1, 100))


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        ("a: " + "[" * 5000, "levels of nesting"),
        (ALIASES, "with aliases expanded"),
        (DEEP_ALIASES, "levels of nesting"),
        (TASK3.replace("1/3", "0." + "3" * 60_000), "digits"),
        (TASK3.replace("1/3", "1e-9999"), "zeros implied"),
        (TASK3.replace("1/3", "(1/3)^9999^9999"), "column"),
        (TASK3 + f"for_all: [{', '.join('abcdefghi')}]", "symbols"),
        (
            "problem: conformal\ngiven: {calibration: {score: [1], count: [1e16]}, coverage: 1}",
            "total of a table's counts",
        ),
        ("problem: memorizer\ngiven: {records_per_entity: 1e9, train_probability: 0.3}", "exponent"),
        ("problem: calibration\ngiven: {records: {probability: [1], y: [1]}, bins: 1e9}", "bins"),
        (
            "problem: nested-cv\ngiven: {records: {entity: [a, b], y: [0, 1], count: [1e9, 1]}, outer: 2, inner: 2, "
            "candidates: {c: {learner: frequency}}}",
            "counts have to be expanded",
        ),
    ],
    ids=lambda value: value[:20],
)
def test_input_past_a_limit_is_refused(text, limit):
    assert limit in refusal(text + "\nbounds: [1 < 2]")


def test_a_file_past_the_size_limit_is_refused_unread(cli, tmp_path):
    with (tmp_path / "case.yaml").open("wb") as stream:
        stream.truncate(10**8)
    assert "bytes in a case file" in cli("check", "case.yaml").stderr


@pytest.mark.parametrize(
    ("answer", "limit"),
    [
        ("(" * 3000 + "1" + ")" * 3000, "nesting"),
        ("-" * 3000 + "1", "nesting"),
        ("1+" * 60_000 + "1", "characters"),
        ("(9^9999)^9999", "bits"),
        ("*".join(["9^9999"] * 40), "bits"),
        ("2^99999", "exponent"),
        ("0.1\\overline{" + "3" * 60_000 + "}", "digits"),
    ],
    ids=lambda value: value[:12],
)
def test_an_answer_past_a_limit_is_unreadable(answer, limit):
    result = stating(TASK3, "target_risk", answer)
    assert (result.verdict, limit in result.notes[0]) == ("unreadable", True)


def test_work_past_a_limit_is_undecided():
    assert "degree" in bounding("(1 + r)^9999 >= 1", "0 <= r <= 1").notes[0]
    assert "terms" in bounding("(a + b + c + d + e)^60 >= 0", *(f"0 < {s} < 1" for s in "abcde")).notes[0]
    (result,) = results(
        template("conformal-coverage").replace("size: 3", "size: 500").partition("stated:")[0]
        + "bounds: [achieved > 0]"
    )
    assert (result.verdict, "calibration samples" in result.notes[0]) == ("undecided", True)


@pytest.mark.slow
def test_thirty_calibration_points_in_two_strata_are_within_the_limit():
    case = template("conformal-coverage").replace("size: 3", "size: 30").partition("stated:")[0]
    assert [result.verdict for result in results(case + "bounds: [achieved > 0, achieved > 1]")] == [
        "proved",
        "wrong",
    ]


def test_work_is_counted_as_the_entries_of_a_formula_are_made():
    (result,) = results("given: {n: 400000}\ndefine: {x: 'sum(choose(n, 200000 + (1..100000)))'}\nstated: {x: 1}")
    assert (result.verdict, "long values" in result.notes[0]) == ("undecided", True)


def test_a_value_of_thousands_of_digits_is_a_marked_decimal_and_whole_on_request():
    case = "problem: memorizer\ngiven: {records_per_entity: 9001, train_probability: 1/7}\n"
    checked = report(case + "stated: {unseen_probability: 0}")
    short, full = (machine.report_data(checked, full=full)["cases"][0]["claims"][0]["actual"] for full in (False, True))
    assert (len(short) < 40, len(full) > 14_000) == (True, True)
    assert [stating(case, "unseen_probability", text).verdict for text in (short, full)] == ["rounded", "exact"]


def assert_is_handled(text, name="case.yaml"):
    checked = report(text, Path(name))
    assert checked.exit_status in (0, 1, 2)
    assert machine.dumps(machine.report_data(checked))
    assert "\x1b]" not in "".join(terminal.Terminal().lines(checked))
    return checked


WORDS = [
    *"0123()[]{},.^*/+-=<~|%; ",
    "1e9",
    "inf",
    "undefined",
    "true",
    "r",
    "weights",
    "inverse",
    "sqrt",
    "max",
    "log",
]
WORDS += ["risk", r"\frac", r"\begin{pmatrix}", r"\end{pmatrix}", "&", r"\\", "^T", "²", "¾", "≈", "0.5", "rows", "exp"]


@pytest.mark.slow
@settings(max_examples=400)
@given(
    st.lists(st.sampled_from(WORDS), max_size=9).map("".join),
    st.sampled_from(["risk", "weights", "inverse", "feasible"]),
)
def test_no_answer_or_bound_crashes_the_grammar(text, name):
    assert_is_handled(f"{TASK2}stated:\n  {name}: '{text}'\n  risk_range: 0\n")
    assert_is_handled(f"{TASK2}bounds: ['{text} <= {name}']\n")


@st.composite
def damaged(draw, text):
    pieces = st.sampled_from(
        [*"[]{},:#-'\"\n\t&*!|> ", "0", "-1", "1e9", "", "unknown", "\x1b]", "<!--", "-->", "```", "\r"]
    )
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.integers(0, len(text)))
        text = text[:start] + draw(pieces) + text[start + draw(st.integers(0, 4)) :]
    return text


def without_comments(problem):
    return "".join(line for line in template(problem).splitlines(keepends=True) if not line.lstrip().startswith("#"))


@settings(max_examples=400)
@given(st.sampled_from([without_comments(problem) for problem in problem_names()]).flatmap(damaged))
def test_no_damage_to_a_case_crashes_the_reader(text):
    assert_is_handled(text)


@settings(max_examples=200)
@given(
    damaged(f"> ```verifier\n> {TASK3.replace(chr(10), chr(10) + '> ')}```\n\n`a` <!--=target_risk-->0.74<!--/-->\n")
)
def test_no_damage_to_a_page_crashes_the_reader(text):
    assert_is_handled(text, "page.md")
