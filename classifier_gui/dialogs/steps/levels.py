"""Forms for the steps on the levels of a categorical column."""

from PySide6.QtWidgets import QLineEdit, QSpinBox

from classifier_gui.dialogs.levels import LevelPicker
from classifier_gui.dialogs.steps.form import StepForm, choose
from classifier_gui.widgets.buttons import button
from classifier_gui.widgets.layouts import row
from classifier_gui.widgets.order_list import OrderList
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
        self.order = self.add("Order", OrderList())
        self.order.reordered.connect(self.changed)
        move = self.order.move_current
        self.up, self.down = button("Up", lambda: move(-1)), button("Down", lambda: move(1))
        self.form.addRow("", row(self.up, self.down))

    def follow_column(self) -> None:
        self.order.offer(self.chosen.levels)

    def load(self, step: OrderLevels) -> None:
        self.order.offer(with_levels_first(self.chosen.take(slice(0)), step.order).levels)

    def step(self) -> Step:
        return OrderLevels(self.chosen.name, self.order.labels())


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
