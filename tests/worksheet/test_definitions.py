"""A case's own steps and mistakes, and the precision that it states."""

import json
import re

import pytest
from support import ROOT, TASK2, TASK3, refusal, report, results, stating, verdicts

from verifier import CovariateShift, InputError, LabelShift, check
from verifier.expressions import value_text

BAYES = """given: {prevalence: 1%, sensitivity: 90%, specificity: 95%}
define:
  ppv: {formula: prevalence * sensitivity / positives, means: The chance of illness, symbol: 'P(D \\mid +)'}
  positives: prevalence * sensitivity + (1 - prevalence) * (1 - specificity)
mistakes:
  base_rate: {lesson: 'Not {this} = {that}.', define: {ppv: sensitivity}}
"""
FOLDS = (ROOT / "tests/verdicts/definitions/on-a-problem.yaml").read_text().split("---\n")[2].partition("stated:")[0]


def test_the_shift_tasks_from_formulas_alone_give_the_built_in_answers():
    label = LabelShift(rows="predicted", confusion_counts=[[80, 10], [20, 90]], target_counts=[31, 69])
    covariate = CovariateShift(source=[0.8, 0.2], target=[0.2, 0.8], loss=[0.1, 0.9], target_share="1/3")
    for case, sheet in zip(check(ROOT / "cases/own/shift.yaml").cases, (label, covariate), strict=True):
        assert sheet.check(stated={result.claim.name: result.actual for result in case.results}).passed


def test_a_worked_line_has_the_formula_and_the_numbers(cli, tmp_path):
    (tmp_path / "case.yaml").write_text(BAYES)
    assert (
        "P(D | +) = prevalence * sensitivity/positives = 0.01 * 0.9/0.0585 = 2/13" in cli("solve", "case.yaml").stdout
    )
    assert r"\verifier@set{ppv}{\ensuremath{\frac{2}{13}}}" in cli("solve", "case.yaml", "--format", "macros").stdout


def test_sync_vary_marks_and_records_take_definitions(cli, tmp_path):
    (tmp_path / "case.yaml").write_text(BAYES + "places: 2\nstated:\n  ppv: ~0.3\n  1 - ppv:\n")
    (tmp_path / "page.md").write_text("<!--verifier: case.yaml-->\n\nIt is <!--=100 * ppv-->~15.38<!--/-->.\n")
    assert cli("sync", "case.yaml").exit_code == 0
    assert (tmp_path / "case.yaml").read_text().endswith("  ppv: ~0.15\n  1 - ppv: 11/13\n")
    assert cli("check", "case.yaml", "page.md", "--record", "record.json").exit_code == 0
    assert "ppv" in json.loads((tmp_path / "record.json").read_text())["cases"][0]["definitions"]
    assert cli("check", "record.json").exit_code == 0
    (tmp_path / "case.yaml").write_text((tmp_path / "case.yaml").read_text().replace("{this} = {that}", "so"))
    varied = report(cli("vary", "case.yaml", "--count", 2).stdout)
    assert (varied.passed, len({str(case.case.given) for case in varied.cases})) == (True, 2)


def test_varied_shares_still_sum_to_one(cli, tmp_path):
    (tmp_path / "case.yaml").write_text("given: {p: [0.2, 0.8], x: [3, 5]}\ndefine: {m: p · x}\nstated: {m: 4.6}\n")
    assert report(cli("vary", "case.yaml").stdout + "bounds: [sum(p) == 1]\n").passed


def test_products_that_differ_are_printed_differently(cli, tmp_path):
    (tmp_path / "case.yaml").write_text("given: {P: [[1, 2], [3, 4]], v: [1, 2]}\ndefine: {Q: 2 P * P @ P, s: v^T v}")
    printed = cli("solve", "case.yaml", "--format", "latex").stdout
    assert (r"Q = 2 P \odot P\, P" in printed, printed.count("odot")) == (True, 1)


def test_a_lesson_stays_the_authors_text():
    assert stating(BAYES, "ppv", "0.9").notes == ["base_rate: Not {this} = {that}."]


def test_a_mistake_reads_the_true_values_and_reaches_built_in_steps():
    swap = "given: {a: 1, b: 3}\ndefine: {c: a/b}\nmistakes: {swap: {define: {a: b, b: a}}}\n"
    assert stating(swap, "c", "3").mistakes == ["swap"]
    capped = TASK3 + "mistakes: {capped: {define: {'weights[2]': 2}}}\n"
    assert "capped" in stating(capped, "target_risk", "0.38").mistakes


def test_names_that_differ_in_case_or_look_like_attributes_are_the_users():
    case = (
        "given: {N: [1, 2], n: 5, check: 2, α: 1}\ndefine: {run: sum(N) * n, steps: run * check, path: steps + alpha}\n"
    )
    assert stating(case, "path", "31").verdict == "exact"


def test_a_defined_vector_keeps_the_labels_of_its_sources():
    assert verdicts(TASK2 + "define: {w: 2 weights, v: w + 1}\nstated:\n  w[0]: 1.2\n  v[1]: 3.8") == ["exact"] * 2


def test_an_error_carries_through_a_starred_name():
    stated = (
        "stated:\n  fold[*].risk: (1/4, 1/4, 5/16)\n  risk: 13/48\n  mean(fold[*].risk): 13/48\n  fold[1].risk: 1/4"
    )
    assert verdicts(FOLDS + stated) == ["wrong", "carried", "carried", "wrong"]


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("  b: 1 + c\n  c: 2 b", "case.yaml:3: define.b: column 5: b depends on itself, in the cycle b → c → b"),
        ("  b: 1\n  c: a + meen(v)", "case.yaml:4: define.c: column 5: unknown function meen; did you mean mean"),
        ("  b: 1\n  c: v + (1, 2, 3)", "case.yaml:4: define.c: column 5: the shapes differ"),
        ("  b: 1\n  a: 2", "case.yaml:4: define.a: a would hide the name a"),
        ("  b: 1\n  inf: 2", "would hide"),
        ("  b: sqrt(A)", "unknown name A; did you mean a"),
        ("  log2: 1", "not read as a function"),
        ("  b: a < 2", "no relation outside brackets"),
        ("  b: (v, (v, v))", "rows have one length"),
        ("  b: 1\nfor_all: [0 < b < 1]", "would hide"),
        ("  b: {formula: 1, symbol: '\\input{x}'}", "a symbol is made of"),
        ("  b: {formula: 1, symbol: '\\text{<b>}'}", "a symbol is made of"),
        ("  b: {formula: 1, symbol: 'x^a^b'}", "a symbol is made of"),
        ("  b: 1\nmistakes:\n  m: {define: {c: 1}}", "case.yaml:5: mistakes.m.define.c: unknown name c"),
        ("  b: 1\nmistakes:\n  m: {define: {b: v}}", "found a vector of 2, but needs a single value"),
        ("  b: mistake[m].b\nmistakes:\n  m: {define: {b: 1}}", "cannot read a mistake"),
    ],
)
def test_a_bad_definition_is_refused_even_if_nothing_reads_it(lines, message):
    assert message in refusal(f"given: {{a: 1, v: [1, 2]}}\ndefine:\n{lines}\nbounds: [a > 0]")


@pytest.mark.slow
@pytest.mark.parametrize("start", ["3", "(3, 1/7)", "x", "sqrt(2) + 1"])
@pytest.mark.parametrize("step", ["{0}^2", "{0} * {0} + 1/{0}", "exp({0})"])
def test_a_chain_that_explodes_meets_a_limit(start, step):
    chain = "".join(f"  a{i + 1}: {step.format(f'a{i}')}\n" for i in range(200))
    given = f"given: {{x: {list(range(2, 1202))}}}\n"
    (result,) = results(f"{given}define:\n  a0: {start}\n{chain}bounds: [sum(a200) < 1]")
    assert (result.verdict, "limit" in result.notes[0]) == ("undecided", True)


def test_a_long_chain_is_followed_to_its_end():
    chain = "".join(f"  a{i + 1}: a{i} + 1\n" for i in range(400))
    assert verdicts(f"given: {{a0: 0}}\ndefine:\n{chain}stated: {{a3: 4, a400: 401}}") == ["wrong", "carried"]


def test_a_table_of_ones_own_is_accounted_for(cli, tmp_path):
    (tmp_path / "rows.csv").write_text("Run 7\n\nModel;Loss;Note\na;0,5;x\nb;0,25;y\na;1;z\n")
    case = "given: {t: rows.csv}\ndefine: {risk: 'mean(where(t.model == a, t.loss, 0))'}\nstated: {risk: 1/2}\n"
    (tmp_path / "case.yaml").write_text(case)
    run = cli("check", "case.yaml")
    assert (run.exit_code, "used Model, Loss; ignored Note" in run.stdout) == (0, True)
    (tmp_path / "rows.csv").write_text("model,loss,weight\na,1,2\nb,0,1\n")
    assert "may weigh the rows" in cli("check", "case.yaml").stderr


@pytest.mark.parametrize(
    ("keys", "name", "answer", "verdict"),
    [
        ("", "risk", "(0.16 + 0.25 + 0.31)/3 ≈ 0.24", "rounded"),
        ("", "risk", "sqrt(0.057) ≈ 0.24", "rounded"),
        ("", "risk", "sqrt(0.067) ≈ 0.24", "wrong"),
        ("", "risk", "sqrt(0.067) ≈ 0.26", "wrong"),
        ("", "risk", "(0.16 + 0.25 + 0.31)/3 = 0.72/3 ≈ 0.24", "rounded"),
        ("", "risk", "(0.16 + 0.25 + 0.31)/3 = 0.24", "wrong"),
        ("", "risk", "(0.16 + 0.25 + 0.31)/3 = 23/96 ≈ 0.24", "wrong"),
        ("", "risk", "(0.16 + 0.25 + 0.34)/3 ≈ 0.24", "wrong"),
        ("", "risk", "(0.16 + 0.25 + 0.34)/3 ≈ 0.25", "wrong"),
        ("", "risk", "6/25 ≈ 0.24", "wrong"),
        ("", "risk", "0.241 ≈ 0.24", "wrong"),
        ("", "risk", "0.23958333333333337", "wrong"),
        ("digits: 12", "risk", "0.2395833333337", "rounded"),
        ("digits: 12", "risk", "0.2395833333339", "wrong"),
        ("digits: 12", "risk", "0.239583333333", "inexact"),
        ("places: 3", "risk", "~24%", "inexact"),
        ("places: 3", "risk", "~24.0%", "rounded"),
        ("places: 3", "risk", "~0.3", "wrong"),
        ("", "fold[*].risk", "0.240 ± 0.079", "inexact"),
        ("", "fold[*].risk", r"\approx 0.240 \pm 0.079", "rounded"),
        ("", "fold[*].risk", "~0.240 +/- 0.064", "wrong"),
        ("spread: error", "fold[*].risk", "~0.240 ± 0.045", "rounded"),
        ("", "fold[*].risk", "~24.0 ± 7.9%", "unreadable"),
    ],
)
def test_precision(keys, name, answer, verdict):
    assert stating(f"{FOLDS}{keys}\n", name, answer).verdict == verdict


def test_a_pasted_float_that_fails_names_the_digits_that_would_pass():
    notes = " ".join(stating(FOLDS, "risk", "0.23958333333333337").notes)
    assert "agree to 16 significant digits" in notes
    assert stating(FOLDS + re.search("`(digits: .*)`", notes)[1] + "\n", "risk", "0.23958333333333337").verdict.passes


def test_shares_from_floats_are_completed_only_on_request():
    given = {"rows": "actual", "confusion_rates": [[1 / 3, 2 / 3], [1 / 7, 6 / 7]], "target_rates": [0.2, 0.8]}
    with pytest.raises(InputError, match="soft_rows: complete"):
        LabelShift(**given)
    assert LabelShift(**given, soft_rows="complete").confusion[0, 0] * 10**16 == 3333333333333333
    thirds = CovariateShift(source=[1 / 3] * 3, target=[0.2, 0.3, 0.5], loss=[0, 0, 1], soft_rows="complete")
    assert value_text(thirds.target_risk) == "1/2"
    with pytest.raises(InputError, match="further from 1"):
        CovariateShift(source=[0.3, 0.3], target=[0.5, 0.5], loss=[0, 1], soft_rows="complete")
