"""A list of labels that the user puts in order."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QListWidget


class OrderList(QListWidget):
    reordered = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setUniformItemSizes(True)
        self.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        self.model().rowsMoved.connect(self.reordered)

    def offer(self, labels: Sequence[str]) -> None:
        self.clear()
        self.addItems(labels)
        self.setCurrentRow(0)

    def labels(self) -> tuple[str, ...]:
        return tuple(self.item(row).text() for row in range(self.count()))

    def move_current(self, places: int) -> None:
        row = self.currentRow()
        if row >= 0 and 0 <= row + places < self.count():
            self.insertItem(row + places, self.takeItem(row))
            self.setCurrentRow(row + places)
            self.reordered.emit()
