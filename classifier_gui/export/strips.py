"""A page is a stack of strips, each a few marks. It may break between strips, but never inside one."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QFont, QFontMetricsF, QTextLayout, QTextOption

from classifier_gui.theme import LIGHT
from core.export.document import PAGE_WIDTH
from core.figures import Figure
from core.lazy import cached_property

_MAY_BREAK = "\N{ZERO WIDTH SPACE}"


@dataclass(frozen=True)
class Type:
    size: int  # In CSS pixels, as is every length here.
    color: str = "ink"
    strong: bool = False

    @cached_property
    def font(self) -> QFont:
        font = LIGHT.font(strong=self.strong)
        font.setPixelSize(self.size)
        # Unhinted text has the same width on the screen and on paper.
        font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
        # Inter's alternates would turn `->` into an arrow. They, like its tabular digits, copy from a PDF as gibberish.
        font.setFeature(QFont.Tag("calt"), 0)
        return font

    @property
    def leading(self) -> float:
        return self.size * (1.5 if self.size < 16 else 1.3)

    def width(self, text: str) -> float:
        return _width(self, text)

    def wrap(self, text: str, width: float) -> list[str]:
        if "\n" not in text and self.width(text) <= width:
            return [text]
        text = text.replace("[", f"{_MAY_BREAK}[")  # Or a long term would break in the middle of its level.
        layout = QTextLayout(text.replace("\n", "\N{LINE SEPARATOR}"), self.font)
        option = QTextOption()
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        layout.setTextOption(option)
        units = text.encode("utf-16-le")  # Qt counts in these.
        lines = []
        layout.beginLayout()
        while (line := layout.createLine()).isValid():
            line.setLineWidth(width)
            start = 2 * line.textStart()
            lines.append(
                units[start : start + 2 * line.textLength()].decode("utf-16-le").replace(_MAY_BREAK, "").rstrip()
            )
        layout.endLayout()
        return lines

    def label(self, text: str, x: float, top: float = 0) -> "Label":
        return Label(text, self, QPointF(x, top + self.leading / 2 + self.size * 0.36))


@cache
def _metrics(style: Type) -> QFontMetricsF:
    return QFontMetricsF(style.font)


@lru_cache(maxsize=8192)
def _width(style: Type, text: str) -> float:
    """Remembered, because a drag of the threshold sets nearly the same report again and again."""
    return max(_metrics(style).horizontalAdvance(line) for line in text.split("\n"))


@dataclass(frozen=True)
class Label:
    text: str
    type: Type
    baseline: QPointF


@dataclass(frozen=True)
class Fill:
    area: QRectF
    color: str
    round: bool = False


@dataclass(frozen=True, eq=False)
class Plot:
    area: QRectF
    figure: Figure

    @property
    def size(self) -> tuple[int, int]:
        return round(self.area.width()), round(self.area.height())


@dataclass(frozen=True)
class Drawn:
    area: QRectF
    svg: bytes


Mark = Label | Fill | Plot | Drawn


@dataclass(eq=False)
class Strip:
    height: float
    marks: list[Mark] = field(default_factory=list)
    gap: float = 0  # Above it, except at the top of a page.
    keep: bool = False  # With the next strip.
    header: Sequence["Strip"] = ()  # Repeated above it if it starts a page.


TITLE, SUBTITLE, HEADING = Type(26, strong=True), Type(13, "muted"), Type(17, strong=True)
SUBHEADING, BODY, CAPTION = Type(12, strong=True), Type(12), Type(11, "muted")


def paragraph(text: str, type: Type, gap: float, keep: bool = False, left: float = 0, right: float = 0) -> list[Strip]:
    if not text:
        return []
    strips = [Strip(type.leading, [type.label(line, left)]) for line in type.wrap(text, PAGE_WIDTH - left - right)]
    for index, strip in enumerate(strips):
        # Neither the first line nor the last is left alone on a page.
        strip.keep = keep or (index in (0, len(strips) - 2) and len(strips) > 1)
    strips[0].gap = gap
    return strips
