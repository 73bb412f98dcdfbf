"""A layout that sets its items in a line and wraps them like words."""

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtWidgets import QLayout, QLayoutItem

from classifier_gui.theme import GAP


class Flow(QLayout):
    def __init__(self, across: int = 2 * GAP, down: int = GAP) -> None:
        super().__init__()
        self._items: list[QLayoutItem] = []
        self._sized: list[tuple[QLayoutItem, QSize]] | None = None  # Qt asks for places many times in one layout.
        self._across, self._down = across, down
        self.setContentsMargins(0, 0, 0, 0)

    def addItem(self, item: QLayoutItem) -> None:
        self._items.append(item)
        self.invalidate()

    def invalidate(self) -> None:
        self._sized = None
        super().invalidate()

    def count(self) -> int:
        return len(self._items)

    def itemAt(self, index: int) -> QLayoutItem | None:
        return self._items[index] if 0 <= index < len(self._items) else None

    def takeAt(self, index: int) -> QLayoutItem | None:
        self._sized = None
        return self._items.pop(index) if 0 <= index < len(self._items) else None

    def expandingDirections(self) -> Qt.Orientation:
        return Qt.Orientation(0)

    def hasHeightForWidth(self) -> bool:
        return True

    def heightForWidth(self, width: int) -> int:
        return max((place.bottom() + 1 for _, place in self._places(width)), default=0)

    def sizeHint(self) -> QSize:
        places = [place for _, place in self._places(1 << 20)]
        return QSize(max((p.right() + 1 for p in places), default=0), max((p.height() for p in places), default=0))

    def minimumSize(self) -> QSize:
        return QSize(0, self.sizeHint().height())

    def setGeometry(self, rect: QRect) -> None:
        super().setGeometry(rect)
        for item, place in self._places(rect.width()):
            item.setGeometry(place.translated(rect.topLeft()))

    def _places(self, width: int) -> list[tuple[QLayoutItem, QRect]]:
        if self._sized is None:
            self._sized = [(item, item.sizeHint()) for item in self._items if not item.isEmpty()]
        line_height = max((size.height() for _, size in self._sized), default=0)
        places, x, y = [], 0, 0
        for item, size in self._sized:
            if x and x + size.width() > width:
                x, y = 0, y + line_height + self._down
            place = QRect(x, y + (line_height - size.height()) // 2, min(size.width(), width), size.height())
            places.append((item, place))
            x += place.width() + self._across
        return places
