"""Works any widget at random, with the mouse and keys, knowing nothing of what it is for."""

from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QHeaderView,
    QLineEdit,
    QPlainTextEdit,
    QScrollArea,
    QSlider,
    QTabBar,
    QWidget,
)

from classifier_gui.plot.interactive import InteractivePlot
from classifier_gui.widgets.number import NumberBox
from core.figures import Handle, Rule
from tests.gui.driver import LEFT, descendants

Key = Qt.Key
NUMBERS = ("0", "1", "2", "3", "5", "12", "0.5", "0.2", "0.05", "0.999", "30%", "-1", "1e-9", "1e9", "", "many")
WORDS = ("1", "0.5", "2", "100", "0, 1", "x", "y", "a", "new", "<b>new</b>", "A & B", "{0} %s", " ", "")
INPUTS = QAbstractButton | QAbstractItemView | QComboBox | QLineEdit | QPlainTextEdit | QSlider | QTabBar


def inputs_in(root):
    return [
        each
        for each in descendants(root, QWidget)
        if isinstance(each, INPUTS | InteractivePlot)
        and each.isVisible()
        and each.isEnabled()
        and each.window() is root.window()
    ]


def name_of(widget):
    text = widget.text() if isinstance(widget, QAbstractButton) else ""
    return widget.accessibleName() or text.strip() or type(widget).__name__


def entries_of(menu):
    """The entries that can be chosen, through every submenu."""
    menu.aboutToShow.emit()
    for action in menu.actions():
        if action.isEnabled() and action.isVisible() and not action.isSeparator():
            yield from entries_of(action.menu()) if action.menu() else [action]


class Hands:
    def __init__(self, random, say, pause):
        """`say` records each action before it is done. `pause` lets some time pass in the middle of a drag."""
        self._random, self._say, self._pause = random, say, pause

    def operate(self, widget):
        _scroll_to(widget)
        for kind, work in (
            (InteractivePlot, self._work_plot),
            (QAbstractButton, self._press),
            (QComboBox, self._pick),
            (QLineEdit | QPlainTextEdit, self._type),
            (QSlider, self._slide),
            (QHeaderView | QTabBar, self._click_somewhere),
            (QAbstractItemView, self._click_cell),
        ):
            if isinstance(widget, kind):
                work(widget)
                return

    def choose(self, entries):
        if entries:
            entry = self._random.choice(entries)
            self._say(f"choose “{entry.text()}”")
            entry.trigger()

    def _press(self, button):
        if menu := getattr(button, "menu", lambda: None)():  # A click would wait here until the menu closed.
            self.choose(list(entries_of(menu)))
        else:
            self._say(f"press “{name_of(button)}”")
            QTest.mouseClick(button, LEFT, pos=QPoint(min(8, button.width() // 2), button.height() // 2))

    def _pick(self, box):
        if box.count():
            index = self._random.randrange(box.count())
            self._say(f"pick “{box.itemText(index)}” in {name_of(box)}")
            box.setCurrentIndex(index)
            box.activated.emit(index)

    def _type(self, box):
        numeric = isinstance(box, NumberBox) or isinstance(box.parent(), QAbstractSpinBox)
        box.setFocus()
        if numeric and self._random.random() < 0.3:
            self._press_key(box, Key.Key_Up, Key.Key_Down)
            return
        text = self._random.choice(NUMBERS if numeric else WORDS)
        self._say(f"type “{text}” in {name_of(box)}")
        box.selectAll()
        QTest.keyClick(box, Key.Key_Delete)
        QTest.keyClicks(box, text)
        if isinstance(box, QLineEdit):
            box.editingFinished.emit()  # As on leaving the box. Return would close a dialog.

    def _press_key(self, widget, *keys):
        key = self._random.choice(keys)
        self._say(f"press {key.name} in {name_of(widget)}")
        QTest.keyClick(widget, key)

    def _slide(self, slider):
        if self._random.random() < 0.25:
            self._press_key(slider, Key.Key_Left, Key.Key_Right, Key.Key_Home, Key.Key_End)
        else:
            self._drag(slider, self._spot(slider), self._random.randrange(4))

    def _click_somewhere(self, widget):
        spot = self._spot(widget)
        self._say(f"click {name_of(widget)} at {spot.toTuple()}")
        QTest.mouseClick(widget.viewport() if isinstance(widget, QHeaderView) else widget, LEFT, pos=spot)

    def _click_cell(self, view):
        model = view.model()
        if model.rowCount():
            columns = model.columnCount() if hasattr(view, "columnAt") else 1
            index = model.index(self._random.randrange(model.rowCount()), self._random.randrange(columns))
            self._say(f"click “{index.data()}” at {index.row(), index.column()} in {name_of(view)}")
            view.scrollTo(index)
            QTest.mouseClick(view.viewport(), LEFT, pos=view.visualRect(index).center())

    def _work_plot(self, plot):
        random, view = self._random, plot.viewport()
        spot, way = self._spot(view), random.choice(("click", "drag", "grab", "grab", "wheel", "key", "hover"))
        grips = [each for each in plot.figure.layers if isinstance(each, Rule | Handle) and each.drag]
        if way == "grab" and grips:
            grip = random.choice(grips)
            at = plot.to_pixel(*((grip.x, grip.y) if isinstance(grip, Handle) else (grip.value, grip.value)))
            across, down = (getattr(grip, "axis", axis) == axis for axis in "xy")
            at = QPointF(at.x() if across else spot.x(), at.y() if down else spot.y())
            spot = at.toPoint() if view.rect().toRectF().contains(at) else spot
        if way == "wheel":
            turn = QPoint(0, 120 * random.choice((-20, -2, 1, 3, 20)))
            self._say(f"turn the wheel by {turn.y()} at {spot.toTuple()} in {name_of(plot)}")
            still = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase, False
            QApplication.sendEvent(view, QWheelEvent(spot, view.mapToGlobal(spot), QPoint(), turn, *still))
        elif way == "key":
            self._press_key(plot, Key.Key_Plus, Key.Key_Minus, Key.Key_0, Key.Key_Left, Key.Key_Up)
        elif way == "hover":
            self._say(f"point at {spot.toTuple()} in {name_of(plot)}")
            QTest.mouseMove(view.window().windowHandle(), view.mapTo(view.window(), spot))
        else:
            self._drag(view, spot, 0 if way == "click" else random.randrange(1, 4))

    def _drag(self, widget, start, moves):
        """The events go to the window, as the system's do, because the widget may be gone before the drag ends."""
        spots = [start, *(self._spot(widget, beyond=0.1) for _ in range(moves))]
        named = widget if widget.accessibleName() else widget.parent()
        self._say(f"drag {name_of(named)} through {[spot.toTuple() for spot in spots]}")
        window, places = widget.window().windowHandle(), [widget.mapTo(widget.window(), spot) for spot in spots]
        if widget.window().childAt(places[0]) is not widget:
            return  # It is scrolled out of sight, or not laid out yet.
        QTest.mousePress(window, LEFT, pos=places[0])
        for place in places[1:]:
            QTest.mouseMove(window, place)
            self._pause()
        QTest.mouseRelease(window, LEFT, pos=places[-1])

    def _spot(self, widget, beyond=0):
        return QPoint(*(int(size * self._random.uniform(-beyond, 1 + beyond)) for size in widget.size().toTuple()))


def _scroll_to(widget):
    area = widget.parentWidget()
    while area is not None and not isinstance(area, QScrollArea):
        area = area.parentWidget()
    if area is not None:
        area.ensureWidgetVisible(widget)
