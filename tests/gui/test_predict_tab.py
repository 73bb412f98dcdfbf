"""The Predict tab, worked as a user does."""

import pytest

from core.samples import sample_data
from tests.gui.driver import cells
from tests.helpers import project_of

DEFAULT = sample_data("Default")


@pytest.fixture
def predict(app):
    app.open(project_of(DEFAULT, "default", ["student", "balance", "income"]))
    app.show("predict")
    return app


def test_typing_a_case_gives_its_probability_and_a_click_moves_it(predict):
    app = predict
    app.pick("student", "Yes", app.page)
    app.type("balance", "1500", app.page)
    app.type("income", "40000", app.page)
    assert cells(app.tables()[0])[1][:2] == ["Yes", "5.79%"]
    assert "odds = exp(-2.790) = 0.06144" in app.text()
    app.drag_in_plot(app.plots()[0], (2500, 30_000))
    assert "Predicted default: Yes" in app.text()
    app.type("balance", "9000", app.page)
    assert "outside the training range" in app.text()


def test_scoring_a_file_writes_it_and_shows_the_drift(predict, tmp_path):
    app, source = predict, tmp_path / "new.csv"
    source.write_text("id,Student,Balance,Income\n" + "007,No,2500,40000\n" * 40 + "008,Maybe,1,1\n")
    app.show("predict", "score-file")
    app.click("Score a file…", app.page)
    app.answer_file_dialog(source)
    app.answer_file_dialog(tmp_path / "scored.csv")
    assert "Scored 40 of 41 rows" in app.text()
    drift = {row[0]: row[1] for row in cells(app.tables(app.dialog)[1])}
    assert drift["balance"] == "large"
    assert (tmp_path / "scored.csv").read_text(encoding="utf-8").count('"007"') == 40
    app.click("Add to the report")
    assert "Predicted: 0 “No” and 40 “Yes”." in app.project.report[-1].text


def test_an_absent_column_is_refused_before_a_name_is_asked_for(predict, tmp_path):
    (tmp_path / "new.csv").write_text("student,debt,income\nNo,1,2\n")
    predict.run("score-file")
    predict.answer_file_dialog(tmp_path / "new.csv")
    assert "no column “balance”" in predict.text()


def test_the_training_rows_export(predict, tmp_path):
    predict.show("predict", "out-of-fold")
    predict.click("Export all rows…")
    predict.answer_file_dialog(tmp_path / "rows.csv")
    assert len((tmp_path / "rows.csv").read_text(encoding="utf-8").splitlines()) == 10_001
