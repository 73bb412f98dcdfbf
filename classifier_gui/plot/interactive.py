"""A canvas that answers the mouse, as its figure's callbacks say."""

import math

from PySide6.QtCore import QEvent, QPointF, QSize, Qt, QTimer
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPixmapCache, QWheelEvent

from classifier_gui import theme
from classifier_gui.plot.canvas import Canvas
from classifier_gui.widgets.basic import ENDS_A_DRAG, label
from classifier_gui.workspace import Workspace
from core.figures import Figure, Handle, Rule, Span, Stroke

REACH_PIXELS = 10
ZOOM_PER_NOTCH = 0.85
ZOOM_SETTLE_MS = 60
KEPT_PIXELS_KB = 128 << 10  # For unchanged layers. Qt's own limit would hold only one on a large screen.
Cursor = Qt.CursorShape


class InteractivePlot(Canvas):
    """Mouse events stop here. pyqtgraph's own handling searches the scene's items on every move, which is slow."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        QPixmapCache.setCacheLimit(KEPT_PIXELS_KB)
        self._workspace = workspace
        self._grabbed: Rule | Handle | None = None
        self._pressed: QPointF | None = None
        self._previous: tuple[float, float] | None = None
        self._panned = False
        self._readout = label(role="readout")
        self._readout.setParent(self)
        self._readout.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._readout.hide()
        self._zoom_timer = QTimer(self, singleShot=True, interval=ZOOM_SETTLE_MS)
        self._zoom_timer.timeout.connect(self._send_zoom)
        theme.themes.changed.connect(self._present_again)

    def present(self, figure: Figure) -> None:
        """Show the figure, without moving the axes under the user's hand."""
        same_axes = self.figure is not None and _plane_of(figure) == _plane_of(self.figure)
        if not same_axes:
            self._zoom_timer.stop()
        held = same_axes and (self._pressed is not None or self._zoom_timer.isActive())
        self.show_figure(figure, theme.current(), keep_spans=held)
        self.setAccessibleName(figure.title or f"{figure.y.label} against {figure.x.label}")
        self._readout.hide()

    def sizeHint(self) -> QSize:
        return QSize(100, self.minimumHeight())

    def _present_again(self) -> None:
        if self.figure:
            self.present(self.figure)

    def to_pixel(self, x: float, y: float) -> QPointF:
        self.box.updateMatrix()
        return self.box.mapViewToScene(QPointF(x, y))

    def _stroke(self, position: QPointF) -> Stroke:
        (left, right), (bottom, top) = self.box.viewRange()
        area = self.box.mapRectToScene(self.box.rect())
        pixel = ((right - left) / max(area.width(), 1), (top - bottom) / max(area.height(), 1))
        x, y = left + (position.x() - area.left()) * pixel[0], top - (position.y() - area.top()) * pixel[1]
        return Stroke(min(right, max(left, x)), min(top, max(bottom, y)), self._previous, pixel)

    def _inside(self, position: QPointF) -> bool:
        return bool(self.box.sceneBoundingRect().contains(position))

    def _within_reach(self, position: QPointF) -> Rule | Handle | None:
        at = self._stroke(position)

        def distance(layer: Rule | Handle) -> float:
            if isinstance(layer, Handle):
                return math.hypot((layer.x - at.x) / at.pixel[0], (layer.y - at.y) / at.pixel[1]) - 3
            return abs(layer.value - at.x) / at.pixel[0] if layer.axis == "x" else abs(layer.value - at.y) / at.pixel[1]

        layers = self.figure.layers if self.figure else ()
        near = [
            each for each in layers if isinstance(each, Rule | Handle) and each.drag and distance(each) < REACH_PIXELS
        ]
        return min(near, key=distance, default=None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton or not self._inside(event.position()):
            return
        self._pressed, self._previous, self._panned = event.position(), None, False
        self._grabbed = self._within_reach(event.position())
        self._readout.hide()
        self._workspace.set_dragging(True)
        if self._grabbed is None and self.figure and self.figure.brush:
            self._drag(event.position())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pressed is None:
            self._hover(event.position())
        else:
            self._drag(event.position())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._pressed is None or self.figure is None:
            return
        figure, clicked = self.figure, not (self._grabbed or self._panned or self.figure.brush)
        self._end_drag()
        if self._panned:
            self._send_zoom()
            return
        action = figure.click(self._stroke(event.position())) if clicked and figure.click else None
        self.present(figure)
        if action:
            self._workspace.perform(action)

    def event(self, event: QEvent) -> bool:
        if event.type() in ENDS_A_DRAG and self._pressed is not None:
            self._end_drag()
            self._present_again()  # The axes were held still under the hand, and may be those of an earlier figure.
        return bool(super().event(event))

    def _end_drag(self) -> None:
        self._pressed = self._grabbed = self._previous = None
        self._workspace.set_dragging(False)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self.figure and self.figure.zoom and not self.figure.brush:
            self._workspace.look(self.figure.zoom(None))
        else:
            self.mousePressEvent(event)

    def _drag(self, position: QPointF) -> None:
        figure, grabbed, at = self.figure, self._grabbed, self._stroke(position)
        assert figure is not None and self._pressed is not None
        if isinstance(grabbed, Handle):
            self._workspace.edit(grabbed.drag(at.x, at.y), "Drag")
        elif grabbed is not None and grabbed.drag:
            self._workspace.edit(grabbed.drag(at.x if grabbed.axis == "x" else at.y), "Drag")
        elif figure.brush:
            self._previous = (at.x, at.y)
            self._workspace.edit(figure.brush(at), "Paint")
        elif figure.zoom and (self._panned or (position - self._pressed).manhattanLength() > 4):
            moved, self._pressed, self._panned = position - self._pressed, position, True
            self._shift(-moved.x() * at.pixel[0], moved.y() * at.pixel[1])

    def _hover(self, position: QPointF) -> None:
        figure, inside = self.figure, self._inside(position)
        if figure is None:
            return
        reached = self._within_reach(position) if inside else None
        if isinstance(reached, Rule):
            cursor = Cursor.SplitHCursor if reached.axis == "x" else Cursor.SplitVCursor
        elif reached:
            cursor = Cursor.SizeAllCursor
        else:
            cursor = Cursor.CrossCursor if inside and (figure.brush or figure.click) else Cursor.ArrowCursor
        self.viewport().setCursor(cursor)
        at = self._stroke(position)
        text = figure.hover(at.x, at.y) if figure.hover and inside and not reached else ""
        self._readout.setText(text)
        self._readout.adjustSize()
        x, y = round(position.x()), round(position.y())
        width, height = self._readout.width(), self._readout.height()
        self._readout.move(
            x + 16 if x + 16 + width < self.width() else max(0, x - 12 - width),
            y + 16 if y + 16 + height < self.height() else max(0, y - 12 - height),
        )
        self._readout.setVisible(bool(text))

    def leaveEvent(self, event: QEvent) -> None:
        self._readout.hide()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if not (self.figure and self.figure.zoom and self._inside(event.position())):
            event.ignore()
            return
        at = self._stroke(event.position())
        self._zoom(ZOOM_PER_NOTCH ** (event.angleDelta().y() / 120), (at.x, at.y))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Plus, minus and 0 zoom, and the arrows pan."""
        key, (x, y) = Qt.Key, self._visible()
        steps = {key.Key_Left: (-1, 0), key.Key_Right: (1, 0), key.Key_Down: (0, -1), key.Key_Up: (0, 1)}
        if not (self.figure and self.figure.zoom):
            event.ignore()
        elif event.text() in ("+", "=", "-"):
            self._zoom(ZOOM_PER_NOTCH ** (-2 if event.text() == "-" else 2), (sum(x) / 2, sum(y) / 2))
        elif event.text() == "0":
            self._workspace.look(self.figure.zoom(None))
        elif step := steps.get(key(event.key())):
            self._shift(step[0] * (x[1] - x[0]) / 10, step[1] * (y[1] - y[0]) / 10)
        else:
            event.ignore()

    def _visible(self) -> tuple[Span, Span]:
        (left, right), (bottom, top) = self.box.viewRange()
        return (float(left), float(right)), (float(bottom), float(top))

    def _shift(self, across: float, up: float) -> None:
        (left, right), (bottom, top) = self._visible()
        self._move_to(((left + across, right + across), (bottom + up, top + up)))

    def _zoom(self, factor: float, centre: tuple[float, float]) -> None:
        x, y = (
            (c + (low - c) * factor, c + (high - c) * factor)
            for c, (low, high) in zip(centre, self._visible(), strict=True)
        )
        # Past these sizes the arithmetic of drawing breaks down.
        if all(1e-9 * max(abs(low), abs(high), 1e-90) < high - low < 1e100 for low, high in (x, y)):
            self._move_to((x, y))

    def _move_to(self, spans: tuple[Span, Span]) -> None:
        self.set_spans(spans)
        self._zoom_timer.start()

    def _send_zoom(self) -> None:
        self._zoom_timer.stop()
        if self.figure and self.figure.zoom and self._workspace.is_open:
            self._workspace.look(self.figure.zoom(self.spans))


def _plane_of(figure: Figure) -> tuple[str, str, bool]:
    return figure.x.label, figure.y.label, figure.zoom is not None
