"""A new file is read with the training file's missing codes, decimal mark and order of dates."""

import json

import pytest

from classifier_gui.cli import main
from core.data.conform import conform
from core.data.dataset import Kind
from core.data.preparation import prepare
from core.data.reading import Ambiguous, ReadOptions, read_pasted
from core.data.steps import ChangeKind
from tests.reading import contents, read, said


def like(text, training):
    return read_pasted(text, ReadOptions().like(training))


def test_missing_codes_are_saved_and_apply_to_a_scored_file(tmp_path, capsys):
    training, new, project = (str(tmp_path / name) for name in ("t.csv", "new.csv", "m.clab"))
    (tmp_path / "t.csv").write_text("y,x\nA,1\nA,4\nB,3\nB,7\nB,-99\n")
    (tmp_path / "new.csv").write_text("x\n-99\n8\n")
    model = ["--response", "y", "--predictors", "x", "--method", "lda"]
    assert main(["fit", training, "--missing", "-99", *model, "--save", project]) == 0
    capsys.readouterr()
    assert main(["predict", project, new, "--json"]) == 0
    assert [row["class"] for row in json.loads(capsys.readouterr().out)["predictions"]] == [None, "B"]


def test_the_style_passes_from_one_month_to_the_next():
    first = read("x;day\n1,250;01/02/2024\n", missing=("-99",), decimal=",", date_order="month-first")
    second = like("x;day\n5;2024-03-01\n", first)
    third = like("x;day\n2,500;03/04/2024\n-99;03/05/2024\n", second)
    assert contents(third) == {"x": [2.5, None], "day": ["2024-03-04", "2024-03-05"]}
    assert "decimal comma" in said(third)


def test_what_the_reader_worked_out_settles_a_file_of_one_row():
    training = read("x,day\n900.5,25/02/2024\n2000.5,26/02/2024\n")
    assert contents(like('x\n"1,500"\n', training)) == {"x": [1500]}
    assert contents(like("day\n03/04/2024\n", training)) == {"day": ["2024-04-03"]}


def test_a_file_that_shows_its_own_style_keeps_it():
    training = read("x;day\n1,5;25/02/2024\n")
    assert contents(like("x;day\n1.5;02/25/2024\n", training)) == {"x": [1.5], "day": ["2024-02-25"]}
    assert contents(like("x,day\n1.250,\n", training))["x"] == [1.25]


def test_another_separator_leaves_the_decimal_mark_open():
    with pytest.raises(Ambiguous):
        like("y;x\nA;1,250\n", read("y,x\nA,1.5\n"))


def test_changing_a_kind_follows_the_style():
    training = read("a;x\n0,5;low\n1,5;high\n2,5;1.200\n3,5;low\n")
    step = ChangeKind("x", Kind.NUMERIC)
    assert contents(step.apply(training))["x"] == [None, None, 1200, None]
    assert contents(step.apply(like("x\n2.500\n", training)))["x"] == [2500]


def test_a_point_in_a_label_is_no_decimal_mark_to_pass_on():
    with pytest.raises(Ambiguous):
        like("y;x\nA;1,250\n", read("y;x\nSt. Paul;1\n2.;2\nA;3\n"))


def test_the_decimal_mark_is_noted_once_when_a_column_is_converted():
    data = read("a;b\n0,5;1,5\n1,5;2,5\n", kinds=(("b", Kind.CATEGORICAL),))
    stepped = prepare(data, [ChangeKind("b", Kind.NUMERIC)]).table
    for table in (stepped, conform(data, stepped)):
        assert said(table).count("comma was read as the decimal mark") == 1
