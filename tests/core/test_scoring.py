import csv
import json
import zipfile
from dataclasses import replace
from datetime import date, datetime

import numpy as np
import pyarrow as pa
import pytest
from python_calamine import CalamineWorkbook
from sklearn.linear_model import LogisticRegression

from classifier_gui.cli import main
from core.analysis import Analysis
from core.data.condition import Condition
from core.data.reading import ReadOptions, read_pasted
from core.data.steps import Combine, FillMedian, Filter, Transform
from core.evaluation.splits import Judge
from core.export.spreadsheet import defuse, defuse_all
from core.notes import Refusal
from core.response import Response
from core.samples import sample_data
from core.scoring.drift import start_drifts
from core.scoring.new_rows import Scoring
from core.scoring.out_of_fold import export_out_of_fold
from core.storage.project_file import save_project
from tests.helpers import analyse, project_of, table

# R: predict(glm(default ~ student + balance + income, binomial), type = "response") at 1500 and 40000.
STUDENT, NOT_STUDENT = 0.05788194, 0.10499192


@pytest.fixture(scope="module")
def default():
    return analyse(sample_data("Default"), "default", ["student", "balance", "income"])


def score(analysis, folder, text, name="out.csv"):
    source = folder / "new.csv"
    source.write_text(text, encoding="utf-8")
    scoring = Scoring(analysis, source, ReadOptions())
    scoring.write(folder / name)
    return scoring, folder / name


def rows_of(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def said(scoring):
    return " ".join(note.text for note in scoring.notes())


def test_input_is_kept_as_it_was_and_matched_whatever_its_case(default, tmp_path):
    text = 'id,Income,BALANCE,student,Probability_Yes\n007,40000.00,1500,yes,"a,""b"""\n1e3,4e4,1500,NO,-2\n'
    first, second = rows_of(score(default, tmp_path, text)[1])
    assert list(first.values())[:5] == ["007", "40000.00", "1500", "yes", 'a,"b"']
    assert (second["id"], second["Probability_Yes"], second["predicted_default"]) == ("1e3", "-2", "No")
    assert [float(row["probability_Yes_2"]) for row in (first, second)] == pytest.approx([STUDENT, NOT_STUDENT])


def test_a_first_row_of_words_is_a_case_that_cannot_be_scored(tmp_path):
    analysis = analyse(sample_data("Default"), "default", ["balance", "income"])
    rows = rows_of(score(analysis, tmp_path, "balance,income\npending,\n1500,40000\n900,20000\n")[1])
    assert [bool(row["not_scored"]) for row in rows] == [True, False, False]


def test_a_file_with_decimal_commas_is_written_with_them(default, tmp_path):
    out = score(default, tmp_path, "student;balance;income\nYes;1500,00;40000\n")[1]
    (row,) = csv.DictReader(out.read_text(encoding="utf-8").splitlines(), delimiter=";")
    assert (row["balance"], row["probability_Yes"][:7]) == ("1500,00", "0,05788")


@pytest.mark.parametrize(("trained", "given"), [([0, 1], "FALSE\nTrue"), (["False", "True"], "0\n1")])
def test_true_and_false_match_one_and_zero(trained, given, tmp_path):
    analysis = analyse(table(flag=trained * 4, y=[0, 1, 0, 1, 0, 1, 1, 0]), "y", ["flag"])
    rows = rows_of(score(analysis, tmp_path, f"flag\n{given}\n")[1])
    assert [float(row["probability_1"]) for row in rows] == pytest.approx([0.25, 0.75])


def test_a_doubtful_mark_follows_the_training_file_only_if_the_size_fits(tmp_path):
    data = read_pasted("y;x\n" + "".join(f"{y};{x},5\n" for x, y in enumerate("aabababb")))
    analysis = analyse(data, "y", ["x"])
    assert score(analysis, tmp_path, "x\n2,125\n3,250\n")[0].drifts[0].mean == 2.6875
    with pytest.raises(Refusal, match="decimal mark"):
        score(analysis, tmp_path, "x\n2.125\n3.250\n")


def test_gaps_that_a_step_fills_still_count_as_missing_in_the_drift(default, tmp_path):
    filling = Analysis(default.project.with_step(FillMedian("income")))
    scoring, _ = score(filling, tmp_path, "student,balance,income\n" + "No,900,\n" * 3 + "No,900,40000\n")
    drift = list(scoring.blocks())[-1]
    assert {row[0]: row[6].value for row in drift.rows} == {"student": 0, "balance": 0, "income": 0.75}
    assert scoring.scored == 4


def test_a_filled_gap_is_counted_in_what_is_made_from_it(tmp_path):
    data = table(y=list("abbaabab"), x=[1, 9, 4, 5, 2, 3, 7, 8], w=[2, 1, 2, 4, 3, 1, 1, 2])
    steps = (Transform("x", "x", "sqrt"), FillMedian("x"), Combine("x", "r", "ratio", "w"))
    analysis = Analysis(replace(project_of(data, "y", ["r", "w"]), steps=steps))
    scoring, _ = score(analysis, tmp_path, "x,w\n4,1\n,1\n-1,1\n,0\n4,\n")
    assert [(drift.filled, drift.missing) for drift in scoring.drifts] == [(2, 2), (0, 1)]


def test_each_unscored_row_has_its_own_reason(default, tmp_path):
    text = "student,balance,income\nMaybe,1500,40000\nNo,1500,40000\nPerhaps,,40000\nNo,lots,40000\n"
    scoring, out = score(default, tmp_path, text)
    rows = rows_of(out)
    assert [row["not_scored"] for row in rows] == [
        "student is “Maybe”, which the training rows never show",
        "",
        "student is “Perhaps”, which the training rows never show; balance is missing",
        "balance is missing",
    ]
    assert [bool(row["probability_Yes"]) for row in rows] == [False, True, False, False]
    assert all(word in said(scoring) for word in ("2 rows not scored: balance", "“Maybe” or “Perhaps”", "lots"))


@pytest.mark.parametrize("method", ["lda", "qda", "naive-bayes", "knn", "linear"])
def test_an_absurd_value_spoils_no_other_row(default, tmp_path, method):
    analysis = Analysis(default.project.with_method(method))
    scoring, out = score(analysis, tmp_path, "student,balance,income\nNo,1e300,1\nNo,900,40000\n")
    wild, tame = rows_of(out)
    assert bool(wild["not_scored"]) != bool(wild["predicted_default"])
    assert tame["predicted_default"] == "No"
    assert "outside the training range" in said(scoring)


@pytest.mark.parametrize(
    ("text", "name", "words"),
    [
        ("student,debt,income\nYes,1,2\n", "out.csv", "no column “balance”"),
        ("student,balance,income\n", "out.csv", "rows"),
        ("student,balance,income\nYes,1,2\n", "new.csv", "would replace the file"),
        ("student,balance,income\nYes,1,2\n", "out.pdf", r"\.csv or \.xlsx"),
        ("student,balance,income\n" + "Yes,1,2\n" * 6, "out.xlsx", "holds 5 rows.*CSV"),
    ],
)
def test_a_refusal_writes_nothing(default, tmp_path, monkeypatch, text, name, words):
    monkeypatch.setattr("core.scoring.writing.SHEET_ROWS", 5)
    with pytest.raises(Refusal, match=words):
        score(default, tmp_path, text, name)
    assert [path.read_text() for path in tmp_path.iterdir()] == [text]


def test_the_steps_replay_with_what_they_learned_in_training(tmp_path):
    data = table(y=list("abbaabab"), x=[1, 9, 4, 5, 2, 3, None, 8])
    project = replace(project_of(data, "y", ["log x"]), steps=(FillMedian("x"), Transform("x", "log x", "log")))
    scoring, out = score(Analysis(project), tmp_path, "id,x\n1,\n2,4\n3,1000\n4,-1\n")
    gap, median, _, negative = rows_of(out)
    assert gap["probability_b"] == median["probability_b"] != ""
    assert (negative["not_scored"], scoring.scored) == ("log x is missing", 3)


def test_a_long_file_is_scored_in_batches_with_one_header(default, tmp_path):
    lines = "".join(f"{n},{'x' * 60},Yes,1500,40000\n" for n in range(70_000))
    scoring, out = score(default, tmp_path, f"id,pad,student,balance,income\n{lines}0,x,Maybe,1,1\n")
    assert sum(1 for _ in Scoring(default, scoring.path, ReadOptions()).batches()) > 1
    assert out.read_text(encoding="utf-8").count("\n") == 70_002
    assert (scoring.rows, scoring.counts.tolist()) == (70_001, [70_000, 0])
    assert "differ greatly" in said(scoring)


@pytest.mark.parametrize("text", ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =1", "\t1", "-1e3+cmd|'x'!A0"])
def test_a_formula_is_defused(text):
    assert defuse(text) == defuse_all(pa.array([text]))[0].as_py() == f"'{text}"


@pytest.mark.parametrize("text", ["-3.5", "-1,200.50", "+1e-5", "-12%", "-", "a=b", ""])
def test_a_number_is_left_alone(text):
    assert defuse(text) == defuse_all(pa.array([text]))[0].as_py() == text


def test_text_stays_text_in_both_kinds_of_file(default, tmp_path):
    markup = "<r><t>a</t></r>"
    text = f"=2+2,id,student,balance,income\n=1+1,007,Yes,-5,40000\n{markup},12,No,1500.5,40000\n{{=A1}},3,No,,1\n"
    first = rows_of(score(default, tmp_path, text)[1])[0]
    assert (first["'=2+2"], first["balance"]) == ("'=1+1", "-5")
    out = score(default, tmp_path, text, "out.xlsx")[1]
    with out.open("rb") as file:
        cells = CalamineWorkbook.from_filelike(file).get_sheet_by_index(0, load_merged_cells=False).to_python()
    assert [row[0] for row in cells] == ["=2+2", "=1+1", markup, "{=A1}"]
    assert [(row[1], row[3]) for row in cells[1:]] == [("007", -5), ("12", 1500.5), ("3", "")]
    assert cells[1][6] == pytest.approx(float(first["probability_Yes"]))
    with zipfile.ZipFile(out) as book:
        assert b"<f>" not in book.read("xl/worksheets/sheet1.xml")


def test_drift_is_the_population_stability_index_however_the_rows_are_batched():
    training = table(y=list("ab") * 50, x=np.arange(100.0), g=["u"] * 80 + ["v"] * 20)
    new = table(x=[*range(50), *range(100), *range(100, 110), None], g=["u"] * 80 + ["V"] * 80 + [None])
    by_x, by_g = start_drifts(analyse(training, "y", ["x", "g"], "lda"))
    for part in (slice(70), slice(70, None)):
        by_x.add(new.take(part))
        by_g.add(new.take(part))
    shares = np.array([20] * 5 + [10] * 4 + [20]) / 160
    assert by_x.index == pytest.approx((shares - 0.1) @ np.log(shares / 0.1))
    assert (by_x.outside, by_x.missing, by_x.verdict) == (10, 1, "within chance")
    assert (by_g.index, by_g.verdict) == (pytest.approx(-0.3 * np.log(0.5 / 0.8) + 0.3 * np.log(0.5 / 0.2)), "large")


def test_drift_shows_in_a_column_that_is_nearly_all_ones():
    (drift,) = start_drifts(analyse(table(y=list("ab") * 50, x=[0] * 5 + [1] * 95), "y", ["x"], "lda"))
    drift.add(table(x=[0] * 20))
    assert drift.verdict == "too few rows"
    drift.add(table(x=[0] * 20))
    assert drift.verdict == "large"


def test_out_of_fold_rows_match_fits_made_without_their_folds(tmp_path):
    random = np.random.default_rng(3)
    x = random.normal(size=60)
    y = np.where(random.random(60) < 1 / (1 + np.exp(-x)), "b", "a")
    x[4] = np.nan
    data = table(y=y.tolist(), x=x, order=np.arange(60), fold=[0] * 60)
    project = replace(project_of(data, "y", ["x"]), steps=(Filter(Condition("order", ">", ("1",))),))
    export_out_of_fold(Analysis(project.with_split(folds=3)), tmp_path / "rows.csv")
    rows = rows_of(tmp_path / "rows.csv")
    assert [int(row["source_row"]) for row in rows] == list(range(3, 61))
    assert rows.pop(2)["not_scored"] == "x is missing"
    x, y, folds, found = (np.array([row[name] for row in rows]) for name in ("x", "y", "fold_2", "probability_b"))
    assert set(folds) == {"1", "2", "3"}
    for held in (folds == fold for fold in set(folds)):
        peer = LogisticRegression(C=1e12, tol=1e-10).fit(x[~held, None].astype(float), y[~held])
        wanted = peer.predict_proba(x[held, None].astype(float))[:, 1]
        np.testing.assert_allclose(found[held].astype(float), wanted, rtol=1e-5)


def test_a_weighted_row_has_a_line_for_each_fold_that_holds_its_cases(tmp_path):
    data = table(y=list("ababa"), x=[0, 0, 1, 1, 2], n=[30, 10, 10, 30, 0])
    project = project_of(data, Response("y", weights="n"), ["x"]).with_split(judge=Judge.FOLDS, folds=2)
    export_out_of_fold(Analysis(project), tmp_path / "rows.csv")
    rows = rows_of(tmp_path / "rows.csv")
    totals = np.bincount([int(row["source_row"]) - 1 for row in rows], [float(row["cases"]) for row in rows])
    assert (totals.tolist(), len(rows), rows[-1]["not_scored"]) == ([30, 10, 10, 30, 0], 9, "its weight is zero")


def test_the_command_line_predicts_from_a_saved_project(default, tmp_path, capsys):
    project, data, out = (str(tmp_path / name) for name in ("m.clab", "new.csv", "out.csv"))
    save_project(default.project.with_threshold(0.1), tmp_path / "m.clab")
    (tmp_path / "new.csv").write_text("student;balance;income\nYes;1500,0;40000\nNo;1500,0;40000\nNo;;1\n")
    assert main(["predict", project, data, "--json", "--out", out]) == 0
    predictions = json.loads(capsys.readouterr().out)["predictions"]
    assert [found["class"] for found in predictions] == ["No", "Yes", None]
    assert predictions[0]["probabilities"]["Yes"] == pytest.approx(STUDENT)
    assert len(rows_of(tmp_path / "out.csv")) == 3
    assert main(["predict", project, data, "--threshold", "0.01"]) == 0
    assert "Scored 2 of 3 rows" in capsys.readouterr().out
    for flags, word in ((["--model", "Other"], "Other"), (["--threshold", "2"], "threshold")):
        assert main(["predict", project, data, *flags]) == 2
        assert word in capsys.readouterr().err


def test_a_workbook_keeps_dates_and_the_numbers_beside_a_stray_word(default, tmp_path):
    text = (
        "applied,score,student,balance,income\n"
        "2024-03-31,650,No,1,40000\n2024-04-01 09:30:00,no file,No,1,40000\n2024-02-30,700,No,1,40000\n"
    )
    with score(default, tmp_path, text, "out.xlsx")[1].open("rb") as file:
        cells = CalamineWorkbook.from_filelike(file).get_sheet_by_index(0, load_merged_cells=False).to_python()
    assert [row[:2] for row in cells[1:]] == [
        [date(2024, 3, 31), 650],
        [datetime(2024, 4, 1, 9, 30), "no file"],
        ["2024-02-30", 700],
    ]


def test_a_row_beyond_the_training_range_is_flagged(default, tmp_path):
    text = "student,balance,income\nNo,900,40000\nNo,900,2500000\nNo,-1,1e6\nNo,,1e6\n"
    flags = [row["outside_training_range"] for row in rows_of(score(default, tmp_path, text)[1])]
    assert flags == ["", "income", "balance; income", ""]


def test_numbers_with_decimal_commas_are_numbers_in_a_workbook(default, tmp_path):
    with score(default, tmp_path, "student;balance;income\nNo;1500,5;40000\nNo;0,25;1\n", "out.xlsx")[1].open(
        "rb"
    ) as file:
        cells = CalamineWorkbook.from_filelike(file).get_sheet_by_index(0, load_merged_cells=False).to_python()
    assert [row[1] for row in cells[1:]] == [1500.5, 0.25]
