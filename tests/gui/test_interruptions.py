"""Work and gestures that are cut short leave nothing out of date undimmed, and nothing half done."""

import gc
import threading
from collections import Counter
from functools import partial

import pytest
from PySide6.QtCore import QCoreApplication, QEvent, QPoint, Qt
from PySide6.QtGui import QAction
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QPushButton, QSlider

from classifier_gui.feed import Feed
from classifier_gui.plot import interactive
from classifier_gui.widgets.veil import Veil
from core.data.steps import Rename
from core.progress import report
from core.project import Project
from core.samples import sample_data
from core.storage.project_file import load_project
from tests.gui.driver import LEFT
from tests.gui.wander.pixels import check_pixels
from tests.helpers import project_of


def is_dimmed(part):
    return any(veil.isVisible() for veil in part.findChildren(Veil))


def cancel(app):
    """Nothing is delivered between an edit and this, since no event is handled."""
    app.window.run_command("stop")
    app.settle()


def test_cancel_dims_the_set_up_and_the_row_counts(app):
    app.open_sample("penguins")
    app.workspace.edit(lambda project: project.with_response(column="sex"), "Edit")
    cancel(app)
    app.wait_until(lambda: is_dimmed(app.bench.setup) and is_dimmed(app.bench.toolbar), seconds=5)
    app.click("Resume")
    assert app.bench.setup.response.currentText() == "sex"
    assert not is_dimmed(app.window)


def test_a_cancelled_sort_is_dimmed(app):
    app.open_sample("penguins")
    app.show("data")
    app.page.rows.grid.sort_requested.emit("year")
    cancel(app)
    app.wait_until(lambda: is_dimmed(app.page.rows.grid), seconds=5)


def test_resume_stays_while_other_work_comes_and_goes(app):
    app.open_sample("penguins")
    app.workspace.edit(lambda project: project.with_method("qda"), "Edit")
    cancel(app)
    app.run("reference-levels")
    assert app.window.status.resume.isVisible()


def test_background_work_that_reports_progress_stays_out_of_reach_of_cancel(app):
    reported, release, results = threading.Event(), threading.Event(), []

    def work():
        report("Saving")
        reported.set()
        return release.wait(30)

    app.window.jobs.submit("copy", work, results.append, label="")
    reported.wait(30)
    app.window.jobs.stop()
    release.set()
    app.settle()
    assert results == [True]


@pytest.mark.parametrize(
    "find", [lambda app: app.plots()[0].viewport(), lambda app: app.find(QSlider, "Shrinkage slider")]
)
@pytest.mark.parametrize(
    "interrupt",
    [
        lambda app: app.edit(lambda project: project.with_method("logistic").with_response(column="")),
        lambda app: app.run("about"),
    ],
)
def test_a_drag_ends_if_its_widget_goes_or_a_dialog_opens(app, find, interrupt):
    app.open_sample("Auto")
    app.show("regions")
    widget, window = find(app), app.window.windowHandle()
    QTest.mousePress(window, LEFT, pos=widget.mapTo(app.window, widget.rect().center()))
    assert app.workspace.dragging
    interrupt(app)
    QTest.mouseRelease(window, LEFT, pos=QPoint(1, 1))
    assert not app.workspace.dragging


def test_a_dialog_that_is_closed_hears_no_more_of_its_work(app):
    app.open_sample("penguins")
    app.run("show-code")
    dialog, release = app.dialog, threading.Event()
    feed = dialog.findChild(Feed)
    feed.compute = lambda _: release.wait(30)
    feed.refresh()
    dialog.reject()
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    under_way = app.window.jobs.visible
    release.set()
    app.settle()
    assert under_way == []


def test_closing_the_project_in_the_middle_of_typing(app):
    app.open_sample("Auto")
    app.type("Threshold", "0.3", enter=False)
    app.run("close-project")
    assert app.window.start.isVisible()


def test_the_button_of_a_step_that_has_gone_removes_no_other(app):
    app.open_sample("Auto")
    app.edit(lambda project: project.with_step(Rename("year", "model year")).with_step(Rename("name", "car")))
    app.show("data", "steps")
    second, third = [each for each in app.visible(QPushButton, app.page) if each.text() == "Remove"][1:]
    for pressed in (second, second, third):  # Faster than the list follows.
        pressed.click()
    app.settle()
    assert app.project.steps[1:] == (Rename("name", "car"),)


def test_a_job_ends_whatever_it_raises(app, qtbot):
    class Panic(BaseException):
        pass

    def work():
        raise Panic

    with qtbot.captureExceptions() as errors:
        app.window.run("Opening", work, lambda _: None)
        app.settle(10)
    assert [kind for kind, *_ in errors] == [Panic]


def test_closing_twice_during_a_save_waits_for_it_and_for_the_next(app, tmp_path):
    app.open_sample("Auto")
    app.workspace.path = tmp_path / "auto.clab"
    for threshold in (0.3, 0.2):
        app.workspace.edit(partial(Project.with_threshold, threshold=threshold), "Edit")
        app.window.run_command("save")
    app.window.run_command("close-project")
    app.window.run_command("close-project")
    app.settle(10)
    assert not app.workspace.is_open
    assert load_project(tmp_path / "auto.clab").decision.threshold == 0.2


def test_a_request_to_close_that_comes_as_a_save_ends_does_not_wait_for_ever(app, tmp_path):
    app.open_sample("Auto")
    app.workspace.path = tmp_path / "auto.clab"
    app.workspace.saved.connect(partial(app.window.run_command, "close-project"))
    app.window.run_command("save")
    app.window.run_command("close-project")
    app.settle(10)
    assert not app.workspace.is_open


def test_axes_that_a_broken_off_drag_held_still_catch_up(app):
    app.open_sample("Default")
    app.show("evaluate", "score-distributions")
    plot = app.plots()[0]
    QTest.mousePress(plot.viewport(), LEFT, pos=plot.viewport().rect().center())
    app.edit(lambda project: project.with_method("linear"))
    app.run("rename-model")
    check_pixels(app)


def test_a_drag_and_the_report_tab_leave_nothing_behind(app):
    def count():
        gc.collect()
        return Counter(type(each) for each in gc.get_objects() if isinstance(each, Project | QAction))

    counts = []
    for _ in range(2):
        app.open_sample("Default")
        app.drag_threshold(0.2, 0.3, 0.4)
        app.show("report")
        app.edit(lambda project: project.with_method("lda"))
        app.open(None)
        counts.append(count())
    assert not counts[1] - counts[0]


@pytest.mark.parametrize(
    "edit",
    [lambda project: project.showing("regions", "likelihood"), lambda project: project.without_predictor("balance")],
    ids=["another result", "other columns"],
)
def test_a_zoom_that_has_not_settled_is_not_passed_on_to_the_next_figure(app, monkeypatch, edit):
    monkeypatch.setattr(interactive, "ZOOM_SETTLE_MS", 60_000)
    app.open(project_of(sample_data("Default"), "default", ["balance", "income"]))
    app.show("regions")
    QTest.keyClick(app.plots()[0], Qt.Key.Key_Plus)
    app.edit(edit)
    check_pixels(app)
