"""The data grid: a table view that costs the same whatever the number of rows and columns."""

from functools import cache

import numpy as np
from PySide6.QtCore import QModelIndex, QRect, QSize, Qt, Signal
from PySide6.QtGui import QFontMetrics, QIcon, QKeyEvent, QKeySequence, QPainter, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTableView, QWidget

from classifier_gui import theme
from classifier_gui.models.grid import MISSING, GridModel, GridRows
from classifier_gui.models.predictors import KIND_ICONS
from classifier_gui.models.table import Index
from classifier_gui.theme import GAP
from classifier_gui.widgets.basic import LEFT_LINE, RIGHT_LINE, styled
from core.arrays import Ints
from core.data.dataset import Kind

_ROW_HEIGHT = 24
_HEADER_HEIGHT = 30
_ICON = 14
_NARROWEST, _WIDEST = 72, 220
_ROWS_MEASURED = 30

_icon = cache(theme.icon)


def _draw_text(painter: QPainter, rect: QRect, text: str, right: bool, color: str) -> None:
    painter.setPen(theme.current().color(color))
    shown = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, rect.width())
    painter.drawText(rect, RIGHT_LINE if right else LEFT_LINE, shown)


# Both headers paint themselves. Qt's own painting asks whether a whole row or column is selected, cell by cell.
class _ColumnHeader(QHeaderView):
    def __init__(self, cells: GridModel) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self._cells = cells
        self.current = ""
        self.sorted_by: tuple[str, bool] | None = None  # A column, and whether it descends.
        self.setSectionsClickable(True)

    def sizeHint(self) -> QSize:
        return QSize(0, theme.current().px(_HEADER_HEIGHT))

    def paintSection(self, painter: QPainter, rect: QRect, section: int) -> None:
        look, column = theme.current(), self._cells.rows.data.columns[section]
        role = "accent" if column.name == self.current else "muted"
        painter.fillRect(rect, look.color("panel"))
        painter.fillRect(rect.left(), rect.bottom(), rect.width(), 1, look.color("outline"))
        painter.fillRect(rect.right(), rect.top() + GAP, 1, rect.height() - 2 * GAP, look.color("faint"))
        side, inside = look.px(_ICON), rect.adjusted(GAP, 0, -GAP, 0)

        def draw(icon: QIcon, left: int) -> None:
            icon.paint(painter, QRect(left, rect.top() + (rect.height() - side) // 2, side, side))

        painter.setFont(look.font("small", strong=True))
        arrow = self.sorted_by is not None and self.sorted_by[0] == column.name
        wanted = painter.fontMetrics().horizontalAdvance(column.name) + 2 + (side + 4) * (1 + arrow)
        if column.kind is Kind.NUMERIC:
            inside.setLeft(max(inside.left(), inside.right() - wanted))
        draw(_icon(KIND_ICONS[column.kind], role), inside.left())
        inside.adjust(side + 4, 0, 0, 0)
        if arrow:
            descending = self.sorted_by == (column.name, True)
            draw(_icon("arrow-down" if descending else "arrow-up", "accent"), inside.right() - side + 4)
            inside.adjust(0, 0, -side + 2, 0)
        _draw_text(painter, inside, column.name, False, "accent" if column.name == self.current else "ink")


class _RowHeader(QHeaderView):
    def __init__(self, cells: GridModel) -> None:
        super().__init__(Qt.Orientation.Vertical)
        self._cells = cells
        self.setSectionsClickable(True)
        self.setMinimumSectionSize(GAP)
        self.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)

    def sizeHint(self) -> QSize:
        rows = self._cells.rows
        largest = rows.data.rows if rows.source_rows is None or not rows.data.rows else int(rows.source_rows[-1]) + 1
        return QSize(QFontMetrics(theme.current().number_font("small")).horizontalAdvance(f"{largest:,}") + 20, 0)

    def paintSection(self, painter: QPainter, rect: QRect, section: int) -> None:
        look = theme.current()
        painter.fillRect(rect, look.color("panel"))
        painter.setFont(look.number_font("small"))
        _draw_text(painter, rect.adjusted(0, 0, -GAP, 0), f"{self._cells.rows.number(section):,}", True, "muted")


class _CellPainter(QStyledItemDelegate):
    """One call into Python for each cell, where Qt's own delegate makes seven."""

    def __init__(self, cells: GridModel) -> None:
        super().__init__(cells)
        self._cells = cells
        self.restyle()

    def restyle(self) -> None:
        look = theme.current()
        self._fonts = look.font(), look.number_font()
        self._selection, self._line = look.color("selection"), look.color("faint", 0.6)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        rect, rows, place = option.rect, self._cells.rows, index.column()
        numeric = rows.data.columns[place].kind is Kind.NUMERIC
        text = self._cells.text(rows.position(index.row()), place)
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(rect, self._selection)
        painter.fillRect(rect.left(), rect.bottom(), rect.width(), 1, self._line)
        painter.setFont(self._fonts[numeric])
        _draw_text(painter, rect.adjusted(GAP, 0, -GAP, 0), text or MISSING, numeric, "ink" if text else "disabled")


class DataGrid(QTableView):
    column_chosen = Signal(str)
    sort_requested = Signal(str)
    copy_requested = Signal()

    def __init__(self) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.setTabKeyNavigation(False)
        self.setCornerWidget(QWidget())  # Else the style draws a stray frame where the scroll bars meet.
        styled(self, "plain").setAccessibleName("Data")
        self.cells = GridModel()
        self.cells.setParent(self)
        self.header, self._painter = _ColumnHeader(self.cells), _CellPainter(self.cells)
        self._widths: dict[str, int] = {}
        self.setHorizontalHeader(self.header)
        self.setVerticalHeader(_RowHeader(self.cells))
        self.setModel(self.cells)
        self.setItemDelegate(self._painter)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerItem)
        self.header.sectionClicked.connect(self._click_header)
        self.header.sectionHandleDoubleClicked.connect(self._fit_column)
        self.header.sectionResized.connect(self._remember_width)
        self.horizontalScrollBar().valueChanged.connect(self._fit_columns_in_view)
        self.selectionModel().currentColumnChanged.connect(self._move_to_column)
        theme.themes.changed.connect(self._restyle)
        self._restyle()

    def show_rows(self, rows: GridRows) -> None:
        old, across = self.cells.rows, self.horizontalScrollBar().value()
        if rows.data is old.data and rows.positions is old.positions:
            return
        self.cells.show_rows(rows)
        if rows.data is not old.data:
            # A step may have changed what a column holds, so widths are measured afresh.
            self._widths = {}
            self.updateGeometries()
            self.horizontalScrollBar().setValue(across)
        self._fit_columns_in_view()

    def mark(self, current: str, sorted_by: tuple[str, bool] | None) -> None:
        self.header.current, self.header.sorted_by = current, sorted_by
        self.header.viewport().update()

    def reveal(self, name: str) -> None:
        """Scroll sideways until the column is in view."""
        place = self.cells.rows.data.names.index(name)
        self._fit_columns_up_to(place)
        left, bar = self.header.sectionPosition(place), self.horizontalScrollBar()
        bar.setValue(min(left, max(bar.value(), left + self.columnWidth(place) - self.viewport().width())))

    def scrollTo(self, index: Index, hint: QTableView.ScrollHint = QTableView.ScrollHint.EnsureVisible) -> None:
        self._fit_columns_up_to(index.column())
        super().scrollTo(index, hint)

    def name_at(self, x: int) -> str:
        place = self.header.logicalIndexAt(x)
        return self.cells.rows.data.names[place] if place >= 0 else ""

    def selected(self) -> tuple[Ints, Ints]:
        """The rows on show, and the columns, that hold a selected cell."""
        rows, columns = np.zeros(self.cells.rowCount(), bool), np.zeros(self.cells.columnCount(), bool)
        selection = self.selectionModel().selection()
        for area in map(selection.at, range(selection.count())):
            rows[area.top() : area.bottom() + 1] = columns[area.left() : area.right() + 1] = True
        return np.flatnonzero(rows), np.flatnonzero(columns)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy_requested.emit()
        else:
            super().keyPressEvent(event)

    def keyboardSearch(self, search: str) -> None:
        """Qt would read every cell of the column, one by one, to find the letter typed."""

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_columns_in_view()

    def _click_header(self, place: int) -> None:
        self.sort_requested.emit(self.cells.rows.data.names[place])

    def _move_to_column(self, current: QModelIndex) -> None:
        if current.isValid():
            self.column_chosen.emit(self.cells.rows.data.columns[current.column()].name)

    def _remember_width(self, place: int, _old: int, width: int) -> None:
        self._widths[self.cells.rows.data.columns[place].name] = width

    def _restyle(self) -> None:
        self._painter.restyle()
        self._widths = {}
        self.verticalHeader().setDefaultSectionSize(theme.current().px(_ROW_HEIGHT))
        self._fit_columns_in_view()

    def _fit_columns_in_view(self) -> None:
        columns, place = self.cells.rows.data.columns, max(0, self.columnAt(0))
        while place < len(columns) and self.columnViewportPosition(place) < self.viewport().width():
            self._size_column(place)
            place += 1

    def _fit_columns_up_to(self, place: int) -> None:
        """Size the columns that a jump will bring into view. Doing so afterwards would push its target out again."""
        room = self.viewport().width()
        while place >= 0 and room > 0:
            self._size_column(place)
            room -= self.columnWidth(place)
            place -= 1
        self.updateGeometries()

    def _size_column(self, place: int) -> None:
        if (width := self._widths.get(self.cells.rows.data.columns[place].name)) is None:
            self._fit_column(place)
        else:
            self.setColumnWidth(place, width)

    def _fit_column(self, place: int) -> None:
        look, data = theme.current(), self.cells.rows.data
        column, digits = data.columns[place], QFontMetrics(look.number_font())
        positions = [*range(0, data.rows, max(1, data.rows // _ROWS_MEASURED))]
        if column.kind is Kind.NUMERIC:
            sample = np.nan_to_num(column.values[:: (stride := max(1, data.rows // 10_000))])
            positions += [stride * int(sample.argmin()), stride * int(sample.argmax())] if data.rows else []
        cells = max((digits.horizontalAdvance(self.cells.text(at, place)) for at in positions), default=0)
        name = QFontMetrics(look.font("small", strong=True)).horizontalAdvance(column.name) + 2 * look.px(_ICON)
        self._widths[column.name] = width = min(
            look.px(_WIDEST), max(look.px(_NARROWEST), max(cells, name) + 2 * GAP + 6)
        )
        self.setColumnWidth(place, width)
