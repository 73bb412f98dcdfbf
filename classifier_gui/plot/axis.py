"""An axis of a plot: its title, its ticks and its grid."""

import html
import math
from collections.abc import Sequence
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetrics, QPainter, QTextOption

from classifier_gui.plot.names import Names, even_lines, set_foot_names, set_side_names
from classifier_gui.theme import LIGHT, Theme
from core.figures import Axis

LONGEST_SLANTED_NAME = 130


def _multiples(step: float, low: float, high: float) -> list[float]:
    return [n * step for n in range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)]


class AxisItem(pg.AxisItem):  # type: ignore[misc]
    """Round ticks in the data's own units, a faint grid, and level names set in the room that they have."""

    def __init__(self, side: str) -> None:
        self._axis, self._theme, self._names = Axis(), LIGHT, Names()
        super().__init__(side)
        self._upright = side == "left"
        self.enableAutoSIPrefix(False)
        self.setZValue(-1000)
        centred = QTextOption(Qt.AlignmentFlag.AlignHCenter)
        centred.setWrapMode(QTextOption.WrapMode.NoWrap)
        self.label.document().setDefaultTextOption(centred)

    def describe(self, axis: Axis, theme: Theme, length: float, lead: float) -> None:
        """Take on an axis about `length` pixels long, and make room for text that may reach `lead` to its left."""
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
        lines = even_lines(axis.label, metrics, max(80, int(length)), Qt.TextElideMode.ElideRight)
        self.setLabel("<br>".join(map(html.escape, lines)), color=theme.ink)
        self.label.setTextWidth(max(map(metrics.horizontalAdvance, lines)) + theme.px(12))
        self.showLabel(bool(axis.label))
        self.resizeEvent()  # Which is where pyqtgraph centres the label.
        title_room = len(lines) * metrics.height() + theme.px(4) if axis.label else 2
        low, high = self.range
        self._names = self._set_names(metrics, max(length, 1), lead)
        if not self._upright:
            self.setHeight(self._names.height + theme.px(8) + title_room)
            return
        texts = [
            line
            for spacing, ticks in self.tickValues(low, high, length)
            for text in self.tickStrings(ticks, 1, spacing)
            for line in text.splitlines()
        ]
        # In steps, so that the plot does not twitch as the ticks change.
        self.setWidth(
            8 * math.ceil(max(map(metrics.horizontalAdvance, texts), default=0) / 8) + theme.px(14) + title_room
        )

    def _set_names(self, metrics: QFontMetrics, length: float, lead: float) -> Names:
        (low, high), px = self.range, self._theme.px
        ticks = sorted(
            (value, " ".join(name.split())) for value, name in self._axis.ticks or () if low <= value <= high
        )
        unit = length / (high - low)
        if not self._upright:
            return set_foot_names(ticks, metrics, unit, low - lead / unit, px(LONGEST_SLANTED_NAME))
        return set_side_names(ticks, metrics, unit, int(lead))

    def drawPicture(self, painter: QPainter, line: Any, grid: Any, texts: Any) -> None:
        """pyqtgraph can neither wrap nor slant a name."""
        own_names = self._axis.ticks is not None and not self._upright
        super().drawPicture(painter, line, grid, [] if own_names else texts)
        painter.setClipping(False)
        low, high = self.range
        for value, name in self._names.ticks if own_names else ():
            self._names.paint(painter, name, QPointF((value - low) / (high - low) * self.width(), self._theme.px(5)))

    def boundingRect(self) -> QRectF:
        """With room for the labels at the ends, which pyqtgraph drops if they overhang."""
        margin = self._theme.px(LONGEST_SLANTED_NAME if self._names.slanted else 24)
        return super().boundingRect().adjusted(-margin, -margin, margin, margin)

    def tickValues(self, low: float, high: float, size: float) -> list[tuple[float, list[float]]]:
        low, high = min(low, high), max(low, high)
        theme = self._theme
        if self._axis.ticks is not None:
            return [(1, [value for value, _ in self._names.ticks])]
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
        return [name for _, name in self._names.ticks]

    def _number(self, value: float, step: float) -> str:
        factor, suffix = (100, "%") if self._axis.percent else (1, "")
        decimals = max(0, -math.floor(math.log10(step * factor) + 1e-9)) if step > 0 else 0
        if decimals > 6 or step >= 1e9:
            return f"{value * factor:z.6g}{suffix}"
        grouping = "," if max(map(abs, self.range)) * factor >= 2200 else ""  # Years take no comma.
        return f"{value * factor:z{grouping}.{decimals}f}{suffix}"
