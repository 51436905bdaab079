from fractions import Fraction
from pathlib import Path

import pytest
from support import ROOT, TASK3, report

from verifier.authoring.templates import template
from verifier.worksheet.registry import problem_names

TEXTBOOK = sorted((ROOT / "cases/textbook").glob("task*"))


@pytest.mark.parametrize(
    "text", [*map(template, problem_names()), *(path.read_text() for path in TEXTBOOK)], ids=[*problem_names(), *"1234"]
)
def test_exercises_are_new_passing_cases_with_the_same_questions(cli, tmp_path, text):
    (tmp_path / "case.yaml").write_text(text, encoding="utf-8")
    run = cli("vary", "case.yaml", "--seed", 1)
    originals = report(text).cases
    assert run.exit_code == 0
    varied = report(run.stdout)
    assert varied.passed
    for old, new in zip(originals, varied.cases, strict=True):
        assert old.case.given != new.case.given
        assert [claim.name for claim in old.case.claims] == [claim.name for claim in new.case.claims]


def test_exercises_keep_the_bounds_stay_small_and_expose_the_mistakes(cli, tmp_path):
    (tmp_path / "case.yaml").write_text(TASK3 + "stated: {target_risk: 0.74}\nbounds: [target_risk > 2 * source_risk]")
    text = cli("vary", "case.yaml", "--count", 5, "--seed", 7).stdout
    sheets = [checked.case.sheet({}) for checked in report(text).cases]
    assert len({repr(sheet.given.known) for sheet in sheets}) == 5
    for sheet in sheets:
        assert sheet.target_risk > 2 * sheet.source_risk
        assert Fraction(sheet.target_risk).denominator <= 100
        assert all(mistaken.target_risk != sheet.target_risk for mistaken in sheet.mistake.values())
    assert (
        text
        == cli("vary", "case.yaml", "--count", 5, "--seed", 7).stdout
        != cli("vary", "case.yaml", "--count", 5).stdout
    )


def test_bounds_that_no_draw_meets_are_reported(cli, tmp_path, monkeypatch):
    monkeypatch.setattr("verifier.authoring.exercises.ATTEMPTS", 50)
    (tmp_path / "case.yaml").write_text(TASK3 + "stated: {target_risk: 0.74}\nbounds: [target_risk > 1]")
    run = cli("vary", "case.yaml")
    assert run.exit_code == 2
    assert "found only 0 of 1" in run.stderr


def test_variants_of_a_panel_differ_in_their_labels_and_risks(cli):
    sheets = [
        checked.case.sheet({}) for checked in report(cli("vary", TEXTBOOK[0], "--case", 1, "--count", 2).stdout).cases
    ]
    assert len({Fraction(23, 96), *(sheet.risk for sheet in sheets)}) == 3


def varied(cli, text, count=8):
    Path("case.yaml").write_text(text, encoding="utf-8")
    run = cli("vary", "case.yaml", "--count", count)
    assert run.exit_code == 0, run.stderr
    checked = report(run.stdout)
    assert checked.passed
    return [own.case for own in checked.cases]


SHARE = "given: {n: 400, p: 2%}\ndefine: {x: n*p}\nstated: {x: 8}\n"


@pytest.mark.parametrize(
    "words",
    [
        r"$2\%$",
        r"$p = \frac{1}{4}$",
        "5,000",
        "eighty percent",
        "nine houses",
        "2 decimal places",
        "百分之二",
        "1%",
        "half",
    ],
)
def test_a_number_in_the_text_is_never_rewritten(cli, words):
    Path("case.yaml").write_text(f"question: 'Of {{n}}, with {words}.'\n{SHARE}", encoding="utf-8")
    assert "might not hold" in cli("vary", "case.yaml").stderr
    Path("case.yaml").write_text(f"question: 'Of {{n}}, with {words}.'\n{SHARE}vary: {{p: 1%..9%}}", encoding="utf-8")
    assert "show the input as {p}" in cli("vary", "case.yaml").stderr
    for case in varied(cli, f"title: Quiz 5\nquestion: 'Of {{n}}, with {words}.'\n{SHARE}vary: {{n: 200..900}}", 2):
        assert (case.question, case.given["p"]) == (f"Of {case.given['n']}, with {words}.", "2%")
        assert case.title.startswith("Quiz 5")


def test_a_title_or_a_note_with_a_number_is_dropped(cli):
    (case,) = varied(cli, "title: Two percent\nabout: {a: It is 2%, b: 'It is {p}'}\n" + SHARE, 1)
    assert (case.title, case.about) == ("Exercise", {"b": f"It is {case.given['p']}"})


def test_listed_inputs_come_from_their_ranges_and_placeholders_stay_whole(cli):
    text = (
        "question: Of {n} people, {n * p} are ill.\n" + SHARE + "vary: {n: 200..900, p: {from: 1%, to: 5%, step: 0.5%}}"
    )
    for case in varied(cli, text):
        n, p = int(case.given["n"]), Fraction(case.given["p"].removesuffix("%"))
        assert 200 <= n <= 900 and 2 * p in range(2, 11)
        assert case.question == f"Of {n} people, {int(n * p / 100)} are ill."
        assert n * p % 100 == 0


def test_a_column_has_its_own_range_and_one_winner_stays_one(cli):
    text = (
        "given: {t: {m: [a, b, c], x: [1, 2, 3]}}\ndefine: {best: argmax(t.x), s: sum(t.x)}\nstated: {best: 3, s: 6}\n"
    )
    for table in (case.given["t"] for case in varied(cli, text + "vary: {t.x: 4..6}", 5)):
        assert (table["m"], table["x"].count(max(table["x"])), set(table["x"]) <= set("456")) == (list("abc"), 1, True)


def test_default_draws_keep_size_style_and_sense(cli):
    text = "question: A share {prevalence} are ill. A test is right with chance {accuracy}.\n"
    text += "given: {prevalence: 1%, accuracy: 90%}\nstated: {rate: 0.108, ppv: 1/12}\n"
    text += "define: {rate: prevalence * accuracy + (1 - prevalence) * (1 - accuracy), ppv: prevalence * accuracy/rate}"
    for case in varied(cli, text, 30):
        prevalence, accuracy = (Fraction(case.given[name].removesuffix("%")) for name in ("prevalence", "accuracy"))
        assert 0.5 <= prevalence <= 2 and 75 <= accuracy <= 95
    text = "given: {n: 40, k: 38, tails: [39, 40], r: 1/4}\n"
    text += "define: {p: k/n + r, q: sum(tails)/n}\nstated: {p: 1.2, q: 79/40}"
    for given in (case.given for case in varied(cli, text)):
        assert (
            int(given["k"]) <= min(map(int, given["tails"])) <= max(map(int, given["tails"])) <= int(given["n"]) <= 61
        )
        assert "/" in given["r"]


@pytest.mark.parametrize(
    ("vary", "message"),
    [
        ("{m: 1..3}", "unknown input"),
        ("{n: 9..3}", "goes upwards"),
        ("{n: 7}", "a range such as"),
        ("{p: 1/4..1/2}", "needs a step"),
    ],
)
def test_a_faulty_vary_is_refused(cli, vary, message):
    Path("case.yaml").write_text(f"{SHARE}vary: {vary}")
    assert message in cli("vary", "case.yaml").stderr


def test_a_mistake_shows_in_the_digits_that_a_student_gives(cli, tmp_path):
    """From n = 11 on, dividing by n or by n - 1 gives values less than 0.01 apart."""
    (tmp_path / "case.yaml").write_text(
        "given: {n: 3}\ndefine: {share: 1/(n - 1), twice: 2 * n}\nstated: {share: 1/2, twice: 6}\nvary: {n: 4..40}\n"
        "mistakes: {by_n: {lesson: Divide by n - 1., define: {share: 1/n}}}\n"
    )
    varied = report(cli("vary", "case.yaml", "--count", 7).stdout).cases
    assert sorted(int(checked.case.typed_inputs["n"]) for checked in varied) == list(range(4, 11))
