"""The Data tab: the rows, a summary of the columns, the preparation steps and the reader's notes."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QMenu, QStackedWidget, QWidget

from classifier_gui.feed import Feed
from classifier_gui.theme import GAP
from classifier_gui.views.blocks import BlockList
from classifier_gui.views.rows import RowsPage, add_step_entries
from classifier_gui.widgets.basic import ElidedLabel
from classifier_gui.widgets.buttons import button, menu_button, segment
from classifier_gui.widgets.layouts import STRETCH, column, holder, row, scrolling
from classifier_gui.widgets.veil import Veil
from classifier_gui.workspace import Workspace
from core.analysis import Analysis
from core.blocks import Block
from core.project import Project
from core.results.contract import Tab
from core.results.data.columns import columns
from core.results.data.history import reading, steps
from core.results.rows import RowSelection

ROWS = "rows"
_RESULTS = {result.id: result for result in (columns, steps, reading)}
_TITLES = {ROWS: "Rows", columns.id: "Columns", steps.id: "Steps", reading.id: "Notes"}


def _page_on_show(project: Project) -> str:
    page = project.view.results.get(Tab.DATA)
    return page if page in _RESULTS else ROWS


def _compute(analysis: Analysis) -> Sequence[Block]:
    result = _RESULTS.get(_page_on_show(analysis.project))
    return result.blocks(analysis) if result else ()


class DataTab(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.rows, self.blocks = RowsPage(workspace), BlockList(workspace)
        self.segments = {
            page: segment(text, partial(self._open, page), exclusive=True) for page, text in _TITLES.items()
        }
        self.prepare = menu_button("Prepare", menu := QMenu(self))
        menu.aboutToShow.connect(self._fill_menu)

        self.notice = ElidedLabel()
        see_all = button("See all notes", partial(self._open, reading.id), "link")
        self._notice_bar = holder(row(self.notice, STRETCH, see_all, margin=(2 * GAP, 4)), "bottom")
        self._area = scrolling(column(self.blocks, margin=(3 * GAP, GAP)))
        self._pages = QStackedWidget()
        self._pages.addWidget(self.rows)
        self._pages.addWidget(self._area)
        bar = row(*self.segments.values(), STRETCH, self.prepare, spacing=4, margin=(2 * GAP, GAP))
        self.setLayout(column(bar, self._pages, self._notice_bar, spacing=0))

        self.feed = Feed(
            self._area,
            workspace,
            _compute,
            self.blocks.show_blocks,
            lambda project: (project.data, project.steps, project.response, project.split, _page_on_show(project)),
            only_key=True,
        )
        self.feed.late_changed.connect(Veil(self._area).dim)
        self.feed.abandoned.connect(self.blocks.clear)
        workspace.changed.connect(self._follow)
        self._follow()

    def show_selection(self, selection: RowSelection) -> None:
        self.rows.show_selection(selection)
        self._open(ROWS)

    def _open(self, page: str) -> None:
        self._workspace.look(lambda project: project.showing(Tab.DATA, page))

    def _fill_menu(self) -> None:
        menu = self.prepare.menu()
        menu.clear()
        add_step_entries(menu, self._workspace, self.rows.column)

    def _follow(self) -> None:
        if not self._workspace.is_open:
            return
        project = self._workspace.project
        page, notes = _page_on_show(project), project.data.notes
        counts = {steps.id: len(project.steps), reading.id: len(notes)}
        for name, each in self.segments.items():
            each.setText(f"{_TITLES[name]} ({counts[name]:,})" if counts.get(name) else _TITLES[name])
        self.segments[reading.id].setVisible(bool(notes) or page == reading.id)
        self.segments[page].setChecked(True)
        self._pages.setCurrentWidget(self.rows if page == ROWS else self._area)
        # A warning has the bar of notes below, and needs no saying twice.
        notice = next((note.text for note in notes if note.level == "info"), "")
        self.notice.setText(notice)
        self._notice_bar.setVisible(bool(notice) and page == ROWS)
