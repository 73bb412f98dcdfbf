"""Sets a table as strips, within the width of the page."""

from collections.abc import Iterator
from itertools import accumulate

from PySide6.QtCore import QRectF

from classifier_gui.export.strips import CAPTION, SUBHEADING, Fill, Strip, Type, paragraph
from core.blocks import Cell, Table
from core.export import paper
from core.export.document import PAGE_WIDTH
from core.export.grid import Grid, grid_of

_CELL_PADDING = 6
_DOT_ROOM = 13
_TABLE_SIZES = (12, 11, 10, 9)  # Tried in turn until a table fits.
_LONGEST_WHOLE_TABLE = 14  # A table of more rows may run over pages.
_WRAPPING_EMS = 13  # Text in a crowded table wraps at this width.


class _TableType:
    """The types of a table's cells, at one size."""

    def __init__(self, size: int) -> None:
        self.size = size
        self.header = Type(size - 1, "muted", strong=True)
        self.name = Type(size, "muted")
        self._body = {strong: Type(size, strong=strong) for strong in (False, True)}

    def of(self, cell: Cell) -> Type:
        return self._body[cell.strong]


def table_strips(table: Table) -> Iterator[Strip]:
    grid = grid_of(table)
    types, widths = _fit_columns(grid)
    groups = _column_groups(widths) if widths else []
    for columns in groups:
        title = table.title if columns is groups[0] or not table.title else f"{table.title}, continued"
        yield from paragraph(title, SUBHEADING, 14, keep=True)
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
    yield from paragraph(table.caption, CAPTION, 5)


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
        indent = _indent(grid, index)
        natural.append(indent + max(body, whole))
        least.append(indent + max(body if numeric else min(body, _WRAPPING_EMS), min(word, _WRAPPING_EMS)))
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


def _indent(grid: Grid, column: int) -> float:
    """In ems. Words that follow a column of numbers would run into them."""
    return 1.5 if column and grid.numeric[column - 1] and not grid.numeric[column] else 0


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
        room = widths[column] - 2 * _CELL_PADDING - _DOT_ROOM * bool(cell.color) - _indent(grid, column) * types.size
        set_cells.append((cell, type, type.wrap(cell.text, room)))
    depth = max(len(lines) for _, _, lines in set_cells)
    strips = [Strip(leading + 3 * (n == 0) + 4 * (n == depth - 1), keep=n < depth - 1) for n in range(depth)]
    for column, left, (cell, type, lines) in zip(columns, edges, set_cells, strict=False):
        if cell.shade:
            for strip in strips:
                strip.marks.append(Fill(QRectF(left, 0, widths[column], strip.height), paper.tint(cell.shade)))
        first = depth - len(lines) if is_header else 0
        for n, line in enumerate(lines, first):
            x = left + _CELL_PADDING + _DOT_ROOM * bool(cell.color) + _indent(grid, column) * types.size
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
