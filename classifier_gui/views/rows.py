"""The Data tab's page of rows: the grid, and a summary of the column that the user is on."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMenu, QWidget

from classifier_gui.dialogs.steps import FORM_GROUPS
from classifier_gui.feed import Feed, model_inputs
from classifier_gui.models.grid import GridRows
from classifier_gui.theme import GAP
from classifier_gui.views.column_summary import ColumnSummary
from classifier_gui.views.grid import DataGrid
from classifier_gui.widgets.basic import ElidedLabel
from classifier_gui.widgets.buttons import button
from classifier_gui.widgets.layouts import STRETCH, ScaledWidth, column, holder, row, scrolling
from classifier_gui.widgets.veil import Veil
from classifier_gui.workspace import Workspace
from core import wording
from core.analysis import Analysis
from core.arrays import Ints
from core.data.dataset import Column, Dataset
from core.data.preparation import Step
from core.data.sorting import sort_order
from core.data.summary import Summary, summarise
from core.export.cells import tab_separated
from core.notes import Refusal
from core.project import Project
from core.results.rows import RowSelection

MOST_CELLS_COPIED = 20_000_000
_PANEL_WIDTH = 208


@dataclass(frozen=True)
class _Wanted:
    """What the user asked to see. Its methods run on the worker."""

    selection: RowSelection | None = None
    sorted_by: tuple[str, bool] | None = None  # A column, and whether it descends.
    column: str = ""

    def rows(self, analysis: Analysis) -> tuple[GridRows, tuple[Step, ...]]:
        data, positions = self._find(analysis)
        if self.sorted_by and self.sorted_by[0] in data:
            by, descending = data[self.sorted_by[0]], self.sorted_by[1]
            if positions is None:
                positions = analysis.cached("data", ("order", self.sorted_by), lambda: sort_order(by, descending))
            else:
                positions = positions[sort_order(by.take(positions), descending)]
        source_rows = analysis.source_rows if data is analysis.data else analysis.judged_source_rows
        return GridRows(data, positions, source_rows), analysis.project.steps

    def summary(self, analysis: Analysis) -> Summary:
        data, positions = self._find(analysis)
        chosen = data[self.column] if self.column in data else data.columns[0]
        if positions is not None:
            return summarise(chosen.take(positions))
        return analysis.cached("data", ("summary", chosen.name), lambda: summarise(chosen))

    def _find(self, analysis: Analysis) -> tuple[Dataset, Ints | None]:
        if self.selection is None:
            return analysis.data, None
        return analysis.judged_data if self.selection.judged else analysis.data, self.selection.find(analysis)


def add_step_entries(menu: QMenu, workspace: Workspace, name: str, only_for: Column | None = None) -> None:
    """Entries that open each step's dialog on the named column."""
    for group in FORM_GROUPS:
        menu.addSeparator()
        for form in group:
            if only_for is None or form.suits(only_for):
                menu.addAction(f"{form.title}…", partial(workspace.request, form.command, name))


class RowsPage(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._wanted = workspace, _Wanted()
        self._steps: tuple[Step, ...] | None = None
        self.grid, self.panel = DataGrid(), ColumnSummary()
        self.heading = ElidedLabel(role="strong")
        self.back = button("Show all rows", lambda: self.show_selection(None))
        self._banner = holder(row(self.heading, STRETCH, self.back, margin=(2 * GAP, 4)), "top")
        self._banner.hide()
        side = holder(row(scrolling(column(self.panel, margin=12)), margin=0), "panel")
        ScaledWidth(side, _PANEL_WIDTH)
        self.setLayout(column(self._banner, row(self.grid, side, spacing=0), spacing=0))

        self.feed = Feed(self, workspace, self._wanted.rows, self._show, self._key, refused=self._show_refusal)
        self.summary_feed = Feed(
            self, workspace, self._wanted.summary, self.panel.show_summary, self._key, refused=self._show_no_summary
        )
        self.feed.late_changed.connect(Veil(self.grid).dim)
        self.summary_feed.late_changed.connect(Veil(side).dim)
        self.feed.abandoned.connect(self._let_go)
        workspace.opened.connect(self._start_afresh)
        self.grid.column_chosen.connect(self.choose_column)
        self.grid.sort_requested.connect(self._cycle_sort)
        self.grid.copy_requested.connect(self.copy)
        for widget, opener in ((self.grid.header, self._open_header_menu), (self.grid, self._open_cell_menu)):
            widget.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
            widget.customContextMenuRequested.connect(opener)

    @property
    def column(self) -> str:
        """The column that the user is on."""
        return self._wanted.column

    def show_selection(self, selection: RowSelection | None) -> None:
        self._want(replace(self._wanted, selection=selection))

    def choose_column(self, name: str) -> None:
        self._want(replace(self._wanted, column=name))

    def copy(self) -> None:
        """Whole columns are copied with their names."""
        shown, (rows, places) = self.grid.cells.rows, self.grid.selected()
        if not rows.size:
            return

        def text() -> str:
            if (cells := rows.size * places.size) > MOST_CELLS_COPIED:
                raise Refusal(f"That is {cells:,} cells, and at most {MOST_CELLS_COPIED:,} can be copied at once.")
            data = shown.data.select(map(shown.data.names.__getitem__, places))
            picked = data.take(rows if shown.positions is None else shown.positions[rows])
            return tab_separated(picked, with_names=rows.size == len(shown))

        self._workspace.jobs.submit("copy cells", text, QGuiApplication.clipboard().setText, label="Copying")

    def _key(self, project: Project) -> Hashable:
        if self._wanted.selection:
            return model_inputs(project)
        return project.data, project.steps, project.response, project.split

    def _want(self, wanted: _Wanted) -> None:
        old, self._wanted = self._wanted, wanted
        self.feed.compute, self.summary_feed.compute = wanted.rows, wanted.summary
        self.grid.mark(wanted.column, wanted.sorted_by)
        if (old.selection, old.sorted_by) != (wanted.selection, wanted.sorted_by):
            self.feed.refresh()
        if (old.selection, old.column) != (wanted.selection, wanted.column):
            self.summary_feed.refresh()

    def _start_afresh(self) -> None:
        self._steps = None
        self._want(_Wanted())

    def _let_go(self) -> None:
        self.grid.show_rows(GridRows(Dataset("", ())))
        self.panel.show_summary(None)

    def _show(self, found: tuple[GridRows, tuple[Step, ...]]) -> None:
        (rows, steps), selection = found, self._wanted.selection
        self.grid.show_rows(rows)
        self._banner.setVisible(selection is not None)
        if selection is not None:
            self.heading.setText(f"{wording.plural(len(rows), 'row')} {selection.label}")
        added = steps[-1].outputs() if steps and steps[:-1] == self._steps else ()
        self._steps = steps
        if added and added[0] in rows.data:
            self.choose_column(added[0])
            self.grid.reveal(added[0])
        elif self.column not in rows.data:
            self.choose_column(rows.data.columns[0].name)

    def _show_refusal(self, refusal: Refusal) -> None:
        self._let_go()
        self.heading.setText(str(refusal))
        self._banner.show()

    def _show_no_summary(self, _: Refusal) -> None:
        self.panel.show_summary(None)

    def _sort(self, sorted_by: tuple[str, bool] | None) -> None:
        self._want(replace(self._wanted, sorted_by=sorted_by))

    def _cycle_sort(self, name: str) -> None:
        after = {(name, False): (name, True), (name, True): None}
        self.choose_column(name)
        self._sort(after.get(self._wanted.sorted_by or ("", False), (name, False)))

    def _open_header_menu(self, position: QPoint) -> None:
        self._open_menu(self.grid.name_at(position.x()), self.grid.header.mapToGlobal(position), on_cells=False)

    def _open_cell_menu(self, position: QPoint) -> None:
        self._open_menu(self.grid.name_at(position.x()), self.grid.viewport().mapToGlobal(position), on_cells=True)

    def _open_menu(self, name: str, where: QPoint, on_cells: bool) -> None:
        if not name:
            return
        self.choose_column(name)
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if on_cells:
            menu.addAction("Copy", self.copy)
            menu.addSeparator()
        menu.addAction("Sort ascending", partial(self._sort, (name, False)))
        menu.addAction("Sort descending", partial(self._sort, (name, True)))
        if self._wanted.sorted_by:
            menu.addAction("Show in the file's order", partial(self._sort, None))
        add_step_entries(menu, self._workspace, name, self.grid.cells.rows.data[name])
        menu.popup(where)
