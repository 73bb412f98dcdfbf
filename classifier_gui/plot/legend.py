"""The legend of a plot."""

from collections.abc import Sequence
from typing import Any

import pyqtgraph as pg
from pyqtgraph.graphicsItems.ScatterPlotItem import drawSymbol
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QFontMetrics, QPainter, QPen

from classifier_gui.plot.layers import SYMBOLS, brush, pen
from classifier_gui.plot.names import KEEP_ENDS
from classifier_gui.theme import LIGHT, Theme
from core.figures import Handle, Layer, Line, Points, Rule


def _without_repeated_name(labelled: dict[str, Layer]) -> list[tuple[str, Layer | None]]:
    """`region = North` and `region = South` become `region:`, `North` and `South`."""
    name = next(iter(labelled), "").partition(" = ")[0]
    if len(labelled) < 3 or not all(text.startswith(f"{name} = ") for text in labelled):
        return list(labelled.items())
    return [(f"{name}:", None), *((text.removeprefix(f"{name} = "), layer) for text, layer in labelled.items())]


class Legend(pg.GraphicsWidget):  # type: ignore[misc]
    """Lines of entries above the plot, so that it never covers data."""

    MOST_LINES = 8

    def __init__(self) -> None:
        super().__init__()
        self._entries: list[tuple[QPointF, Layer | None, str]] = []
        self._theme = LIGHT
        self.setZValue(-2000)  # Before the data, whose clipping an SVG would keep for whatever follows it.

    def describe(self, layers: Sequence[Layer], theme: Theme, width: float) -> None:
        self._theme, self._entries = theme, []
        metrics = QFontMetrics(theme.font("small"))
        line, x, y = metrics.height() + theme.px(4), 0.0, 0.0
        labelled = _without_repeated_name({" ".join(layer.label.split()): layer for layer in layers if layer.label})
        for index, (text, layer) in enumerate(labelled):
            sample, left = theme.px(22) if layer else 0, len(labelled) - index
            text = metrics.elidedText(text, KEEP_ENDS, int(min(theme.px(340), max(60, width - 30))))
            length = sample + metrics.horizontalAdvance(text)
            if x and x + length > width:
                x, y = 0, y + line
            # The last line is kept for the count of the rest, unless this entry is the only one left.
            if y > line * (self.MOST_LINES - 2) and left > 1:
                self._entries.append((QPointF(x, y + line / 2), None, f"and {left} more"))
                break
            self._entries.append((QPointF(x, y + line / 2), layer, text))
            x += length + theme.px(14)
        self.setFixedHeight(y + line + theme.px(4) if labelled else theme.px(8))
        self.update()

    def paint(self, painter: QPainter, *_: Any) -> None:
        theme = self._theme
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(theme.font("small"))
        for start, layer, text in self._entries:
            if layer is not None:
                painter.save()
                painter.translate(start + QPointF(theme.px(9), 0))
                self._paint_sample(painter, layer)
                painter.restore()
            painter.setPen(theme.color("ink"))
            place = QRectF(start.x() + (theme.px(22) if layer else 0), start.y() - theme.px(20), 4000, theme.px(40))
            painter.drawText(place, Qt.AlignmentFlag.AlignVCenter, text)

    def _paint_sample(self, painter: QPainter, layer: Layer) -> None:
        theme, no_pen = self._theme, QPen(Qt.PenStyle.NoPen)
        half = theme.px(8)
        if isinstance(layer, Line | Rule):
            painter.setPen(pen(theme, layer, min(2, getattr(layer, "width", 1.5)), layer.dash))
            painter.drawLine(QPointF(-half, 0), QPointF(half, 0))
        elif isinstance(layer, Points) and layer.hollow:
            drawSymbol(painter, SYMBOLS[layer.marker], theme.px(10), pen(theme, layer, 1.3), QBrush())
        elif isinstance(layer, Points | Handle):
            drawSymbol(painter, SYMBOLS[layer.marker], theme.px(9), no_pen, QBrush(theme.color(layer.color)))
        else:
            painter.fillRect(QRectF(-0.75 * half, -0.6 * half, 1.5 * half, 1.2 * half), brush(theme, layer))
