"""The pages of a report, as they will print. Only the figures in sight are drawn."""

from collections.abc import Iterator

from PySide6.QtCore import QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QImage, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea, QFrame

from classifier_gui import theme
from classifier_gui.export.figures import figure_image
from classifier_gui.export.pages import Pages, paginate, paint_strip
from classifier_gui.export.strips import Plot, Strip
from classifier_gui.export.turns import Drawing, Turns
from core.export.document import PAGE_WIDTH, Document

_SPACE = 12  # Round each page, on the screen.
_LEAST_MARGIN = 24  # In a narrow window the paper's margins give way before its type shrinks.
_LARGEST_ZOOM = 1.25


class ReportPreview(QAbstractScrollArea):
    shown = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Report preview")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)  # Or its coming would change the zoom.
        self.verticalScrollBar().setSingleStep(32)
        self.document: Document | None = None
        self.pages: Pages | None = None
        self._images: dict[Plot, QImage] = {}
        self._next: Document | None = None
        self._turns = Turns(self)

    @property
    def busy(self) -> bool:
        return self._turns.busy

    def show_document(self, document: Document) -> None:
        """The old pages stay until the new ones are ready. Work under way is finished first, so a drag shows frames."""
        self._next = document
        self._carry_on()

    def clear(self) -> None:
        self._turns.abandon()
        self.document, self.pages, self._next, self._images = None, None, None, {}
        self.viewport().update()

    def show_section(self, section: int) -> None:
        if self.pages and section < len(self.pages.openers):
            page, down = self.pages.start_of(section)
            self.verticalScrollBar().setValue(round(page * self._pitch(self.pages) + down * self._zoom) * (section > 0))

    # Where things are.

    @property
    def _zoom(self) -> float:
        fitting = (self.viewport().width() - 2 * _SPACE) / (PAGE_WIDTH + 2 * _LEAST_MARGIN)
        return max(0.2, min(fitting, _LARGEST_ZOOM * theme.current().scale))

    def _pitch(self, pages: Pages) -> float:
        return pages.size.height() * self._zoom + _SPACE

    def _sheets_in_sight(self, pages: Pages) -> Iterator[tuple[int, QRectF]]:
        size = pages.size * self._zoom
        for number in range(len(pages.pages)):
            top = round(_SPACE + number * self._pitch(pages)) - self.verticalScrollBar().value()
            if -size.height() < top < self.viewport().height():
                yield number, QRectF(QPointF(round((self.viewport().width() - size.width()) / 2), top), size)

    def _strips_in_sight(self, pages: Pages, number: int, sheet: QRectF) -> Iterator[tuple[QPointF, Strip]]:
        top, bottom = -sheet.top() / self._zoom, (self.viewport().height() - sheet.top()) / self._zoom
        return ((at, strip) for at, strip in pages.pages[number] if top - strip.height - 2 < at.y() < bottom)

    def _undrawn(self, pages: Pages, images: dict[Plot, QImage]) -> list[Plot]:
        scale = self._zoom * self.devicePixelRatioF()
        return [
            mark
            for number, sheet in self._sheets_in_sight(pages)
            for _, strip in self._strips_in_sight(pages, number, sheet)
            for mark in strip.marks
            if isinstance(mark, Plot) and (mark not in images or images[mark].size() != QSize(*mark.size) * scale)
        ]

    # Getting ready.

    def _carry_on(self, _: object = None) -> None:
        if self.busy:
            return
        if self._next is not None:
            document, self._next = self._next, None
            self._turns.run(self._set(document), self._carry_on)
        elif self.pages and self._undrawn(self.pages, self._images):
            self._turns.run(self._draw(self.pages, self._images), self._carry_on)
        self.viewport().update()

    def _set(self, document: Document) -> Drawing[None]:
        pages = yield from paginate(document)
        images: dict[Plot, QImage] = {}
        yield from self._draw(pages, images)
        self.document, self.pages, self._images = document, pages, images
        self._fit_scroll_bar()
        self.shown.emit()

    def _draw(self, pages: Pages, images: dict[Plot, QImage]) -> Drawing[None]:
        for plot in self._undrawn(pages, images):
            images[plot] = figure_image(plot.figure, plot.size, self._zoom * self.devicePixelRatioF())
            yield

    def _fit_scroll_bar(self) -> None:
        height = _SPACE + len(self.pages.pages) * self._pitch(self.pages) if self.pages else 0
        self.verticalScrollBar().setRange(0, max(0, round(height) - self.viewport().height()))
        self.verticalScrollBar().setPageStep(self.viewport().height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_scroll_bar()
        self._carry_on()

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        self.viewport().update()
        self._carry_on()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            painter.fillRect(self.viewport().rect(), theme.current().color("hover"))
            if self.pages is None:
                return
            painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
            within = QRectF(self.viewport().rect()).adjusted(_SPACE, 0, -_SPACE, 0)
            for number, sheet in self._sheets_in_sight(self.pages):
                painter.fillRect(sheet.intersected(within), theme.LIGHT.color("surface"))
                painter.save()
                painter.translate(sheet.topLeft())
                painter.scale(self._zoom, self._zoom)
                for corner, strip in self._strips_in_sight(self.pages, number, sheet):
                    paint_strip(painter, corner, strip, self._paint_plot)
                painter.restore()

    def _paint_plot(self, painter: QPainter, plot: Plot) -> None:
        if plot not in self._images:
            painter.fillRect(plot.area, theme.LIGHT.color("panel"))
            return
        # On whole pixels, so that it stays sharp.
        area = painter.transform().mapRect(plot.area).toRect()
        area.setSize(QSize(*plot.size) * self._zoom)
        painter.save()
        painter.resetTransform()
        painter.drawImage(area, self._images[plot])
        painter.restore()
