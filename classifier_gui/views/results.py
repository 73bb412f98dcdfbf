"""A tab that shows one of its results at a time."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QMenu, QToolButton, QWidget

from classifier_gui import theme
from classifier_gui.feed import Feed, model_inputs
from classifier_gui.theme import GAP
from classifier_gui.views.blocks import BlockList
from classifier_gui.widgets.basic import literal
from classifier_gui.widgets.buttons import icon_button, segment
from classifier_gui.widgets.flow import Flow
from classifier_gui.widgets.layouts import clear, column, holder, row, scrolling
from classifier_gui.widgets.veil import Veil
from classifier_gui.workspace import Workspace
from core.analysis import Analysis
from core.blocks import Block
from core.notes import Note, Refusal
from core.results import result_on_show, results_for
from core.results.contract import Result


@dataclass(frozen=True)
class _Page:
    available: Sequence[Result]
    result: Result | None
    blocks: Sequence[Block]


def _compute(tab: str, analysis: Analysis) -> _Page:
    result = result_on_show(analysis, tab)
    blocks = result.blocks(analysis) if result else analysis.notes("training")[-1:] or [Note("Nothing here applies.")]
    return _Page(results_for(analysis, tab), result, blocks)


class ResultTab(QWidget):
    shown = Signal()

    def __init__(self, workspace: Workspace, tab: str) -> None:
        super().__init__()
        self._workspace, self._tab = workspace, tab
        self._available: Sequence[Result] = ()
        self._segments: dict[str, QToolButton] = {}
        self.result: Result | None = None
        self.blocks = BlockList(workspace)
        self._choices = Flow(4, 4)
        self._more = QToolButton()
        add = icon_button("file-plus", "Add this result to the report", self._add_to_report)
        code = icon_button("code", "This model as R, Python or SQL", lambda: workspace.request("show-code"))
        bar = row(holder(self._choices), add, code, spacing=4, margin=(2 * GAP, GAP))
        bar.setStretch(0, 1)
        content = column(self.blocks)
        content.setContentsMargins(3 * GAP, 4, 2 * GAP, 12)
        self._area = scrolling(content)
        self.setLayout(column(bar, self._area, spacing=0))
        self.feed = Feed(
            self,
            workspace,
            partial(_compute, tab),
            self._show,
            lambda project: (model_inputs(project), project.models, project.view),
            refused=self._show_refusal,
        )
        self.veil = Veil(self._area)
        self.feed.late_changed.connect(self.veil.dim)
        self.feed.abandoned.connect(self.blocks.clear)

    def _show(self, page: _Page) -> None:
        if page.result is not self.result:
            self._area.verticalScrollBar().setValue(0)
        if page.available != self._available:
            self._offer(page.available)
        self.result = page.result
        self._mark(page.result)
        self.blocks.show_blocks(page.blocks)
        self.shown.emit()

    def _show_refusal(self, refusal: Refusal) -> None:
        self.blocks.show_blocks([refusal.note])

    def _offer(self, available: Sequence[Result]) -> None:
        self._available = available
        clear(self._choices)
        self._segments = {result.id: self._add_segment(result.title) for result in available if not result.advanced}
        self._more = self._add_segment("More")
        self._more.setIcon(theme.icon("caret-down"))
        self._more.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self._more.setLayoutDirection(Qt.LayoutDirection.RightToLeft)
        self._more.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        menu = QMenu(self._more)
        menu.setLayoutDirection(Qt.LayoutDirection.LeftToRight)
        for result in available:
            signal = (
                menu.addAction(literal(result.title)).triggered
                if result.advanced
                else self._segments[result.id].clicked
            )
            signal.connect(partial(self._choose, result))
        self._more.setMenu(menu)
        self._more.setVisible(not menu.isEmpty())

    def _add_segment(self, title: str) -> QToolButton:
        self._choices.addWidget(made := segment(title))
        return made

    def _mark(self, chosen: Result | None) -> None:
        for result_id, each in self._segments.items():
            each.setChecked(chosen is not None and result_id == chosen.id)
        advanced = chosen is not None and chosen.advanced
        self._more.setChecked(advanced)
        self._more.setText(literal(chosen.title) if chosen and advanced else "More")

    def _choose(self, result: Result, _checked: bool = False) -> None:
        self._mark(result)
        self._workspace.look(lambda project: project.showing(self._tab, result.id))

    def _add_to_report(self) -> None:
        if self.result:
            self._workspace.request("add-to-report", self.result.id)
