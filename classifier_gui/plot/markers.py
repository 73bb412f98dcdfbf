"""Many markers that look alike. pyqtgraph's scatter item styles each point in Python, which is too slow for a drag."""

from typing import Any

import numpy as np
import pyqtgraph as pg
from pyqtgraph.graphicsItems.ScatterPlotItem import drawSymbol, renderSymbol
from PySide6.QtCore import QRectF
from PySide6.QtGui import QBrush, QPaintEngine, QPainter, QPen, QPixmap
from shiboken6 import Shiboken

from core.arrays import Floats


class Markers(pg.GraphicsObject):  # type: ignore[misc]
    """Markers are sized in pixels, so the item takes the whole view as its bounds."""

    def __init__(self) -> None:
        self._area = QRectF()
        super().__init__()
        self._x = self._y = np.empty(0)
        self._symbol, self._size, self._pen, self._brush = "o", 0.0, QPen(), QBrush()

    def set(self, x: Floats, y: Floats, symbol: str, size: float, pen: QPen, brush: QBrush) -> None:
        self._x, self._y, self._symbol, self._size, self._pen, self._brush = x, y, symbol, size, pen, brush
        self.setVisible(len(x) > 0)
        self.update()

    def viewTransformChanged(self) -> None:
        super().viewTransformChanged()
        self.prepareGeometryChange()
        self._area = self.getViewBox().viewRect()
        self.update()

    def boundingRect(self) -> QRectF:
        return self._area

    def paint(self, painter: QPainter, *_: object) -> None:
        centres, look = self._centres(painter), (self._symbol, self._size, self._pen, self._brush)
        painter.resetTransform()
        if painter.paintEngine().type() != QPaintEngine.Type.Raster:  # A vector file gets shapes, which stay sharp.
            for x, y in centres.tolist():
                painter.translate(x, y)
                drawSymbol(painter, *look)
                painter.resetTransform()
        elif len(centres):
            _stamp(painter, QPixmap.fromImage(renderSymbol(*look, dpr=painter.device().devicePixelRatioF())), centres)

    def _centres(self, painter: QPainter) -> Floats:
        """Of the markers in view, in the painter's pixels."""
        transform, margin = painter.transform(), self._size
        seen = transform.mapRect(self._area).adjusted(-margin, -margin, margin, margin)
        with np.errstate(over="ignore", invalid="ignore"):
            x, y = self._x * transform.m11() + transform.dx(), self._y * transform.m22() + transform.dy()
        return np.column_stack([x, y])[(x > seen.left()) & (x < seen.right()) & (y > seen.top()) & (y < seen.bottom())]


def _stamp(painter: QPainter, sprite: QPixmap, centres: Floats) -> None:
    # A row is one of Qt's fragments: the centre, the rectangle in the sprite, two scales, a rotation and an opacity.
    fragments, scale = np.empty((len(centres), 10)), 1 / sprite.devicePixelRatio()
    fragments[:, :2] = centres
    fragments[:, 2:] = 0, 0, sprite.width(), sprite.height(), scale, scale, 0, 1
    first: Any = Shiboken.wrapInstance(fragments.ctypes.data, QPainter.PixmapFragment)
    painter.drawPixmapFragments(first, len(fragments), sprite)
