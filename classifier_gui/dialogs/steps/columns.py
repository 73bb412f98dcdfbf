"""Forms for the steps that apply to a column of any kind."""

from PySide6.QtWidgets import QComboBox, QLineEdit

from classifier_gui.dialogs.condition import ConditionEditor
from classifier_gui.dialogs.steps.form import StepForm, choose
from core.data.dataset import Dataset, Kind
from core.data.preparation import Step
from core.data.steps import ChangeKind, FillMedian, Filter, MissingAsLevel, Rename
from core.notes import Incomplete

_KINDS = {
    Kind.CATEGORICAL: "Categorical: each value is a level",
    Kind.NUMERIC: "Numeric: amounts",
    Kind.DATE: "Date",
    Kind.IDENTIFIER: "Identifier: names rows, never predicts",
}


class KindForm(StepForm):
    command = "change-kind"
    title = "Change kind"
    explanation = "The kind decides how a column enters a model. Codes such as 1, 2 and 3 are often levels."
    makes = (ChangeKind,)

    def build(self, column: str) -> None:
        super().build(column)
        self.kind = self.add("Treat as", QComboBox())

    def follow_column(self) -> None:
        self.kind.clear()
        for kind, text in _KINDS.items():
            if kind is not self.chosen.kind:
                self.kind.addItem(text, kind.value)

    def load(self, step: ChangeKind) -> None:
        choose(self.kind, step.kind.value)

    def step(self) -> Step:
        return ChangeKind(self.chosen.name, Kind(self.kind.currentData()))


class RenameForm(StepForm):
    command = "rename-column"
    title = "Rename"
    explanation = "The models follow the new name. New data to score keeps the name that the file has."
    makes = (Rename,)

    def build(self, column: str) -> None:
        super().build(column)
        self.name = self.add("New name", QLineEdit())

    def showEvent(self, event: object) -> None:
        self.name.setFocus()  # As a focus proxy, it would make the Tab key pass over the choice of column.

    def follow_column(self) -> None:
        self.name.setText(self.chosen.name)
        self.name.selectAll()

    def load(self, step: Rename) -> None:
        self.name.setText(step.name)

    def step(self) -> Step:
        name = self.name.text().strip()
        if name in ("", self.chosen.name):
            raise Incomplete("Type the new name.")
        return Rename(self.chosen.name, name)


class FilterForm(StepForm):
    command = "filter-rows"
    title = "Filter rows"
    explanation = "Keep only the rows that pass a test. With several filters, a row must pass them all."
    makes = (Filter,)

    def build(self, column: str) -> None:
        self.editor = ConditionEditor(self.table)
        self.editor.column.setCurrentText(column)
        self.editor.changed.connect(self.changed)
        self.form.addRow(self.editor)

    def load(self, step: Filter) -> None:
        self.editor.load(step.condition)

    def step(self) -> Step:
        condition = self.editor.condition()
        if not condition.values and condition.operator not in ("missing", "present"):
            raise Incomplete("Give a value, to see how many rows stay.")
        return Filter(condition)


class MissingForm(StepForm):
    command = "fill-missing"
    title = "Fill missing values"
    explanation = (
        "A model leaves out any row with a gap. To keep those rows, a missing number becomes the median of the "
        "training rows, and a missing label becomes a level of its own."
    )
    makes = (FillMedian, MissingAsLevel)
    kinds = (Kind.NUMERIC, Kind.CATEGORICAL)

    @classmethod
    def first_column(cls, table: Dataset, wanted: str) -> str | None:
        gappy = table.select(column.name for column in table.columns if column.missing_count)
        return super().first_column(gappy, wanted) or super().first_column(table, wanted)

    def build(self, column: str) -> None:
        super().build(column)
        self.label = self.add("New level", QLineEdit(MissingAsLevel.label))

    def refresh(self) -> None:
        self.form.setRowVisible(self.label, self.chosen.kind is Kind.CATEGORICAL)

    def load(self, step: FillMedian | MissingAsLevel) -> None:
        if isinstance(step, MissingAsLevel):
            self.label.setText(step.label)

    def step(self) -> Step:
        if self.chosen.kind is Kind.NUMERIC:
            return FillMedian(self.chosen.name)
        return MissingAsLevel(self.chosen.name, self.label.text().strip())
