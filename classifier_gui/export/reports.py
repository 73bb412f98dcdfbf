"""Writes a document as HTML, PDF or a workbook: first the drawing, which needs Qt's thread, and then the rest."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QBuffer
from PySide6.QtGui import QPainter

from classifier_gui.export import figures
from classifier_gui.export.pages import paginate, paint_strip, paper_size
from classifier_gui.export.strips import Plot
from classifier_gui.export.turns import Drawing
from core import wording
from core.export.document import Document, Picture, Pictures, sized_figures
from core.export.html import as_page
from core.export.workbook import as_workbook
from core.notes import Refusal
from core.progress import counted
from core.storage.atomic import replacing

Rest = Callable[[], bytes]  # What is left to do after the drawing. It may run on a worker.

_PICTURE_SCALE = 2.5


def _with_pictures(document: Document, write: Callable[[Document, Pictures], bytes]) -> Drawing[Rest]:
    images = []
    for figure, size in sized_figures(document):
        images.append((figure, figures.figure_image(figure, size, _PICTURE_SCALE), size))
        yield

    def rest() -> bytes:
        drawn = counted(images, "Writing the report")
        return write(document, {figure: Picture(figures.png_of(image), *size) for figure, image, size in drawn})

    return rest


def _pdf(document: Document) -> Drawing[Rest]:
    pages = yield from paginate(document)
    images = {}
    for figure, size in sized_figures(document):
        if figures.is_crowded(figure):
            images[figure] = figures.figure_image(figure, size)
            yield

    def print_plot(painter: QPainter, plot: Plot) -> None:
        if plot.figure in images:
            painter.drawImage(plot.area, images[plot.figure])
        else:
            figures.paint(plot.figure, painter, plot.area)

    buffer = QBuffer()
    with figures.writing_pdf(buffer, paper_size(), document.title) as (writer, painter):
        for page in pages.pages:
            if page is not pages.pages[0]:
                writer.newPage()
            for corner, strip in page:
                paint_strip(painter, corner, strip, print_plot)
                yield
    content = bytes(buffer.data().data())
    return lambda: content


FORMATS: dict[str, Callable[[Document], Drawing[Rest]]] = {
    ".html": partial(_with_pictures, write=lambda document, pictures: as_page(document, pictures).encode()),
    ".pdf": _pdf,
    ".xlsx": partial(_with_pictures, write=as_workbook),
}


def drawer_for(path: Path) -> Callable[[Document], Drawing[Rest]]:
    if path.suffix.lower() not in FORMATS:
        raise Refusal(f"The name of a report must end in {wording.listing(FORMATS, joiner='or')}, unlike {path.name}.")
    return FORMATS[path.suffix.lower()]


def write_file(path: Path, rest: Rest) -> None:
    content = rest()
    with replacing(path) as draft:
        draft.write_bytes(content)
