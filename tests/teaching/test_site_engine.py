"""The side of the site that runs without a browser."""

import json
from base64 import b64decode, b64encode
from fractions import Fraction
from pathlib import Path

import pytest
from support import ROOT, TASK3, report

from verifier.explaining.language import ENGLISH
from verifier.messages import OwnText
from verifier.reading.archives import zipped
from verifier.reading.discovery import find_cases
from verifier.teaching.sheets import QuestionSheet
from verifier.teaching.site import engine, forms
from verifier.teaching.site.building import Site
from verifier.teaching.site.filled import read_field
from verifier.teaching.site.pins import PYODIDE
from verifier.teaching.site.runtime import downloads
from verifier.worksheet.registry import problem_names

KEY = ROOT / "cases/class/key.yaml"
TWO_PARTS = TASK3 + "stated: {prior_factor: 2, target_risk: 0.74}\nparts: {target_risk: {points: 3}}\n"


def ask_engine(job, **details):
    return json.loads(engine.reply(json.dumps({"job": job, "language": "en", **details})))


@pytest.mark.parametrize("problem", problem_names())
def test_the_form_of_each_problem_holds_its_example(cli, problem):
    Path("case.yaml").write_text(cli("new", problem).stdout, "utf-8")
    stated = [[claim.name, claim.text] for claim in find_cases([Path("case.yaml")])[0].claims]
    form = json.loads(json.dumps(forms.form(problem, ENGLISH)))
    inputs = {field["name"]: field["example"] for field in form["fields"] if field["example"] is not None}
    reply = ask_engine("check", form={"problem": problem, "inputs": inputs, "stated": stated})
    assert (reply["errors"], reply["report"]["passed"]) == ([], True)
    assert set(form["headline"]) <= {name for name, *_ in form["quantities"]}


@pytest.mark.parametrize(
    "source", ["0.8, 0.2", "(0.8, 0.2)", "[4/5, 1/5]", "0.8 0.2", "８０％，２０％", "(1 - 1/5), 1/5"]
)
def test_a_list_in_a_form_needs_no_brackets(source):
    inputs = {"source": source, "target": "0.2, 0.8", "loss": "0.1, 0.9"}
    form = {"problem": "covariate-shift", "inputs": inputs, "stated": [["source_risk", "0.26"], ["weights", " "]]}
    assert ask_engine("check", form=form)["report"]["passed"]


def test_a_downloaded_case_opens_again():
    inputs = {"records": {"text": "actual,predicted\n1,2\n"}}
    saved = ask_engine("save", form={"problem": "regression", "inputs": inputs, "stated": [["mae", "1"]]})
    assert ask_engine("check", files={saved["name"]: saved["data"]})["report"]["passed"]


def test_no_chosen_file_is_passed_over_in_silence():
    true, false = TWO_PARTS.encode(), TWO_PARTS.replace("0.74", "0.5").encode()
    archive = b64encode(zipped([("a/case.yaml", false), ("b/case.yaml", true)])).decode()
    assert ask_engine("check", files={"both.zip": archive}) == {"error": "case.yaml is given twice"}
    files = {"case.yaml": b64encode(true).decode(), "other.txt": b64encode(false).decode()}
    assert "Passed over: other.txt." in ask_engine("check", files=files)["summary"]


def test_yaml_reads_the_same_without_libyaml(monkeypatch):
    monkeypatch.setattr("yaml.__with_libyaml__", False)
    checked = report(TWO_PARTS.replace("points: 3", "prompt: Why? Or why not?, points: 3"))
    assert checked.cases[0].case.parts["target_risk"].prompt == "Why? Or why not?"


def test_a_field_cannot_add_keys_to_its_case():
    form = {"problem": "proportion", "inputs": {"successes": "1", "trials": "3"}, "stated": [["estimate", "0.3"]]}
    form["stated"][0][1] += "\ndecimals: rounded"
    assert ask_engine("check", form=form)["report"]["cases"][0]["claims"][0]["verdict"] == "unreadable"


@pytest.mark.slow
def test_the_site_says_what_is_missing_and_spares_other_folders(cli, monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("PATH", "")
    assert "the site needs npm" in cli("site", KEY, "-o", "site").stderr
    (tmp_path / "notes.txt").write_text("mine")
    assert "holds other files" in cli("site", KEY, "-o", ".").stderr


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("低：2，高：3", {"低": "2", "高": "3"}),
        ("0.5、0.3", ["0.5", "0.3"]),
        ("where:{model:forest}", {"where": {"model": "forest"}}),
        ("1:2, 3:4", {"1": "2", "3": "4"}),
        ("[0.1 0.2 0.3]", ["0.1", "0.2", "0.3"]),
        ("array([1, 2])", ["1", "2"]),
        ("[[1, 2], [3, 4]]", [["1", "2"], ["3", "4"]]),
        ("[[1, 2]]", [["1", "2"]]),
        ("[100,200]", ["100", "200"]),
        ("[5]", ["5"]),
        ("(1 + 2)/4", "(1 + 2)/4"),
        ("[1, 3]/2", "[1, 3]/2"),
        ("[1, 2] # 3", "[1, 2] # 3"),
    ],
)
def test_a_field_is_read_whole(typed, read):
    assert read_field(typed) == read


@pytest.mark.parametrize("typed", ["[1, 3]/4", "0.8, 0.2 # 1", "a: 1} b", "{a: 1}/2", "0.8, , 0.2"])
def test_a_refusal_names_its_field(typed):
    inputs = {"source": typed, "target": "0.2, 0.8", "loss": "0.1, 0.9"}
    reply = ask_engine("check", form={"problem": "covariate-shift", "inputs": inputs, "stated": [["source_risk", "1"]]})
    assert (reply["field"], "given" in reply["error"]) == ("given.source", False)


@pytest.mark.parametrize("language", ["en", "zh"])
def test_a_refusal_keeps_the_letter_case_of_a_name(language):
    form = {"problem": "", "given": [["x", "1"], ["x", "2"]], "steps": [["a", "x", "1"]]}
    reply = ask_engine("check", form=form, language=language)
    assert (reply["field"], reply["error"][:2]) == ("given.x", "x ")


def test_a_missing_input_is_asked_for_at_its_own_field():
    inputs = {"records": {"text": "actual,predicted\nham,spam\nspam,spam\n"}}
    form = {"problem": "classification", "inputs": inputs, "stated": [["precision", "0.5"]]}
    assert ask_engine("check", form=form)["field"] == "given.positive"


def test_a_pasted_table_may_have_an_empty_first_header():
    inputs = {"records": {"text": "\tactual\tpredicted\n0\t1\t2\n1\t3\t3\n"}}
    assert ask_engine("check", form={"problem": "regression", "inputs": inputs, "stated": [["mae", "0.5"]]})["report"][
        "passed"
    ]


def test_the_command_line_checks_a_downloaded_zip(cli):
    inputs = {"records": {"text": "y,predicted\n1,2\n", "columns": {"actual": "y"}}}
    saved = ask_engine("save", form={"problem": "regression", "inputs": inputs, "stated": [["mae", "1"], ["mse", "2"]]})
    Path("case.zip").write_bytes(data := b64decode(saved["data"]))
    assert "1 of 2 claims fails" in cli("check", "case.zip").stdout
    assert (cli("sync", "case.zip").exit_code, Path("case.zip").read_bytes()) == (2, data)


def test_an_exercise_keeps_the_name_under_which_its_answers_were_saved(tmp_path):
    case = "title: Odds\nquestion: Is $x = {p}$ or {p} larger?\ngiven: {p: 1/3}\ndefine: {odds: p/(1 - p)}\n"
    (tmp_path / "case.yaml").write_text(case + "stated: {odds: 1/2}\nparts: {odds: The odds}\n")
    sheet = QuestionSheet(find_cases([tmp_path / "case.yaml"])[0], ENGLISH)
    assert Site(OwnText(), 0, Fraction(1, 2))._exercise(sheet) == "719508d554"  # as version 0.2.0 named it


def test_a_download_with_another_hash_is_refused_and_an_interrupted_build_is_not(cli, monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    (download := downloads() / f"pyodide@{PYODIDE}/pyodide.tgz").parent.mkdir(parents=True)
    download.write_bytes(b"other")
    Path("site/runtime").mkdir(parents=True)
    Path("site/runtime/.wheels.json.7.tmp").touch()
    assert ("known hash" in cli("site", "-o", "site").stderr, download.exists()) == (True, False)


def test_what_scikit_learn_prints_can_be_pasted():
    inputs = {"records": {"text": "actual,predicted,p_sick\n0,0,0.1\n0,1,0.6\n0,1,0.7\n1,1,0.9\n"}}
    stated = [
        ["counts^T", "[[1  2]\n [ 0 1]]"],
        ["counts", "array([[1., 0.], [2., 1.]])"],
        ["precision", "np.float64(0.3333333333333333)"],
    ]
    form = {"problem": "classification", "inputs": inputs, "stated": stated, "digits": "12"}
    assert ask_engine("check", form=form)["report"]["passed"]
    assert ask_engine("check", form=form | {"stated": [["auc", "1"]]})["field"] == "given.records"
