"""The layout of an open project: set-up on the left, tabs in the middle, the decision on the right."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QByteArray
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QSplitter, QStackedWidget, QTabBar, QWidget

from classifier_gui import preferences, theme
from classifier_gui.panels.decision import DecisionPanel
from classifier_gui.panels.notes import NotesBar
from classifier_gui.panels.setup import SetupPanel
from classifier_gui.panels.toolbar import Toolbar
from classifier_gui.views.data import DataTab
from classifier_gui.views.report import ReportTab
from classifier_gui.views.results import ResultTab
from classifier_gui.widgets.basic import STRETCH, column, holder, named, row
from classifier_gui.workspace import Workspace
from core.notes import Note
from core.results.contract import TABS, Tab

_OWN_WIDGETS: dict[str, Callable[[Workspace], QWidget]] = {Tab.DATA: DataTab, Tab.REPORT: ReportTab}


class Workbench(QWidget):
    def __init__(self, workspace: Workspace, toolbar: Toolbar) -> None:
        super().__init__()
        self._workspace, self.toolbar = workspace, toolbar
        self.setup, self.decision, self.notes = SetupPanel(workspace), DecisionPanel(workspace), NotesBar(workspace)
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
        for part in (self.setup, holder(middle, "surface"), self.decision):
            self.splitter.addWidget(part)
        self.splitter.setStretchFactor(1, 1)
        layout = column(toolbar, self.splitter, spacing=0)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self.splitter.splitterMoved.connect(self._remember_panels)
        self.decision.noted.connect(self._keep_notes)
        self.decision.feed.late_changed.connect(self._show_notes)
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
        said = (
            {block.text for block in page.blocks.blocks if isinstance(block, Note)}
            if isinstance(page, ResultTab)
            else set()
        )
        self.notes.show_notes([note for note in self._model_notes if note.text not in said])
        self.notes.setEnabled(self.decision.veil.isHidden() or not self.decision.feed.late)

    def _fit_panels(self) -> None:
        px, width = theme.current().px, self.window().width()
        left, right = max(px(248), min(px(320), width // 6)), max(px(276), min(px(380), width // 5))
        self.splitter.setSizes([left, max(400, width - left - right), right])

    def showEvent(self, event: QShowEvent) -> None:
        if not event.spontaneous():
            self._fit_panels()
            if isinstance(state := preferences.stored().value("panels"), QByteArray):
                self.splitter.restoreState(state)

    def _remember_panels(self) -> None:
        preferences.stored().setValue("panels", self.splitter.saveState())
