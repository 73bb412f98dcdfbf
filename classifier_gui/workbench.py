"""The layout of an open project: set-up on the left, tabs in the middle, the decision on the right."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QByteArray
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSplitter, QStackedWidget, QTabBar, QWidget

from classifier_gui import preferences, theme
from classifier_gui.panels.decision import DecisionPanel
from classifier_gui.panels.notes import NotesBar
from classifier_gui.panels.side import SidePanel
from classifier_gui.panels.toolbar import Toolbar
from classifier_gui.views.data import DataTab
from classifier_gui.views.report import ReportTab
from classifier_gui.views.results import ResultTab
from classifier_gui.widgets.basic import named
from classifier_gui.widgets.layouts import STRETCH, column, holder, row
from classifier_gui.workspace import Workspace
from core.blocks import flatten
from core.notes import Note
from core.results.contract import TABS, Tab

MOST_FOR_PANELS = 0.48  # Of the window, which matters when the type is enlarged.
_OWN_WIDGETS: dict[str, Callable[[Workspace], QWidget]] = {Tab.DATA: DataTab, Tab.REPORT: ReportTab}


class Workbench(QWidget):
    def __init__(self, workspace: Workspace, toolbar: Toolbar) -> None:
        super().__init__()
        self._workspace, self.toolbar = workspace, toolbar
        self.side, self.decision, self.notes = SidePanel(workspace), DecisionPanel(workspace), NotesBar(workspace)
        self.setup, self.lesson = self.side.setup, self.side.lesson
        self.tabs = named(QTabBar(expanding=False, drawBase=False), "Tabs")
        for tab in TABS:
            self.tabs.addTab(tab.title())
        self.tabs.currentChanged.connect(self._choose_tab)
        self._pages: dict[str, QWidget] = {}
        self._stack = QStackedWidget()
        self._model_notes: Sequence[Note] = ()
        middle = column(holder(row(self.tabs, STRETCH, margin=(14, 0)), "tabs"), self._stack, self.notes, spacing=0)
        middle.setStretch(1, 1)
        self.splitter = QSplitter(handleWidth=1, childrenCollapsible=False)
        for part in (self.side, holder(middle, "surface"), self.decision):
            self.splitter.addWidget(part)
        self.splitter.setStretchFactor(1, 1)
        layout = column(toolbar, self.splitter, spacing=0)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self.splitter.splitterMoved.connect(self._remember_panels)
        self.decision.noted.connect(self._keep_notes)
        self.decision.feed.late_changed.connect(self._show_notes)
        self.side.resize_wanted.connect(self._fit_panels)
        theme.themes.changed.connect(self._fit_panels)
        workspace.changed.connect(self._follow)
        workspace.opened.connect(self._keep_notes)

    def page(self, tab: str) -> QWidget:
        """A tab's widget, which is built when it is first wanted."""
        if tab not in self._pages:
            page = self._pages[tab] = _OWN_WIDGETS.get(tab, partial(ResultTab, tab=tab))(self._workspace)
            self._stack.addWidget(page)
            if isinstance(page, ResultTab):
                page.shown.connect(self._show_notes)
        return self._pages[tab]

    def _choose_tab(self, index: int) -> None:
        self._workspace.look(lambda project: project.showing(TABS[index]))

    def _follow(self) -> None:
        if not self._workspace.is_open:
            return
        wanted = self._workspace.project.view.tab
        tab = Tab(wanted) if wanted in TABS else Tab.DATA
        self.tabs.blockSignals(True)
        self.tabs.setCurrentIndex(TABS.index(tab))
        self.tabs.blockSignals(False)
        if self._stack.currentWidget() is not (page := self.page(tab)):
            self._stack.setCurrentWidget(page)
            self._show_notes()

    def _keep_notes(self, notes: Sequence[Note] = ()) -> None:
        self._model_notes = notes
        self._show_notes()

    def _show_notes(self) -> None:
        """Leave out what the tab already says."""
        page = self._stack.currentWidget()
        blocks = flatten(page.blocks.blocks) if isinstance(page, ResultTab) else ()
        said = {block.text for block in blocks if isinstance(block, Note)}
        self.notes.show_notes(
            [note for note in (*self._model_notes, *self._reading_warnings()) if note.text not in said]
        )
        self.notes.setEnabled(self.decision.veil.isHidden() or not self.decision.feed.late)

    def _reading_warnings(self) -> list[Note]:
        """They stay under the Data tab, where a file opens, since most concern columns that no model uses."""
        project = self._workspace.project if self._workspace.is_open else None
        return (
            [note for note in project.data.notes if note.level != "info"]
            if project and project.view.tab == Tab.DATA
            else []
        )

    def _fit_panels(self) -> None:
        """As the user last dragged them, or else to suit the window."""
        px, width = theme.current().px, self.window().width()
        left, right = self.side.width_for(width), max(px(276), min(px(380), width // 5))
        if left + right > (most := round(MOST_FOR_PANELS * width)):
            right = min(right, most // 2)
            left = most - right
        self.splitter.setSizes([left, max(400, width - left - right), right])
        if isinstance(state := preferences.stored().value(self._layout_name()), QByteArray):
            self.splitter.restoreState(state)

    def _layout_name(self) -> str:
        return f"panels-{'lesson' if self.side.teaching else 'plain'}-{theme.current().scale}"

    def _remember_panels(self) -> None:
        preferences.stored().setValue(self._layout_name(), self.splitter.saveState())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_panels()
