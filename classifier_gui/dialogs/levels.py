"""A list of a column's levels to tick."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem, QVBoxLayout, QWidget

from core.data.dataset import label_key

_MOST_WITHOUT_SEARCH = 8
_MOST_LISTED = 2_000


class LevelPicker(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._levels: Sequence[str] = ()
        self._ticked: set[str] = set()
        self.search = QLineEdit(placeholderText="Search the levels", clearButtonEnabled=True)
        self.list = QListWidget()
        self.list.setUniformItemSizes(True)
        self.list.setAccessibleName("Levels")
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.search)
        layout.addWidget(self.list)
        self.search.textChanged.connect(self._fill)
        self.list.itemChanged.connect(self._tick)

    def offer(self, levels: Sequence[str], ticked: Sequence[str] = ()) -> None:
        keys = {label_key(level) for level in ticked}
        self._levels, self._ticked = levels, {level for level in levels if keys and label_key(level) in keys}
        self.search.clear()
        self.search.setVisible(len(levels) > _MOST_WITHOUT_SEARCH)
        self._fill()

    def ticked(self) -> tuple[str, ...]:
        return tuple(level for level in self._levels if level in self._ticked)

    def _fill(self) -> None:
        wanted = self.search.text().casefold()
        found = [level for level in self._levels if wanted in level.casefold()]
        self.list.clear()
        for level in found[:_MOST_LISTED]:
            item = QListWidgetItem(level)
            item.setCheckState(Qt.CheckState.Checked if level in self._ticked else Qt.CheckState.Unchecked)
            self.list.addItem(item)
        if len(found) > _MOST_LISTED:
            rest = QListWidgetItem(f"Search to find {len(found) - _MOST_LISTED:,} more")
            rest.setFlags(Qt.ItemFlag.NoItemFlags)
            self.list.addItem(rest)

    def _tick(self, item: QListWidgetItem) -> None:
        if item.checkState() == Qt.CheckState.Checked:
            self._ticked.add(item.text())
        else:
            self._ticked.discard(item.text())
        self.changed.emit()
