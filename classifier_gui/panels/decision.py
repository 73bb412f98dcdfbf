"""The right panel: the threshold, and the mistakes that follow from it."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from classifier_gui import theme
from classifier_gui.feed import Feed
from classifier_gui.theme import GAP
from classifier_gui.views.blocks import BlockList
from classifier_gui.widgets.basic import ElidedLabel, label, styled
from classifier_gui.widgets.layouts import STRETCH, ScaledWidth, column, holder, row, scrolling
from classifier_gui.widgets.number import NumberBox, NumberSlider
from classifier_gui.widgets.veil import Veil
from classifier_gui.workspace import Workspace
from core.analysis import Analysis, Rows
from core.blocks import Block, Text
from core.evaluation.decision import THRESHOLD
from core.notes import Note, Refusal
from core.results.decision.summary import decision_blocks


@dataclass(frozen=True)
class _Outcome:
    event: str | None  # None unless there are two classes.
    blocks: Sequence[Block]
    notes: Sequence[Note]


def _outcome(analysis: Analysis, rows: Rows) -> _Outcome:
    try:
        blocks = list(decision_blocks(analysis, rows, narrow=True))
    except Refusal:
        return _Outcome(
            None, [Text("Once a model is fitted and judged, its mistakes show here.", "caption")], analysis.notes(rows)
        )
    fit = analysis.fit
    return _Outcome(fit.classes[fit.event] if len(fit.classes) == 2 else None, blocks, analysis.notes(rows))


def _interim(analysis: Analysis) -> _Outcome | None:
    """The training rows' outcome, to show for as long as validation takes."""
    return _outcome(analysis, "training") if analysis.validates and not analysis.has_scores("judged") else None


class DecisionPanel(QWidget):
    noted = Signal(object)  # The notes on the model.

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        styled(self, "panel")
        self._workspace = workspace
        self._interim: _Outcome | None = None
        self._event = ElidedLabel()
        self.box, self.slider = NumberBox(THRESHOLD), NumberSlider(THRESHOLD)
        self.box.entered.connect(self._set_threshold)
        self.slider.moved.connect(self._set_threshold)
        self.slider.dragging.connect(workspace.set_dragging)
        rule = row(self._event, label("when P >"), STRETCH, self.box, spacing=4)
        ScaledWidth(self.box, 68)
        self._threshold = holder(column(rule, self.slider))
        self._threshold.hide()
        self.blocks = BlockList(workspace)
        content = column(label("DECISION", "section"), self._threshold, self.blocks, spacing=GAP, margin=(12, 2 * GAP))
        content.setStretch(2, 1)
        self.setLayout(column(scrolling(content)))
        self.setMinimumWidth(theme.current().px(232))
        self.veil = Veil(self.blocks, "panel")
        self.feed = Feed(self, workspace, lambda analysis: _outcome(analysis, "judged"), self._show)
        self._interim_feed = Feed(self, workspace, _interim, self._keep_interim)
        self.feed.late_changed.connect(self._show_interim)
        self.feed.abandoned.connect(self.blocks.clear)
        self._interim_feed.late_changed.connect(self._show_interim)
        workspace.changed.connect(self._follow)

    def _set_threshold(self, threshold: float) -> None:
        self._workspace.edit(lambda project: project.with_threshold(threshold), "Move the threshold")

    def _follow(self) -> None:
        if self._workspace.is_open:
            threshold = self._workspace.project.decision.threshold
            self.box.show_value(THRESHOLD, threshold)
            self.slider.show_value(THRESHOLD, threshold)

    def _show(self, outcome: _Outcome) -> None:
        self._threshold.setVisible(outcome.event is not None)
        self._event.setText(outcome.event or "")
        self.blocks.show_blocks(outcome.blocks)
        self.noted.emit(outcome.notes)

    def _keep_interim(self, outcome: _Outcome | None) -> None:
        self._interim = outcome
        self._show_interim()

    def _show_interim(self) -> None:
        usable = self._interim is not None and self._interim_feed.current
        if self.feed.late and self._interim is not None and usable:
            self._show(self._interim)
        self.veil.dim(self.feed.late and not usable)
