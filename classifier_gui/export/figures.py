"""One figure as an image or a file, always in the light theme."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSize, QSizeF
from PySide6.QtGui import QImage, QPageSize, QPainter, QPdfWriter

from classifier_gui.theme import LIGHT
from core.figures import Figure, Points
from core.record import MADE_WITH

CSS_DPI = 96
PRINT_SCALE = 300 / CSS_DPI
_INCHES_IN_A_METRE = 39.3701
_MOST_VECTOR_POINTS = 3000  # More would make a page slow to write and to open, so the figure goes in as an image.

Size = tuple[int, int]


def paint(figure: Figure, painter: QPainter, area: QRectF, scale: float = 1.0) -> None:
    from classifier_gui.plot.canvas import paint_figure

    paint_figure(figure, painter, area, (round(area.width()), round(area.height())), replace(LIGHT, scale=scale))


def is_crowded(figure: Figure) -> bool:
    return sum(len(layer.x) for layer in figure.layers if isinstance(layer, Points)) > _MOST_VECTOR_POINTS


def figure_image(figure: Figure, size: Size, scale: float = PRINT_SCALE) -> QImage:
    """It records its resolution, so a document that takes it in shows it at the right size."""
    image = QImage(QSize(*size) * scale, QImage.Format.Format_RGB32)
    image.fill(LIGHT.color("surface"))
    with QPainter(image) as painter:
        # Markers and lines are sized in the device's pixels, so they would ignore a scaled painter.
        paint(figure, painter, QRectF(image.rect()), scale)
    image.setDotsPerMeterX(round(CSS_DPI * scale * _INCHES_IN_A_METRE))
    image.setDotsPerMeterY(image.dotsPerMeterX())
    return image


def png_of(image: QImage) -> bytes:
    """Slow enough to leave to a worker, where an image is safe to use."""
    buffer = QBuffer()
    image.save(buffer, "PNG")  # type: ignore[call-overload]  # The stubs ask for bytes, which Qt refuses.
    return bytes(buffer.data().data())


def figure_svg(figure: Figure, size: Size) -> bytes:
    from PySide6.QtSvg import QSvgGenerator

    buffer, area = QBuffer(), QRectF(0, 0, *size)
    generator = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # The default, SVG Tiny, cannot clip to the axes.
    generator.setOutputDevice(buffer)
    generator.setResolution(CSS_DPI)
    generator.setSize(QSize(*size))
    generator.setViewBox(area)
    generator.setDescription(MADE_WITH)
    with QPainter(generator) as painter:
        paint(figure, painter, area)
    return bytes(buffer.data().data()).replace(b'font-family="Inter"', b'font-family="Inter, Arial, sans-serif"')


def figure_pdf(figure: Figure, size: Size) -> bytes:
    buffer = QBuffer()
    page = QPageSize(QSizeF(*size) / CSS_DPI, QPageSize.Unit.Inch, matchPolicy=QPageSize.SizeMatchPolicy.ExactMatch)
    with writing_pdf(buffer, page, figure.title) as (_, painter):
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        paint(figure, painter, QRectF(0, 0, *size))
    return bytes(buffer.data().data())


@contextmanager
def writing_pdf(buffer: QBuffer, page: QPageSize, title: str) -> Iterator[tuple[QPdfWriter, QPainter]]:
    """The painter's units are CSS pixels, from the corner of the paper."""
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setResolution(CSS_DPI)
    writer.setPageSize(page)
    writer.setPageMargins(QMarginsF())
    writer.setTitle(title)
    writer.setCreator(MADE_WITH)
    with QPainter(writer) as painter:
        yield writer, painter
