"""Rows, columns and scrolling pages on the house grid, and the safe ways to take widgets out of them."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtWidgets import QBoxLayout, QHBoxLayout, QLayout, QScrollArea, QVBoxLayout, QWidget

from classifier_gui import theme
from classifier_gui.theme import GAP, SCROLL_BAR_WIDTH
from classifier_gui.widgets.basic import styled

L = TypeVar("L", bound=QBoxLayout)
STRETCH = None  # Among the items of a row or column, takes up the room that is left.
Item = QWidget | QLayout | None


def row(*items: Item, spacing: int = GAP, margin: int | tuple[int, int] = 0) -> QHBoxLayout:
    return _fill(QHBoxLayout(), items, spacing, margin)


def column(*items: Item, spacing: int = GAP, margin: int | tuple[int, int] = 0) -> QVBoxLayout:
    return _fill(QVBoxLayout(), items, spacing, margin)


def _fill(layout: L, items: Sequence[Item], spacing: int, margin: int | tuple[int, int]) -> L:
    across, down = (margin, margin) if isinstance(margin, int) else margin
    layout.setContentsMargins(across, down, across, down)
    layout.setSpacing(spacing)
    for item in items:
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, QLayout):
            layout.addLayout(item)
        else:
            layout.addWidget(item)
    return layout


def holder(layout: QLayout, role: str = "content") -> QWidget:
    widget = styled(QWidget(), role)
    widget.setLayout(layout)
    return widget


def scrolling(layout: QLayout) -> QScrollArea:
    """The scroll bar's room is always kept. If it came and went, content that follows its width could chase it."""
    area = QScrollArea(widgetResizable=True)
    area.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
    bar, margins = area.verticalScrollBar(), layout.contentsMargins()
    bar.rangeChanged.connect(lambda _, end: bar.setEnabled(end > 0))
    bar.setEnabled(False)
    margins.setRight(max(0, margins.right() - SCROLL_BAR_WIDTH))
    layout.setContentsMargins(margins)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(holder(layout))
    return area


def reveal(area: QScrollArea, widget: QWidget) -> None:
    """Scroll to a widget, once the layout has made room for it."""
    QTimer.singleShot(30, widget, lambda: area.ensureWidgetVisible(widget, 0, GAP))


def discard(widget: QWidget) -> None:
    """It leaves its layout first. Otherwise PySide goes on knowing the item that Qt frees, at a stale address."""
    if (parent := widget.parentWidget()) and (outer := parent.layout()):
        for layout in (outer, *outer.findChildren(QLayout)):
            layout.removeWidget(widget)
    widget.hide()
    widget.deleteLater()


def empty(layout: QLayout) -> None:
    """Take everything out, and leave the widgets alive to be put back."""
    while item := layout.itemAt(0):
        if widget := item.widget():
            # After takeAt the old item would linger, and hear of the widget's changes of height in place of the new.
            layout.removeWidget(widget)
        else:
            layout.takeAt(0)


def clear(layout: QLayout) -> None:
    for widget in list(widgets_in(layout)):
        discard(widget)


def widgets_in(layout: QLayout) -> Iterator[QWidget]:
    for item in filter(None, map(layout.itemAt, range(layout.count()))):
        if widget := item.widget():
            yield widget
        elif inner := item.layout():
            yield from widgets_in(inner)


class ScaledWidth(QObject):
    """Fixes its parent's width, and enlarges it with the type."""

    def __init__(self, parent: QWidget, width: int) -> None:
        super().__init__(parent)
        self._widget, self._width = parent, width
        theme.themes.changed.connect(self._fit)
        self._fit()

    def _fit(self) -> None:
        self._widget.setFixedWidth(theme.current().px(self._width))
