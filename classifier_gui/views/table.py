"""Shows a result's Table, as tall as its rows and with columns sized to their contents."""

from PySide6.QtCore import QModelIndex, QRect, Qt
from PySide6.QtGui import QFocusEvent, QFontMetrics, QKeyEvent, QKeySequence, QPainter, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QTableView

from classifier_gui import theme
from classifier_gui.models.table import (
    DOT_ROOM,
    PADDING,
    ROWS_SAMPLED,
    CellDelegate,
    TableModel,
    cell_lines,
    cell_words,
    paint_cell,
)
from classifier_gui.theme import SCROLL_BAR_WIDTH
from classifier_gui.widgets.basic import ENTER_KEYS, styled
from classifier_gui.workspace import Workspace
from core.blocks import Cell, Table, as_cell

ROW_HEIGHT = 26
MOST_LINES = 6
MOST_ROWS_SHOWN = 16
MOST_ROWS_TO_SELECT = 11  # Leaves room below for what is said about the selected one.
MOST_EXTRA_WIDTH = 120  # For each column. Wider than this, the eye loses the row.


class _Header(QHeaderView):
    def __init__(self, model: TableModel) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self._model = model
        self.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.setMinimumSectionSize(8)

    def paintSection(self, painter: QPainter, rect: QRect, section: int) -> None:
        if section < len(self._model.numeric):
            painter.fillRect(rect.left(), rect.bottom(), rect.width(), 1, theme.current().color("outline"))
            header = as_cell(self._model.table.headers[section])
            paint_cell(
                painter,
                rect.adjusted(self._model.indent(section), 0, 0, 0),
                header,
                self._model.numeric[section],
                "muted",
                "small",
            )


class TableView(QTableView):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        styled(self, "plain")
        self._workspace = workspace
        self.cells = TableModel(self)
        self._header = _Header(self.cells)
        self._fitted: object = None
        self.setModel(self.cells)
        self.setItemDelegate(CellDelegate(self.cells))
        self.setHorizontalHeader(self._header)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(8)
        self.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setTabKeyNavigation(False)
        self.setMouseTracking(True)
        self.clicked.connect(self._activate)
        self.entered.connect(self._point_at)
        theme.themes.changed.connect(self._fit)

    def show_table(self, table: Table) -> None:
        old = self.cells.table
        self.cells.set_table(table)
        self.setAccessibleName(table.title or "Table")
        if (old.headers, old.rows, old.selected) != (table.headers, table.rows, table.selected):
            self._fit()
            self.viewport().update()
        if table.selected not in (None, old.selected) and old.headers == table.headers:
            self.scrollTo(self.cells.index(table.selected or 0, 0))
        if old.headers != table.headers:
            self._header.viewport().update()

    def _activate(self, index: QModelIndex) -> None:
        if not index.isValid():
            return
        table = self.cells.table
        if action := self.cells.cell(index).action:
            self._workspace.perform(action)
        elif table.select:
            self._workspace.edit(table.select(index.row()), "Select")

    def _point_at(self, index: QModelIndex) -> None:
        active = self.cells.table.select or self.cells.cell(index).action
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor if active else Qt.CursorShape.ArrowCursor)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self._workspace.request("copy-block", self.cells.table)
        elif event.key() in (*ENTER_KEYS, Qt.Key.Key_Space):
            self._activate(self.currentIndex())
        else:
            super().keyPressEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self.viewport().update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def _fit(self) -> None:
        look, table = theme.current(), self.cells.table
        columns = [self.cells.sample(j) for j in range(len(table.headers))]
        headers = [as_cell(header) for header in table.headers]
        longest = [max(cells, key=lambda cell: len(cell.text), default=Cell("")) for cells in columns]
        state = (look, self.width(), headers, len(table.rows), [len(cell.text) for cell in longest])
        if state == self._fitted:
            return
        self._fitted = state
        most = MOST_ROWS_TO_SELECT if table.select else MOST_ROWS_SHOWN
        scrolls = len(table.rows) > most
        room = self.width() - (SCROLL_BAR_WIDTH if scrolls else 0)
        indents = [self.cells.indent(index) for index in range(len(headers))]
        room -= sum(indents)
        widths = self._column_widths(headers, columns, room)
        for index, width in enumerate(widths):
            self.setColumnWidth(index, width + indents[index])
        self.verticalHeader().setDefaultSectionSize(look.px(ROW_HEIGHT))
        for index, row in enumerate(table.rows[:ROWS_SAMPLED]):
            self.setRowHeight(index, _height(list(map(as_cell, row)), widths, "body"))
        self._header.setFixedHeight(_height(headers, widths, "small") if any(h.text for h in headers) else 0)
        on, off = Qt.ScrollBarPolicy.ScrollBarAlwaysOn, Qt.ScrollBarPolicy.ScrollBarAlwaysOff
        self.setVerticalScrollBarPolicy(on if scrolls else off)
        self.setHorizontalScrollBarPolicy(on if sum(widths) > room else off)
        body = sum(self.rowHeight(index) for index in range(min(len(table.rows), most)))
        if scrolls:
            body = min(body, round((most + 0.5) * look.px(ROW_HEIGHT)))
        self.setFixedHeight(self._header.maximumHeight() + body + (SCROLL_BAR_WIDTH if sum(widths) > room else 0))

    def _column_widths(self, headers: list[Cell], columns: list[list[Cell]], room: int) -> list[int]:
        """What each column wants if there is room. If not, headers wrap and text gives way, but never numbers."""
        look = theme.current()
        wanted, least, squeezed = [], [], []
        for header, cells, numeric in zip(headers, columns, self.cells.numeric, strict=True):
            body = max((_width(cell, cell.text, "body") for cell in cells), default=0)
            words = max((_width(header, word.rstrip(), "small") for word in cell_words(header)), default=0)
            wanted.append(max(body, _width(header, header.text, "small")))
            least.append(max(body if numeric else min(body, look.px(max(72, room / 6))), min(words, look.px(110))))
            squeezed.append(max(body if numeric else 0, int(0.85 * least[-1]), min(least[-1], look.px(48))))
        if not self.cells.table.wraps and room < sum(wanted):
            return wanted
        if sum(squeezed) <= room < sum(least):
            wanted, least = least, squeezed  # Cutting a few letters beats a scroll bar.
        elif room < sum(squeezed):  # It scrolls in any case, so text may as well be readable.
            sizes = zip(least, wanted, self.cells.numeric, strict=True)
            return [low if numeric else max(low, min(high, look.px(140))) for low, high, numeric in sizes]
        if sum(wanted) <= room:
            return [width + min(MOST_EXTRA_WIDTH, (room - sum(wanted)) // len(wanted)) for width in wanted]
        # Names that are only cut short give way to text that would wrap.
        modest = [
            low if cells and cells[0].one_line else high
            for low, high, cells in zip(least, wanted, columns, strict=True)
        ]
        wanted = modest if sum(modest) > room else wanted
        share = max(0, room - sum(least)) / max(1, sum(wanted) - sum(least))
        return [low + int((high - low) * share) for low, high in zip(least, wanted, strict=True)]


def _metrics(cell: Cell, size: str) -> QFontMetrics:
    look = theme.current()
    return QFontMetrics(look.number_font(size, cell.strong) if cell.value is not None else look.font(size, cell.strong))


def _margins(cell: Cell) -> int:
    return 2 * PADDING + (theme.current().px(DOT_ROOM) if cell.color else 0)


def _width(cell: Cell, text: str, size: str) -> int:
    return _metrics(cell, size).horizontalAdvance(text) + _margins(cell) + 1


def _height(cells: list[Cell], widths: list[int], size: str) -> int:
    height = theme.current().px(ROW_HEIGHT)
    for cell, width in zip(cells, widths, strict=True):
        if _width(cell, cell.text, size) > width + 1:
            metrics = _metrics(cell, size)
            lines = cell_lines(cell, metrics, width - _margins(cell), MOST_LINES)
            height = max(height, len(lines) * metrics.lineSpacing() + 8)
    return height
