"""Works the window as a user does, and reads what it shows."""

import time

from PySide6.QtCore import QCoreApplication, QEvent, QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QDialog, QFileDialog, QLabel, QLineEdit, QWidget

from classifier_gui.export.turns import Turns
from classifier_gui.plot.interactive import InteractivePlot
from classifier_gui.views.table import TableView
from classifier_gui.window import Window
from core.results.contract import TABS

LEFT = Qt.MouseButton.LeftButton


class Driver:
    def __init__(self, size=(1366, 768)):
        self.window = Window()
        self.window.menus  # noqa: B018
        self.workspace = self.window.workspace
        self.window.resize(*size)
        self.window.show()
        self.settle()

    @property
    def project(self):
        return self.workspace.project

    @property
    def bench(self):
        return self.window.workbench

    @property
    def page(self):
        return self.bench.page(self.project.view.tab)

    @property
    def drawing(self):
        return any(turns.busy for turns in self.window.findChildren(Turns))

    def settle(self, seconds=60):
        """Wait until every job has ended and its result is on show."""
        deadline, calm = time.monotonic() + seconds, 0
        while calm < 3:
            assert time.monotonic() < deadline, "The window is still busy."
            QApplication.processEvents()
            QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
            calm = calm + 1 if self.window.jobs.idle and not self.drawing else 0
            if not calm:
                time.sleep(0.001)

    def wait_until(self, condition, seconds=30):
        deadline = time.monotonic() + seconds
        while not condition():
            assert time.monotonic() < deadline, "The condition never held."
            QApplication.processEvents()
            time.sleep(0.001)

    def close(self):
        for dialog in self.window.findChildren(QDialog):
            dialog.done(0)
        self.window.close_without_asking()
        self.window.deleteLater()
        QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    # Acting.

    def open(self, project):
        self.workspace.open(project)
        self.settle()

    def open_sample(self, name):
        self.click(name)

    def run(self, command, argument=None):
        self.window.run_command(command, argument)
        self.settle()

    def edit(self, edit):
        self.workspace.edit(edit, "Edit")
        self.settle()

    def click(self, name, within=None):
        QTest.mouseClick(self.find(QAbstractButton, name, within), LEFT)
        self.settle()

    def pick(self, name, text, within=None):
        """Choose from a combo box by its accessible name."""
        box = self.find(QComboBox, name, within)
        index = box.findText(text)
        assert index >= 0, f"{name} offers {[box.itemText(i) for i in range(box.count())]}"
        box.setCurrentIndex(index)
        box.activated.emit(index)
        self.settle()

    def type(self, name, text, within=None, enter=True):
        box = self.find(QLineEdit, name, within)
        box.setFocus()
        box.selectAll()
        QTest.keyClicks(box, text)
        if enter:
            QTest.keyClick(box, Qt.Key.Key_Return)
        self.settle()

    def tick(self, name):
        """Tick or untick a predictor."""
        view = self.bench.setup.predictors.view
        model = view.model()
        index = next(model.index(n) for n in range(model.rowCount()) if model.index(n).data() == name)
        view.scrollTo(index)
        QTest.mouseClick(view.viewport(), LEFT, pos=view.visualRect(index).center())
        self.settle()

    def show(self, tab, result=""):
        tabs = self.bench.tabs
        QTest.mouseClick(tabs, LEFT, pos=tabs.tabRect(TABS.index(tab)).center())
        if result:
            self.workspace.look(lambda project: project.showing(tab, result))
        self.settle()

    def click_cell(self, view, row, column):
        QTest.mouseClick(view.viewport(), LEFT, pos=view.visualRect(view.model().index(row, column)).center())
        self.settle()

    def drag(self, widget, *points):
        QTest.mousePress(widget, LEFT, pos=points[0])
        for point in points[1:]:
            QTest.mouseMove(widget, point)
            self.settle()
        QTest.mouseRelease(widget, LEFT, pos=points[-1])
        self.settle()

    def drag_in_plot(self, plot, *places):
        """Drag through places given in the units of the axes. One place is a click."""
        self.drag(plot.viewport(), *(plot.to_pixel(*place).toPoint() for place in places))

    def drag_threshold(self, *shares):
        slider = self.bench.decision.slider
        self.drag(slider, *(QPoint(round(8 + share * (slider.width() - 16)), 8) for share in shares))

    def answer_file_dialog(self, path):
        dialog = self.dialog
        assert isinstance(dialog, QFileDialog)
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        dialog.accept()
        self.settle()

    # Looking.

    @property
    def dialog(self):
        """The dialog on top, if there is one."""
        return next((each for each in reversed(self.window.findChildren(QDialog)) if each.isVisible()), None)

    def visible(self, kind, within=None):
        """Visible widgets of a type, in reading order."""
        return [each for each in descendants(within or self.dialog or self.window, kind) if each.isVisible()]

    def find(self, kind, name, within=None):
        def names(widget: QWidget):
            return widget.accessibleName(), widget.text().replace("&", "") if isinstance(
                widget, QAbstractButton
            ) else ""

        candidates = self.visible(kind, within)
        found = [each for each in candidates if name in names(each)]
        assert found, f"No {kind.__name__} “{name}” among {[names(each) for each in candidates]}"
        return found[0]

    def tables(self, within=None):
        return self.visible(TableView, within or self.page)

    def plots(self, within=None):
        return self.visible(InteractivePlot, within or self.page)

    def text(self, within=None):
        return "\n".join(each.text() for each in self.visible(QLabel, within))

    def screenshot(self, path):
        (self.dialog or self.window).grab().save(str(path))


def descendants(root, kind):
    """The widgets of a type within `root`, in reading order.

    Not `findChildren`, which keeps a Python object for each of Qt's inner widgets for as long as `root` lives.
    """
    found = [
        each
        for each in QApplication.allWidgets()
        if isinstance(each, kind) and each is not root and root.isAncestorOf(each)
    ]
    return sorted(found, key=lambda each: each.mapTo(root, QPoint()).toTuple()[::-1])


def cells(view):
    """What a table view shows, row by row."""
    model = view.model()
    return [[model.index(i, j).data() for j in range(model.columnCount())] for i in range(model.rowCount())]
