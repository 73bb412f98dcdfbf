"""From the start screen to a fitted model, and the threshold that drives everything."""

import threading

import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QAbstractButton

from core import analysis
from core.evaluation.splits import Judge
from core.progress import checkpoint
from tests.gui.driver import cells
from tests.helpers import project_of, table


def confusion(app):
    return [row[1:] for row in cells(app.tables(app.bench.decision)[0])]


@pytest.fixture
def fits(monkeypatch):
    """Records each fit. While `fits.gate` is clear, a fit waits there, and can be cancelled."""

    class Fits(list):
        gate = threading.Event()

    seen, real = Fits(), analysis.fit_method
    seen.gate.set()

    def recorded(method, design, *args):
        seen.append((method.id, design.names))
        while not seen.gate.wait(0.002):
            checkpoint()
        return real(method, design, *args)

    monkeypatch.setattr(analysis, "fit_method", recorded)
    return seen


def test_one_click_from_launch_to_the_coefficients(app):
    app.click("Default")
    assert [row[:4] for row in cells(app.tables()[0])] == [
        ["(Intercept)", "-10.87", "0.4923", "-22.08"],
        ["student[Yes]", "-0.6468", "0.2363", "-2.74"],
        ["balance", "0.005737", "0.0002319", "24.74"],
        ["income", "3.033e-06", "8.203e-06", "0.37"],
    ]


def test_lda_on_student_and_balance_at_a_lower_threshold(app):
    app.click("Default")
    app.tick("income")
    app.pick("Method", "Linear discriminant (LDA)")
    assert confusion(app) == [["9,644", "252"], ["23", "81"]]
    app.type("Threshold", "0.2")
    assert confusion(app) == [["9,432", "138"], ["235", "195"]]


@pytest.mark.parametrize("tab", ["model", "regions", "evaluate", "compare"])
def test_a_threshold_drag_causes_no_fit_and_is_one_undo_step(app, fits, tab):
    app.click("Default")
    app.pick("Judged on", "Cross-validation")
    app.show(tab)
    before, fitted = confusion(app), len(fits)
    app.drag_threshold(0.45, 0.3, 0.2, 0.1)
    assert app.project.decision.threshold == pytest.approx(0.1, abs=0.01)
    assert confusion(app) != before
    assert len(fits) == fitted == 11
    app.click("Undo")
    assert confusion(app) == before
    assert app.project.split.judge is Judge.FOLDS


def test_the_latest_request_wins_and_the_old_result_is_dimmed_meanwhile(app, fits):
    app.click("Default")
    fits.gate.clear()
    app.workspace.edit(lambda project: project.without_predictor("income"), "Untick")
    app.wait_until(lambda: app.page.veil.isVisible() and app.bench.decision.veil.isVisible())
    app.workspace.edit(lambda project: project.without_predictor("student"), "Untick")
    app.wait_until(lambda: fits[-1] == ("logistic", ("balance",)))
    fits.gate.set()
    app.settle()
    assert [row[:2] for row in cells(app.tables()[0])] == [["(Intercept)", "-10.65"], ["balance", "0.005499"]]
    assert not app.page.veil.isVisible()


def test_cancel_leaves_the_result_dimmed_until_resumed(app, fits):
    app.click("Default")
    fits.gate.clear()
    app.workspace.edit(lambda project: project.without_predictor("income"), "Untick")
    app.wait_until(app.window.status.cancel.isVisible)
    app.click("Cancel")
    assert app.page.veil.isVisible()
    assert len(cells(app.tables()[0])) == 4
    fits.gate.set()
    app.click("Resume")
    assert not app.page.veil.isVisible()
    assert len(cells(app.tables()[0])) == 3


def test_the_fit_shows_while_validation_is_still_running(app, fits):
    app.click("Default")
    app.edit(lambda project: project.without_predictor("income").with_method("lda"))
    fits.gate.clear()
    app.workspace.edit(lambda project: project.with_split(judge=Judge.FOLDS).with_threshold(0.2), "Validate")
    app.wait_until(lambda: confusion(app)[1] == ["235", "195"])
    assert "training rows" in app.text(app.bench.decision)
    assert not app.page.veil.isVisible()
    fits.gate.set()
    app.settle()
    assert "10-fold cross-validation" in app.text(app.bench.decision)


def test_closing_mid_fit_stops_the_worker(app, fits):
    app.click("Default")
    fits.gate.clear()
    app.workspace.edit(lambda project: project.with_method("qda"), "Switch")
    app.wait_until(lambda: fits[-1][0] == "qda")
    app.window.close_without_asking()
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("job")]


def test_a_dropped_file_opens_cross_validated_with_no_identifier_ticked(app, tmp_path):
    random = np.random.default_rng(1)
    lines = [f"{n:05},{random.normal():.3f},{random.choice(['bad', 'good'])}" for n in range(60)]
    path = tmp_path / "loans.csv"
    path.write_text("\n".join(["account,score,outcome", *lines]))
    carried = QMimeData()
    carried.setUrls([QUrl.fromLocalFile(str(path))])
    no_keys = Qt.KeyboardModifier.NoModifier
    app.window.dropEvent(QDropEvent(QPointF(9, 9), Qt.DropAction.CopyAction, carried, Qt.MouseButton.NoButton, no_keys))
    app.settle()
    app.tick("account")
    assert (app.project.response.column, app.project.model.terms) == ("outcome", (("score",),))
    assert "10-fold cross-validation" in app.text(app.bench.decision)


def test_flipping_the_event_flips_every_sign(app):
    app.click("Default")
    app.click("Make the other class the event")
    assert [row[1] for row in cells(app.tables()[0])][:3] == ["10.87", "0.6468", "-0.005737"]
    assert "Event: No (96.7%)" in app.text()


def test_flipping_the_event_keeps_every_prediction(app):
    app.click("Default")
    app.type("Threshold", "0.2")
    before = cells(app.tables(app.bench.decision)[0])
    app.click("Make the other class the event")
    assert (app.project.decision.threshold, cells(app.tables(app.bench.decision)[0])) == (0.8, before)


def test_selecting_a_term_explains_it(app):
    app.click("Default")
    app.click_cell(app.tables()[0], 2, 0)
    assert "A rise of 100 in balance multiplies the odds of default = Yes by 1.77" in app.text()


def test_searching_and_ticking_among_500_columns(app):
    random = np.random.default_rng(2)
    data = table(y=list(random.choice(["a", "b"], 80)), **{f"v{n}": random.normal(size=80) for n in range(500)})
    app.open(project_of(data, "y", []).showing("model"))
    assert "Tick one or more predictors" in app.text(app.page)
    app.type("Search predictors", "v499")
    app.tick("v499")
    assert [row[0] for row in cells(app.tables()[0])] == ["(Intercept)", "v499"]


def test_interactions_and_reference_levels(app):
    app.click("Default")
    app.tick("income")
    app.run("add-interaction")
    app.click("Add")
    assert cells(app.tables()[0])[3][:2] == ["student[Yes]:balance", "-0.0002196"]
    app.run("reference-levels")
    app.pick("student", "Yes")
    app.click("OK")
    assert cells(app.tables()[0])[3][:2] == ["student[No]:balance", "0.0002196"]


def test_equal_priors(app):
    app.click("Default")
    app.tick("income")
    app.pick("Method", "Linear discriminant (LDA)")
    app.click("Set priors…")
    app.type("No", "1", enter=False)
    app.type("Yes", "1", enter=False)
    app.click("OK")
    assert confusion(app) == [["8,134", "29"], ["1,533", "304"]]


def test_an_ordered_model_asks_for_the_order(app):
    app.click("Carseats")
    app.edit(lambda project: project.with_response(order=()))
    app.click("Set the order…")
    app.dialog.classes.setCurrentRow(1)
    app.click("Move down")
    app.click("OK")
    assert [row[0] for row in cells(app.tables()[0])][:2] == ["Bad|Medium", "Medium|Good"]


def test_separation_is_one_click_from_firth(app):
    app.open(project_of(table(y=list("aaaabbbb"), x=range(8)), "y", ["x"]).showing("model"))
    assert cells(app.tables()[0])[1][1] == "unbounded"
    firth = next(each for each in app.visible(QAbstractButton, app.bench.notes) if "Firth" in each.text())
    app.click(firth.text(), app.bench.notes)
    assert float(cells(app.tables()[0])[1][1]) > 0


def test_a_new_response_gets_a_method_that_takes_it(app):
    app.click("Carseats")
    app.pick("Response", "US")
    assert app.project.model.method == "logistic"
    assert "US ~ Sales + Price" in app.text(app.page)


def test_judging_by_a_rule_and_by_a_holdout(app):
    app.click("Smarket")
    assert confusion(app) == [["35", "35"], ["76", "106"]]
    app.pick("Judged on", "Random holdout")
    app.click("30%, seed 1")
    app.type("Share held out", "20%")
    assert app.project.split.share == 0.2
    assert sum(int(count) for row in confusion(app) for count in row) == 250


def test_a_rule_cannot_be_accepted_without_its_value(app):
    app.click("Default")
    app.pick("Judged on", "Rows that pass a rule")
    assert not app.dialog.ok.isEnabled()
    app.click("Cancel")
    assert app.bench.toolbar.judge.currentText() == "Training rows"


def test_markup_in_names_stays_text(app):
    random = np.random.default_rng(3)
    data = table(**{"<b>y</b>": list(random.choice(["<i>a", "b&c"], 40)), "<img src=x>": random.normal(size=40)})
    app.open(project_of(data, "<b>y</b>", ["<img src=x>"]).showing("regions"))
    axis = next(item for item in app.plots()[0].scene().items() if getattr(item, "orientation", "") == "bottom")
    assert axis.label.toPlainText().strip() == "<img src=x>"


@pytest.mark.parametrize("sample", ["Default", "penguins", "Carseats", "Auto", "Smarket"])
def test_nothing_is_wider_than_its_panel_on_a_small_screen(app, sample):
    app.click(sample)
    assert app.window.size().toTuple() == (1366, 768)
    for panel in (app.bench.setup, app.bench.decision):
        for widget in app.visible(QAbstractButton, panel) + app.tables(panel):
            assert widget.mapTo(panel, QPoint(widget.width(), 0)).x() <= panel.width()
    assert not app.tables(app.bench.decision)[0].horizontalScrollBar().isVisible()


def test_a_dismissed_note_stays_away_until_there_is_something_new_to_say(app):
    app.click("penguins")
    assert "2 rows left out" in app.text(app.bench.notes)
    app.click("Dismiss")
    app.tick("year")
    assert not app.bench.notes.isVisible()
    app.tick("sex")
    assert "11 rows left out" in app.text(app.bench.notes)
