"""What a student is told."""

import pytest
from support import ROOT, TASK2, TASK3, report, results, stating, verdicts, with_threshold

from verifier.reporting.terminal import Terminal


def test_the_first_wrong_step_leads_whatever_the_order_of_the_answers():
    text = TASK3 + "stated:\n  target_risk: 1.11\n  weights: (3/8, 6)\n  prior_factor: 3\n"
    (checked,) = report(text).cases
    assert checked.first_wrong.claim.name == "prior_factor"
    assert [result.follows_from for result in checked.results] == [["weights"], ["prior_factor"], []]


@pytest.mark.parametrize(
    ("case", "stated", "expected"),
    [
        (TASK2, "inverse: [[9/7, 1/7], [2/7, 8/7]]\n  raw_prior: (348/700, 614/700)", ["wrong", "carried"]),
        (TASK2, "determinant: 1/2\n  inverse: [[1.8, -0.2], [-0.4, 1.6]]", ["wrong", "carried"]),
        (TASK3, "weights: (1/3, 2)\n  target_risk: 0.39", ["wrong", "carried"]),
        (TASK2, "inverse[0, 1]: 1/7\n  raw_prior: (348/700, 0.7)", ["wrong", "carried"]),
        (TASK2, "target_prior: (0.4, 0.6)\n  risk: 0.14\n  weights: (0.8, 1.3)", ["wrong", "carried", "wrong"]),
        (TASK3, "loss[2]: 0.8\n  target_risk: 0.66", ["wrong", "carried"]),
        (TASK3, "prior_factor: 3\n  weights: (1/4, 4)\n  target_risk: 1.11", ["wrong", "exact", "wrong"]),
        (TASK3, "weights: (1/4, 3)\n  weights[2]: 3", ["wrong", "wrong"]),
        (TASK3, "target_risk: 1.11\n  source_risk: 1.11", ["wrong", "wrong"]),
        (TASK3, "prior_factor: 1/3\n  weights: ~(0.04, 0.67)\n  target_risk: 37/300", ["wrong", "carried", "carried"]),
        (TASK3, "weights: (1, 2, 3)\n  target_risk: 1", ["wrong", "wrong"]),
        (TASK3, "posterior: (1/9, 1)\n  target_risk: inf", ["wrong", "carried"]),
        (TASK3, "prior_factor: 3\n  mistake[unweighted].target_risk: 0.26", ["wrong", "exact"]),
    ],
)
def test_errors_are_carried_forward_only_from_upstream(case, stated, expected):
    assert verdicts(f"{case}stated:\n  {stated}") == expected


def test_a_wrong_winner_carries_into_its_predictions():
    given = (ROOT / "cases/textbook/task1-nested-cv.yaml").read_text().partition("stated:")[0]
    assert verdicts(given + "stated:\n  fold[1].selected: pooled\n  fold[1].base_prediction: (2/3, 2/3)") == [
        "wrong",
        "carried",
    ]
    assert verdicts(given + "stated:\n  fold[1].base: [A, B]\n  fold[1].risk: 1") == ["wrong", "wrong"]


def test_errors_and_mistakes_carry_with_symbols():
    text = (
        "for_all: [0 < p < 1]\n"
        + TASK3.replace("1/3", "p")
        + "stated:\n  prior_factor: 1\n  target_risk: 0.74p/(1 - p)"
    )
    assert [(r.verdict, r.mistakes) for r in results(text)] == [
        ("wrong", ["no_prior_factor"]),
        ("carried", ["no_prior_factor"]),
    ]


@pytest.mark.parametrize(
    ("case", "name", "answer", "note"),
    [
        (TASK3, "target_risk", "0.37", "no_prior_factor: The odds were not multiplied by (1 − ρ)/ρ = 2."),
        (TASK3, "target_risk", "74", "100 times the true value"),
        (TASK3, "target_risk", "0.74%", "a hundredth of the true value"),
        (with_threshold("2/3"), "threshold", "~0.66", "cut off, not rounded"),
        (TASK3, "weights", "(4, 1/4)", "right entries, in another order"),
        (TASK2, "confusion", "((0.8, 0.2), (0.1, 0.9))", "This is the transpose"),
    ],
)
def test_a_diagnosis_explains_but_never_passes(case, name, answer, note):
    result = stating(case, name, answer)
    assert result.verdict == "wrong"
    assert note in " ".join(result.notes)


@pytest.mark.parametrize(("vector", "verdict"), [("(-2, 2)", "exact"), ("(0, 0)", "wrong"), ("(1, 1)", "wrong")])
def test_any_null_vector_is_right(vector, verdict):
    assert stating(TASK2.replace("[80, 10], [20, 90]", "[1, 1], [1, 1]"), "null_vector", vector).verdict == verdict


def test_a_leak_is_named_with_its_fold_roles_and_rows():
    case = (
        "problem: split-audit\ngiven: {assignments: {fold: [1, 1, 1], role: [train, train, test], entity: [A, A, A]}}\n"
    )
    assert stating(case, "clean", "true").notes == ["A in fold 1: train (rows 1, 2) and test (row 3)"]


def test_the_table_has_the_place_both_values_and_the_verdict(cli, tmp_path):
    (tmp_path / "a.yaml").write_text('title: "red \\e[31m"\n' + TASK3 + "stated:\n  target_risk: 0.75\n")
    run = cli("check", "a.yaml")
    assert run.exit_code == 1
    assert "a.yaml:5  ✗ wrong  target_risk  0.75    37/50 = 0.74" in run.stdout
    assert "\x1b" not in run.stdout
    assert r"red \x1b[31m" in run.stdout


def test_a_long_passing_report_is_quiet():
    checked = report("---\n".join([TASK3 + "stated: {target_risk: 0.74}\n"] * 50))
    assert len(list(Terminal().lines(checked))) == 2
    assert len(list(Terminal(verbose=True).lines(checked))) > 100


def test_a_wrong_rounding_is_shown_beside_enough_digits():
    result = stating(with_threshold("23/96"), "threshold", "~0.239584")
    assert "it is 0.23958333." in result.notes[0]


@pytest.mark.parametrize("name", ["sizes", "check"])
def test_an_error_is_carried_from_one_entry_of_an_own_input(name):
    text = f"given: {{{name}: [1, 2]}}\ndefine: {{all_of_them: sum({name})}}\nstated:\n  {name}[1]: 4\n  all_of_them: "
    assert verdicts(text + "6") == ["wrong", "carried"]
    assert verdicts(text + "8") == ["wrong", "wrong"]
