import gzip
import io
import json
import shutil
from hashlib import sha256
from pathlib import Path

import pytest
from support import ROOT

import verifier
from verifier.reporting.earlier_wording import REWORDED
from verifier.worksheet.registry import problem_class, problem_names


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


@pytest.mark.parametrize("name", ["record-1.json", "methods/record.json", "display/record.json"])
def test_a_stored_record_of_format_one_still_matches(cli, name):
    assert cli("check", ROOT / "tests/stored" / name).exit_code == 0


def end_lines(folder, ending):
    for path in filter(Path.is_file, folder.rglob("*")):
        path.write_bytes(path.read_bytes().replace(b"\r\n", b"\n").replace(b"\n", ending))


@pytest.mark.parametrize("name", ["record-1.json", "methods/record.json"])
def test_a_stored_record_matches_in_a_clone_with_crlf(cli, tmp_path, name):
    shutil.copytree(ROOT / "tests/stored", tmp_path / "stored")
    end_lines(tmp_path / "stored", b"\r\n")
    assert cli("check", tmp_path / "stored" / name).exit_code == 0


def record_of(cli, table):
    Path("case.yaml").write_text("problem: regression\ngiven: {records: table.csv}\nstated: {mae: 1}\n")
    Path("table.csv").write_bytes(table)
    assert cli("check", "case.yaml", "--record", "record.json").exit_code == 0
    return json.loads(Path("record.json").read_text())


LF, CRLF = (b"actual,predicted,note\n1,2,a\n".replace(b"\n", ending) for ending in (b"\n", b"\r\n"))
MIXED = LF.replace(b"\n", b"\r\n", 1)


def test_line_endings_do_not_show_in_a_record(cli):
    assert record_of(cli, LF) == record_of(cli, CRLF) == record_of(cli, MIXED)


@pytest.mark.parametrize(("then", "now"), [(LF, CRLF), (CRLF, LF), (CRLF, CRLF), (MIXED, MIXED)])
def test_a_record_with_the_hash_of_raw_bytes_matches_until_the_text_changes(cli, then, now):
    record = record_of(cli, then)
    record["sha256"]["table.csv"] = sha256(then).hexdigest()
    Path("record.json").write_text(json.dumps(record))
    Path("table.csv").write_bytes(now)
    assert cli("check", "record.json").exit_code == 0
    Path("table.csv").write_bytes(now.replace(b"2,a", b"2,b"))
    assert "the file table.csv has changed" in cli("check", "record.json").stdout


def test_line_endings_in_a_binary_file_are_a_change(cli):
    def zipped(name):
        with gzip.GzipFile(name, "wb", fileobj=(stream := io.BytesIO()), mtime=0) as file:
            file.write(LF)
        return stream.getvalue()

    record_of(cli, zipped("a\nb"))
    Path("table.csv").write_bytes(zipped("a\r\nb"))
    assert "the file table.csv has changed" in cli("check", "record.json").stdout


def test_a_record_from_python_can_be_written_again_in_a_clone_with_crlf(tmp_path):
    case = {"problem": "regression", "given": {"records": {"actual": [1], "predicted": [2]}}, "stated": {"mae": 1}}
    verifier.check(case).write_record(tmp_path / "record.json")
    end_lines(tmp_path, b"\r\n")
    verifier.check(case).write_record(tmp_path / "record.json")
    assert verifier.check(tmp_path / "record.json").passed


def test_each_earlier_wording_leads_to_a_present_assumption():
    present = {sentence for name in problem_names() for sentence in problem_class(name).assumptions}
    assert set(REWORDED.values()) <= present
    assert present.isdisjoint(REWORDED)


def test_an_assumption_that_was_edited_in_a_record_is_reported(cli, tmp_path):
    shutil.copytree(ROOT / "tests/stored", tmp_path / "stored")
    text = (record := tmp_path / "stored/methods/record.json").read_text(encoding="utf-8")
    earlier = next(sentence for sentence in REWORDED if sentence in text)
    record.write_text(text.replace(earlier, "Nothing is assumed."), encoding="utf-8")
    outcome = cli("check", record)
    assert (outcome.exit_code, "unchecked_assumptions" in outcome.stdout) == (1, True)
