"""Inputs for a number: a box that reads the user's locale, and a slider."""

import math
import re
import unicodedata

from PySide6.QtCore import QEvent, QLocale, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QLineEdit, QSizePolicy, QSlider, QStyle, QToolTip

from classifier_gui import theme
from classifier_gui.widgets.basic import ENDS_A_DRAG, tooltip
from core.options import Number


def parse_number(text: str) -> float | None:
    """A number as the user's locale writes it, or else with a decimal point. `20%` is 0.2, and `£5` is 5."""
    digits = "".join(c for c in text if unicodedata.category(c) != "Sc").strip().removesuffix("%").strip()
    plain = QLocale.c()
    plain.setNumberOptions(QLocale.NumberOption.RejectGroupSeparator)
    # No locale groups thousands after a lone zero, so 0.125 and 0,125 can only be fractions.
    readings = [(plain, digits.replace(",", "."))] if digits.lstrip("+-")[:2] in ("0.", "0,") else []
    for locale, written in [*readings, (QLocale(), digits), (plain, digits)]:
        value, valid = locale.toDouble(written)
        if valid and math.isfinite(value):
            return value / 100 if "%" in text else value
    return None


def reads_two_ways(text: str) -> bool:
    """Whether the user's locale and the app's own figures disagree on it, as they do on `2,000` in German."""
    return QLocale().decimalPoint() == "," and bool(re.fullmatch(r"\D*[1-9]\d{0,2}[.,]\d{3}\D*", text))


def format_number(value: float) -> str:
    text = f"{value:.0f}" if 1e6 <= abs(value) < 1e15 else f"{value:.{4 if abs(value) < 0.01 else 6}g}"
    return text.replace(".", QLocale().decimalPoint())


class NumberBox(QLineEdit):
    """`entered` fires when the user commits a valid number, or clears a box that may be automatic."""

    entered = Signal(object)

    def __init__(self, option: Number) -> None:
        super().__init__(alignment=Qt.AlignmentFlag.AlignRight)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.value: float | None = None
        self.show_value(option, option.default)
        self.editingFinished.connect(self._commit)

    def show_value(self, option: Number, value: float | None) -> None:
        self._option, self.value = option, value
        self.setAccessibleName(option.label)
        self.setPlaceholderText("Auto" if option.automatic else "")
        if not (self.hasFocus() and self.isModified()):
            self.setText("" if value is None else format_number(value))
            self.setCursorPosition(0)

    def sizeHint(self) -> QSize:
        return QSize(theme.current().px(68 if self._option.whole else 92), super().sizeHint().height())

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        direction = {Qt.Key.Key_Up: 1, Qt.Key.Key_Down: -1}.get(Qt.Key(event.key()))
        if direction is None or self.value is None:
            super().keyPressEvent(event)
            return
        option = self._option
        size = option.slider[1] - option.slider[0] if option.slider and not option.logarithmic else abs(self.value)
        step = 1 if option.whole else 10.0 ** (math.ceil(math.log10(size or 1)) - 2)
        self._enter(min(option.high, max(option.low, float(f"{self.value + direction * step:.12g}"))))

    def committed(self) -> float | None:
        """The value, with any typing that is still under way."""
        self._commit()
        return self.value

    def _commit(self) -> None:
        if self.isModified():
            typed = self.text().strip()
            value = parse_number(typed) if typed else None
            if value is not None and reads_two_ways(typed):
                self._tell(f"“{typed}” was read as {format_number(value)}, as your system writes numbers.")
            self._enter(math.nan if value is None and typed else value)

    def _enter(self, value: float | None) -> None:
        option = self._option
        if value is not None and option.whole and float(value).is_integer():
            value = int(value)
        self.setModified(False)
        if option.accepts(value):
            self.show_value(option, value)
            self.entered.emit(value)
        else:
            self.show_value(option, self.value)
            self._tell(f"{option.label} must be {option.expected()}.")

    def _tell(self, message: str) -> None:
        QToolTip.showText(self.mapToGlobal(self.rect().bottomLeft()), tooltip(message), self)


class NumberSlider(QSlider):
    """`moved` fires only for the user's movements. The values that it gives are round numbers."""

    moved = Signal(object)
    dragging = Signal(bool)
    STEPS = 1000
    HANDLE = 16

    def __init__(self, option: Number) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setMinimumWidth(72)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._option, self._shown = option, option.default
        self.setRange(0, self.STEPS)
        self.setSingleStep(10)
        self.setPageStep(100)
        self.valueChanged.connect(self._move)

    def show_value(self, option: Number, value: float | None) -> None:
        self.setAccessibleName(f"{option.label} slider")
        if self.isSliderDown():
            return
        self._option, self._shown = option, value
        start, stop = self._ends()
        # A whole number stands for many positions. Leaving the handle among them lets arrow keys move on.
        if value is not None and stop > start and value != self._value_at(self.value()):
            along = math.log(max(value, 1e-300)) if option.logarithmic else value
            self.blockSignals(True)
            self.setValue(round(self.STEPS * min(1, max(0, (along - start) / (stop - start)))))
            self.blockSignals(False)

    def sizeHint(self) -> QSize:
        return QSize(120, super().sizeHint().height())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """The handle jumps to the pointer, where Qt would only step towards it."""
        if event.button() == Qt.MouseButton.LeftButton:
            self.setSliderDown(True)
            self.dragging.emit(True)
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.isSliderDown():
            along, length = round(event.position().x()) - self.HANDLE // 2, self.width() - self.HANDLE
            self.setValue(QStyle.sliderValueFromPosition(0, self.STEPS, along, length))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._end_drag()

    def event(self, event: QEvent) -> bool:
        if event.type() in ENDS_A_DRAG:
            self._end_drag()
        return super().event(event)

    def _end_drag(self) -> None:
        if self.isSliderDown():
            self.setSliderDown(False)
            self.dragging.emit(False)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def _ends(self) -> tuple[float, float]:
        start, stop = self._option.slider or (0, 1)
        return (math.log(start), math.log(stop)) if self._option.logarithmic else (start, stop)

    def _value_at(self, position: int) -> float:
        option = self._option
        start, stop = self._ends()
        value = start + (stop - start) * position / self.STEPS
        if option.logarithmic:
            value = float(f"{math.exp(value):.3g}")
        elif stop > start:
            value = round(value, 3 - math.ceil(math.log10(stop - start)))
        value = min(option.high, max(option.low, value))
        return round(value) if option.whole else value

    def _move(self, position: int) -> None:
        if (value := self._value_at(position)) != self._shown:
            self._shown = value
            self.moved.emit(value)
