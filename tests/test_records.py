import json
import shutil
from pathlib import Path

import pytest
from support import ROOT


@pytest.fixture
def recorded(cli, tmp_path):
    shutil.copytree(ROOT / "cases/grunfeld", tmp_path / "study")
    assert cli("check", "study", "--record", "record.json").exit_code == 0
    return tmp_path / "record.json"


def test_a_record_holds_what_an_auditor_needs(recorded):
    record = json.loads(recorded.read_text())
    backtest, nested, _ = record["cases"]
    assert {"study/firms.csv", "study/nested-cv.yaml"} <= record["sha256"].keys()
    assert nested["population"].startswith("large US")
    assert nested["loss"] == {"loss": "squared"}
    assert nested["independent_entities"] == {"entities": "11"}
    assert nested["indices"]["fold[1].inner[by_value, 2].test"]
    assert nested["fits"]["total_fits"] == "20"
    assert "IBM" in nested["out_of_sample"]["fold[2].entity_prediction"]
    assert "origins[19].forecast" in backtest["out_of_sample"]


def test_a_record_of_a_shift_says_what_the_weights_rest_on(cli, tmp_path):
    cli("check", *sorted((ROOT / "cases/textbook").glob("task[23]*")), "--record", "record.json")
    label, *_, covariate = json.loads((tmp_path / "record.json").read_text())["cases"]
    assert label["sensitivity"]["sensitivity"] == "11/7"
    assert label["shift_assumption"]
    assert covariate["source_covers_target"] == {"covered": "true"}
    assert covariate["weights_source"] == "the odds of a domain classifier"


def test_the_same_input_gives_the_same_bytes_wherever_it_lies(cli, recorded, tmp_path):
    shutil.copytree(tmp_path / "study", tmp_path / "elsewhere/study")
    cli("check", tmp_path / "elsewhere/study", "--record", "elsewhere/record.json")
    assert (tmp_path / "elsewhere/record.json").read_bytes() == recorded.read_bytes()
    assert cli("check", "elsewhere/record.json").exit_code == 0


def test_a_changed_table_is_named_with_what_it_changes(cli, recorded, tmp_path):
    table = tmp_path / "study/firms.csv"
    table.write_text(table.read_text().replace("IBM,1936,1,1", "IBM,1936,1,0"))
    run = cli("check", "--json", recorded)
    (audit,) = json.loads(run.stdout)["records"]
    assert run.exit_code == 1
    assert "the file study/firms.csv has changed" in audit["changes"]
    assert any("fold[2].losses > IBM" in change for change in audit["changes"])


def test_an_edited_record_fails_but_another_version_is_only_noted(cli, recorded):
    text = recorded.read_text()
    recorded.write_text(text.replace('"total_fits": "20"', '"total_fits": "2"'))
    run = cli("check", recorded)
    assert (run.exit_code, "total_fits: was 2, and is now 20" in run.stdout) == (1, True)
    recorded.write_text(text.replace('"sympy": "', '"sympy": "0.'))
    run = cli("check", recorded)
    assert (run.exit_code, "versions > sympy" in run.stdout) == (0, True)


@pytest.mark.parametrize(
    "text", ["{", "[]", '{"format": "verifier-record", "version": 9}', '{"format": "verifier-record", "version": 1}']
)
def test_what_is_no_record_is_refused(cli, tmp_path, text):
    (tmp_path / "record.json").write_text(text)
    assert cli("check", "record.json").exit_code == 2


def test_a_record_never_replaces_another_kind_of_file(cli, tmp_path):
    (tmp_path / "data.json").write_text("[1, 2]")
    assert cli("check", ROOT / "cases/grunfeld", "--record", "data.json").exit_code == 2
    assert (tmp_path / "data.json").read_text() == "[1, 2]"


@pytest.mark.parametrize("name", ["record-1.json", "methods/record.json"])
def test_a_stored_record_of_format_one_still_matches(cli, name):
    assert cli("check", Path(__file__).parent / "stored" / name).exit_code == 0
