"""A result's Table as a Qt model, and the delegate that paints its cells."""

import re
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, QRect, QRectF, Qt
from PySide6.QtGui import QFontMetrics, QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from classifier_gui import theme
from classifier_gui.widgets.basic import tooltip
from classifier_gui.wrapping import wrap
from core.blocks import Cell, Table, as_cell

Index = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()
Role = Qt.ItemDataRole
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
PADDING = 6
DOT_ROOM = 14
INDENT = 20
ROWS_SAMPLED = 200


class TableModel(QAbstractTableModel):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.table = Table("", (), ())
        self.numeric: list[bool] = []

    def set_table(self, table: Table) -> None:
        reshaped = (len(table.rows), len(table.headers)) != (self.rowCount(), self.columnCount())
        if reshaped:
            self.beginResetModel()
        self.table = table
        self.numeric = [any(cell.value is not None for cell in self.sample(j)) for j in range(len(table.headers))]
        if reshaped:
            self.endResetModel()

    def sample(self, column: int) -> list[Cell]:
        return [as_cell(row[column]) for row in self.table.rows[:ROWS_SAMPLED]]

    def indent(self, column: int) -> int:
        """Text that follows numbers is set in, or the two would read as one."""
        return INDENT if column and self.numeric[column - 1] and not self.numeric[column] else 0

    def cell(self, index: Index) -> Cell:
        return as_cell(self.table.rows[index.row()][index.column()])

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.table.rows)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.table.headers)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role == Role.DisplayRole:
            return self.cell(index).text
        if role == Role.ToolTipRole:
            cell = self.cell(index)
            return tooltip(cell.tip or (cell.action.label if cell.action else cell.text if len(cell.text) > 16 else ""))
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Vertical or section >= len(self.table.headers):
            return None
        header = as_cell(self.table.headers[section])
        return header.text if role == Role.DisplayRole else tooltip(header.tip) if role == Role.ToolTipRole else None


def cell_words(cell: Cell) -> list[str]:
    """The pieces that stay on one line, each with the space after it. A term may break before its level."""
    return [cell.text] if cell.one_line else re.split(r"(?<= )|(?=\[)", cell.text)


def cell_lines(cell: Cell, metrics: QFontMetrics, width: int, most: int) -> list[str]:
    lines = wrap(cell_words(cell), metrics, width + 1, most)
    return [metrics.elidedText(line, Qt.TextElideMode.ElideRight, width + 1) for line in lines]


def paint_cell(painter: QPainter, rect: QRect, cell: Cell, numeric: bool, color: str, size: str = "body") -> None:
    """Text that does not fit wraps if the row has the height, and is cut short if not."""
    look = theme.current()
    painter.setFont(look.number_font(size, cell.strong) if cell.value is not None else look.font(size, cell.strong))
    metrics, dot_room = painter.fontMetrics(), look.px(DOT_ROOM) if cell.color else 0
    area = rect.adjusted(PADDING + dot_room, 0, -PADDING, 0)
    text, flags = cell.text, int(RIGHT if numeric else LEFT)
    width = metrics.horizontalAdvance(text)
    if width > area.width():
        lines = cell_lines(cell, metrics, area.width(), max(1, rect.height() // metrics.lineSpacing()))
        text, width = "\n".join(lines), max(map(metrics.horizontalAdvance, lines))
    else:
        flags |= Qt.TextFlag.TextSingleLine
    painter.setPen(look.color(color))
    painter.drawText(area, flags, text)
    if cell.color:
        left = (max(area.left(), area.right() - width) if numeric else area.left()) - dot_room
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(look.color(cell.color))
        painter.drawEllipse(QRectF(left, rect.center().y() + 1 - look.px(4), look.px(8), look.px(8)))


class CellDelegate(QStyledItemDelegate):
    """Paints straight from the Cell: Qt's own delegate would call back into Python seven times for each."""

    def __init__(self, model: TableModel) -> None:
        super().__init__(model)
        self._model = model

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        look, cell, rect, state = theme.current(), self._model.cell(index), option.rect, option.state
        painter.save()
        if state & QStyle.StateFlag.State_Selected or index.row() == self._model.table.selected:
            painter.fillRect(rect, look.color("selection"))
        if cell.shade:
            painter.fillRect(rect, look.color(cell.shade, 0.16))
        painter.fillRect(rect.left(), rect.bottom(), rect.width(), 1, look.color("faint"))
        if state & QStyle.StateFlag.State_HasFocus or (cell.action and state & QStyle.StateFlag.State_MouseOver):
            painter.setPen(look.color("accent", 0.6))
            painter.drawRect(rect.adjusted(0, 0, -1, -1))
        inset = rect.adjusted(self._model.indent(index.column()), 0, 0, 0)
        paint_cell(painter, inset, cell, self._model.numeric[index.column()], "ink")
        painter.restore()
