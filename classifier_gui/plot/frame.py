"""What surrounds the data in a plot: the axes and the legend."""

import html
import math
from collections.abc import Sequence
from typing import Any

import pyqtgraph as pg
from pyqtgraph.graphicsItems.ScatterPlotItem import drawSymbol
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QFontMetrics, QPainter, QPen, QTextOption

from classifier_gui.plot.layers import SYMBOLS, brush, pen
from classifier_gui.theme import LIGHT, Theme
from core.figures import Axis, Handle, Layer, Line, Points, Rule

_ELIDE = Qt.TextElideMode.ElideRight
_KEEP_ENDS = Qt.TextElideMode.ElideMiddle  # A long label's end is often what tells it from the next.


def _multiples(step: float, low: float, high: float) -> list[float]:
    return [n * step for n in range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)]


def _title_lines(title: str, metrics: QFontMetrics, room: int) -> list[str]:
    """One line if it fits, or else two that are as even as its words allow."""
    words, lines = title.split(), [title]
    if len(words) > 1 and metrics.horizontalAdvance(title) > room:
        halves = ([" ".join(words[:at]), " ".join(words[at:])] for at in range(1, min(len(words), 30)))
        lines = min(halves, key=lambda pair: max(map(metrics.horizontalAdvance, pair)))
    return [metrics.elidedText(line, _ELIDE, room) for line in lines]


class AxisItem(pg.AxisItem):  # type: ignore[misc]
    """Round ticks in the data's own units, a faint grid, and level names cut to the room that they have."""

    def __init__(self, side: str) -> None:
        self._axis, self._theme = Axis(), LIGHT
        super().__init__(side)
        self._upright = side == "left"
        self.enableAutoSIPrefix(False)
        self.setZValue(-1000)
        centred = QTextOption(Qt.AlignmentFlag.AlignHCenter)
        centred.setWrapMode(QTextOption.WrapMode.NoWrap)
        self.label.document().setDefaultTextOption(centred)

    def describe(self, axis: Axis, theme: Theme, length: float) -> None:
        """Take on an axis's label and ticks, and reserve room for them. `length` is about its length in pixels."""
        self._axis, self._theme = axis, theme
        metrics = QFontMetrics(theme.font("small"))
        self.setStyle(
            tickFont=theme.font("small"), tickLength=0, tickTextOffset=theme.px(6), maxTickLevel=0, tickAlpha=255
        )
        self.setStyle(hideOverlappingLabels=False, textFillLimits=[(0, 10)])
        self.setPen(theme.color("outline"), width=theme.px(1))
        self.setTickPen(theme.color("faint", 0.7), width=theme.px(1))
        self.setTextPen(theme.color("muted"))
        self.setGrid(255 if self._upright or axis.ticks is None else False)
        self.label.setFont(theme.font("small"))
        lines = _title_lines(axis.label, metrics, max(80, int(length)))
        self.setLabel("<br>".join(map(html.escape, lines)), color=theme.ink)
        self.label.setTextWidth(max(map(metrics.horizontalAdvance, lines)) + theme.px(12))
        self.showLabel(bool(axis.label))
        self.resizeEvent()  # Which is where pyqtgraph centres the label.
        title_room = len(lines) * metrics.height() + theme.px(4) if axis.label else 2
        if not self._upright:
            self.setHeight(metrics.height() + theme.px(8) + title_room)
            return
        low, high = self.range
        texts = [
            text
            for spacing, ticks in self.tickValues(low, high, length)
            for text in self.tickStrings(ticks, 1, spacing)
        ]
        # In steps, so that the plot does not twitch as the ticks change.
        self.setWidth(
            8 * math.ceil(max(map(metrics.horizontalAdvance, texts), default=0) / 8) + theme.px(14) + title_room
        )

    def boundingRect(self) -> QRectF:
        """With room for the labels at the ends, which pyqtgraph drops if they overhang."""
        margin = self._theme.px(24)
        return super().boundingRect().adjusted(-margin, -margin, margin, margin)

    def tickValues(self, low: float, high: float, size: float) -> list[tuple[float, list[float]]]:
        low, high = min(low, high), max(low, high)
        theme = self._theme
        if self._axis.ticks is not None:
            values = sorted(value for value, _ in self._axis.ticks if low <= value <= high)
            least = (high - low) * theme.px(15 if self._upright else 30) / max(size, 1)
            kept = values[:1]
            for value in values[1:]:
                if value - kept[-1] >= least:
                    kept.append(value)
            return [(size / max(1, len(kept)), kept)]
        digits = max(len(self._number(value, (high - low) / 5)) for value in (low, high))
        rough = (high - low) * theme.px(44 if self._upright else max(64, 9 * digits)) / max(size, 1)
        if not 0 < rough < math.inf:
            return []
        power = 10.0 ** math.floor(math.log10(rough))
        steps = [lead * power for lead in (0.1, 0.2, 0.5, 1, 2, 5, 10)]
        step = min((step for step in steps if step >= rough), default=steps[-1])
        step = max((each for each in steps if each <= step and len(_multiples(each, low, high)) >= 2), default=step)
        return [(step, _multiples(step, low, high))]

    def tickStrings(self, values: Sequence[float], scale: float, spacing: float) -> list[str]:
        if self._axis.ticks is None:
            return [self._number(value, spacing) for value in values]
        names, metrics = dict(self._axis.ticks), QFontMetrics(self._theme.font("small"))
        room = self._theme.px(190) if self._upright else max(28, int(spacing) - 6)
        mode = _KEEP_ENDS if room > self._theme.px(100) else _ELIDE
        return [metrics.elidedText(" ".join(names[value].split()), mode, room) for value in values]

    def _number(self, value: float, step: float) -> str:
        factor, suffix = (100, "%") if self._axis.percent else (1, "")
        decimals = max(0, -math.floor(math.log10(step * factor) + 1e-9)) if step > 0 else 0
        if decimals > 6 or step >= 1e9:
            return f"{value * factor:z.6g}{suffix}"
        grouping = "," if max(map(abs, self.range)) * factor >= 2200 else ""  # Years take no comma.
        return f"{value * factor:z{grouping}.{decimals}f}{suffix}"


class Legend(pg.GraphicsWidget):  # type: ignore[misc]
    """Lines of entries above the plot, so that it never covers data."""

    MOST_LINES = 4

    def __init__(self) -> None:
        super().__init__()
        self._entries: list[tuple[QPointF, Layer | None, str]] = []
        self._theme = LIGHT
        self.setZValue(-2000)  # Before the data, whose clipping an SVG would keep for whatever follows it.

    def describe(self, layers: Sequence[Layer], theme: Theme, width: float) -> None:
        self._theme, self._entries = theme, []
        metrics = QFontMetrics(theme.font("small"))
        line, x, y = metrics.height() + theme.px(4), 0.0, 0.0
        labelled = {layer.label: layer for layer in layers if layer.label}
        for index, (text, layer) in enumerate(labelled.items()):
            text = metrics.elidedText(" ".join(text.split()), _KEEP_ENDS, int(min(theme.px(340), max(60, width - 30))))
            length = theme.px(22) + metrics.horizontalAdvance(text)
            if y == line * (self.MOST_LINES - 1) and x + length + theme.px(70) > width:
                self._entries.append((QPointF(x, y + line / 2), None, f"and {len(labelled) - index} more"))
                break
            if x and x + length > width:
                x, y = 0, y + line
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
