from fractions import Fraction

import pytest
from support import refusal, report

from verifier import Conformal, InputError, SplitAudit, read_table

CASE = (
    "problem: conformal\ngiven: {calibration: data.csv, test_weight: 2, coverage: 70%}\n"
    "stated: {threshold: 0.4, total_mass: 10}"
)


@pytest.fixture
def checked(tmp_path):
    def check(data, case=CASE, **others):
        for name, content in {"data": data, **others}.items():
            (tmp_path / f"{name}.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
        return report(case, tmp_path / "case.yaml")

    return check


@pytest.mark.parametrize(
    "data",
    [
        "score,weight\n0.1,4\n0.2,2\n0.4,1\n0.8,1",
        "score,weight\r0.1,4\r0.2,2\r0.4,1\r0.8,1\r",
        "score, weight\n0.1, 4\n0.2, 2\n0.4 , 1\n0.8, 1\n\n\n",
        '"","score","weight"\n"1",0.1,4\n"2",0.2,2\n"3",0.4,1\n"4",8e-01,1\n',
        '"score"\t"weight"\n"1"\t0.1\t4\n"2"\t0.2\t2\n"3"\t0.4\t1\n"4"\t0.8\t1\n',
        '"";"score";"weight"\n"1";0,1;4\n"2";0,2;2\n"3";0,4;1\n"4";0,8;1\n',
        '"score" "weight" "note"\n"2" 0.1 4 ""\n"5" 0.2 2 ""\n"6" 0.4 1 ""\n"9" 0.8 1 ""\n',
        'score,weight,"a\nnote",x,X\n0.1,4,,,\n0.2,2,,,\n0.4,1,,,\n０．８,1,,,\n',
        "sep=;\nscore;weight\n10%;4\n20%;2\n40,0%;1\n80%;1\n",
        "Scores, with weight, for March\n\nSCORE,Weight,\n0.1,4,\n,,\n0.2,2,\n0.4,1,\n0.8,1,\n",
        'score,weight\n"0,1",4\n"0,2",2\n"0,4",1\n"0,8",1\n',
        'score,weight,note\n0.1,4,"two\nlines"\n0.2,2,\n0.4,1,\n0.8,1,x\n',
        "score,weight,count\n0.1,2,2\n0.2,2,1\n0.3,9,0\n0.4,1,1\n0.8,1,1\n",
        "score;weight\n0,1;4\n0,2;2\n0,4;1\n1.234,5;1\n",
        "score\tweight\r\n0.1\t4\r\n0.2\t2\r\n0.4\t1\r\n0.8\t1\r\n".encode("utf-16"),
        "März;\r\nscore;weight\r\n0,1;4\r\n0,2;2\r\n0,4;1\r\n0,8;1\r\n".encode("cp1252"),
        "校准记录,\r\nscore,weight\r\n0.1,4\r\n0.2,2\r\n0.4,1\r\n0.8,1\r\n".encode("gbk"),
    ],
)
def test_files_as_they_are_really_saved(checked, data):
    assert checked(data).passed


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gbk", "utf-16"])
def test_chinese_headers_and_labels(checked, encoding):
    case = (
        "problem: label-shift\ngiven:\n"
        "  source_records: {file: data.csv, columns: {actual: 真实, predicted: 预测, count: 人数}}\n"
        "  target_records: target.csv\nstated: {'target_prior[流感]': 0.7}"
    )
    source = "真实,预测,人数\n流感,流感,90\n流感,健康,10\n健康,流感,20\n健康,健康,80\n".encode(encoding)
    assert checked(source, case, target="predicted,count\n健康,31\n流感,69\n").passed


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("score,weight\n0.1,4\n\n0.2,\n", "data.csv, row 4, column weight: found an empty cell"),
        ("score,weight\n0.1,4\n0.2\n", "row 3: found [0.2], but the other rows have 2 cells"),
        ("score,weight\n0.1,4\nNA,2\n", "row 3, column score: found NA"),
        ("score,weight\n0.1,4\n0.2,two\n", "row 3, column weight: found two"),
        ("score,weight\n0.1,-4\n", "row 2, column weight: found -4"),
        ("score,weight\n0,1,4\n0,2,2\n", "row 2: found [0, 1, 4], but the header has 2 columns"),
        ('score,weight\n0.1,"1,234"\n0.2,"1,5"\n0.3,2.5\n', "one kind of decimal mark"),
        ("score\tweight\n1\t1,234\n", "could mark thousands or decimals"),
        ("score;weight\n1;1.234\n", "could mark thousands or decimals"),
        ("score,weights\n0.1,4\n", "did you mean weight?"),
        ("scroe,weight\n0.1,4\n", "did you mean score?"),
        ("score,score\n0.1,4\n", "two columns named score"),
        ("0.1,4\n0.2,2\n", "needs a header row"),
        ('score\n1\n""\n3\n', "row 3, column score: found an empty cell"),
        ("score,w\n1,2\n", "there is no weight column"),
        ("score,weight\n", "no rows"),
        ('score,weight\n0.1,"4\n0.2,2\n', "row 2: a quote mark opens a cell"),
        (b"PK\x03\x04", "a workbook that cannot be read"),
    ],
)
def test_what_is_unreadable_or_ambiguous_is_refused_with_its_cause(checked, data, message):
    assert message in str(checked(data).errors[0])


@pytest.mark.parametrize(("ending", "delimiter", "mark"), [("\n", ",", "."), ("\r\n", ";", ","), ("\n\n", "\t", ".")])
def test_a_long_file_is_read_exactly_and_refused_at_the_right_row(tmp_path, ending, delimiter, mark):
    lines = [f"score{delimiter}weight", *(f"{i}{mark}0000000000000000001{delimiter}{i % 3}" for i in range(3000))]

    def sheet():
        (tmp_path / "long.csv").write_bytes(ending.join(lines).encode())
        return Conformal(calibration=read_table(tmp_path / "long.csv"), test_weight=0, coverage="1/2")

    assert sheet().threshold == 1499 + Fraction(1, 10**19)
    lines[2500] = f"{delimiter}1"
    with pytest.raises(InputError, match=f"row {2500 * ending.count(chr(10)) + 1}, column score"):
        sheet()


def test_the_header_of_a_pandas_file_is_found_without_naming_any_column(tmp_path):
    (tmp_path / "data.csv").write_text(",actual,predicted\n0,flu,well\n1,well,well\n")
    assert read_table(tmp_path / "data.csv").labels("actual") == ("flu", "well")


SHIFT = (
    "problem: label-shift\ngiven: {source_records: data.csv, target_records: target.csv}\n"
    "stated: {target_prior: [0.3, 0.7]}"
)


@pytest.mark.parametrize(
    ("source", "target"),
    [("01", ("0.0", "1.0")), (("FALSE", "TRUE"), ("False", "True")), ("9X", ("9", "x")), ("01", ("FALSCH", "WAHR"))],
)
def test_one_class_in_two_spellings_stays_one(checked, source, target):
    data = "actual,predicted,count\n{0},{0},80\n{0},{1},20\n{1},{0},10\n{1},{1},90\n".format(*source)
    assert checked(data, SHIFT, target="predicted,count\n{},31\n{},69\n".format(*target)).passed


def test_a_prediction_that_the_source_never_names_is_refused(checked):
    (error,) = checked("actual,predicted\nflu,flu\nwell,well\n", SHIFT, target="predicted\nflu\nwel\n").errors
    assert "target.csv, row 3, column predicted: wel is not among" in str(error)


@pytest.mark.parametrize(
    "dates",
    [
        ("2024-03-01", "2024-03-25", "2024-03-02"),
        ("01.03.2024", "25.03.2024", "02.03.2024"),
        ("01/03/2024", "25/03/2024", "02/03/2024"),
        ("3/1/24", "3/25/24", "3/2/24"),
        ("2024年3月1日", "2024年3月25日", "2024年3月2日"),
        ("Mar 1, 2024", "March 25th 2024", "Sat Mar 2 00:00:00 2024"),
        ("1-Mar-24", "25-Mar-24", "2-Mar-24"),
        ("25年1月15日", "26年1月14日", "25年2月1日"),
        ("12/31/99", "1/2/01", "1/1/00"),
        ("2024-03-02 11:59 AM", "2024-03-02 1:00 pm", "2024-03-02 12:00 PM"),
        ("2024-03-25 10:00 UTC+05:00", "2024-03-25 10:00 UTC-05:00", "2024-03-25T12:00Z"),
        ("2024-03-25 10:00 GMT+8", "2024-03-25 10:00 GMT-0500 (EST)", "2024-03-25 12:00 GMT"),
        ("2024-03-25 10:00:00.0000001", "2024-03-25 10:00:00.000000101", "2024-03-25 10:00:00.000000100"),
        ("2023Q4", "2024Q2", "2024Q1"),
        ("9", "10.5", "10"),
    ],
)
def test_times_in_any_spelling(dates):
    table = {"fold": [1] * 3, "role": ["Train", "train", "TEST"], "entity": list("abc")}
    sheet = SplitAudit(assignments=table | {"available": [*dates[:2], ""], "origin": ["", "", dates[2]]})
    assert sheet.immature_entities == ("b",)


@pytest.mark.parametrize(
    "times",
    [
        ("2024-03-01 10:00 EST", "2024-03-01 12:00 UTC"),
        ("24-03-01", "23-12-25"),
        ("2024-03-01T10:00Z", "2024-03-02"),
        ("25/03/2024", "03/26/2024"),
        ("2024-02-01", "25/03/2024"),
        ("3/25/68", "3/25/70"),
        ("March 25", "March 26"),
        ("2024-02-30", "2024-03-01"),
        ("2024-03-01", "7"),
        ("202403", "20240201"),
        ("20240305", "1709251200"),
    ],
)
def test_times_that_could_hide_a_leak_are_refused(times):
    with pytest.raises(InputError):
        SplitAudit(
            assignments={
                "fold": [1, 1],
                "role": ["train", "test"],
                "entity": [1, 2],
                "available": times,
                "origin": times,
            }
        )


def test_a_gap_in_a_series_and_a_spreadsheets_error_are_refused(checked):
    backtest = (
        "problem: rolling-origin\ngiven: {series: data.csv, horizon: 1, delay: 0, origins: [2], forecaster: last}\n"
    )
    assert "row 3, column value" in str(checked("value\n1\n\n3\n4\n", backtest + "stated: {mse: 1}").errors[0])
    assert "found #DIV/0!" in str(checked("actual,predicted\n0,#DIV/0!\n", SHIFT, target="predicted\n0\n").errors[0])


def test_a_date_that_could_be_two_days_is_refused():
    columns = "fold: [1, 1], role: [train, test], entity: [a, b], available: [01/02/2024, ''], origin: ['', 02/01/2024]"
    assert "day or the month" in refusal(
        f"problem: split-audit\ngiven: {{assignments: {{{columns}}}}}\nstated: {{clean: true}}"
    )


@pytest.mark.parametrize(("last", "status"), [(",10,11", 2), (",4,5", 1), ("9,10,11", 1)])
def test_a_total_with_no_label_is_refused(cli, tmp_path, last, status):
    (tmp_path / "t.csv").write_text(f"id,actual,predicted\n1,3,2\n2,5,5\n3,2,4\n{last}\n")
    (tmp_path / "c.yaml").write_text("problem: regression\ngiven: {records: t.csv}\nstated: {mae: 7}")
    assert cli("check", "c.yaml").exit_code == status
