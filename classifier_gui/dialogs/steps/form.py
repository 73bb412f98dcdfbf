"""What every step's form shares."""

from collections.abc import Mapping
from typing import Any, ClassVar, TypeVar

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QAbstractButton, QComboBox, QDoubleSpinBox, QFormLayout, QLineEdit, QSpinBox, QWidget

from classifier_gui.theme import GAP
from classifier_gui.widgets.pickers import name_box
from core.data.dataset import Column, Dataset, Kind
from core.data.preparation import Step
from core.data.steps.editing import add_step
from core.naming import free_column_name
from core.project import Project

W = TypeVar("W", bound=QWidget)


class StepForm(QWidget):
    """The inputs of one kind of step. They start on the named column, and from `step` if one is being edited."""

    changed = Signal()

    command: ClassVar[str]  # The id of the command that opens it.
    title: ClassVar[str]
    explanation: ClassVar[str]
    makes: ClassVar[tuple[type[Step], ...]]
    kinds: ClassVar[tuple[Kind, ...]] = tuple(Kind)

    def __init__(self, project: Project, table: Dataset, column: str, step: Step | None) -> None:
        super().__init__()
        self.project, self.table, self.editing = project, table, step is not None
        self.form = QFormLayout(self)
        self.form.setContentsMargins(0, 0, 0, 0)
        self.form.setSpacing(GAP)
        self.build(column)
        self.follow_column()
        if step is not None:
            self.load(step)
        self.changed.connect(self.refresh)
        self.refresh()

    @classmethod
    def suits(cls, column: Column) -> bool:
        return column.kind in cls.kinds

    @classmethod
    def first_column(cls, table: Dataset, wanted: str) -> str | None:
        """The column to start on, if any suits. This runs on the worker."""
        suitable = [column.name for column in table.columns if cls.suits(column)]
        return wanted if wanted in suitable else next(iter(suitable), None)

    @property
    def chosen(self) -> Column:
        return self.table[self.column.currentText()]

    def build(self, column: str) -> None:
        """Add the inputs."""
        self.column = name_box()
        self.column.addItems([c.name for c in self.table.columns if self.suits(c)])
        self.column.setCurrentText(column)
        self.column.currentIndexChanged.connect(self.follow_column)
        self.add("Column", self.column)

    def follow_column(self) -> None:
        """Set the other inputs up for the column that is now chosen."""

    def refresh(self) -> None:
        """Show the inputs that matter, given the others."""

    def load(self, step: Any) -> None:
        raise NotImplementedError

    def step(self) -> Step:
        """Raises a Refusal if the inputs do not yet make one."""
        raise NotImplementedError

    def added(self, step: Step) -> Project:
        return add_step(self.project, step)

    def add(self, label: str, widget: W) -> W:
        self.form.addRow(label, widget)
        widget.setAccessibleName(label)
        if isinstance(widget, QComboBox):
            widget.currentIndexChanged.connect(self.changed)
        elif isinstance(widget, QLineEdit):
            widget.textChanged.connect(self.changed)
        elif isinstance(widget, QSpinBox | QDoubleSpinBox):
            widget.valueChanged.connect(self.changed)
        elif isinstance(widget, QAbstractButton):
            widget.toggled.connect(self.changed)
        return widget

    def add_choice(self, label: str, choices: Mapping[Any, str]) -> QComboBox:
        box = QComboBox()
        for value, text in choices.items():
            box.addItem(text, value)
        return self.add(label, box)


class NamingForm(StepForm):
    """For a step that makes a new column. The name follows the other inputs until the user types one."""

    def add_name(self) -> None:
        self.name = self.add("New column", QLineEdit())

    def usual_name(self) -> str:
        raise NotImplementedError

    def refresh(self) -> None:
        self.name.setPlaceholderText(free_column_name(self.usual_name(), self.table.names))

    def new_name(self) -> str:
        return self.name.text().strip() or self.name.placeholderText()


def choose(box: QComboBox, value: Any) -> None:
    box.setCurrentIndex(max(0, box.findData(value)))
