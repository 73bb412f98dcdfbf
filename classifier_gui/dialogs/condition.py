"""Builds a Condition from menus."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QFormLayout, QLineEdit, QWidget

from classifier_gui.dialogs.levels import LevelPicker
from classifier_gui.theme import GAP
from classifier_gui.widgets.number import parse_number
from classifier_gui.widgets.pickers import name_box
from core import wording
from core.data.condition import OPERATOR_WORDS, Condition, Operator
from core.data.dataset import Column, Dataset, Kind

_HINTS = {Kind.NUMERIC: "A number, such as 2.5", Kind.DATE: "A date, such as 2024-03-31"}


def _plain_number(text: str) -> str:
    """`£2,000` as `2000`. What is plain already stays, so that a saved condition reads the same in any locale."""
    try:
        float(text)
    except ValueError:
        if (number := parse_number(text)) is not None:
            return wording.exact(number)
    return text


class ConditionEditor(QWidget):
    """Offers only the tests that suit the column. A value that is absent or wrong is refused by `Condition.holds`."""

    changed = Signal()

    def __init__(self, data: Dataset, condition: Condition | None = None) -> None:
        super().__init__()
        self._data = data
        self.column, self.operator, self.level = name_box(), QComboBox(), name_box()
        self.value, self.levels = QLineEdit(), LevelPicker()
        self._form = QFormLayout(self)
        self._form.setContentsMargins(0, 0, 0, 0)
        self._form.setSpacing(GAP)
        inputs = self.column, self.operator, self.value, self.level, self.levels
        for label, widget in zip(("Column", "Test", "Value", "Level", "Any of"), inputs, strict=True):
            self._form.addRow(label, widget)
            widget.setAccessibleName(label)

        self.column.addItems(data.names)
        self._offer_tests()
        self._show_input()

        self.column.currentIndexChanged.connect(self._offer_tests)
        for signal in (self.column.currentIndexChanged, self.operator.currentIndexChanged):
            signal.connect(self._show_input)
        for signal in (self.level.currentIndexChanged, self.value.textChanged, self.levels.changed):
            signal.connect(self.changed)
        if condition is not None:
            self.load(condition)

    def condition(self) -> Condition:
        values = {
            self.levels: self.levels.ticked(),
            self.level: (self.level.currentText(),),
            self.value: tuple(self._typed()),
        }
        chosen = self._input()
        return Condition(self._column.name, self._operator, values[chosen] if chosen else ())

    @property
    def _column(self) -> Column:
        return self._data[self.column.currentText()]

    @property
    def _operator(self) -> Operator:
        return self.operator.currentData() or "="

    def _typed(self) -> list[str]:
        text = self.value.text()
        parts = text.split(";") if self._operator in ("=", "!=") else [text]
        values = [part.strip() for part in parts if part.strip()]
        return list(map(_plain_number, values)) if self._column.kind is Kind.NUMERIC else values

    def _input(self) -> LevelPicker | QComboBox | QLineEdit | None:
        if self._operator in ("missing", "present"):
            return None
        if self._column.kind is not Kind.CATEGORICAL:
            return self.value
        return self.levels if self._operator in ("=", "!=") else self.level

    def _offer_tests(self) -> None:
        column = self._column
        measured = column.kind in (Kind.NUMERIC, Kind.DATE)
        self.operator.clear()
        for operator, words in OPERATOR_WORDS.items():
            if measured or column.ordered or operator[0] not in "<>":
                self.operator.addItem(words, operator)
        self.operator.setCurrentIndex(self.operator.findData(">=" if measured else "="))
        self.value.clear()
        self.levels.offer(column.levels)
        self.level.clear()
        self.level.addItems(column.levels if column.ordered else ())

    def load(self, condition: Condition) -> None:
        if condition.column not in self._data:
            return
        self.column.setCurrentText(condition.column)
        if (position := self.operator.findData(condition.operator)) >= 0:
            self.operator.setCurrentIndex(position)
        self.value.setText("; ".join(condition.values))
        self.levels.offer(self._column.levels, condition.values)
        if condition.values:
            self.level.setCurrentText(condition.values[0])

    def _show_input(self) -> None:
        for widget in (self.value, self.level, self.levels):
            self._form.setRowVisible(widget, widget is self._input())
        several = self._operator in ("=", "!=")
        self.value.setPlaceholderText(
            "One, or several with ; between" if several else _HINTS.get(self._column.kind, "")
        )
        self.changed.emit()
