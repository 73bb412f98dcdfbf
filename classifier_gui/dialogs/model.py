"""Dialogs that refine the model: the order of the classes, interactions, reference levels and priors."""

from PySide6.QtWidgets import QFormLayout, QWidget

from classifier_gui.dialogs.base import FormDialog
from classifier_gui.widgets.basic import label, named
from classifier_gui.widgets.buttons import button
from classifier_gui.widgets.layouts import STRETCH, column, row, scrolling
from classifier_gui.widgets.number import NumberBox
from classifier_gui.widgets.order_list import OrderList
from classifier_gui.widgets.pickers import Picker
from classifier_gui.workspace import Workspace
from core.data.dataset import Dataset, Kind
from core.options import Number, Option
from core.project import Project


class OrderDialog(FormDialog):
    def __init__(self, parent: QWidget, workspace: Workspace, classes: list[str]) -> None:
        intro = "Put the lowest class at the top. Drag them, or use the buttons."
        super().__init__(parent, f"Order of {workspace.project.response.column}", intro)
        self._workspace = workspace
        self.classes = named(OrderList(), "Classes")
        self.classes.offer(classes)
        move = self.classes.move_current
        moves = column(button("Move up", lambda: move(-1)), button("Move down", lambda: move(1)), STRETCH)
        self.form.addRow(row(self.classes, moves))

    def apply(self) -> None:
        order = self.classes.labels()
        self._workspace.edit(lambda project: project.with_response(order=order), "Order the classes")


class InteractionDialog(FormDialog):
    def __init__(self, parent: QWidget, workspace: Workspace, data: Dataset) -> None:
        intro = "An interaction lets the effect of one predictor depend on another. Each is also ticked on its own."
        super().__init__(parent, "Add an interaction", intro, "Add")
        self._workspace, project = workspace, workspace.project
        usable = [c.name for c in data.columns if c.kind in (Kind.NUMERIC, Kind.CATEGORICAL)]
        names = [
            name for name in dict.fromkeys([*project.model.predictors, *usable]) if name != project.response.column
        ]
        self.pickers = [Picker(name) for name in ("Predictor", "With", "And with")]
        for picker, name in zip(self.pickers, [*names[:2], None, None], strict=False):
            optional = picker is self.pickers[-1]
            picker.offer([None, *names] if optional else names, ["Nothing else", *names] if optional else names, name)
            picker.picked.connect(self._check)
            self.form.addRow(picker.accessibleName(), picker)
        self._check()

    def _term(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(picker.value() for picker in self.pickers if picker.value() is not None))

    def _check(self) -> None:
        self.ok.setEnabled(len(self._term()) > 1)

    def apply(self) -> None:
        term = self._term()

        def add(project: Project) -> Project:
            for name in term:
                project = project.with_term((name,))
            return project.with_term(term)

        self._workspace.edit(add, "Add an interaction")


class _ListDialog(FormDialog):
    """A form that may have more lines than the screen has room for."""

    def __init__(self, parent: QWidget, title: str, intro: str) -> None:
        super().__init__(parent, title, intro)
        self.lines = QFormLayout()
        self.lines.setContentsMargins(0, 0, 0, 0)
        self.form.addRow(scrolling(self.lines))


class ReferenceDialog(_ListDialog):
    def __init__(self, parent: QWidget, workspace: Workspace, data: Dataset) -> None:
        super().__init__(parent, "Reference levels", "Each other level of a predictor is compared with this one.")
        self._workspace, model = workspace, workspace.project.model
        self.pickers = {name: Picker(name) for name in model.predictors if name in data and data[name].levels}
        for name, picker in self.pickers.items():
            picker.offer(data[name].levels, current=model.references.get(name, data[name].levels[0]))
            self.lines.addRow(label(name), picker)
        if not self.pickers:
            self.lines.addRow(label("The model has no categorical predictor."))

    def apply(self) -> None:
        chosen = {name: picker.value() for name, picker in self.pickers.items() if picker.value() is not None}
        self._workspace.edit(lambda p: p.with_model(references=p.model.references | chosen), "Change reference levels")


class SharesDialog(_ListDialog):
    def __init__(self, parent: QWidget, workspace: Workspace, option: Option, shares: dict[str, float]) -> None:
        super().__init__(parent, option.label, "How common is each class? The numbers are scaled to add up to one.")
        self._workspace, self._option = workspace, option
        self.boxes = {
            name: NumberBox(Number("share", name, round(share, 4) or share, 1e-12)) for name, share in shares.items()
        }
        for name, box in self.boxes.items():
            self.lines.addRow(label(name), box)

    def apply(self) -> None:
        shares = tuple((name, box.committed()) for name, box in self.boxes.items())
        self._workspace.edit(
            lambda project: project.with_option(self._option.id, shares), f"Change {self._option.label}"
        )
