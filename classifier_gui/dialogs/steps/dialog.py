"""A step's form beside a preview of what it would do."""

from collections.abc import Sequence

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from classifier_gui import theme
from classifier_gui.dialogs.base import FormDialog
from classifier_gui.dialogs.steps.form import StepForm
from classifier_gui.theme import GAP
from classifier_gui.views.blocks import BlockList
from classifier_gui.widgets.basic import label
from classifier_gui.widgets.layouts import STRETCH, column, holder, row, scrolling
from classifier_gui.workspace import Workspace
from core.analysis import Analysis
from core.blocks import Block
from core.data.steps.editing import replace_step
from core.notes import Refusal
from core.project import Project
from core.results.data.preview import preview_blocks

_TYPING_PAUSE_MS = 80


class StepDialog(FormDialog):
    """Sets up the step at `index`, which is a new one if the project has none there.

    A step is accepted only once its preview has run, so one that cannot run never reaches the project.
    """

    def __init__(self, parent: QWidget, workspace: Workspace, inputs: StepForm, index: int) -> None:
        super().__init__(parent, inputs.title, inputs.explanation, "Change step" if inputs.editing else "Add step")
        self._workspace, self.inputs, self._index = workspace, inputs, index
        self._channel = object()
        self._checked: Project | None = None  # The project with the step as the inputs now have it.
        self._accept_when_checked = False
        self.preview = BlockList(workspace, GAP)
        px = theme.current().px
        inputs.setFixedWidth(px(340))
        preview = scrolling(column(label("PREVIEW", "section"), self.preview, STRETCH, margin=2 * GAP))
        preview.setMinimumSize(px(380), px(340))
        self.form.addRow(row(inputs, holder(row(preview), "surface"), spacing=3 * GAP))
        inputs.setFocus()
        workspace.opened.connect(self.reject)

        self._pause = QTimer(self, singleShot=True, interval=_TYPING_PAUSE_MS)
        self._pause.timeout.connect(self._check)
        inputs.changed.connect(self._forget_check)
        self._check()

    @property
    def settled(self) -> bool:
        """Whether the preview is of the form as it stands."""
        return not self._pause.isActive() and not self._workspace.jobs.running(self._channel)

    def accept(self) -> None:
        if self._checked is None:
            self._accept_when_checked = not self.settled
        else:
            super().accept()

    def apply(self) -> None:
        if (checked := self._checked) is not None:
            self._workspace.edit(lambda _: checked, self.inputs.title)

    def done(self, result: int) -> None:
        self._pause.stop()
        self._workspace.jobs.cancel(self._channel)
        super().done(result)

    def _forget_check(self) -> None:
        self._checked, self._accept_when_checked = None, False
        self._workspace.jobs.cancel(self._channel)
        self.ok.setEnabled(True)
        self._pause.start()

    def _check(self) -> None:
        form, index = self.inputs, self._index
        try:
            step = form.step()
            project = replace_step(form.project, index, step) if form.editing else form.added(step)
        except Refusal as refusal:
            self._refuse(refusal)
            return
        analysis, before = Analysis(project, self._workspace.cache), form.table
        self._workspace.jobs.submit(
            self._channel,
            lambda: list(preview_blocks(before, analysis.prepared.outcomes[index])),
            lambda blocks: self._show(project, blocks),
            self._refuse,
            label="",
        )

    def _show(self, project: Project, blocks: Sequence[Block]) -> None:
        self._checked = project
        self.preview.show_blocks(blocks)
        if self._accept_when_checked:
            self.accept()

    def _refuse(self, refusal: Refusal) -> None:
        self.ok.setEnabled(False)
        self.preview.show_blocks([refusal.note])
