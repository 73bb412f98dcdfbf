"""Adding, editing and removing preparation steps, through the window."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QListWidget

from classifier_gui.dialogs.steps import FORMS
from core.data import steps
from core.data.condition import Condition
from core.data.dataset import Column, Kind
from core.project import Project
from tests.gui.driver import LEFT, cells
from tests.helpers import project_of, table


@pytest.fixture
def data():
    n = np.arange(40)
    days = np.datetime64("2020-01-01", "s") + n * np.timedelta64(40, "D")
    return table(
        x=np.where(n % 10 == 3, np.nan, n * 7 % 11),
        amount=n * 13 % 40,
        town=["Oslo", "Bern", "Rome", "Oslo"] * 9 + ["Oslo", "Bern", "Riga", None],
        y=["no", "yes", "yes", "no", "yes"] * 8,
    ).with_column(Column("when", Kind.DATE, days))


def preview(app):
    app.wait_until(lambda: app.dialog.settled)
    app.settle()
    return app.text(app.dialog.preview)


def accept(app):
    """As a quick user does, without waiting for the preview."""
    QTest.mouseClick(app.dialog.ok, LEFT)
    app.wait_until(lambda: app.dialog is None)
    app.settle()


def tick_level(app, level):
    view = app.find(QListWidget, "Levels")
    box = view.visualItemRect(view.findItems(level, Qt.MatchFlag.MatchExactly)[0])
    QTest.mouseClick(view.viewport(), LEFT, pos=QPoint(box.left() + 12, box.center().y()))


def test_a_measured_response_is_cut_from_its_note(app, data):
    app.open(project_of(data, "amount", ["x"], "lda").showing("model"))
    app.click("Cut into classes…")
    assert "median (19.5)" in preview(app)
    assert cells(app.tables(app.dialog)[0]) == [
        ["Low", "up to 19.5", "20", "50.0%"],
        ["High", "over 19.5", "20", "50.0%"],
    ]
    accept(app)
    assert (app.project.response.column, app.project.model.predictors) == ("amount_class", ("x",))
    assert "High" in cells(app.tables(app.bench.decision)[0])[1][0]
    app.window.menus.actions["undo"].trigger()
    assert (app.project.response.column, app.project.steps) == ("amount", ())


def test_a_predictor_cut_into_the_response_stops_being_a_predictor(app, data):
    app.open(project_of(data, "y", ["x", "amount"]))
    app.run("cut", "amount")
    app.pick("Cut at", "Values that I give")
    app.type("Values", "10,25", enter=False)
    assert "no commas" in preview(app)
    assert not app.dialog.ok.isEnabled()
    app.type("Values", "25, 10", enter=False)
    app.click("Use it as the response")
    accept(app)
    assert app.project.steps == (steps.Cut("amount", "amount_class", (10, 25)),)
    assert (app.project.model.predictors, app.project.model.method) == (("x",), "multinomial")


def test_a_date_predictor_is_replaced_by_its_part(app, data):
    app.open(project_of(data, "y", ["when"]).showing("model"))
    app.click("Take a part of the date…")
    app.pick("Part", "Quarter")
    accept(app)
    assert app.project.model.predictors == ("when_quarter",)


def test_rows_with_gaps_are_kept_from_the_note(app, data):
    app.open(project_of(data, "y", ["x"]).showing("model"))
    app.click("Fill the gaps…")
    assert "fills 4 missing cells" in preview(app)
    accept(app)
    assert app.project.steps == (steps.FillMedian("x"),)
    assert "left out for missing" not in app.text()


def test_a_filter_is_counted_added_edited_and_removed(app, data):
    app.open(Project(data))
    app.window.menus.actions["filter-rows"].trigger()
    app.settle()
    app.type("Value", "many", enter=False)
    assert "must be a number" in preview(app)
    app.type("Value", "99", enter=False)
    assert "No row passes" in preview(app)
    app.pick("Column", "town")
    tick_level(app, "Oslo")
    assert "19 of 40 rows stay" in preview(app)
    accept(app)
    assert app.page.rows.grid.model().rowCount() == 19
    app.click("Steps (1)")
    app.click("Edit…", app.page)
    tick_level(app, "Riga")
    assert "20 of 40 rows stay" in preview(app)
    accept(app)
    assert "town is Oslo or Riga (20 rows left out)" in app.text(app.page)
    app.click("Remove", app.page)
    assert "No steps yet" in app.text(app.page)


def test_a_column_is_renamed_from_its_header(app, data):
    app.open(project_of(data, "y", ["x"]))
    app.page.rows.grid.header.customContextMenuRequested.emit(QPoint(20, 10))
    menu = QApplication.activePopupWidget()
    entries = {action.text(): action for action in menu.actions()}
    assert "Merge levels…" not in entries
    QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(entries["Rename…"]).center())
    app.settle()
    app.type("New name", "TOWN")
    assert "already a column called “town”" in preview(app)
    app.type("New name", "<b>dose</b>", enter=False)
    accept(app)
    assert app.project.model.predictors == ("<b>dose</b>",)
    assert app.page.rows.grid.model().headerData(0, Qt.Orientation.Horizontal) == "<b>dose</b>"


def test_levels_are_merged_and_reordered(app, data):
    app.open(Project(data))
    app.run("merge-levels", "town")
    tick_level(app, "Oslo")
    tick_level(app, "Riga")
    app.type("New label", "North", enter=False)
    accept(app)
    app.run("order-levels")
    app.click("Down")
    accept(app)
    assert app.page.rows.panel.summary.levels == ("North", "Bern", "Rome")


def test_undefined_results_are_shown_before_the_step_is_added(app, data):
    app.open(Project(data))
    app.run("transform", "amount")
    assert "missing in 1 row where amount is zero or negative" in preview(app)
    app.click("Cancel")
    assert app.project.steps == ()


def test_a_step_with_no_column_to_work_on_says_so(app):
    app.open(Project(table(x=[1, 2])))
    app.run("date-part")
    assert "needs a column that is a date" in app.dialog.text()


def test_every_kind_of_step_reopens_as_it_was(app, data):
    every = (
        steps.Filter(Condition("when", "<", ("2024-01-01",))),
        steps.FillMedian("x"),
        steps.MissingAsLevel("town", "Unknown"),
        steps.Cut("amount", "band", groups=7),
        steps.Cut("amount", "half", (2.5,), labels=("few", "many")),
        steps.Filter(Condition("band", ">", ("Q1",))),
        steps.Transform("amount", "cube", "power", 3.0),
        steps.Combine("amount", "gap", "difference", "cube"),
        steps.DatePart("when", "day", "weekday"),
        steps.OrderLevels("y", ("yes", "no")),
        steps.MergeLevels("town", ("Bern", "Rome"), "South"),
        steps.LumpLevels("town", most=2, into="Rest"),
        steps.ChangeKind("gap", Kind.IDENTIFIER),
        steps.Rename("x", "dose"),
    )
    assert set(map(type, every)) == set(steps.STEP_TYPES.values()) == {kind for form in FORMS for kind in form.makes}
    project = Project(data, steps=every)
    app.open(project)
    for index in range(len(every)):
        app.run("edit-step", index)
        accept(app)
        assert app.project == project
