"""The Report tab: the list of what is in the report, beside its pages."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QDropEvent, QKeyEvent
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QMenu, QWidget

from classifier_gui import theme
from classifier_gui.dialogs.report_note import NoteDialog
from classifier_gui.feed import Feed, model_inputs
from classifier_gui.theme import GAP
from classifier_gui.views.report_preview import ReportPreview
from classifier_gui.widgets.basic import literal, styled, tooltip
from classifier_gui.widgets.buttons import button, icon_button, menu_button
from classifier_gui.widgets.flow import Flow
from classifier_gui.widgets.layouts import STRETCH, ScaledWidth, column, holder, row
from classifier_gui.widgets.veil import Veil
from classifier_gui.workspace import Workspace
from core.analysis import Analysis
from core.lessons.hand_in import has_questions
from core.project import ReportItem
from core.report import adding, build_report, item_for, item_title, report_items
from core.results import all_results
from core.results.contract import Result, Tab

EXPORTS = {"export-report-pdf": "PDF…", "export-report-html": "Web page…", "export-report-xlsx": "Excel workbook…"}


@dataclass(frozen=True)
class _Choices:
    standard: tuple[ReportItem, ...]
    available: Sequence[Result]


def _choices(analysis: Analysis) -> _Choices:
    standard = report_items(Analysis(replace(analysis.project, report=None), analysis.cache))
    return _Choices(standard, [result for result in all_results() if result.applies_to(analysis)])


class _Outline(QListWidget):
    """Asks for changes, and leaves them to the project. The record and a lesson's answers are fixed rows."""

    moved = Signal(int, int)
    removed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Sections of the report")
        styled(self, "plain")
        self.setIconSize(QSize(16, 16))
        self.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def add_fixed(self, title: str, explanation: str) -> None:
        item = QListWidgetItem(theme.icon("lock-simple"), title, self)
        item.setFlags(Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable)
        item.setToolTip(explanation)

    def dropEvent(self, event: QDropEvent) -> None:
        place = event.position().toPoint()
        over = self.indexAt(place)
        gap = over.row() + (place.y() > self.visualRect(over).center().y()) if over.isValid() else self.count()
        # After a move, Qt would remove the dragged row itself.
        event.setDropAction(Qt.DropAction.IgnoreAction)
        event.accept()
        self.setState(QListWidget.State.NoState)
        self.moved.emit(self.currentRow(), gap - (gap > self.currentRow()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        step = {Qt.Key.Key_Up: -1, Qt.Key.Key_Down: 1}.get(Qt.Key(event.key()))
        if event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self.removed.emit()
        elif step and event.modifiers() & Qt.KeyboardModifier.AltModifier:
            self.moved.emit(self.currentRow(), self.currentRow() + step)
        else:
            super().keyPressEvent(event)


class ReportTab(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._standard: tuple[ReportItem, ...] | None = None
        self._listed: object = None
        self._wants_selected = False  # The preview should turn to the selected section once it has the new pages.
        self.outline, self.preview = _Outline(), ReportPreview()
        self.results = QMenu(self)
        self._submenus = {tab: self.results.addMenu(tab.title()) for tab in Tab}
        exports = QMenu(self)
        for command, text in EXPORTS.items():
            exports.addAction(text, partial(workspace.request, command))
        self._reset = button("Back to the standard report", partial(self._change, None, "Standard report"), "link")
        self._up = icon_button("arrow-up", "Move up", partial(self._step, -1))
        self._down = icon_button("arrow-down", "Move down", partial(self._step, 1))
        self._edit = icon_button("pencil-simple", "Edit the text", self._edit_text)
        self._remove = icon_button("trash", "Remove", self._remove_item)
        adders = menu_button("Add result", self.results), button("Add note", self._add_note)
        left = Flow(GAP, 4)
        for each in (*adders, self._reset):
            left.addWidget(each)
        bar = row(holder(left), menu_button("Export report", exports), margin=(2 * GAP, GAP))
        bar.setStretch(0, 1)
        tools = row(self._up, self._down, self._edit, STRETCH, self._remove, margin=4)
        side = holder(column(self.outline, tools, spacing=0, margin=GAP))
        ScaledWidth(side, 200)
        self.setLayout(column(holder(bar, "tabs"), row(side, self.preview, spacing=0), spacing=0))

        self.outline.currentRowChanged.connect(self._enable)
        self.outline.currentRowChanged.connect(self._turn_to_selected)
        self.outline.clicked.connect(self._turn_to_selected)
        self.outline.doubleClicked.connect(self._edit_text)
        self.outline.moved.connect(self._move)
        self.outline.removed.connect(self._remove_item)
        self.preview.shown.connect(self._pages_shown)
        workspace.changed.connect(self._list_items)
        self._choices = Feed(
            self, workspace, _choices, self._offer, lambda p: (model_inputs(p), p.models), only_key=True
        )
        self._choices.abandoned.connect(self._forget_standard)
        self.feed = Feed(
            self, workspace, build_report, self.preview.show_document, lambda p: (model_inputs(p), p.models, p.report)
        )
        self.veil = Veil(self.preview)
        self.feed.late_changed.connect(self.veil.dim)
        self.feed.abandoned.connect(self.preview.clear)
        self._list_items()

    # Showing.

    @property
    def _items(self) -> tuple[ReportItem, ...]:
        own = self._workspace.project.report
        return self._standard or () if own is None else own

    @property
    def _own_row(self) -> int:
        """The selected row if it is one of the items, or else 0."""
        at = self.outline.currentRow()
        return at if 0 < at <= len(self._items) else 0

    def _offer(self, choices: _Choices) -> None:
        self._standard = choices.standard
        for tab, menu in self._submenus.items():
            menu.clear()
            for result in choices.available:
                if result.tab is tab:
                    menu.addAction(literal(result.title), partial(self._add_result, result.id))
            menu.menuAction().setVisible(not menu.isEmpty())
        self._list_items()

    def _forget_standard(self) -> None:
        self._standard = None

    def _list_items(self) -> None:
        if not self._workspace.is_open:
            return
        project = self._workspace.project
        self.setEnabled(project.report is not None or self._standard is not None)
        self._reset.setVisible(project.report is not None)
        listed = (self._items, len(project.models) > 1, has_questions(project.lesson))
        if listed == self._listed:
            return
        self._listed, selected = listed, self.outline.currentRow()
        self.outline.blockSignals(True)
        self.outline.clear()
        self.outline.add_fixed("Record", "Every report starts with how its numbers were made.")
        for item in self._items:
            model = item.state.model.name if item.state else item.model if len(project.models) > 1 else ""
            text = item_title(item) + (f" · {model}" if model else "")
            icon = theme.icon("chart-bar" if item.result else "text-align-left")
            QListWidgetItem(icon, text, self.outline).setToolTip(tooltip(text))
        if has_questions(project.lesson):
            self.outline.add_fixed("Answers", "A lesson's report ends with the answers given to its questions.")
        self.outline.setCurrentRow(min(max(selected, 0), self.outline.count() - 1))
        self.outline.blockSignals(False)
        self._enable()

    def _enable(self) -> None:
        at = self._own_row
        self._up.setEnabled(at > 1)
        self._down.setEnabled(0 < at < len(self._items))
        self._edit.setEnabled(at > 0)
        self._remove.setEnabled(at > 0)

    def _turn_to_selected(self) -> None:
        self.preview.show_section(self.outline.currentRow())

    def _pages_shown(self) -> None:
        if self._wants_selected and self.feed.current:
            self._wants_selected = False
            self._turn_to_selected()

    # Editing. Row n of the outline is item n - 1.

    def _change(self, items: Sequence[ReportItem] | None, label: str, select: int = 0) -> None:
        report = None if items is None else tuple(items)
        self._wants_selected = report != self._workspace.project.report
        self._workspace.edit(lambda project: replace(project, report=report), label)
        self.outline.setCurrentRow(min(select, self.outline.count() - 1))

    def _add_result(self, result_id: str) -> None:
        item = item_for(self._workspace.project, result_id)
        items = adding(self._items, item)
        self._change(items, "Add to report", [replace(each, text="") for each in items].index(item) + 1)

    def _add_note(self) -> None:
        at = min(max(self.outline.currentRow(), 0), len(self._items))

        def add(item: ReportItem) -> None:
            self._change([*self._items[:at], item, *self._items[at:]], "Add a note", at + 1)

        NoteDialog(self, ReportItem(), add).open()

    def _edit_text(self) -> None:
        at = self._own_row

        def save(item: ReportItem) -> None:
            self._change([*self._items[: at - 1], item, *self._items[at:]], "Edit the report's text", at)

        if at > 0:
            NoteDialog(self, self._items[at - 1], save).open()

    def _remove_item(self) -> None:
        if at := self._own_row:
            self._change([*self._items[: at - 1], *self._items[at:]], "Remove from report", at)

    def _step(self, step: int) -> None:
        self._move(self.outline.currentRow(), self.outline.currentRow() + step)

    def _move(self, start: int, end: int) -> None:
        items = list(self._items)
        end = min(max(end, 1), len(items))
        if 0 < start <= len(items) and end != start:
            items.insert(end - 1, items.pop(start - 1))
            self._change(items, "Reorder the report", end)
