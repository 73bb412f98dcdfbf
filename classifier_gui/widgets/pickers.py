"""Drop-down lists that suit the user's names, however long."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QComboBox, QStyle, QStyledItemDelegate, QStyleOptionComboBox

from classifier_gui import theme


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
