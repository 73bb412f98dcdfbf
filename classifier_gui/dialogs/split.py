"""The details of what a model is judged on."""

from collections.abc import Callable
from typing import Any

from PySide6.QtWidgets import QWidget

from classifier_gui.dialogs.base import FormDialog
from classifier_gui.dialogs.condition import ConditionEditor
from classifier_gui.widgets.number import NumberBox
from classifier_gui.widgets.pickers import Picker
from classifier_gui.workspace import Workspace
from core.data.dataset import Dataset
from core.evaluation.splits import MOST_FOLDS, Judge
from core.options import Number

_TEXTS = {
    Judge.FOLDS: ("Cross-validation", "Each fold is scored by a model fitted to the others. One seed, one answer."),
    Judge.HOLDOUT: ("Random holdout", "This share of each class is kept from the fit, and used only to judge it."),
    Judge.FOLD_COLUMN: ("Folds from a column", "The rows that share a value are held out together, each set in turn."),
    Judge.RULE: ("Test rows by a rule", "Rows that pass the rule are kept from the fit, and used only to judge it."),
}


class SplitDialog(FormDialog):
    def __init__(self, parent: QWidget, workspace: Workspace, data: Dataset, judge: Judge) -> None:
        super().__init__(parent, *_TEXTS[judge])
        self._workspace, self._judge, split = workspace, judge, workspace.project.split
        self._readers: dict[str, Callable[[], Any]] = {}
        if judge is Judge.FOLDS:
            self._ask(Number("folds", "Folds", split.folds, 2, MOST_FOLDS, whole=True))
        if judge is Judge.HOLDOUT:
            self._ask(Number("share", "Share held out", split.share, 0.01, 0.99))
        if judge in (Judge.FOLDS, Judge.HOLDOUT):
            self._ask(Number("seed", "Seed", split.seed, 0, 2**31, whole=True))
        if judge is Judge.FOLD_COLUMN:
            picker, names = Picker("Column"), [n for n in data.names if n != workspace.project.response.column]
            picker.offer(names, current=split.column if split.column in names else next(iter(names), None))
            self.ok.setEnabled(bool(names))
            self.form.addRow("Column", picker)
            self._readers["column"] = picker.value
        if judge is Judge.RULE:
            rule = ConditionEditor(data, split.rule)
            self.form.addRow(rule)
            self._readers["rule"] = rule.condition
            rule.changed.connect(self._check_rule)
            self._check_rule()

    def _check_rule(self) -> None:
        self.ok.setEnabled(self._readers["rule"]().complete)

    def _ask(self, option: Number) -> None:
        box = NumberBox(option)
        self.form.addRow(option.label, box)
        self._readers[option.id] = box.committed

    def apply(self) -> None:
        values = {name: read() for name, read in self._readers.items()}
        self._workspace.edit(lambda project: project.with_split(judge=self._judge, **values), "Change what is judged")
