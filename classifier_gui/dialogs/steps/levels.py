"""Forms for the steps on the levels of a categorical column."""

from PySide6.QtWidgets import QHBoxLayout, QLineEdit, QListWidget, QPushButton, QSpinBox

from classifier_gui.dialogs.levels import LevelPicker
from classifier_gui.dialogs.steps.form import StepForm, choose
from core import wording
from core.data.dataset import Kind
from core.data.kinds import with_levels_first
from core.data.preparation import Step
from core.data.steps import LumpLevels, MergeLevels, OrderLevels
from core.data.steps.levels import USUAL_FEWEST_ROWS
from core.notes import Incomplete


class OrderForm(StepForm):
    command = "order-levels"
    title = "Reorder levels"
    explanation = "Drag the levels into order, lowest first. A model compares each level with the first."
    makes = (OrderLevels,)
    kinds = (Kind.CATEGORICAL,)

    def build(self, column: str) -> None:
        super().build(column)
        self.order = self.add("Order", QListWidget())
        self.order.setUniformItemSizes(True)
        self.order.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        self.order.model().rowsMoved.connect(self.changed)
        self.up, self.down = QPushButton("Up", autoDefault=False), QPushButton("Down", autoDefault=False)
        self.up.clicked.connect(self._move_up)
        self.down.clicked.connect(self._move_down)
        buttons = QHBoxLayout()
        buttons.addWidget(self.up)
        buttons.addWidget(self.down)
        self.form.addRow("", buttons)

    def follow_column(self) -> None:
        self._list(self.chosen.levels)

    def load(self, step: OrderLevels) -> None:
        self._list(with_levels_first(self.chosen.take(slice(0)), step.order).levels)

    def step(self) -> Step:
        return OrderLevels(self.chosen.name, tuple(self.order.item(row).text() for row in range(self.order.count())))

    def _list(self, levels: tuple[str, ...]) -> None:
        self.order.clear()
        self.order.addItems(levels)
        self.order.setCurrentRow(0)

    def _move_up(self) -> None:
        self._move(-1)

    def _move_down(self) -> None:
        self._move(1)

    def _move(self, places: int) -> None:
        row = self.order.currentRow()
        if row >= 0 and 0 <= row + places < self.order.count():
            self.order.insertItem(row + places, self.order.takeItem(row))
            self.order.setCurrentRow(row + places)
            self.changed.emit()


class MergeForm(StepForm):
    command = "merge-levels"
    title = "Merge levels"
    explanation = "Tick the levels that should be one. Tick just one to give it another label."
    makes = (MergeLevels,)
    kinds = (Kind.CATEGORICAL,)

    def build(self, column: str) -> None:
        super().build(column)
        self.levels = self.add("Levels", LevelPicker())
        self.levels.changed.connect(self.changed)
        self.into = self.add("New label", QLineEdit())

    def follow_column(self) -> None:
        self.levels.offer(self.chosen.levels)

    def refresh(self) -> None:
        self.into.setPlaceholderText(wording.listing(self.levels.ticked(), 3, "or"))

    def load(self, step: MergeLevels) -> None:
        self.levels.offer(self.chosen.levels, step.levels)
        self.into.setText(step.into)

    def step(self) -> Step:
        levels, into = self.levels.ticked(), self.into.text().strip() or self.into.placeholderText()
        if levels in ((), (into,)):
            raise Incomplete("Tick another level, or type a new label." if levels else "Tick the levels to merge.")
        return MergeLevels(self.chosen.name, levels, into)


class LumpForm(StepForm):
    command = "lump-levels"
    title = "Lump rare levels"
    explanation = "A level with few rows gets an unreliable estimate. Rarity is judged on the training rows alone."
    makes = (LumpLevels,)
    kinds = (Kind.CATEGORICAL,)

    def build(self, column: str) -> None:
        super().build(column)
        self.rule = self.add_choice("Keep", {"fewest": "Levels with enough rows", "most": "The commonest levels"})
        self.fewest = self.add("Rows, at least", QSpinBox(minimum=1, maximum=10**9, value=USUAL_FEWEST_ROWS))
        self.most = self.add("Levels, at most", QSpinBox(minimum=1, maximum=10**9, value=10))
        self.into = self.add("Call the rest", QLineEdit(LumpLevels.into))

    def refresh(self) -> None:
        self.form.setRowVisible(self.fewest, self.rule.currentData() == "fewest")
        self.form.setRowVisible(self.most, self.rule.currentData() == "most")

    def load(self, step: LumpLevels) -> None:
        choose(self.rule, "most" if step.most else "fewest")
        (self.most if step.most else self.fewest).setValue(round(min(step.most or step.fewest, 10**9)))
        self.into.setText(step.into)

    def step(self) -> Step:
        name, into = self.chosen.name, self.into.text().strip()
        if self.rule.currentData() == "most":
            return LumpLevels(name, most=self.most.value(), into=into)
        return LumpLevels(name, fewest=self.fewest.value(), into=into)
