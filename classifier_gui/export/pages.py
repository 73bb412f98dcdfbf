"""Breaks a report into pages and paints them. The preview and the PDF are these same pages."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QLocale, QPointF, QSizeF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPageSize, QPainter
from PySide6.QtSvg import QSvgRenderer

from classifier_gui.export.block_strips import section_strips, title_strips
from classifier_gui.export.figures import CSS_DPI
from classifier_gui.export.strips import Drawn, Fill, Label, Mark, Plot, Strip, Type
from classifier_gui.export.turns import Drawing
from core.export import paper
from core.export.document import PAGE_WIDTH, Document

_TOP, _BOTTOM = 64, 76
_FOOTER = Type(10, "muted")

Page = list[tuple[QPointF, Strip]]  # Each strip with its top left corner.


def paper_size() -> QPageSize:
    letter = QLocale().territory() in (QLocale.Country.UnitedStates, QLocale.Country.Canada)
    return QPageSize(QPageSize.PageSizeId.Letter if letter else QPageSize.PageSizeId.A4)


class Pages:
    def __init__(self) -> None:
        self.size = QSizeF(paper_size().sizePixels(CSS_DPI))
        self.pages: list[Page] = [[]]
        self.openers: list[Strip] = []  # The first strip of each section.
        self._left = (self.size.width() - PAGE_WIDTH) / 2
        self._floor = self.size.height() - _BOTTOM
        self._y: float = _TOP

    def add(self, run: Sequence[Strip]) -> None:
        """Strips that belong together go on one page, if any page could hold them."""
        heights = [strip.gap + strip.height for strip in run]
        needed = sum(heights) if sum(heights) <= self._floor - _TOP else sum(heights[:8])
        for strip, height in zip(run, heights, strict=True):
            if self.pages[-1] and self._y + (needed if strip is run[0] else height) > self._floor:
                self.pages.append([])
                self._y = _TOP
                for repeated in strip.header:
                    self._place(repeated)
            self._place(strip)

    def _place(self, strip: Strip) -> None:
        top = self._y + strip.gap * (self._y > _TOP)
        self.pages[-1].append((QPointF(self._left, top), strip))
        self._y = top + strip.height

    def add_footers(self, text: str) -> None:
        text = QFontMetricsF(_FOOTER.font).elidedText(" ".join(text.split()), Qt.TextElideMode.ElideMiddle, 520)
        for number, page in enumerate(self.pages, 1):
            folio = f"Page {number} of {len(self.pages)}"
            marks: list[Mark] = [_FOOTER.label(text, 0), _FOOTER.label(folio, PAGE_WIDTH - _FOOTER.width(folio))]
            page.append((QPointF(self._left, self._floor + 24), Strip(_FOOTER.leading, marks)))

    def start_of(self, section: int) -> tuple[int, float]:
        """The page on which a section starts, and how far down it."""
        opener = self.openers[section]
        return next((n, corner.y()) for n, page in enumerate(self.pages) for corner, strip in page if strip is opener)


def paginate(document: Document) -> Drawing[Pages]:
    pages = Pages()
    run = list(title_strips(document))
    number = 0
    for section in document.sections:
        number += bool(section.title)
        pages.openers.append(Strip(0, keep=True))
        run.append(pages.openers[-1])
        for strip in section_strips(section, number):
            run.append(strip)
            if not strip.keep:
                pages.add(run)
                run = []
            yield
    pages.add(run)
    pages.add_footers(f"{document.title}  ·  {document.footer}")
    return pages


def paint_strip(painter: QPainter, corner: QPointF, strip: Strip, paint_plot: Callable[[QPainter, Plot], None]) -> None:
    painter.save()
    painter.translate(corner)
    for mark in strip.marks:
        match mark:
            case Label():
                painter.setFont(mark.type.font)
                painter.setPen(QColor(paper.on_paper(mark.type.color)))
                painter.drawText(mark.baseline, mark.text)
            case Fill(round=True):
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(QColor(mark.color))
                painter.drawEllipse(mark.area)
            case Fill():
                painter.fillRect(mark.area, QColor(mark.color))
            case Drawn():
                QSvgRenderer(mark.svg).render(painter, mark.area)
            case Plot():
                paint_plot(painter, mark)
    painter.restore()
