"""Workbooks, Parquet, the statistical packages' files, and `describe`."""

import datetime
import decimal
import json
import zipfile
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet
import pyreadstat
import pytest
import xlsxwriter

from classifier_gui.cli import main
from core.data.dataset import Kind
from core.data.reading import Ambiguous, ReadOptions, read_batches, read_table
from core.notes import Refusal
from tests.reading import contents, read, said

FIXTURES = Path(__file__).parents[1] / "fixtures" / "tables"
LOANS = [["code", "amount", "opened"], ["007", 1.5, datetime.date(2024, 2, 3)], ["012", 2, datetime.date(2024, 3, 4)]]
LOANS_READ = {"code": ["007", "012"], "amount": [1.5, 2], "opened": ["2024-02-03", "2024-03-04"]}


def workbook(folder, corner=(0, 0), hidden=(), **sheets):
    with xlsxwriter.Workbook(folder / "t.xlsx", {"default_date_format": "dd/mm/yyyy"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            sheet.hide() if name in hidden else sheet.activate()
            for index, row in enumerate(rows):
                sheet.write_row(corner[0] + index, corner[1], row)
    return folder / "t.xlsx"


def test_xlsx_skips_hidden_sheets_notes_and_margins(tmp_path):
    rows = [["Loan book"], [], *LOANS, ["Total", 3.5]]
    path = workbook(tmp_path, (2, 1), ["Old"], Old=LOANS * 9, Notes=[["Read me"]], Empty=[], Loans=rows)
    data = read_table(path)
    assert contents(data) == LOANS_READ
    assert "starts on sheet row 5" in said(data)
    assert "row 8, a row of totals" in said(data)
    assert contents(read_table(path, ReadOptions(header_row=5))) == LOANS_READ


def test_equally_likely_sheets_are_asked_about(tmp_path):
    path = workbook(tmp_path, North=LOANS, South=LOANS[:2])
    with pytest.raises(Ambiguous, match="“North” and “South”"):
        read_table(path)
    assert read_table(path, ReadOptions(sheet="south")).rows == read_table(path, ReadOptions(sheet="2")).rows == 1
    with pytest.raises(Refusal, match="no sheet “East”"):
        read_table(path, ReadOptions(sheet="East"))


def test_true_numbers_keep_their_value_beside_numbers_typed_as_text(tmp_path):
    rows = [["a", "b", "c"], [1.234, "2,5", True], [2.5, "1.000,5", False], [1e-7, 0.125, True]]
    expected = {"a": [1.234, 2.5, 1e-7], "b": [2.5, 1000.5, 0.125], "c": ["TRUE", "FALSE", "TRUE"]}
    assert contents(read_table(workbook(tmp_path, Data=rows))) == expected


def test_formula_errors_are_missing(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "t.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_column(0, 0, ["x", 1, 0, 3])
        sheet.write_formula(2, 0, "=1/0", None, "#DIV/0!")
    data = read_table(tmp_path / "t.xlsx")
    assert contents(data) == {"x": [1, None, 3]}
    assert "#DIV/0!" in said(data)


def test_a_label_merged_down_applies_to_each_row(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "t.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write("B2", "group")
        sheet.merge_range("B3:B4", "A")
        sheet.write_column("C2", ["x", 1, 2, 7])
    assert contents(read_table(tmp_path / "t.xlsx")) == {"group": ["A", "A", None], "x": [1, 2, 7]}


@pytest.mark.parametrize(
    "rows", [[["net\npay"], [1], [2], [4]], [["net\npay", "tax\npaid"], [], [1, 5], [2, 6], [4, 7]]]
)
def test_line_breaks_in_a_sheets_header_cost_no_rows(tmp_path, rows):
    assert contents(read_table(workbook(tmp_path, Data=rows)))["net pay"] == [1, 2, 4]


def test_an_empty_workbook(tmp_path):
    with pytest.raises(Refusal, match="empty"):
        read_table(workbook(tmp_path, Data=[]))


def test_xls_and_text_that_is_named_xls(tmp_path):
    assert contents(read_table(FIXTURES / "loans.xls")) == LOANS_READ
    (tmp_path / "t.xls").write_text("\n".join("\t".join(map(str, row)) for row in LOANS))
    assert contents(read_table(tmp_path / "t.xls")) == LOANS_READ


def test_ods(tmp_path):
    def cell(value):
        if isinstance(value, str):
            return f'<table:table-cell office:value-type="string"><text:p>{value}</text:p></table:table-cell>'
        kind, key = ("date", "date-value") if isinstance(value, datetime.date) else ("float", "value")
        return f'<table:table-cell office:value-type="{kind}" office:{key}="{value}"/>'

    rows = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in LOANS)
    with zipfile.ZipFile(tmp_path / "t.ods", "w") as file:
        file.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        file.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        file.writestr("content.xml", f'<office:body><table:table table:name="A">{rows}</table:table></office:body>')
    assert contents(read_table(tmp_path / "t.ods")) == LOANS_READ


def test_parquet(tmp_path):
    table = {
        "risk": pa.DictionaryArray.from_arrays([1, None, 0], ["low", "high"], ordered=True),
        "x": [1.5, float("inf"), None],
        "price": [decimal.Decimal("1.10"), None, decimal.Decimal("2.25")],
        "key": [2**60 + 1, 2**60 + 2, None],
        "town": ["Bern", "bern ", None],
        "late": [True, None, False],
        "day": [datetime.date(2024, 2, 3), None, None],
        "tags": [[1], [], None],
    }
    pyarrow.parquet.write_table(pa.table(table), tmp_path / "t.parquet", row_group_size=2)
    data = read_table(tmp_path / "t.parquet")
    assert contents(data) == {
        "risk": ["high", None, "low"],
        "x": [1.5, None, None],
        "price": [1.1, None, 2.25],
        "key": [str(2**60 + 1), str(2**60 + 2), None],
        "town": ["Bern", "Bern", None],
        "late": ["true", None, "false"],
        "day": ["2024-02-03", None, None],
    }
    assert (data["risk"].levels, data["risk"].ordered) == (("low", "high"), True)
    assert "“x”, 1 infinite" in said(data)
    assert "“tags”" in said(data)


def test_spss_labels_and_missing_codes(tmp_path):
    frame = pd.DataFrame({"risk": [3, 1, 9, 2], "age": [30, 999, 41, 97], "sex": ["m", "f", "", "f"]})
    labels = {
        "risk": {3: "high", 1: "low", 2: "mid", 9: "refused"},
        "age": {97: "97+"},
        "sex": {"m": "man", "f": "woman"},
    }
    ranges = {"risk": [9], "age": [{"lo": 990, "hi": 999}]}
    pyreadstat.write_sav(frame, tmp_path / "t.sav", variable_value_labels=labels, missing_ranges=ranges)
    data = read_table(tmp_path / "t.sav")
    assert contents(data) == {
        "risk": ["high", "low", None, "mid"],
        "age": [30, None, 41, 97],
        "sex": ["man", "woman", None, "woman"],
    }
    assert (data["risk"].levels, data["risk"].ordered) == (("low", "mid", "high"), True)
    assert "990 to 999" in said(data)
    assert "97+" in said(data)


def test_stata_labels_missing_letters_and_dates(tmp_path):
    frame = pd.DataFrame({"risk": [2, 1, "a"], "day": [datetime.date(2024, 2, 3), None, None]})
    labels = {"risk": {1: "low", 2: "high", "a": "refused"}}
    pyreadstat.write_dta(frame, tmp_path / "t.dta", variable_value_labels=labels, missing_user_values={"risk": ["a"]})
    data = read_table(tmp_path / "t.dta")
    assert contents(data) == {"risk": ["high", "low", None], "day": ["2024-02-03", None, None]}
    assert data["risk"].levels == ("low", "high")


def test_sas(tmp_path):
    expected = {"y": ["a", "b", "a"], "x": [1, 2, 3]}
    pyreadstat.write_xport(pd.DataFrame(expected), tmp_path / "t.xpt")
    assert contents(read_table(tmp_path / "t.xpt")) == contents(read_table(FIXTURES / "train.sas7bdat")) == expected


def test_rds():
    data = read_table(FIXTURES / "survey.rds")
    assert contents(data) == {
        "Row name": ["Ann", "Bo", "Cy", "Di"],
        "risk": ["high", "low", None, "mid"],
        "site": ["b", "a", "b", "a"],
        "age": [30, None, 41, 52],
        "dose": [1.5, None, None, 2],
        "town": ["Genève", None, "Málaga", "Genève"],
        "late": ["TRUE", "FALSE", None, "TRUE"],
        "opened": ["2024-02-03", None, "2024-03-01", "1969-12-31"],
        "seen": ["2024-07-01 12:30:00"] * 4,
    }
    assert (data["risk"].levels, data["risk"].ordered) == (("low", "mid", "high"), True)
    assert (data["site"].levels, data["site"].ordered) == (("b", "a"), False)


def test_a_tibble_with_labels_and_a_list_column():
    data = read_table(FIXTURES / "tibble.rds")
    assert contents(data) == {"risk": ["high", "low", "mid", "low"], "x": [1, 2, 3, 4]}
    assert "“nested”" in said(data)


def test_a_matrix_of_one_column_is_a_column():
    data = read_table(FIXTURES / "matrices.rds")
    assert contents(data) == {"x": [1, 2, 3], "z": [-1, 0, 1], "named": [-1, 0, 1], "gappy": [-1, None, 1]}
    assert "“powers”" in said(data)


def test_a_labelled_file_gives_its_codes_where_the_training_data_has_numbers(tmp_path):
    labels = {"risk": {1: "low", 2: "mid", 3: "high"}, "dose": {1: "10", 2: "20"}}
    frame = pd.DataFrame({"risk": [3, 1], "dose": [1, 2]})
    pyreadstat.write_sav(frame, tmp_path / "t.sav", variable_value_labels=labels)
    like = ReadOptions().like(read("risk,dose\n1,10\n3,20\n"))
    data = read_table(tmp_path / "t.sav", like)
    assert contents(data) == {"risk": [3, 1], "dose": [10, 20]}
    assert "“risk” was read as its codes" in said(data)
    assert contents(read_table(FIXTURES / "tibble.rds", like))["risk"] == [3, 1, 2, 1]


def test_rdata_and_files_with_no_data_frame():
    with pytest.raises(Ambiguous, match="“train” and “test”"):
        read_table(FIXTURES / "two.RData")
    assert contents(read_table(FIXTURES / "two.RData", ReadOptions(sheet="test"))) == {"y": ["b", "a"], "x": [4, 5]}
    with pytest.raises(Refusal, match="no data frame"):
        read_table(FIXTURES / "vector.rds")


@pytest.mark.parametrize("name", ["survey.rds", "loans.xls", "train.sas7bdat"])
def test_every_format_streams_as_it_opens(name):
    whole = read_table(FIXTURES / name)
    for options in (ReadOptions(), ReadOptions().like(whole)):
        (batch,) = read_batches(FIXTURES / name, options)
        assert contents(batch.data) == contents(whole)
        assert tuple(batch.text.column_names) == whole.names


def test_declared_numbers_take_the_kind_that_is_asked_for():
    data = read_table(FIXTURES / "train.sas7bdat", ReadOptions(kinds=(("X", Kind.CATEGORICAL),)))
    assert data["x"].levels == ("1", "2", "3")


def test_describe(tmp_path, capsys):
    path = tmp_path / "t.csv"
    path.write_text("id;y;x;day\n01;A;1.500;03/02/2024\n02;B;-9;04/02/2024\n03;A;2.500;\n")
    assert main(["describe", str(path)]) == 2
    assert "--decimal comma" in capsys.readouterr().err
    words = ["describe", str(path), "--decimal", "comma", "--date-order", "day-first", "--missing", "-9"]
    assert main([*words, "--separator", "semicolon", "--header-row", "1", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["columns"] == [
        {"name": "id", "kind": "identifier", "missing": 0, "distinct": 3},
        {"name": "y", "kind": "categorical", "missing": 0, "levels": ["A", "B"], "counts": [2, 1], "ordered": False},
        {"name": "x", "kind": "numeric", "missing": 1, "mean": 2000, "min": 1500, "max": 2500},
        {"name": "day", "kind": "date", "missing": 1, "min": "2024-02-03", "max": "2024-02-04"},
    ]
    assert main(words) == 0
    assert "A (2), B (1)" in capsys.readouterr().out
