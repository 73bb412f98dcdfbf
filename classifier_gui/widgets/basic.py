"""Labels, buttons and layouts in the house style. All show the user's text as plain text."""

import html
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from PySide6.QtCore import QEvent, QObject, QSize, Qt, Signal
from PySide6.QtGui import QCursor, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionComboBox,
    QToolButton,
    QToolTip,
    QVBoxLayout,
    QWidget,
)

from classifier_gui import theme
from classifier_gui.theme import GAP, SCROLL_BAR_WIDTH

W = TypeVar("W", bound=QWidget)
L = TypeVar("L", bound=QBoxLayout)

STRETCH = None  # Among the items of a row or column, takes up the room that is left.
Item = QWidget | QLayout | None
# After either of these, a widget that is being dragged is not told of the release.
ENDS_A_DRAG = (QEvent.Type.Hide, QEvent.Type.WindowBlocked)


def styled(widget: W, role: str) -> W:
    """Give a widget one of the roles in `style.qss`."""
    if widget.property("role") != role:
        widget.setProperty("role", role)
        widget.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        if widget.testAttribute(Qt.WidgetAttribute.WA_WState_Polished):
            widget.style().unpolish(widget)
            widget.style().polish(widget)
    return widget


def named(widget: W, name: str) -> W:
    """Give a widget the name that a screen reader speaks."""
    widget.setAccessibleName(name)
    return widget


def tooltip(text: str) -> str:
    """Qt reads a tooltip as HTML if it looks like it. This makes it HTML that shows `text` as it is."""
    return f'<p style="white-space: pre-wrap">{html.escape(text)}</p>' if text else ""


def literal(text: str) -> str:
    """Text for a button or menu, where `&` would otherwise mark a shortcut."""
    return text.replace("&", "&&")


def label(text: str = "", role: str = "body", wrap: bool = False) -> QLabel:
    made = styled(QLabel(textFormat=Qt.TextFormat.PlainText, wordWrap=wrap), role)
    made.setText(text)
    if wrap:
        made.setMinimumWidth(1)  # One long word must not widen the window.
    return made


def button(text: str, clicked: Callable[[], object], role: str = "plain") -> QPushButton:
    made = styled(QPushButton(literal(text), autoDefault=False), role)
    made.clicked.connect(lambda: clicked())
    return made


def icon_button(icon: str, name: str, clicked: Callable[[], object] | None = None) -> QToolButton:
    made = styled(QToolButton(), "small")
    made.setIcon(theme.icon(icon))
    made.setToolTip(name)
    made.setAccessibleName(name)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    if clicked:
        made.clicked.connect(lambda: clicked())
    return made


def row(*items: Item, spacing: int = GAP, margin: int | tuple[int, int] = 0) -> QHBoxLayout:
    return _fill(QHBoxLayout(), items, spacing, margin)


def column(*items: Item, spacing: int = GAP, margin: int | tuple[int, int] = 0) -> QVBoxLayout:
    return _fill(QVBoxLayout(), items, spacing, margin)


def _fill(layout: L, items: Sequence[Item], spacing: int, margin: int | tuple[int, int]) -> L:
    across, down = (margin, margin) if isinstance(margin, int) else margin
    layout.setContentsMargins(across, down, across, down)
    layout.setSpacing(spacing)
    for item in items:
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, QLayout):
            layout.addLayout(item)
        else:
            layout.addWidget(item)
    return layout


def holder(layout: QLayout, role: str = "content") -> QWidget:
    widget = styled(QWidget(), role)
    widget.setLayout(layout)
    return widget


def scrolling(layout: QLayout) -> QScrollArea:
    """The scroll bar's room is always kept. If it came and went, content that follows its width could chase it."""
    area = QScrollArea(widgetResizable=True)
    area.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
    bar, margins = area.verticalScrollBar(), layout.contentsMargins()
    bar.rangeChanged.connect(lambda _, end: bar.setEnabled(end > 0))
    bar.setEnabled(False)
    margins.setRight(max(0, margins.right() - SCROLL_BAR_WIDTH))
    layout.setContentsMargins(margins)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(holder(layout))
    return area


def discard(widget: QWidget) -> None:
    """It leaves its layout first. Otherwise PySide goes on knowing the item that Qt frees, at a stale address."""
    if (parent := widget.parentWidget()) and (outer := parent.layout()):
        for layout in (outer, *outer.findChildren(QLayout)):
            layout.removeWidget(widget)
    widget.hide()
    widget.deleteLater()


def empty(layout: QLayout) -> None:
    """Take everything out, and leave the widgets alive to be put back."""
    while item := layout.itemAt(0):
        if widget := item.widget():
            # After takeAt the old item would linger, and hear of the widget's changes of height in place of the new.
            layout.removeWidget(widget)
        else:
            layout.takeAt(0)


def clear(layout: QLayout) -> None:
    items = filter(None, map(layout.itemAt, range(layout.count())))
    for widget in [widget for item in items if (widget := item.widget())]:
        discard(widget)


class ElidedLabel(QLabel):
    """One line, cut short with an ellipsis where there is no room. The tooltip then gives it whole."""

    def __init__(self, text: str = "", role: str = "body", keep_ends: bool = False) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self._cut = Qt.TextElideMode.ElideMiddle if keep_ends else Qt.TextElideMode.ElideRight
        styled(self, role).setText(text)

    def setText(self, text: str) -> None:
        super().setText(" ".join(text.splitlines()))

    def minimumSizeHint(self) -> QSize:
        return QSize(24, super().minimumSizeHint().height())

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ToolTip and not self.toolTip() and self.sizeHint().width() > self.width():
            QToolTip.showText(QCursor.pos(), tooltip(self.text()), self)
            return True
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        shown = self.fontMetrics().elidedText(self.text(), self._cut, self.width() + 1)
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self.alignment() | Qt.TextFlag.TextSingleLine, shown)


class ElidedBox(QComboBox):
    """Cuts a long name in the middle, since its end is often what tells it from the next."""

    def paintEvent(self, event: QPaintEvent) -> None:
        option, style, control = QStyleOptionComboBox(), self.style(), QStyle.ComplexControl.CC_ComboBox
        self.initStyleOption(option)
        text = option.currentText if self.currentIndex() >= 0 else self.placeholderText()
        room = style.subControlRect(control, option, QStyle.SubControl.SC_ComboBoxEditField, self).width()
        option.currentText = self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, room)
        with QPainter(self) as painter:
            style.drawComplexControl(control, option, painter, self)
            style.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option, painter, self)


def name_box() -> QComboBox:
    """A drop-down list of the user's names, which stays narrow however long they are."""
    box = ElidedBox(minimumContentsLength=16, maxVisibleItems=20)
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    return box


class Picker(ElidedBox):
    """A combo box of values. `picked` fires only for the user's choices."""

    picked = Signal(object)

    def __init__(self, name: str) -> None:
        super().__init__(maxVisibleItems=18)
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setItemDelegate(QStyledItemDelegate(self))
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self._values: tuple[Any, ...] = ()
        self._labels: tuple[str, ...] = ()
        self._widest = 0
        self.activated.connect(lambda index: self.picked.emit(self._values[index]))

    def offer(self, values: Sequence[Any], labels: Sequence[str] = (), current: Any = None) -> None:
        shown = tuple(labels or map(str, values))
        if (tuple(values), shown) != (self._values, self._labels):
            self._values, self._labels = tuple(values), shown
            self.clear()
            self.addItems(shown)
            self._widest = max(range(len(shown)), key=lambda index: len(shown[index]), default=0)
            self.updateGeometry()
        self.setCurrentIndex(self._values.index(current) if current in self._values else -1)

    def value(self) -> Any:
        return self._values[self.currentIndex()] if self.currentIndex() >= 0 else None

    def _text_width(self) -> int:
        return self.fontMetrics().horizontalAdvance(self.itemText(self._widest)) + 48

    def sizeHint(self) -> QSize:
        return QSize(min(self._text_width(), theme.current().px(230)), super().sizeHint().height())

    def minimumSizeHint(self) -> QSize:
        return QSize(min(self._text_width(), 72), super().sizeHint().height())

    def showPopup(self) -> None:
        self.view().setMinimumWidth(min(self._text_width(), 480))
        super().showPopup()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # Scrolling a page must not change a choice that passes under the pointer.


class Veil(QWidget):
    """Dims its parent while what it shows is out of date."""

    def __init__(self, parent: QWidget, color: str = "surface") -> None:
        super().__init__(parent)
        self._color = color
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.hide()
        parent.installEventFilter(self)

    def dim(self, dimmed: bool) -> None:
        self.raise_()
        self.setVisible(dimmed)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize and isinstance(watched, QWidget):
            self.setGeometry(watched.rect())
        return False

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme.current().color(self._color, 0.62))
