"""Draws a Figure with pyqtgraph, changing only the items whose layers changed."""

from dataclasses import replace
from typing import Any

import numpy as np
import pyqtgraph as pg
import PySide6.QtWidgets  # noqa: F401 - pyqtgraph uses whichever Qt binding is already imported
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QResizeEvent
from PySide6.QtWidgets import QGraphicsItem, QGraphicsScene

from classifier_gui.plot import layers
from classifier_gui.plot.axis import AxisItem
from classifier_gui.plot.legend import Legend
from classifier_gui.theme import Theme
from classifier_gui.widgets.layouts import discard
from core.figures import Figure, Image, Layer, Span

PADDING = 0.04
RIGHT_MARGIN = 20
MOST_FOR_NAMES = 0.42  # Of the width.
KEEP_PIXELS = QGraphicsItem.CacheMode.DeviceCoordinateCache


class Canvas(pg.GraphicsView):  # type: ignore[misc]
    def __init__(self) -> None:
        self.figure: Figure | None = None
        super().__init__(background=None)
        self.setRenderHint(QPainter.RenderHint.Antialiasing)
        self.setViewportUpdateMode(self.ViewportUpdateMode.FullViewportUpdate)
        self.scene().setItemIndexMethod(QGraphicsScene.ItemIndexMethod.NoIndex)
        self.box = pg.ViewBox(enableMouse=False, enableMenu=False, defaultPadding=0)
        self.box.disableAutoRange()
        self._axes = {"x": AxisItem("bottom"), "y": AxisItem("left")}
        self._legend = Legend()
        grid = pg.GraphicsLayout()
        grid.setSpacing(0)
        for item, place in {
            self._legend: (0, 1),
            self._axes["y"]: (1, 0),
            self.box: (1, 1),
            self._axes["x"]: (2, 1),
        }.items():
            grid.addItem(item, *place)
        for axis in self._axes.values():
            axis.linkToView(self.box)
        self.setCentralItem(grid)
        self._theme: Theme | None = None
        self._drawn: list[tuple[Layer, Any]] = []
        self._framed: object = None
        self.spans: tuple[Span, Span] = ((0, 1), (0, 1))

    def show_figure(self, figure: Figure, theme: Theme, keep_spans: bool = False) -> None:
        restyle = theme != self._theme
        self.figure, self._theme = figure, theme
        if restyle:
            self.setBackground(theme.color("surface"))
            self.centralWidget.setContentsMargins(0, 0, theme.px(RIGHT_MARGIN), theme.px(4))
        self._draw_layers(figure, theme, restyle)
        self.set_spans(self.spans if keep_spans else (_span(figure, "x"), _span(figure, "y")))

    def _draw_layers(self, figure: Figure, theme: Theme, restyle: bool) -> None:
        unchanged = {} if restyle else {id(layer): item for layer, item in self._drawn}
        kept = {id(layer) for layer in figure.layers} & unchanged.keys()
        spare = [(layer, item) for layer, item in self._drawn if id(layer) not in kept]
        self._drawn = []
        for depth, layer in enumerate(dict.fromkeys(figure.layers)):
            if id(layer) in kept:
                item = unchanged[id(layer)]
                # A layer that outlives a frame is likely to outlive many, so its pixels are worth keeping.
                # Setting the mode again would throw them away.
                if item.cacheMode() != KEEP_PIXELS and (
                    isinstance(layer, Image) or layers.extent(layer, "x").size > 50
                ):
                    item.setCacheMode(KEEP_PIXELS)
            else:
                reusable = next((index for index, (old, _) in enumerate(spare) if type(old) is type(layer)), None)
                item = layers.draw(layer, None if reusable is None else spare.pop(reusable)[1], theme)
                item.setCacheMode(QGraphicsItem.CacheMode.NoCache)
                if reusable is None:
                    self.box.addItem(item, ignoreBounds=True)
            item.setZValue(depth)
            self._drawn.append((layer, item))
        for _, item in spare:
            self.box.removeItem(item)

    def set_spans(self, spans: tuple[Span, Span]) -> None:
        figure, theme = self.figure, self._theme
        if figure is None or theme is None:
            return
        self.spans = spans
        listed = [each for each in figure.layers if each.label and figure.legend]
        entries = [(type(each), each.label, each.color, getattr(each, "marker", "")) for each in listed]
        frame = (spans, replace(figure.x, span=None), replace(figure.y, span=None), entries, theme, self.size())
        if frame == self._framed:
            return
        self._framed = frame
        self.box.setRange(xRange=spans[0], yRange=spans[1])
        self._share_out_margins(figure, listed, theme)
        self.centralWidget.layout.activate()
        if figure.equal_scales and self.box.width() > 0 and self.box.height() > 0:
            sizes = (self.box.width(), self.box.height())
            unit = max((high - low) / size for (low, high), size in zip(spans, sizes, strict=True))
            x, y = ((sum(s) / 2 - unit * n / 2, sum(s) / 2 + unit * n / 2) for s, n in zip(spans, sizes, strict=True))
            self.box.setRange(xRange=x, yRange=y)

    def _share_out_margins(self, figure: Figure, listed: list[Layer], theme: Theme) -> None:
        """Each axis takes room from the other's length, so the upright one starts from a guess."""
        x, y, guess = self._axes["x"], self._axes["y"], theme.px(70)
        y.describe(figure.y, theme, self.height() - guess, MOST_FOR_NAMES * self.width())
        width = self.width() - y.minimumWidth() - theme.px(RIGHT_MARGIN)
        x.describe(figure.x, theme, width, y.minimumWidth())
        self._legend.describe(listed, theme, width)
        if (taken := x.minimumHeight() + self._legend.minimumHeight()) > guess:
            y.describe(figure.y, theme, self.height() - taken, MOST_FOR_NAMES * self.width())

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if self.figure is not None:
            self.set_spans(self.spans)


def _span(figure: Figure, axis: str) -> Span:
    given = getattr(figure, axis).span
    values = np.concatenate([given] if given else [np.empty(0), *(layers.extent(each, axis) for each in figure.layers)])
    values = values[np.isfinite(values)]
    low, high = (float(values.min()), float(values.max())) if values.size else (0.0, 1.0)
    padding = (abs(low) / 10 or 0.5) if low == high else 0 if given else (high - low) * PADDING
    return low - padding, high + padding


def paint_figure(figure: Figure, painter: QPainter, target: QRectF, size: tuple[int, int], theme: Theme) -> None:
    """Lay the figure out as if on `size` pixels of screen, and paint it into `target` at the device's resolution."""
    canvas = Canvas()
    canvas.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
    canvas.resize(*size)
    canvas.show()
    canvas.show_figure(figure, theme)
    scene = canvas.scene()
    scene.prepareForPaint()
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.fillRect(target, theme.color("surface"))
    scene.render(painter, target, QRectF(0, 0, *size))
    painter.restore()
    discard(canvas)
