"""Marks and gradebooks."""

import csv
import json
import signal
from pathlib import Path

import openpyxl
import pytest
from support import ROOT, TASK2, TASK3

from verifier.reading.discovery import find_cases
from verifier.teaching.grader import Grader

KEY, ANSWERS = ROOT / "cases/class/key.yaml", ROOT / "cases/class/answers.csv"
TWO_PARTS = TASK3 + "stated: {prior_factor: 2, target_risk: 0.74}\nparts: {target_risk: {points: 3}}\n"


def grades(tmp_path, case, **answers):
    (path := tmp_path / "case.yaml").write_text(case + f"stated: {dict.fromkeys(answers, '')}\n")
    return Grader(find_cases([path])[0]).grades(answers)


def gradebook(folder="out"):
    with Path(folder, "gradebook.csv").open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.reader(stream))


THIRDS = "given: {p: 1/3, q: 0.1004}\ndefine: {x: 2p, y: q, v: '(p, x)'}\n"


@pytest.mark.parametrize(
    ("name", "answer", "outcome"),
    [
        *(("x", text, "correct") for text in ("2/3", "0.67", "0.667", "67%", "0,67", "=2p", "x = 2p", "'2/3")),
        *(("x", text, "wrong") for text in ("0.7", "0.66", "1", "~0.7", "p", "undefined")),
        ("x", "67/100", "undecided"),
        *(("x", text, "unreadable") for text in ("x", "X", "v[2]", "0.67 = x", "2/3 < x + 1", "given.x", "v[9]")),
        *(("x", text, "unreadable") for text in ("2027-02-03", "2-Mar", "2月3日", "p[4]", "mistake[a].x", "?")),
        *(("x", text, "blank") for text in ("", " ", "-")),
        ("y", "0.1", "correct"),
        ("y", "1/10", "undecided"),
        ("v", "0.33, 0.67", "correct"),
        ("v", "0.33, 0.7", "wrong"),
    ],
)
def test_the_rules_of_a_class(tmp_path, name, answer, outcome):
    assert grades(tmp_path, THIRDS, **{name: answer})[0].outcome == outcome


def test_naming_the_winner_is_not_naming_its_step(tmp_path):
    case = "problem: group-risk\ngiven: {sizes: [1, 2], losses: {a: [0, 0], b: [1, 1]}}\n"
    answers = {"by_row.selected": "a", "by_entity.selected": "by_row.selected"}
    assert [grade.outcome for grade in grades(tmp_path, case, **answers)] == ["correct", "unreadable"]


def test_hints_keep_the_true_values_hidden(tmp_path):
    found = grades(tmp_path, TASK3, prior_factor="1", weights="(1/4, 5)", target_risk="0.737", posterior="x y z")
    hints = " ".join(hint for grade in found for hint in grade.hints)
    assert "The odds were not multiplied" in hints
    assert not any(truth in hints for truth in ("= 2", "0.74", "37/50", " 4", "1/9"))


def test_the_shipped_class(cli):
    run = cli("grade", KEY, ANSWERS, "-o", "out")
    assert gradebook() == [
        ["student", "confusion", "target_rates", "target_prior", "weights", "risk", "total"],
        ["s01", "1", "1", "2", "1", "2", "7"],
        ["s02", "1", "1", "0", "0.5", "1", "3.5"],
        ["s03", "0", "1", "0", "0", "2", "3"],
        ["s04", "1", "1", "2", "1", "0", "5"],
    ]
    assert "about a tenth" in run.stdout.partition("For you to look at")[2]
    assert "uncorrected" in Path("out/summary.html").read_text("utf-8")
    assert "Your first wrong step is (3)." in Path("out/feedback/s02.html").read_text("utf-8")
    cli("grade", KEY, ANSWERS, "-o", "out", "--carried", "1", "--lang", "zh")
    assert gradebook()[2][-1] == "5"
    assert "你最先出错的是第 (3) 小题" in Path("out/feedback/s02.html").read_text("utf-8")


def test_a_workbook_with_chinese_headers(cli):
    Path("key.yaml").write_text(TWO_PARTS)
    rows = [["期中测验"], ["姓名", "提交时间", "第1题", "第2题"], ["甲", "9:00", 2, 0.74], ["乙", "9:05", 1, 0.37]]
    list(map((book := openpyxl.Workbook()).active.append, rows))
    book.save("答卷.xlsx")
    arguments = ["grade", "key.yaml", "答卷.xlsx", "-o", "out", "--column", "student=姓名"]
    assert "第2题 → target_risk" in cli(*arguments).stdout
    assert gradebook()[1:] == [["甲", "1", "3", "4"], ["乙", "0", "1.5", "1.5"]]


@pytest.mark.parametrize(
    "table",
    [
        "student,1. What is the risk?,Your prior factor\ns1,0.74,2\n",
        *(
            f"student,{pair}\ns1,0.74,2\n"
            for pair in ("Q2,Q1", "第二题,第一题", "Q2 (1 point),Q1 (2 points)", "(2),(1)")
        ),
        'student,1,2\ns1,2,"0.74\n"\ns2,2,"1\n(by Bayes, rounded, ok)"\n',
        "Last name,First name,Email address,State,Grade/2.00,Question 1,Response 1,Right answer 1,"
        "Question 2,Response 2\n"
        ",s1,a@b.c,Finished,0.00,Find c,2,7,Find R,0.74\n",
        "Timestamp,Username,Total score,What is the risk?,What is the risk? [Score],"
        "What is the risk? [Feedback],Q1\n"
        "2026/01/05 9:00,s1,0.00 / 2,0.74,-- / 1,,2\n",
        "ID,Start time,Email,Name,Total points,prior_factor,Points - prior_factor,What is the risk?,"
        "Feedback - What is the risk?\n1,1/5/26 9:00,anonymous,s1,0,2,0,0.74,\n",
        "student,prior_factor,target_risk\ns1,2,0.74\ns2,prior_factor,target_risk\ns3,mean,sum\n",
    ],
)
def test_exports_as_platforms_write_them(cli, table):
    Path("key.yaml").write_text(TWO_PARTS.replace("points: 3", "prompt: 'What is the risk?'"))
    Path("a.csv").write_text(table)
    cli("grade", "key.yaml", "a.csv", "-o", "out")
    assert gradebook()[1] == ["s1", "1", "1", "2"]


def test_a_formula_without_its_value_is_not_taken_for_a_blank(cli):
    Path("key.yaml").write_text(TWO_PARTS)
    list(map((book := openpyxl.Workbook()).active.append, [["student", "Q1", "Q2"], ["s1", 2, "=37/50"]]))
    book.save("a.xlsx")
    assert "no saved value" in cli("grade", "key.yaml", "a.xlsx", "-o", "out").stderr


def test_a_page_does_not_ask_for_its_inputs(cli):
    cases = json.loads(cli("ask", ROOT / "cases/chapter/en.md", "--format", "json").stdout)["cases"]
    names = {part["name"] for case in cases for part in case["parts"]}
    assert ("last_trainable" in names, "horizon" in names) == (True, False)


def test_names_stay_text_and_no_answer_stops_the_class(cli):
    Path("key.yaml").write_text(TWO_PARTS)
    names = ["=1+1", "../up", "up", "CON", "<b>x</b>", "007", "7"]
    answers = ["9^9^9", "(" * 500, "loss[7]", "1/0", "sum(", "1e99999", "2"]
    with Path("a.csv").open("w", newline="") as stream:
        csv.writer(stream).writerows([["Student", "q1", "q2"], *zip(names, answers, answers[::-1], strict=True)])
    assert cli("grade", "key.yaml", "a.csv", "-o", "out").exit_code == 0
    assert [(row[0], row[-1]) for row in gradebook()[1:]] == [
        ("'=1+1", "0"),
        *((n, "0") for n in names[1:-1]),
        ("7", "1"),
    ]
    pages = list(Path().rglob("*.html"))
    assert sum(page.parent == Path("out/feedback") for page in pages) == len(names) == len(pages) - 1
    assert not any("<b>" in page.read_text("utf-8") for page in pages)


@pytest.mark.parametrize(
    ("table", "key", "message"),
    [
        ("student,Q1,Q2\ns1,2,1\nS1 ,2,1\n", TWO_PARTS, "is also on row 2"),
        ("student,variant,Q1,Q2\ns1,2,2,1\n", TWO_PARTS, "the key has the variants 1 to 1"),
        ("student,Q1,Q2\ns1,2,1\n", f"{TWO_PARTS}---\n{TWO_PARTS}", "--column variant=HEADER"),
        ("student,Q1,Q2\n,2,1\n", TWO_PARTS, "names no student"),
        ("student,Q1,Q2\ns1,2,1\ns2,2,1\nAverage,2,1\n", TWO_PARTS, "--footer 1"),
        ("student,Q1,Timestamp\ns1,2,9:00\n", TWO_PARTS, "--column target_risk=HEADER"),
        ("student,a,b\ns1,2,1\n", TWO_PARTS, "--column prior_factor=a --column target_risk=b"),
        ("student,HW1 Q2,HW1 Q1\ns1,2,1\n", TWO_PARTS, "no header says"),
        ("student,Response 1,Response 2,Response 3\ns1,1,2,0.74\n", TWO_PARTS, "no header says"),
        ("student,Q1,Q2,Your target risk\ns1,2,1,1\n", TWO_PARTS, "could each be target_risk"),
        ("student,N\ns1,2\n", "given: {a: 1}\ndefine: {N: 2a, n: 3a}\nstated: {N: 2, n: 3}", "--column n=HEADER"),
        ("student,Q1,Q2\ns1,2,1\n", TWO_PARTS.replace("0.74", "0.37"), "the key's own answer to target_risk"),
    ],
)
def test_a_doubtful_class_is_refused_and_nothing_is_written(cli, table, key, message):
    Path("key.yaml").write_text(key)
    Path("a.csv").write_text(table)
    run = cli("grade", "key.yaml", "a.csv", "-o", "out")
    assert (run.exit_code, message in run.stderr, Path("out").exists()) == (2, True, False)


def test_the_gradebook_never_replaces_the_answers(cli):
    Path("gradebook.csv").write_bytes(ANSWERS.read_bytes())
    assert cli("grade", KEY, "gradebook.csv", "-o", ".").exit_code == 2
    assert Path("gradebook.csv").read_bytes() == ANSWERS.read_bytes()


@pytest.mark.parametrize("form", ["text", "json", "markdown", "latex", "html", "macros"])
def test_a_sheet_shows_the_inputs_and_no_answer(cli, form):
    Path("key.yaml").write_text(TASK2.replace("31, 69", "317, 683") + "stated: {risk: 0.131}\nbounds: [risk < 0.132]\n")
    sheet = cli("ask", "key.yaml", "--format", form).stdout
    assert ("317" in sheet, "131" in sheet, "132" in sheet) == (True, False, False)


def test_a_sheet_keeps_the_number_of_its_variant(cli):
    assert [cli("ask", KEY, *which).stdout.count("Variant 3") for which in ([], ["--case", 3], ["--case", 1])] == [
        1,
        1,
        0,
    ]


def test_no_value_in_every_part_is_no_carried_error(tmp_path):
    for word in ("undefined", "inf"):
        found = grades(tmp_path, "given: {a: 1/3}\ndefine: {p: a, q: 2p}\n", p=word, q=word)
        assert [grade.points for grade in found] == [0, 0]


COUNTS = "given: {tp: 30, fp: 10, fn: 10}\ndefine: {P: tp/(tp + fp), R: tp/(tp + fn), F: 2tp/(2tp + fp + fn)}\n"
MATRIX = "problem: classification\ngiven: {rows: actual, confusion_counts: [[50, 10], [10, 30]]}\n"
KINDS = (
    "given: {m: 250, h: 25, q: 0.004, A: [[1, 2], [3, 4]]}\n"
    "define: {I: m ± h, s: q, t: 1/3 + 0q, u: 9/11 + 0q, v: '(1/4, 4)', B: 2A, z: 1/(m - m), k: m - 5}\n"
)


@pytest.mark.parametrize(
    ("name", "outcome", "answers"),
    [
        ("s", "correct", ["0.004", "0.0040", "4e-3", "0.4%"]),
        ("s", "wrong", ["0", "0.00", "0.01", "0.005"]),
        ("t", "correct", ["0.3333333333333333", "0.33299999999999996", "0.33333333333333337"]),
        ("t", "wrong", ["0.34", "0.30000000000000004", "0.3"]),
        ("t", "undecided", ["0.334"]),
        ("u", "correct", ["0.8181...", "0.8181", "0.82"]),
        ("u", "wrong", ["0.81", "0.829"]),
        ("I", "correct", ["225-275", "250 +- 25", "225 < y < 275", "[225, 275]", "225 to 275"]),
        ("I", "wrong", ["225-276"]),
        ("I", "unreadable", ["250", "225, 250, 275"]),
        ("v", "correct", ["1/4, 4", "1/4; 4", "(0,25; 4)"]),
        ("B", "unreadable", ["2, 4, 6, 8"]),
        ("z", "correct", ["none", "不存在", "does not exist"]),
        ("z", "wrong", ["0"]),
        ("k", "correct", ["m = 245", "new m = 245", "∂L/∂m = 245", "m ← 245", "m - 5 = 245"]),
        ("k", "wrong", ["m = 250"]),
        ("k", "undecided", ["m - 4 = 245"]),
        ("k", "unreadable", ["245 people", "245 m", "245, 5"]),
    ],
)
def test_an_answer_is_right_or_wrong_only_as_the_kind_that_was_asked_for(tmp_path, name, outcome, answers):
    assert {text: grades(tmp_path, KINDS, **{name: text})[0].outcome for text in answers} == dict.fromkeys(
        answers, outcome
    )


SPREAD = (
    "question: The times are in minutes.\ngiven: {x: [21, 34, 33, 22, 36, 28, 33, 43]}\n"
    "define: {s: sd(x), se: s/sqrt(8), ci: '[mean(x) - 2se, mean(x) + 2se]', share: 21/43 + 0s}\n"
)


@pytest.mark.parametrize(
    ("answers", "outcomes"),
    [
        ({"s": "53.64", "se": "18.97"}, "wrong carried"),
        ({"s": "53.64", "se": "18.99"}, "wrong wrong"),
        ({"s": "7.32 min", "se": "2.59 minutes", "ci": "31.25 ± 5.18"}, "correct correct correct"),
        ({"s": "11.46 hours", "se": "4.05"}, "unreadable undecided"),
        ({"s": "sqrt(53.64) = 7.32", "se": "sqrt(6.705)"}, "correct undecided"),
        ({"s": "7.3236", "se": "2.7"}, "undecided undecided"),
        ({"s": "$7.32", "se": "$2.59$"}, "unreadable correct"),
        ({"s": "7.3236", "ci": "between 26.07 and 36.43", "share": "48.8"}, "undecided correct undecided"),
    ],
)
def test_no_answer_that_a_teacher_might_credit_is_a_silent_zero(tmp_path, answers, outcomes):
    case = SPREAD + f"parts: { ({name: {'unit': 'minutes'} for name in answers}) }\n"
    assert " ".join(grade.outcome for grade in grades(tmp_path, case, **answers)) == outcomes


def test_what_is_carried_from_an_answer_in_doubt_goes_to_the_teacher_with_it(tmp_path):
    case = "parts: {cost: {unit: dollars}}\ngiven: {k: 41}\ndefine: {p: k/45, r: k/60, f: 2 p r/(p + r), cost: k/4}\n"
    found = grades(tmp_path, case, p="91.1", r="68.3", f="78.1", cost="$10.25")
    assert [grade.outcome for grade in found] == ["undecided", "undecided", "undecided", "correct"]


@pytest.mark.parametrize(
    ("unit", "outcome", "answers"),
    [
        ("''", "unreadable", ["45 minutes", "45 hours", "$45", "15 h", "45 days", "45分钟"]),
        (
            "''",
            "correct",
            [
                "approx. 45",
                "约45",
                "45次",
                "45 fits",
                "44 2/2",
                "r^2 = 45",
                "y-intercept = 45",
                "22.5(2) = 45",
                "t(5) = 45",
                "$45$",
            ],
        ),
        ("minutes", "correct", ["45", "45 min", "45mins", "45 Minutes.", "45分钟", "3*15 = 45 min"]),
        ("minutes", "wrong", ["54 min"]),
        ("minutes", "unreadable", ["45 hours", "45 m", "$45", "45 minutes or less", "45 thousand minutes"]),
        ("m", "unreadable", ["45 ms", "45 M"]),
        ("cents per message", "correct", ["45 cents per message"]),
        ("dollars", "correct", ["$45", "45 USD", "45$", "3*$15 = $45"]),
        ("'%'", "correct", ["45%", "45 percent", "45"]),
        ("{en: 'people, persons', zh: 人}", "correct", ["45 people", "45 persons", "45人"]),
    ],
)
def test_only_the_unit_that_the_part_states_is_passed_over(tmp_path, unit, outcome, answers):
    case = "question: It takes 3 hours and $3.\ngiven: {h: 3}\ndefine: {leg: 15 h}\n"
    case += f"parts: {{leg: {{prompt: How many minutes or hours, unit: {unit}}}}}\n"
    assert {text: grades(tmp_path, case, leg=text)[0].outcome for text in answers} == dict.fromkeys(answers, outcome)


def test_a_carried_answer_may_lack_its_last_zero_and_a_whole_number_may_be_too_coarse(tmp_path):
    case = "given: {a: 103}\ndefine: {m: a/3, I: m ± 8.1, p: 1/2 + 0m}\n"
    for ends in ("(26.20, 42.40)", "(26.2, 42.4)", "95% CI [26.2, 42.4]"):
        assert [grade.outcome for grade in grades(tmp_path, case, m="34.3", I=ends)] == ["wrong", "carried"]
    assert "rounded too far" in grades(tmp_path, case, m="34")[0].hints[0]
    shares = ("50 percent", "3/6 (50%)", "2/6 (33%)", "1 (50%)")
    assert [grades(tmp_path, case, p=text)[0].outcome for text in shares] == [
        "correct",
        "correct",
        "wrong",
        "unreadable",
    ]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("n", "n ≥ 50"),
        ("n", "(1.96*9/2.5)^2 = 49.79 ≈ 50"),
        ("p", "0.1052"),
        ("p", "2(0.0526) = 0.1052"),
        ("p", "10.52"),
        ("I", "(51, 49)"),
    ],
)
def test_what_a_teacher_may_credit_is_listed(tmp_path, name, text):
    case = "given: {n0: 49.79, z: 1.6182}\ndefine: {n: ceil(n0), p: 2 pnorm(-z), I: n ± 1}\n"
    assert grades(tmp_path, case, **{name: text})[0].outcome.needs_review


def test_a_value_from_a_printed_table_is_listed_even_if_it_is_also_carried(tmp_path):
    case = "given: {a: -10, b: 7}\ndefine: {z: a/b, p: 2 pnorm(-abs(z)), q: 2 pnorm(-2.7042)}\n"
    found = grades(tmp_path, case, z="1.43", p="0.1528", q="0.0070")
    assert [grade.outcome for grade in found] == ["wrong", "undecided", "undecided"]


@pytest.mark.parametrize("z", ["32", "32.00", "32.05"])
def test_an_error_is_carried_from_the_digits_on_the_calculator_too(tmp_path, z):
    case = "given: {k: 47, n: 60}\ndefine: {p: k/n, se: sqrt(1/16/n), z: (p - 3/4)/se, tail: pnorm(-z)}\n"
    found = grades(tmp_path, case, p="0.783", se="0.00104", z=z, tail="0")
    assert [grade.outcome for grade in found] == ["correct", "wrong", "carried", "carried"]


def test_work_from_an_earlier_answer_needs_its_places_too(tmp_path):
    case = "given: {d: 0.05}\ndefine: {se: sqrt(0.16/180), z: d/se}\nplaces: 3\n"
    found = [
        grades(tmp_path, case, se=se, z=z)[1] for se, z in (("0.03", "1.667"), ("0.03", "1.67"), ("0.0323", "1.5"))
    ]
    assert [grade.outcome for grade in found] == ["correct", "wrong", "wrong"]
    assert "rounded too far" in found[1].hints[-1]


def test_digits_that_are_cut_off_open_no_band_of_right_answers(tmp_path):
    case = "given: {x: 51, n: 221}\ndefine: {p: x/n, se: sqrt(0.18 * 0.82/n), z: (p - 0.18)/se}\nplaces: 3\n"
    found = {z: grades(tmp_path, case, p="0.2307", se="0.0258", z=z)[2].outcome for z in ("1.965", "1.963", "1.960")}
    assert found == {"1.965": "correct", "1.963": "undecided", "1.960": "wrong"}


def test_accepted_roundings_lead_on_to_full_points_past_a_false_answer(tmp_path):
    case = "given: {d: 0.094}\ndefine: {se: sqrt(0.16/170), z: d/se, p: 2 pnorm(-abs(z)), I: 1 ± 10se}\nplaces: 3\n"
    found = grades(tmp_path, case, se="0.031", z="-3.032", p="0.0024", I="(1.31, 0.69)")
    assert [grade.outcome for grade in found] == ["correct", "wrong", "correct", "undecided"]


def test_a_right_answer_rules_out_a_mistake_in_that_very_step(tmp_path):
    case = "given: {d: 0.03}\ndefine: {z: d/0.021, p: 1 - pnorm(z)}\nplaces: 3\n"
    case += "mistakes: {flipped: {define: {z: -d/0.021}}, wrong_tail: {define: {p: pnorm(z)}}}\n"
    assert grades(tmp_path, case, z="1.429", p="0.923")[1].mistakes == ["wrong_tail"]


def test_two_forms_of_a_value_are_one_answer_and_a_far_carried_one_is_listed(tmp_path):
    case = "given: {a: 49}\ndefine: {p: a/67, f: a/1900, ratio: p/f}\n"
    texts = ("0.73 (49/67)", "49/67 (0.73)", "0.71 (48/67)", "0.73 (3/4)", "7(7/67)", "0.731 (73.9%)")
    found = [grades(tmp_path, case, p=text)[0].outcome for text in texts]
    assert found == ["correct", "correct", "unreadable", "unreadable", "correct", "unreadable"]
    found = [grades(tmp_path, case, p="0.85", f="0.06", ratio=text)[2].outcome for text in ("14.17", "13.33", "17.00")]
    assert found == ["carried", "undecided", "wrong"]


@pytest.mark.parametrize(
    ("answers", "outcome"),
    [
        ({"z": "(0.7778 - 0.68)/0.0389 = 2.514"}, "undecided"),
        ({"z": "2.53"}, "wrong"),
        ({"z": "2,515"}, "unreadable"),
        ({"I": "(0.603, 0.756)"}, "undecided"),
        ({"z": "-14.474", "p": "1"}, "carried"),
        ({"z": "2.515", "p": "0.006"}, "correct"),
        ({"I": "0.68 ± 1.96(0.0389)"}, "undecided"),
    ],
)
def test_answers_from_tables_and_spreadsheets(tmp_path, answers, outcome):
    case = "given: {n: 144}\nplaces: 3\n"
    case += "define: {se: sqrt(0.68 * 0.32/n), z: (7/9 - 0.68)/se, p: pnorm(-z), I: 0.68 ± 1.96se}\n"
    assert grades(tmp_path, case, **answers)[-1].outcome == outcome


def test_a_percent_sign_in_the_key_is_no_unit_and_false_working_is_no_label(tmp_path):
    case = "given: {a: 0.45}\ndefine: {p: a, r: 5 + 0a}\nstated: {p: 45%, r: 5}\n"
    (path := tmp_path / "case.yaml").write_text(case)
    grader = Grader(find_cases([path])[0])
    rows = ({"p": "45%", "r": "t(5) = 5"}, {"p": "45 percent", "r": "F(1, 5) = 5"}, {"p": "0.45%", "r": "sqrt(16) = 5"})
    found = [[grade.outcome for grade in grader.grades(row)] for row in rows]
    assert found == [["correct", "correct"], ["correct", "correct"], ["wrong", "undecided"]]


def test_the_teacher_settles_an_answer_in_a_column_of_points(cli, tmp_path):
    (tmp_path / "key.yaml").write_text("given: {k: 2}\ndefine: {share: k/4}\nstated: {share: 1/2}\n")
    (tmp_path / "a.csv").write_text("student,share,Points for share\nAl,half,0.5\nBo,0.5,\nCy,0.5,0\nDi,dunno,\n")
    assert cli("grade", "key.yaml", "a.csv", "-o", "out").stdout.count("Al") == 0
    assert [row[1] for row in gradebook()[1:]] == ["0.5", "1", "0", "0"]
    assert "half" in (tmp_path / "out/feedback/Al.html").read_text()
    for header, points in (("share", "2"), ("share", "yes"), ("shares", "1")):
        (tmp_path / "a.csv").write_text(f"student,share,points for {header}\nAl,half,{points}\n")
        assert cli("grade", "key.yaml", "a.csv", "-o", "out").exit_code == 2


def test_the_teacher_is_told_of_answers_that_fit_another_variant(cli, tmp_path):
    case = "given: {{k: {0}}}\ndefine: {{p: k/7, q: sqrt(k)}}\nstated: {{p: {0}/7, q: sqrt({0})}}\n"
    case += "mistakes: {{more: {{lesson: Do not add one., define: {{p: (k + 1)/7}}}}}}\n"
    (tmp_path / "key.yaml").write_text("---\n".join(map(case.format, (2, 3))))
    (tmp_path / "a.csv").write_text("student,variant,p,q\nAl,1,0.43,1.732\nBo,2,0.43,1.732\nCy,1,0.43,0.5\n")
    told = [line for line in cli("grade", "key.yaml", "a.csv", "-o", "out").stdout.splitlines() if "those of" in line]
    assert told == ["Al gave variant 1, but 2 of their answers are those of variant 2."]
    pages = {name: (tmp_path / f"out/feedback/{name}.html").read_text() for name in ("Al", "Cy")}
    assert ["another variant" in page for page in pages.values()] == [True, False]
    assert ["Do not add one." in page for page in pages.values()] == [False, True]


def test_an_interval_may_come_from_its_rounded_centre_and_margin(tmp_path):
    case = "given: {c: 0.8996, h: 0.0274}\ndefine: {I: c ± h}\nmistakes: {half: {define: {I: c ± h/2}}}\nplaces: 3\n"
    found = [grades(tmp_path, case, I=text)[0] for text in ("(0.873, 0.927)", "(0.874, 0.926)", "(0.886, 0.913)")]
    assert [(grade.outcome, grade.mistakes) for grade in found] == [
        ("correct", []),
        ("undecided", []),
        ("wrong", ["half"]),
    ]


def test_a_set_has_no_order_but_a_list_by_row_has(tmp_path):
    case = "problem: conformal\ngiven: {calibration: {score: [1, 2, 3]}, coverage: 50%, "
    case += "label_scores: {cat: 1, dog: 2, ox: 3}}\n"
    assert grades(tmp_path, case, prediction_set="dog, cat")[0].outcome == "correct"
    assert grades(tmp_path, case, prediction_set="dog, ox")[0].outcome == "wrong"
    rows = "given: {t: {pet: [cat, dog]}}\n"
    assert grades(tmp_path, rows, **{"t.pet": "dog, cat"})[0].outcome == "wrong"


@pytest.mark.parametrize(("case", "names"), [(COUNTS, "P R F"), (MATRIX, "precision recall f1")])
def test_an_answer_is_carried_by_any_standard_formula(tmp_path, case, names):
    for last, outcome in (("2/3", "carried"), ("0.67", "carried"), ("0.675", "wrong"), ("0.45", "wrong")):
        found = grades(tmp_path, case, **dict(zip(names.split(), ("0.6", "3/4", last), strict=True)))
        assert [grade.outcome for grade in found] == ["wrong", "correct", outcome]


def outcomes_of(file, answers):
    case = find_cases([ROOT / "cases/textbook" / file])[0]
    return Grader(case).grades(dict(zip(case.part_names, answers, strict=False)))


def test_right_work_from_accepted_roundings_earns_full_points():
    answers = ["(0.11, 0.67)", "2", "(0.25, 4.06)", "0.751", "0.375", "(0.22, 3)", "0.558", "-0.193"]
    assert [grade.outcome for grade in outcomes_of("task3-covariate-shift.yaml", answers)] == ["correct"] * 8


def test_no_lesson_is_ruled_out_by_the_students_other_answers():
    found = outcomes_of("task3-covariate-shift.yaml", ["", "1", "(1/8, 2)", "0.37"])
    assert {name for grade in found for name in grade.mistakes} == {"no_prior_factor"}
    found = outcomes_of("task1-nested-cv.yaml", ["A,C,B,D", "(1/4, 2/9)", "pooled"])
    assert [(grade.outcome, grade.mistakes) for grade in found[:3]] == [("correct", []), ("correct", []), ("wrong", [])]


def test_a_percentage_in_a_workbook_and_a_variant_in_words(cli):
    Path("key.yaml").write_text("---\n".join([THIRDS + "stated: {p: 1/3}\n"] * 2))
    rows = [["Name", "Which variant?", "p"], ["a", "Variant 2", 0.33299999999999996], ["b", 1, 1 / 3]]
    list(map((book := openpyxl.Workbook()).active.append, rows))
    book.save("a.xlsx")
    cli("grade", "key.yaml", "a.xlsx", "-o", "out")
    assert gradebook()[1:] == [["a", "1", "1"], ["b", "1", "1"]]


def test_grading_again_leaves_one_set_of_files_even_if_interrupted(cli, monkeypatch):
    Path("key.yaml").write_text(TWO_PARTS)
    Path("a.csv").write_text("student,Q1,Q2\nAnn,2,0.74\n")
    cli("grade", "key.yaml", "a.csv", "-o", "out")
    Path("out/feedback/notes.html").write_text("mine")
    Path("a.csv").write_text("student,Q1,Q2\nAnne,2,0.74\n")
    replace = Path.replace
    monkeypatch.setattr(Path, "replace", lambda *paths: (signal.raise_signal(signal.SIGINT), replace(*paths)))
    assert cli("grade", "key.yaml", "a.csv", "-o", "out").exit_code != 0
    assert sorted(path.name for path in Path("out/feedback").iterdir()) == ["Anne.html", "notes.html"]
    assert gradebook()[1][0] == "Anne"


def test_a_share_cannot_have_the_unit_percent(cli, tmp_path):
    case = "given: {c: 42}\ndefine: {y: %s/950}\nstated: {y: %s}\nparts: {y: {unit: percent}}\n"
    statuses = []
    for key in (("c", "~0.044"), ("c", "21/475"), ("c", "~4.42%"), ("100c", "~4.42")):
        (tmp_path / "key.yaml").write_text(case % key)
        statuses.append(cli("ask", "key.yaml").exit_code)
    assert statuses == [2, 2, 2, 0]


@pytest.mark.parametrize("answer", ["10 (loss)", "($10)", "$(10)", "7/8/27"])
def test_brackets_and_dates_with_two_meanings_go_to_the_teacher(tmp_path, answer):
    case = "given: {loss: 5}\ndefine: {x: 2 * loss}\nparts: {x: {unit: dollars}}\n"
    assert grades(tmp_path, case, x=answer)[0].outcome == "unreadable"


def test_two_answers_of_another_variant_are_enough_for_a_notice(cli, tmp_path):
    case = "given: {{k: {0}}}\ndefine: {{a: k/7, b: k/9, c: k/11, d: k/13, f: k/17}}\n"
    case += "stated: {{a: {0}/7, b: {0}/9, c: {0}/11, d: {0}/13, f: {0}/17}}\n"
    (tmp_path / "key.yaml").write_text("---\n".join(map(case.format, (2, 3))))
    (tmp_path / "a.csv").write_text("student,variant,a,b,c,d,f\nAl,1,3/7,3/9,5,,\n")
    assert "those of variant 2" in cli("grade", "key.yaml", "a.csv", "-o", "out").stdout


@pytest.mark.parametrize(
    ("answer", "outcome"),
    [
        ("84%", "correct"),
        ("1 - 0.16 = 84%", "undecided"),
        ("100% - 16% = 84%", "undecided"),
        ("1 - 0.16 = 74%", "wrong"),
    ],
)
def test_working_in_other_units_than_its_result_is_no_silent_zero(tmp_path, answer, outcome):
    case = "given: {a: 3}\ndefine: {ratio: a/19, gain: 100 * (1 - ratio)}\nparts: {gain: {unit: percent}}\n"
    assert grades(tmp_path, case, ratio="0.16", gain=answer)[1].outcome == outcome
