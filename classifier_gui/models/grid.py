"""The cells of a table for the data grid. Nothing is done for a cell until it is on screen."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, Qt

from classifier_gui.models.table import ROOT, Index
from classifier_gui.widgets.basic import tooltip
from core import wording
from core.arrays import Ints
from core.data.dataset import Column, Dataset, Kind

MISSING = "missing"
_DIGITS = 6
_SAMPLED_CELLS = 500
_LONGEST_TEXT = 300
_TEXT, _TIP = Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.ToolTipRole
_FLAGS = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable


@dataclass(frozen=True, eq=False)
class GridRows:
    data: Dataset
    positions: Ints | None = None  # The rows of `data` on show, in order; or all, as they come.
    source_rows: Ints | None = None  # Where each row of `data` is in its file, if some were filtered out.

    def __len__(self) -> int:
        return self.data.rows if self.positions is None else len(self.positions)

    def position(self, row: int) -> int:
        return row if self.positions is None else int(self.positions[row])

    def number(self, row: int) -> int:
        position = self.position(row)
        return 1 + (position if self.source_rows is None else int(self.source_rows[position]))


def number_format(column: Column) -> Callable[[float], str]:
    """One number of decimals for the whole column, the fewest that show a sample of it to six figures."""
    sample = column.values[:: max(1, len(column) // _SAMPLED_CELLS)]
    sample = np.abs(sample[~np.isnan(sample) & (sample != 0)])
    typical = float(np.quantile(sample, 0.5, method="lower")) if sample.size else 1.0
    if not 1e-5 <= typical < 1e15:
        return lambda value: f"{value + 0.0:.{_DIGITS - 1}e}"
    spread = float(np.ptp(sample)) if sample.size else 0.0
    most = min(12, max(2, _DIGITS - 1 - math.floor(math.log10(min(typical, 100 * spread or typical)))))
    sample = sample[sample < 1e15]
    decimals = next((n for n in range(most) if (sample.round(n) == sample).all()), most)
    grouping = "," if decimals or sample.max(initial=0) >= 10_000 else ""  # A year gets no comma.

    def text(value: float) -> str:
        rounded = round(value, decimals)
        # A cell unlike the sample is shown in its own way rather than as something that it is not.
        if abs(value) >= 1e15 or (rounded != value and (decimals < most or rounded == 0)):
            return f"{value:.{_DIGITS}g}" if abs(value) < 1 else wording.exact(value)
        return f"{value:z{grouping}.{decimals}f}"

    return text


class GridModel(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.rows = GridRows(Dataset("", ()))
        self._formats: dict[int, Callable[[float], str]] = {}

    def show_rows(self, rows: GridRows) -> None:
        self.beginResetModel()
        if rows.data is not self.rows.data:
            self._formats = {}
        self.rows = rows
        self.endResetModel()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows.data.columns)

    def flags(self, index: Index) -> Qt.ItemFlag:
        return _FLAGS

    def text(self, position: int, place: int) -> str:
        """The cell of `data` at that position in the column at that place, or nothing if it is missing."""
        column = self.rows.data.columns[place]
        if column.kind is not Kind.NUMERIC:
            return column.text(position)[:_LONGEST_TEXT]
        if place not in self._formats:
            self._formats[place] = number_format(column)
        value = float(column.values[position])
        return "" if math.isnan(value) else self._formats[place](value)

    def data(self, index: Index, role: int = _TEXT) -> Any:
        if role not in (_TEXT, _TIP):
            return None
        position = self.rows.position(index.row())
        if role == _TEXT:
            return self.text(position, index.column()) or MISSING
        return tooltip(self.rows.data.columns[index.column()].text(position)[: 10 * _LONGEST_TEXT])

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _TEXT) -> Any:
        if role not in (_TEXT, _TIP):
            return None
        if orientation == Qt.Orientation.Vertical:
            return f"{self.rows.number(section):,}" if role == _TEXT and 0 <= section < len(self.rows) else None
        if not 0 <= section < self.columnCount():
            return None
        column = self.rows.data.columns[section]
        tip = f"{column.name}: {column.kind}. Click to sort, or right-click to prepare it."
        return column.name if role == _TEXT else tooltip(tip)
