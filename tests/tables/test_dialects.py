"""A table reads the same however it is saved, and a damaged one is refused or reads the same."""

import csv
import gzip
import io
import json
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pyarrow import parquet

from verifier import InputError, read_table
from verifier.exact.arrays import sequences

HEADERS = ["name", "score", "size", "note"]

records = st.lists(
    st.tuples(
        st.sampled_from(["Ann", "José", "x y", "O'Hara", 'pipe 5"', "a,b", "c;d"]),
        st.integers(-(10**7), 10**7).map(lambda n: Fraction(n, 10_000)),
        st.integers(0, 10**6),
        st.sampled_from(["", "ok", "7"]),
    ),
    min_size=3,
    max_size=7,
)


@dataclass
class Dialect:
    separator: str
    ending: str
    encoding: str
    quoting: int
    title: bool
    index: bool
    trailing: bool
    capitals: bool
    comma: bool
    thousands: bool

    @property
    def is_ambiguous(self):
        """An empty last cell in quotes is how R writes a row with a name, and "1,5" between commas may be a list."""
        has_lists = self.separator == "," and self.comma and self.thousands
        return has_lists or (self.trailing and self.quoting == csv.QUOTE_ALL)

    def rows(self, table):
        marks = str.maketrans(",.", ".,") if self.comma else {}
        group = "," * self.thousands
        rows = [[header.upper() if self.capitals else header for header in HEADERS]]
        for name, score, size, note in table:
            numbers = f"{float(score):{group}.4f}", f"{size:{group}}"
            rows.append([name, *(number.translate(marks) for number in numbers), note])
        return [
            [str(i - 1) if i else ""] * self.index + row + [""] * (self.trailing and i > 0)
            for i, row in enumerate(rows)
        ]

    def saved(self, rows):
        text = io.StringIO()
        writer = csv.writer(text, delimiter=self.separator, lineterminator=self.ending, quoting=self.quoting)
        writer.writerows([["Run of März"], []] * self.title + rows)
        return text.getvalue().encode(self.encoding)


dialects = st.builds(
    Dialect,
    st.sampled_from(",;\t|"),
    st.sampled_from(["\n", "\r\n", "\r", "\r\r\n"]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    *[st.booleans()] * 6,
).filter(lambda dialect: not dialect.is_ambiguous)


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    def contents(source, *, as_long=False):
        if isinstance(source, bytes):
            (path := tmp_path_factory.getbasetemp() / "table").write_bytes(source)
            source = path
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(sequences, "LONG", 0 if as_long else sequences.LONG)
            table = read_table(source, *HEADERS[:3])
        return list(zip(table.entities("name"), table.numbers("score"), table.numbers("size"), strict=True))

    return contents


def expected(table):
    return [row[:3] for row in table]


@settings(max_examples=300)
@given(records, dialects, st.booleans(), st.booleans())
def test_a_table_reads_the_same_in_every_dialect(read, table, dialect, is_zipped, as_long):
    data = dialect.saved(dialect.rows(table))
    assert read(gzip.compress(data) if is_zipped else data, as_long=as_long) == expected(table)


def short_row(rows, row, column):
    del rows[row][column]


def long_row(rows, row, column):
    rows[row].insert(column, "5")


def second_header(rows, row, _):
    rows.insert(row + 1, [title.title() for title in rows[0]] + [""] * (len(rows[1]) - len(rows[0])))


def header_below_data(rows, row, _):
    rows.insert(min(row, len(rows) - 2), rows.pop(0))


def header_without_a_name(rows, _, column):
    del rows[0][column]


def total_row(rows, row, _):
    word = ["Total", "Summe:", "合计", "mean", "Mittelwert", "平均值", "Total (all)", "AVERAGE"][row]
    rows.append(list(rows[-1]))
    rows[-1][[title.lower() for title in rows[0]].index("name")] = word


def empty_row(rows, row, _):
    rows.insert(row, [""] * len(rows[1]))


DAMAGE = [short_row, long_row, second_header, header_below_data, header_without_a_name, total_row, empty_row]


@pytest.mark.slow
@settings(max_examples=600)
@given(records, dialects, st.sampled_from(DAMAGE), st.data())
def test_a_damaged_table_is_refused_or_reads_the_same(read, table, dialect, damage, data):
    rows = dialect.rows(table)
    damage(rows, data.draw(st.integers(1, len(table))), data.draw(st.integers(0, 3)))
    dialect.encoding = dialect.encoding.replace("cp1252", "gb18030")
    outcomes = []
    for as_long in (False, True):
        try:
            outcomes.append(read(dialect.saved(rows), as_long=as_long))
        except InputError as refusal:
            outcomes.append(str(refusal))
    assert outcomes[0] == outcomes[1]
    assert isinstance(outcomes[0], str) or [row[1:] for row in outcomes[0]] == [row[1:3] for row in table]
    assert damage is not empty_row or not isinstance(outcomes[0], str)


@given(records, st.data())
def test_a_stray_quote_swallows_no_row(read, table, data):
    lines = [",".join(HEADERS), *(f"n,{float(score)},{size},{note}" for _, score, size, note in table)]
    first, last = sorted(data.draw(st.lists(st.integers(1, len(table)), min_size=2, max_size=2, unique=True)))
    start, _, note = lines[first].rpartition(",")
    lines[first], lines[last] = f'{start},"{note}', f'{lines[last]}"'
    with pytest.raises(InputError, match=f"row {first + 1}: a quote mark"):
        read("\n".join(lines).encode())


def as_workbook(rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(data := io.BytesIO())
    return data.getvalue()


def as_parquet(columns):
    parquet.write_table(pa.table(columns), data := io.BytesIO())
    return data.getvalue()


@settings(max_examples=20)
@given(records)
def test_a_table_reads_the_same_in_every_format(read, table):
    rows = [(name, float(score), size, note) for name, score, size, note in table]
    dicts = [dict(zip(HEADERS, row, strict=True)) for row in rows]
    columns = {header: [record[header] for record in dicts] for header in HEADERS}
    lines = "".join(f"{json.dumps(record)}\n" for record in dicts).encode()
    files = [as_workbook([["A title"], [], HEADERS, *rows]), as_parquet(columns), lines, gzip.compress(lines)]
    frames = [pd.DataFrame(columns), pl.DataFrame(columns), pa.table(columns), pa.record_batch(columns)]
    others = [
        np.rec.fromrecords(rows, names=HEADERS),
        pd.DataFrame(columns).convert_dtypes(),
        json.dumps(dicts).encode(),
    ]
    for source in [dicts, columns, *files, *frames, *others]:
        assert read(source) == expected(table)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (as_workbook([HEADERS, ["a", "#DIV/0!", 1]]), "row 2, column score: found #DIV/0!"),
        (as_workbook([HEADERS, ["a", 1, 1], ["b", 2, 1], ["Total", 3, 2]]), "row 4: found Total"),
        (as_workbook([HEADERS, ["a", 1, 1], HEADERS, ["b", 2, 1]]), "row 3: .* second header"),
        (as_workbook([["a", 1, 1], HEADERS, ["b", 2, 1]]), "row 1: .* above the header"),
        (as_parquet({"name": ["a", "b"], "score": [1, None], "size": [1, 1]}), "row 2, column score"),
        (as_workbook([["name"], ["a"], ["=A2"], ["b"]]), "row 3, column name: found a formula with no saved value"),
        (as_parquet({"name": ["a"]})[:40] + b"PAR1", "damaged"),
        (b'{"name": "a", "score": 1, "size": 1}\n\n{"name": "b", "size": 1}', "row 3, column score: found an empty"),
        (b'{"name": "a", "score": 1, "score": 2}', "row 1: .* score appears twice"),
        (b'{"name": "a"}\n[1]', "row 2: needs one JSON object"),
        (gzip.compress(b"name,score,size\na,1,1\n")[:-9], "cut short"),
        (bytes(range(256)) * 9, "is no table that can be read"),
        (b"\xef\xbb\xbfname,score,size\nJos\xe9,1,1\n", "is no table that can be read"),
        ("name,score,size\nJos\ufffd,1,1\n".encode(), "row 2, column name: .* a character that was lost"),
        (b"name,score,size\nJos\xc3\xa9,1,1\nJos\xe9,1,1\n", "different encodings"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_fault_in_any_format_is_named_in_printable_words(read, data, message):
    with pytest.raises(InputError, match=message) as refusal:
        read(data)
    assert str(refusal.value).isprintable()


@pytest.mark.parametrize("guess", [None, "koi8-r", "latin-1"])
def test_an_installed_detector_changes_nothing(read, monkeypatch, guess):
    monkeypatch.setattr("bs4.dammit._chardet_dammit", lambda _: guess)
    with pytest.raises(InputError, match="name its encoding"):
        read(b"name,score,size\n\x81\x2c1,1\n")


def test_a_workbook_of_several_sheets_needs_one_chosen(tmp_path):
    with pd.ExcelWriter(path := tmp_path / "runs.xlsx") as book:
        for name, score in (("First", 1), ("Second", 2)):
            pd.DataFrame({"score": [score]}).to_excel(book, sheet_name=name)
    with pytest.raises(InputError, match="sheet='First'"):
        read_table(path)
    with pd.ExcelWriter(other := tmp_path / "one.xlsx") as book:
        for name in ("note", "score"):
            pd.DataFrame({name: [3]}).to_excel(book, sheet_name=name)
    assert read_table(other, "score").numbers("score") == (3,)
    assert read_table(path, sheet="second").numbers("score") == (2,)


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame, pa.table])
def test_frames_keep_every_digit(frame):
    ids = pd.array([2**53 + 1, 2**53, None], dtype="Int64") if frame is pd.DataFrame else [2**53 + 1, 2**53, None]
    source = frame({"id": ids, "small": np.array([0.1] * 3, dtype="float32"), "keep": [1, 1, 0]})
    table = read_table(source, where={"keep": 1})
    assert table.entities("id") == (str(2**53 + 1), str(2**53))
    assert table.numbers("small") == (Fraction(1, 10),) * 2
