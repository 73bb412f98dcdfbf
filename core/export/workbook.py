"""A report as a workbook: a sheet for each section, with numbers as numbers at full precision."""

import io
import math
import re
from collections.abc import Callable
from functools import cache
from itertools import count
from typing import Any

from core.blocks import Block, Cell, Table, Text, flatten
from core.export import paper
from core.export.document import Document, Picture, Pictures
from core.export.grid import grid_of, number_format, number_in
from core.export.spreadsheet import write_text
from core.figures import Figure
from core.notes import Note
from core.progress import checkpoint

_ROW_PIXELS = 20
_LONGEST_NAME = 31
_WIDEST_COLUMN = 70
_PARAGRAPH_COLUMNS = 7
_NARROWEST_COLUMN = 12


def as_workbook(document: Document, pictures: Pictures) -> bytes:
    import xlsxwriter

    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        book.set_properties({"title": document.title, "comments": document.footer})
        style = cache(lambda **looks: book.add_format({"valign": "top", **looks}))
        sheets: list[_Sheet] = []
        for section in document.sections:
            if section.title or not sheets:
                name = _sheet_name(section.title, {sheet.page.name.casefold() for sheet in sheets})
                sheet = _Sheet(book.add_worksheet(name), style)
                sheet.heading(*((section.title, section.subtitle) if sheets else (document.title, document.subtitle)))
                sheets.append(sheet)
            for block in flatten(section.blocks):
                sheets[-1].add(block, pictures)
        for sheet in sheets:
            sheet.finish()
    return content.getvalue()


def _sheet_name(title: str, taken: set[str]) -> str:
    """Excel forbids some characters, long names, repeated names and the name History."""
    plain = " ".join(re.sub(r"[][:*?/\\'\x00-\x1f]", " ", title).split()) or "Report"
    endings = ("" if n == 1 else f" {n}" for n in count(1))
    names = (plain[: _LONGEST_NAME - len(ending)] + ending for ending in endings)
    return next(name for name in names if name.casefold() not in taken | {"history"})


class _Sheet:
    """Writes blocks down a worksheet. Text only ever goes through `write_text`, so it cannot become a formula."""

    def __init__(self, page: Any, style: Callable[..., Any]) -> None:
        self.page = page
        self._style = style
        self._row = 0
        self._widths = dict.fromkeys(range(_PARAGRAPH_COLUMNS), _NARROWEST_COLUMN)
        self._paragraphs: dict[int, str] = {}

    def heading(self, title: str, subtitle: str) -> None:
        self._line(title, bold=True, font_size=16)
        self._line(subtitle, font_color=paper.on_paper("muted"))
        self._row += 1

    def add(self, block: Block, pictures: Pictures) -> None:
        match block:
            case Table() | Figure():
                self._line(block.title, bold=True)
                if isinstance(block, Table):
                    self._table(block)
                else:
                    self._picture(pictures[block], block.title)
                self._paragraph(block.caption, "muted")
            case Text(style="heading"):
                self._line(block.text, bold=True)
            case Text():
                self._paragraph(block.text, "muted" if block.style == "caption" else "ink")
            case Note():
                self._paragraph(block.text, "ink" if block.level == "info" else block.level)
        self._row += 1

    def finish(self) -> None:
        for column, width in self._widths.items():
            self.page.set_column(column, column, width)
        # Excel does not fit the height of merged cells to their text.
        room = sum(self._widths[column] for column in range(_PARAGRAPH_COLUMNS))
        for row, text in self._paragraphs.items():
            lines = sum(max(1, math.ceil(len(line) / room)) for line in text.split("\n"))
            self.page.set_row_pixels(row, lines * _ROW_PIXELS)
        self.page.hide_gridlines(2)
        self.page.fit_to_pages(1, 0)

    def _line(self, text: str, **looks: Any) -> None:
        if text:
            write_text(self.page, self._row, 0, text, self._style(**looks))
            self._row += 1

    def _paragraph(self, text: str, color: str) -> None:
        if text:
            self.page.merge_range(self._row, 0, self._row, _PARAGRAPH_COLUMNS - 1, "", self._style())
            self._paragraphs[self._row] = text
            self._line(text, text_wrap=True, font_color=paper.on_paper(color))

    def _table(self, table: Table) -> None:
        grid = grid_of(table)
        for line in grid.lines:
            checkpoint()
            for column, (cell, numeric) in enumerate(zip(line, grid.numeric, strict=True)):
                self._cell(column, cell, numeric, header=line is grid.headers)
            self._row += 1

    def _cell(self, column: int, cell: Cell, numeric: bool, header: bool) -> None:
        looks = {
            "align": "right" if numeric else "left",
            "bold": header or cell.strong,
            "bottom": 1,
            "bottom_color": paper.on_paper("muted" if header else "faint"),
            "text_wrap": len(cell.text) > _WIDEST_COLUMN or "\n" in cell.text,
        } | ({"bg_color": paper.tint(cell.shade)} if cell.shade else {})
        if (value := number_in(cell)) is not None:
            self.page.write_number(self._row, column, value, self._style(num_format=number_format(cell), **looks))
        else:
            write_text(self.page, self._row, column, cell.text, self._style(**looks))
        self._widths[column] = max(self._widths.get(column, _NARROWEST_COLUMN), min(len(cell.text) + 2, _WIDEST_COLUMN))

    def _picture(self, picture: Picture, description: str) -> None:
        # The PNG records its resolution, from which it gets its size on the sheet.
        placing = {"image_data": io.BytesIO(picture.png), "description": description, "object_position": 3}
        self.page.insert_image(self._row, 0, "figure.png", placing)
        self._row += math.ceil(picture.height / _ROW_PIXELS)
