"""Each kind of layer as a pyqtgraph item: how to make one, and how to bring it up to date in place."""

import math
from dataclasses import replace
from functools import singledispatch
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QBrush, QImage, QPainter, QPainterPath, QPen
from PySide6.QtWidgets import QGraphicsItem, QGraphicsPathItem

from classifier_gui.plot.markers import Markers
from classifier_gui.theme import Theme
from core.arrays import Floats
from core.figures import Band, Boxes, Caption, Dash, Handle, Image, Layer, Line, Marker, Numbers, Points, Rule

SYMBOLS: dict[Marker, str] = {
    "circle": "o",
    "triangle": "t1",
    "square": "s",
    "diamond": "d",
    "plus": "+",
    "wedge": "t",
    "star": "star",
    "cross": "x",
}
_DASHES = {"solid": Qt.PenStyle.SolidLine, "dashed": Qt.PenStyle.DashLine, "dotted": Qt.PenStyle.DotLine}
_NO_PEN = QPen(Qt.PenStyle.NoPen)
_STRONGER = (255 * np.linspace(0, 1, 256) ** 0.72).astype(np.uint8)


def floats(values: Numbers) -> Floats:
    return np.asarray(values, dtype=float)


def pen(theme: Theme, layer: Layer, width: float, dash: Dash = "solid") -> QPen:
    made = QPen(theme.color(layer.color, layer.opacity), width * theme.scale, _DASHES[dash])
    made.setCosmetic(True)
    made.setCapStyle(Qt.PenCapStyle.FlatCap)
    return made


def brush(theme: Theme, layer: Layer) -> QBrush:
    return QBrush(theme.color(layer.color, layer.opacity))


class _Picture(pg.GraphicsObject):  # type: ignore[misc]
    """An RGBA image with optional smoothing, which pyqtgraph's ImageItem lacks."""

    def __init__(self) -> None:
        super().__init__()
        self._image, self._area, self._smooth = QImage(), QRectF(), True

    def set(self, layer: Image) -> None:
        self.prepareGeometryChange()
        pixels = np.ascontiguousarray(layer.pixels)
        image = QImage(pixels.data, pixels.shape[1], pixels.shape[0], QImage.Format.Format_RGBA8888)
        self._image = image.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)
        self._area = QRectF(layer.x[0], layer.y[0], layer.x[1] - layer.x[0], layer.y[1] - layer.y[0])
        self._smooth = layer.smooth
        self.setOpacity(layer.opacity)
        self.update()

    def boundingRect(self) -> QRectF:
        return self._area

    def paint(self, painter: QPainter, *_: object) -> None:
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, self._smooth)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.drawImage(self._area, self._image)


@singledispatch
def draw(layer: Layer, item: Any, theme: Theme) -> QGraphicsItem:
    """Show `layer` in `item`, which showed a layer of the same kind, or in a new item if that is None."""
    raise TypeError(f"{type(layer).__name__} cannot be drawn")


@draw.register
def _points(layer: Points, item: Any, theme: Theme) -> QGraphicsItem:
    item = item or Markers()
    rim, fill = (pen(theme, layer, 1.3), QBrush()) if layer.hollow else (_NO_PEN, brush(theme, layer))
    item.set(floats(layer.x), floats(layer.y), SYMBOLS[layer.marker], layer.size * theme.scale, rim, fill)
    return item


@draw.register
def _handle(layer: Handle, item: Any, theme: Theme) -> QGraphicsItem:
    item = item or Markers()
    rim = pg.mkPen(theme.color("surface"), width=theme.px(2))
    size, symbol = (layer.size + 2) * theme.scale, SYMBOLS[layer.marker]
    item.set(floats([layer.x]), floats([layer.y]), symbol, size, rim, brush(theme, layer))
    return item


@draw.register
def _line(layer: Line, item: Any, theme: Theme) -> QGraphicsItem:
    item = item or pg.PlotCurveItem(antialias=True)
    item.setData(floats(layer.x), floats(layer.y), connect="finite", pen=pen(theme, layer, layer.width, layer.dash))
    return item


@draw.register
def _band(layer: Band, item: Any, theme: Theme) -> QGraphicsItem:
    x, low, high = floats(layer.x), floats(layer.low), floats(layer.high)
    known = np.isfinite(x + low + high)
    path = QPainterPath()
    for run in np.split(np.arange(len(x)), np.flatnonzero(np.diff(known)) + 1):
        if len(run) and known[run[0]]:
            path.addPath(pg.arrayToQPath(np.r_[x[run], x[run][::-1]], np.r_[low[run], high[run][::-1]]))
    return _filled(item, path, brush(theme, layer))


@draw.register
def _boxes(layer: Boxes, item: Any, theme: Theme) -> QGraphicsItem:
    path = QPainterPath()
    path.setFillRule(Qt.FillRule.WindingFill)
    for left, right, bottom, top in np.broadcast(*map(floats, (layer.left, layer.right, layer.bottom, layer.top))):
        if math.isfinite(left + right + bottom + top):
            path.addRect(QRectF(left, bottom, right - left, top - bottom).normalized())
    return _filled(item, path, brush(theme, layer))


def _filled(item: QGraphicsPathItem | None, path: QPainterPath, fill: QBrush) -> QGraphicsItem:
    item = item or QGraphicsPathItem()
    item.setPen(_NO_PEN)
    item.setBrush(fill)
    item.setPath(path)
    return item


@draw.register
def _image(layer: Image, item: Any, theme: Theme) -> QGraphicsItem:
    item = item or _Picture()
    item.set(_stronger(layer) if theme.dark else layer)
    return item


def _stronger(layer: Image) -> Image:
    """A thin wash of colour is lost on a dark ground."""
    pixels = layer.pixels.copy()
    pixels[..., 3] = _STRONGER.take(pixels[..., 3])
    return replace(layer, pixels=pixels)


@draw.register
def _rule(layer: Rule, item: Any, theme: Theme) -> QGraphicsItem:
    angle = 90 if layer.axis == "x" else 0
    item = item or pg.InfiniteLine(label="", labelOpts={"position": 0.97})
    if item.angle != angle:
        item.setAngle(angle)
    item.setPen(pen(theme, layer, 2 if layer.drag else 1, layer.dash))
    item.setVisible(math.isfinite(layer.value))
    item.setValue(layer.value if math.isfinite(layer.value) else 0)
    # The text sits on whichever side of the rule faces the middle of the plot.
    item.label.anchors = [(0, 0), (1, 0)] if layer.axis == "x" else [(1, 0), (1, 1)]
    item.label.format = layer.text.replace("{", "{{").replace("}", "}}")
    item.label.fill = QBrush(theme.color("surface", 0.75)) if layer.text else QBrush()
    _write(item.label, layer.text, layer, theme)
    item.label.updatePosition()
    return item


@draw.register
def _caption(layer: Caption, item: Any, theme: Theme) -> QGraphicsItem:
    item = item or pg.TextItem()
    item.setAnchor(layer.anchor)
    item.setPos(layer.x, layer.y)
    _write(item, layer.text, layer, theme)
    return item


def _write(item: Any, text: str, layer: Layer, theme: Theme) -> None:
    item.setFont(theme.font("small"))
    item.setText(text, theme.color(layer.color, layer.opacity))


def extent(layer: Layer, axis: str) -> Floats:
    """The coordinates along "x" or "y" that a plot must include to show all of the layer."""
    if isinstance(layer, Rule):
        return floats([layer.value] if layer.axis == axis else [])
    if isinstance(layer, Boxes):
        return np.append(*((layer.left, layer.right) if axis == "x" else (layer.bottom, layer.top))).astype(float)
    if isinstance(layer, Band) and axis == "y":
        return np.append(layer.low, layer.high).astype(float)
    return np.atleast_1d(floats(getattr(layer, axis)))
