"""Sets blocks as strips across a page. A page may break between strips, but never inside one."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QFont, QFontMetricsF, QTextLayout, QTextOption

from classifier_gui.theme import LIGHT
from core.blocks import Block, Cell, Row, Table, Text, flatten
from core.export import paper
from core.export.document import GUTTER, PAGE_WIDTH, Document, Section, figure_size
from core.export.grid import Grid, grid_of
from core.figures import Figure
from core.notes import Note

_CELL_PADDING = 6
_DOT_ROOM = 13
_TABLE_SIZES = (12, 11, 10, 9)  # Tried in turn until a table fits.
_LONGEST_WHOLE_TABLE = 14  # A table of more rows may run over pages.
_WRAPPING_EMS = 13  # Text in a crowded table wraps at this width.


@dataclass(frozen=True)
class Type:
    size: int  # In CSS pixels, as is every length here.
    color: str = "ink"
    strong: bool = False
    tabular: bool = False

    @cached_property
    def font(self) -> QFont:
        font = LIGHT.font(strong=self.strong)
        font.setPixelSize(self.size)
        # Unhinted text has the same width on the screen and on paper.
        font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
        font.setFeature(QFont.Tag("tnum"), int(self.tabular))
        # Inter's alternates would turn `->` in a label into an arrow.
        font.setFeature(QFont.Tag("calt"), 0)
        return font

    @cached_property
    def _metrics(self) -> QFontMetricsF:
        return QFontMetricsF(self.font)

    @property
    def leading(self) -> float:
        return self.size * (1.5 if self.size < 16 else 1.3)

    def width(self, text: str) -> float:
        return max(self._metrics.horizontalAdvance(line) for line in text.split("\n"))

    def wrap(self, text: str, width: float) -> list[str]:
        if "\n" not in text and self.width(text) <= width:
            return [text]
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
            lines.append(units[start : start + 2 * line.textLength()].decode("utf-16-le").rstrip())
        layout.endLayout()
        return lines

    def label(self, text: str, x: float, top: float = 0) -> "Label":
        return Label(text, self, QPointF(x, top + self.leading / 2 + self.size * 0.36))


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


Mark = Label | Fill | Plot


@dataclass(eq=False)
class Strip:
    height: float
    marks: list[Mark] = field(default_factory=list)
    gap: float = 0  # Above it, except at the top of a page.
    keep: bool = False  # With the next strip.
    header: Sequence["Strip"] = ()  # Repeated above it if it starts a page.


TITLE, SUBTITLE, HEADING = Type(26, strong=True), Type(13, "muted"), Type(17, strong=True)
SUBHEADING, BODY, CAPTION = Type(12, strong=True), Type(12), Type(11, "muted")
_STYLES = {"body": BODY, "heading": SUBHEADING, "lead": Type(13), "caption": CAPTION}


def title_strips(document: Document) -> Iterator[Strip]:
    yield from _paragraph(document.title, TITLE, 0, keep=True)
    yield from _paragraph(document.subtitle, SUBTITLE, 4, keep=True)
    yield Strip(2, [Fill(QRectF(0, 0, PAGE_WIDTH, 2), paper.on_paper("accent"))], gap=12, keep=True)


def section_strips(section: Section, number: int) -> Iterator[Strip]:
    if section.title:
        indent = HEADING.width(str(number)) + 10
        heading = _paragraph(section.title, HEADING, 28, keep=bool(section.blocks), left=indent)
        heading[0].marks.append(replace(HEADING, color="accent").label(str(number), 0))
        yield from heading
    yield from _paragraph(section.subtitle, CAPTION, 0, keep=True)
    for block in section.blocks:
        yield from _block_strips(block)


def _block_strips(block: Block) -> Iterator[Strip]:
    match block:
        case Table():
            yield from _table(block)
        case Figure() | Row():
            yield _figures([part for part in flatten([block]) if isinstance(part, Figure)], isinstance(block, Row))
        case Note():
            color = paper.NOTE_COLORS[block.level]
            yield from _panel(block.text, paper.on_paper(color, 0.07), paper.on_paper(color))
        case Text(style="formula"):
            yield from _panel(block.text, paper.on_paper("panel"), paper.on_paper("panel"))
        case Text():
            heading = block.style == "heading"
            yield from _paragraph(block.text, _STYLES[block.style], 14 if heading else 8, keep=heading)


def _paragraph(text: str, type: Type, gap: float, keep: bool = False, left: float = 0, right: float = 0) -> list[Strip]:
    if not text:
        return []
    strips = [Strip(type.leading, [type.label(line, left)]) for line in type.wrap(text, PAGE_WIDTH - left - right)]
    for index, strip in enumerate(strips):
        # Neither the first line nor the last is left alone on a page.
        strip.keep = keep or (index in (0, len(strips) - 2) and len(strips) > 1)
    strips[0].gap = gap
    return strips


def _panel(text: str, background: str, edge: str) -> list[Strip]:
    strips = [Strip(6, gap=10, keep=True), *_paragraph(text, BODY, 0, keep=True, left=13, right=10), Strip(6)]
    for strip in strips:
        # Each reaches under the next, so that no seam shows between them.
        height = strip.height + strip.keep
        strip.marks[:0] = Fill(QRectF(0, 0, PAGE_WIDTH, height), background), Fill(QRectF(0, 0, 3, height), edge)
    return strips


def _figures(figures: Sequence[Figure], beside: bool) -> Strip:
    """Figures side by side, with their titles and captions, as one strip."""
    sizes = [figure_size(figure, beside) for figure in figures]
    width, height = sizes[0][0], max(size[1] for size in sizes)
    titles = [SUBHEADING.wrap(figure.title, width) if figure.title else [] for figure in figures]
    captions = [CAPTION.wrap(figure.caption, width) if figure.caption else [] for figure in figures]
    top = SUBHEADING.leading * max(map(len, titles)) + 4
    strip = Strip(top + height + 4 + CAPTION.leading * max(map(len, captions)), gap=14)
    for index, figure in enumerate(figures):
        left = index * (width + GUTTER)
        strip.marks += [
            *(SUBHEADING.label(line, left, n * SUBHEADING.leading) for n, line in enumerate(titles[index])),
            Plot(QRectF(left, top, *sizes[index]), figure),
            *(
                CAPTION.label(line, left, top + height + 4 + n * CAPTION.leading)
                for n, line in enumerate(captions[index])
            ),
        ]
    return strip


class _TableType:
    """The types of a table's cells, at one size."""

    def __init__(self, size: int) -> None:
        self.size = size
        self.header = Type(size - 1, "muted", strong=True)
        self.name = Type(size, "muted")
        self._body = {(s, t): Type(size, strong=s, tabular=t) for s in (False, True) for t in (False, True)}

    def of(self, cell: Cell) -> Type:
        return self._body[cell.strong, cell.value is not None]


def _table(table: Table) -> Iterator[Strip]:
    grid = grid_of(table)
    types, widths = _fit_columns(grid)
    groups = _column_groups(widths) if widths else []
    for columns in groups:
        title = table.title if columns is groups[0] or not table.title else f"{table.title}, continued"
        yield from _paragraph(title, SUBHEADING, 14, keep=True)
        yield Strip(0, gap=2 if title else 8, keep=True)
        header = _row(grid, grid.headers, columns, widths, types) if grid.headers else []
        for strip in header:
            strip.keep = bool(grid.rows)
        yield from header
        for index, row in enumerate(grid.rows):
            strips = _row(grid, row, columns, widths, types)
            strips[0].header = header
            to_come = len(grid.rows) - 1 - index
            stays = len(grid.rows) <= _LONGEST_WHOLE_TABLE or index < 2 or to_come < 3
            strips[-1].keep = stays if to_come else bool(table.caption) and columns is groups[-1]
            yield from strips
    yield from _paragraph(table.caption, CAPTION, 5)


def _fit_columns(grid: Grid) -> tuple[_TableType, list[float]]:
    """The largest type at which the table fits, and its columns' widths. Text wraps before type shrinks."""
    types = _TableType(_TABLE_SIZES[0])
    # Measured once, in ems, from the longest few cells: a table can have thousands.
    natural, least = [], []
    for index, numeric in enumerate(grid.numeric):
        longest = sorted((row[index] for row in grid.rows), key=lambda cell: len(cell.text))[-20:]
        body = max((types.of(c).width(c.text) + _DOT_ROOM * bool(c.color) for c in longest), default=0) / types.size
        header = grid.headers[index] if grid.headers else Cell("")
        whole, word = (
            (types.header.width(text) + _DOT_ROOM * bool(header.color)) / types.size
            for text in (header.text, header.text.replace(" ", "\n"))
        )
        natural.append(max(body, whole))
        least.append(max(body if numeric else min(body, _WRAPPING_EMS), min(word, _WRAPPING_EMS)))
    padding = 2 * _CELL_PADDING + 2
    room = PAGE_WIDTH - padding * len(least)
    size = next((size for size in _TABLE_SIZES if sum(least) * size <= room), _TABLE_SIZES[-1])
    wanted = (sum(natural) - sum(least)) * size
    granted = min(1, max(0, room - sum(least) * size) / wanted) if wanted else 1
    widths = [(low + granted * (high - low)) * size + padding for low, high in zip(least, natural, strict=True)]
    # A table that is nearly as wide as the page looks better filling it; a small one gets some air.
    spare = max(0, PAGE_WIDTH - sum(widths))
    spread = spare if spare < PAGE_WIDTH * 0.4 else min(spare, 28 * len(widths))
    return _TableType(size), [width + spread / len(widths) for width in widths]


def _column_groups(widths: list[float]) -> list[list[int]]:
    """A table that is too wide even in small type is set in parts, each starting with the first column."""
    groups = [[0]]
    for index in range(1, len(widths)):
        if len(groups[-1]) > 1 and sum(widths[column] for column in groups[-1]) + widths[index] > PAGE_WIDTH + 0.5:
            groups.append([0])
        groups[-1].append(index)
    return groups


def _row(grid: Grid, row: list[Cell], columns: list[int], widths: list[float], types: _TableType) -> list[Strip]:
    """A strip for each line of text, so that even a row taller than the page can be set."""
    is_header = row is grid.headers
    leading = types.size * 1.4
    edges = list(accumulate((widths[column] for column in columns), initial=0.0))
    set_cells = []
    for column in columns:
        cell = row[column]
        type = types.header if is_header else types.name if not grid.headers and column == 0 else types.of(cell)
        set_cells.append(
            (cell, type, type.wrap(cell.text, widths[column] - 2 * _CELL_PADDING - _DOT_ROOM * bool(cell.color)))
        )
    depth = max(len(lines) for _, _, lines in set_cells)
    strips = [Strip(leading + 3 * (n == 0) + 4 * (n == depth - 1), keep=n < depth - 1) for n in range(depth)]
    for column, left, (cell, type, lines) in zip(columns, edges, set_cells, strict=False):
        if cell.shade:
            for strip in strips:
                strip.marks.append(Fill(QRectF(left, 0, widths[column], strip.height), paper.tint(cell.shade)))
        first = depth - len(lines) if is_header else 0
        for n, line in enumerate(lines, first):
            x = left + _CELL_PADDING + _DOT_ROOM * bool(cell.color)
            if grid.numeric[column]:
                x = left + widths[column] - _CELL_PADDING - type.width(line)
            top = 3 * (n == 0) + (leading - type.leading) / 2
            strips[n].marks.append(type.label(line, x, top))
            if cell.color and n == first:
                dot = QRectF(x - _DOT_ROOM, top + type.leading / 2 - 4, 8, 8)
                strips[n].marks.append(Fill(dot, paper.on_paper(cell.color), round=True))
    rule = QRectF(0, strips[-1].height - 0.75, edges[-1], 0.75)
    strips[-1].marks.append(Fill(rule, paper.on_paper("muted" if is_header else "faint")))
    return strips
