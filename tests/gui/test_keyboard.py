"""Everything can be reached with the Tab key, in reading order, and has a name for a screen reader."""

from itertools import pairwise

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QLabel,
    QLineEdit,
    QTabBar,
    QWidgetItem,
)
from shiboken6 import Shiboken

from classifier_gui.commands import all_commands
from classifier_gui.panels.notes import NotesBar
from classifier_gui.widgets.focus import order_by_layout
from core.analysis import Analysis
from core.data.reading import read_table
from core.evaluation.splits import Judge
from core.notes import Note
from core.results import results_for
from core.results.contract import TABS
from core.simulation.projects import simulated_project
from core.starting import start_project
from tests.gui.wander.hands import inputs_in, name_of
from tests.gui.wander.tables import write_tables


@pytest.fixture
def project(tmp_path):
    return start_project(read_table(write_tables(tmp_path, 1)["mixed"][0]))


def tab_stops(root, modifier=Qt.KeyboardModifier.NoModifier):
    """The widgets that take the focus in one round of the Tab key."""
    stops = []
    root.activateWindow()
    QApplication.processEvents()
    while True:
        QTest.keyClick(root.focusWidget() or root, Qt.Key.Key_Tab, modifier)
        if root.focusWidget() in stops:
            return stops[stops.index(root.focusWidget()) :]
        stops.append(root.focusWidget())


def is_reached(widget, stops):
    """The parts of a larger input are worked through it, and the arrow keys move within a group of choices."""
    if isinstance(widget, QAbstractButton) and widget.group():
        return any(each in stops for each in widget.group().buttons())
    if isinstance(widget, QAbstractButton) and widget.autoExclusive():
        return any(each.parent() is widget.parent() and each.property("autoExclusive") for each in stops)
    is_part = isinstance(widget.parent(), QAbstractItemView | QAbstractSpinBox | QComboBox | QLineEdit | QTabBar)
    return (widget.parent() if is_part else widget) in stops or widget in stops


def spoken_name(widget):
    # On some systems Qt gives a combo box's value in place of its name.
    if isinstance(widget, QComboBox) and widget.accessibleName():
        return widget.accessibleName()
    if isinstance(widget, QComboBox):
        return "".join(each.text() for each in widget.window().findChildren(QLabel) if each.buddy() is widget)
    return QAccessible.queryAccessibleInterface(widget).text(QAccessible.Text.Name).strip()


def goes_backwards(first, second):
    """Within the smallest widget that holds both, the part with `second` must be below or right of the other's."""
    if first.isAncestorOf(second) or second.isAncestorOf(first):
        return False
    while not first.parentWidget().isAncestorOf(second):
        first = first.parentWidget()
    while second.parentWidget() is not first.parentWidget():
        second = second.parentWidget()
    one, two = first.geometry(), second.geometry()
    return two.top() < one.bottom() and two.left() < one.right()


def faults_in(root):
    stops = tab_stops(root)
    faults = [f"out of reach: {name_of(each)}" for each in inputs_in(root) if not is_reached(each, stops)]
    faults += [f"has no name: {each}" for each in stops if not spoken_name(each)]
    # One step back is the way round from the last to the first.
    back = [(name_of(a), name_of(b)) for a, b in pairwise([*stops, stops[0]]) if goes_backwards(a, b)]
    if len(back) > 1:
        faults.append(f"goes backwards: {back}")
    if set(tab_stops(root, Qt.KeyboardModifier.ShiftModifier)) != set(stops):
        faults.append("Shift+Tab takes another way")
    return faults


def test_the_start_screen(app):
    assert faults_in(app.window) == []


def test_every_result_of_every_tab(app, project):
    lasso = project.with_option("penalty", "lasso").with_option("strength", 0.01)
    compared = project.adding_model(project.model).with_method("lda")
    faults = {}
    for each in (project, compared, project.with_method("knn"), lasso, simulated_project("linear", rows=30)):
        app.open(each.with_split(judge=Judge.FOLDS, folds=2))
        analysis = Analysis(app.project, app.workspace.cache)
        for tab in TABS:
            for result in ["", *(result.id for result in results_for(analysis, tab))]:
                if (tab, result) not in faults:
                    app.show(tab, result)
                    faults[tab, result] = faults_in(app.window)
        faults["options", each.model] = faults_in(app.window)
    assert len(faults) > 40
    assert [(place, found) for place, found in faults.items() if found] == []


def test_every_dialog_of_the_data_and_model_menus(app, project):
    app.open(project)
    faults = {}
    for command in all_commands().values():
        if command.menu in ("Data", "Model") or command.id == "show-code":
            app.run(command.id)
            if (dialog := app.dialog) and not dialog.inherits("QFileDialog"):
                faults[command.id] = faults_in(dialog)
            if dialog:
                dialog.reject()
                app.settle()
    assert len(faults) > 10
    assert [(place, found) for place, found in faults.items() if found] == []


def test_a_lesson_with_each_kind_of_question_and_its_editor(app):
    app.run("open-lesson", "confounding")
    for step in ("2 of 4 · Which predictor flips it?", "4 of 4 · Two applicants"):
        app.pick("Step", step)
        assert faults_in(app.window) == []
    app.pick("Step", "2 of 4 · Which predictor flips it?")
    app.find(QAbstractButton, "balance", app.bench.lesson).setFocus()
    for key in (Qt.Key.Key_Down, Qt.Key.Key_Space):
        QTest.keyClick(app.window.focusWidget(), key)
    assert [answer.text for answer in app.project.work.answers] == ["income"]
    app.run("edit-lesson-step")
    for page in range(app.dialog.pages.count()):
        app.dialog.pages.setCurrentIndex(page)
        assert faults_in(app.dialog) == []


def test_a_note_that_the_tab_key_passed_leaves_no_dangling_layout_item(app):
    def items():
        return sum(type(each) is QWidgetItem for each in Shiboken.getAllValidWrappers())

    app.open_sample("Default")
    bar, counts = app.window.findChild(NotesBar), []
    for _ in range(3):
        bar.show_notes([Note("Something to know.")])
        app.settle()
        order_by_layout(bar)
        bar.show_notes([])
        app.settle()
        counts.append(items())
    assert counts[0] == counts[-1]
