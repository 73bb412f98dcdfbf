"""Forms for the steps that make a new column."""

import re

from PySide6.QtWidgets import QCheckBox, QDoubleSpinBox, QLineEdit

from classifier_gui.dialogs.steps.form import NamingForm, choose
from classifier_gui.widgets.pickers import name_box
from core import wording
from core.data.dataset import Dataset, Kind
from core.data.preparation import Step
from core.data.steps import Combine, Cut, DatePart, Transform
from core.data.steps.cutting import QUANTILE_NAMES
from core.data.steps.derived import PART_WORDS
from core.data.steps.editing import predict_cut
from core.notes import Incomplete, Refusal
from core.project import Project


class TransformForm(NamingForm):
    command = "transform"
    title = "Log, root or power"
    explanation = "A log or a root reins in a long tail. A square, ticked with the original, lets the boundary curve."
    makes = (Transform,)
    kinds = (Kind.NUMERIC,)

    def build(self, column: str) -> None:
        super().build(column)
        functions = {
            "log": "Natural log",
            "log10": "Log to base 10",
            "log1p": "Log of 1 + the value",
            "sqrt": "Square root",
            "power": "Power",
        }
        self.function = self.add_choice("Function", functions)
        self.power = self.add("Power", QDoubleSpinBox(minimum=-20, maximum=20, decimals=4, value=Transform.power))
        self.add_name()

    def usual_name(self) -> str:
        if self.function.currentData() == "power":
            return f"{self.chosen.name}^{wording.exact(self.power.value())}"
        return f"{self.function.currentData()}_{self.chosen.name}"

    def refresh(self) -> None:
        super().refresh()
        self.form.setRowVisible(self.power, self.function.currentData() == "power")

    def load(self, step: Transform) -> None:
        choose(self.function, step.function)
        self.power.setValue(step.power)
        self.name.setText(step.name)

    def step(self) -> Step:
        return Transform(self.chosen.name, self.new_name(), self.function.currentData(), self.power.value())


class CombineForm(NamingForm):
    command = "combine-columns"
    title = "Ratio or difference"
    explanation = "Work a column out from two others. The difference of two dates is in days."
    makes = (Combine,)
    kinds = (Kind.NUMERIC, Kind.DATE)

    @classmethod
    def first_column(cls, table: Dataset, wanted: str) -> str | None:
        """Unless one is wanted, a column that has another of its kind to go with it."""
        names = [c.name for c in table.columns if cls.suits(c)]
        kinds = [table[name].kind for name in names]
        paired = (name for name, kind in zip(names, kinds, strict=True) if kinds.count(kind) > 1)
        return super().first_column(table, wanted if wanted in names else next(paired, ""))

    def build(self, column: str) -> None:
        super().build(column)
        self.operation = self.add_choice("Operation", {"ratio": "divided by", "difference": "minus"})
        self.other = self.add("Other column", name_box())
        self.add_name()

    def follow_column(self) -> None:
        chosen, dates = self.chosen, self.chosen.kind is Kind.DATE
        self.other.clear()
        self.other.addItems([c.name for c in self.table.columns if c.kind is chosen.kind and c is not chosen])
        self.operation.setEnabled(not dates)
        if dates:
            choose(self.operation, "difference")

    def usual_name(self) -> str:
        word = "per" if self.operation.currentData() == "ratio" else "minus"
        return f"{self.chosen.name}_{word}_{self.other.currentText()}"

    def load(self, step: Combine) -> None:
        choose(self.operation, step.operation)
        self.other.setCurrentText(step.other)
        self.name.setText(step.name)

    def step(self) -> Step:
        if not self.other.count():
            raise Refusal(f"{self.chosen.name} is the only {self.chosen.kind} column, and this needs two.")
        return Combine(self.chosen.name, self.new_name(), self.operation.currentData(), self.other.currentText())


class CutForm(NamingForm):
    command = "cut"
    title = "Cut into classes"
    explanation = "Turn a measurement into ordered classes. A value equal to a cut point goes in the class below it."
    makes = (Cut,)
    kinds = (Kind.NUMERIC,)

    def build(self, column: str) -> None:
        super().build(column)
        places = {groups: f"The {name} ({groups} classes)" for groups, name in QUANTILE_NAMES.items()}
        self.groups = self.add_choice("Cut at", places | {0: "Values that I give"})
        self.points = self.add("Values", QLineEdit(placeholderText="Such as 18 40 65"))
        self.labels = self.add("Labels", QLineEdit(placeholderText="Optional: lowest, …, highest"))
        self.add_name()
        self.predict = self.add("", QCheckBox("Use it as the response"))
        self.form.setRowVisible(self.predict, not self.editing)

    def follow_column(self) -> None:
        is_response = self.chosen.name == self.project.response.column
        self.predict.setChecked(is_response or not self.project.response.column)
        self.predict.setEnabled(not is_response)

    def usual_name(self) -> str:
        return f"{self.chosen.name}_class"

    def refresh(self) -> None:
        super().refresh()
        self.form.setRowVisible(self.points, not self.groups.currentData())

    def load(self, step: Cut) -> None:
        if self.groups.findData(step.groups) < 0:
            self.groups.addItem(f"{step.groups} classes of equal size", step.groups)
        choose(self.groups, step.groups)
        self.points.setText(" ".join(map(wording.exact, step.points)))
        self.labels.setText(", ".join(step.labels))
        self.name.setText(step.name)

    def step(self) -> Step:
        groups = self.groups.currentData()
        labels = tuple(label.strip() for label in self.labels.text().split(",") if label.strip())
        return Cut(self.chosen.name, self.new_name(), () if groups else self._typed_points(), groups, labels)

    def added(self, step: Step) -> Project:
        assert isinstance(step, Cut)
        return predict_cut(self.project.with_step(step), step) if self.predict.isChecked() else super().added(step)

    def _typed_points(self) -> tuple[float, ...]:
        # A comma between digits could be a decimal mark, a thousands mark or a separator, so it is not guessed at.
        words = re.sub(r",(?!\d)|;", " ", self.points.text()).split()
        if not words:
            raise Incomplete("Type the values to cut at.")
        try:
            return tuple(sorted(map(float, words)))
        except ValueError:
            raise Refusal("Write numbers with spaces between them and no commas inside, such as 2.5 1000.") from None


class DatePartForm(NamingForm):
    command = "date-part"
    title = "Part of a date"
    explanation = "A date cannot be a predictor, but a part of it can."
    makes = (DatePart,)
    kinds = (Kind.DATE,)

    def build(self, column: str) -> None:
        super().build(column)
        self.part = self.add_choice("Part", {part: words.capitalize() for part, words in PART_WORDS.items()})
        self.add_name()

    def usual_name(self) -> str:
        return f"{self.chosen.name}_{self.part.currentData()}"

    def load(self, step: DatePart) -> None:
        choose(self.part, step.part)
        self.name.setText(step.name)

    def step(self) -> Step:
        return DatePart(self.chosen.name, self.new_name(), self.part.currentData())
