"""The top line: the common commands, the data, and the one choice of what models are judged on."""

from collections.abc import Sequence
from contextlib import suppress

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QToolButton, QWidget

from classifier_gui.feed import Feed
from classifier_gui.theme import GAP
from classifier_gui.widgets.basic import ElidedLabel, label, literal, styled
from classifier_gui.widgets.buttons import button, menu_button
from classifier_gui.widgets.layouts import row
from classifier_gui.widgets.pickers import Picker
from classifier_gui.widgets.veil import Veil
from classifier_gui.workspace import Workspace
from core import wording
from core.analysis import Analysis
from core.evaluation.splits import Judge, Split, judge_on
from core.notes import Refusal

_JUDGES = {
    Judge.TRAINING: "Training rows",
    Judge.FOLDS: "Cross-validation",
    Judge.LEAVE_ONE_OUT: "Leave-one-out",
    Judge.FOLD_COLUMN: "Folds from a column",
    Judge.HOLDOUT: "Random holdout",
    Judge.RULE: "Rows that pass a rule",
    Judge.FILE: "A second file",
}
_NEED_DETAILS = (Judge.FOLD_COLUMN, Judge.RULE, Judge.FILE)


def _details(split: Split) -> str:
    return {
        Judge.FOLDS: f"{split.folds} folds, seed {split.seed}",
        Judge.FOLD_COLUMN: split.column,
        Judge.HOLDOUT: f"{wording.percent(split.share, 0)}, seed {split.seed}",
        Judge.RULE: str(split.rule or "Choose…"),
        Judge.FILE: split.test.name if split.test else "Choose…",
    }.get(split.judge, "")


def _row_counts(analysis: Analysis) -> str:
    parts = [wording.plural(analysis.data.rows, "row")]
    if filtered := analysis.project.data.rows - analysis.data.rows:
        parts.append(f"{filtered:,} filtered out")
    with suppress(Refusal):
        parts.append(f"{analysis.completeness.dropped:,} left out")
    return ", ".join(parts)


class Toolbar(QWidget):
    def __init__(self, workspace: Workspace, actions: Sequence[QAction], exports: QMenu) -> None:
        super().__init__()
        styled(self, "top")
        self._workspace = workspace
        self._name, self.counts = ElidedLabel(role="strong"), ElidedLabel(role="muted")
        self._name.setMaximumWidth(360)
        self.judge = Picker("Judged on")
        self.judge.picked.connect(self._choose_judge)
        self.details = button("", lambda: workspace.request("edit-split"), "link")
        export = menu_button("Export", exports)
        tools = row(*map(_tool, actions), spacing=2)
        layout = row(
            tools,
            self._name,
            self.counts,
            label("Judged on", "muted"),
            self.judge,
            self.details,
            export,
            margin=(12, 6),
        )
        layout.insertSpacing(6, GAP)
        layout.insertSpacing(1, GAP)
        layout.setStretchFactor(self.counts, 1)
        self.setLayout(layout)
        self.feed = Feed(self, workspace, _row_counts, self.counts.setText, only_key=True)
        self.feed.late_changed.connect(Veil(self.counts, "panel").dim)
        workspace.changed.connect(self._follow)

    def _choose_judge(self, judge: Judge) -> None:
        if judge in _NEED_DETAILS:
            self._follow()  # The choice stands only once its details are given.
            self._workspace.request("edit-split", judge)
        else:
            self._workspace.perform(judge_on("Change what is judged", judge))

    def _follow(self) -> None:
        if not self._workspace.is_open:
            return
        project = self._workspace.project
        self._name.setText(project.data.name)
        self.judge.offer(list(_JUDGES), list(_JUDGES.values()), project.split.judge)
        details = self.fontMetrics().elidedText(_details(project.split), Qt.TextElideMode.ElideRight, 200)
        self.details.setText(literal(details))
        self.details.setVisible(bool(details))


def _tool(action: QAction) -> QToolButton:
    tool = styled(QToolButton(), "tool")
    tool.setDefaultAction(action)
    tool.setAccessibleName(action.iconText())
    tool.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return tool
