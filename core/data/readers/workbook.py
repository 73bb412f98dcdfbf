"""A sheet of an Excel or OpenDocument workbook as blocks of cells."""

import datetime
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

from python_calamine import (
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    MergedCellsNotSupported,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from core.data.dataset import Decimal
from core.data.readers.arrow import strings
from core.data.readers.cells import Cells, Row, head_of
from core.data.readers.conventions import Conventions
from core.data.readers.numbers import looks_like_number
from core.data.readers.options import ReadOptions
from core.data.readers.sheets import choose_sheet
from core.data.readers.sizes import require_width
from core.notes import Note
from core.progress import cancellable, checkpoint

_BLOCK_CELLS = 20_000
_BLOCKS_JOINED = 25
_PREVIEW_ROWS = 2_000

Merges = dict[int, list[tuple[int, int]]]  # By first row, the position and last row of cells that are merged down.


def _open(path: Path) -> CalamineWorkbook:
    # From a stream the format is told by the content, so a misnamed workbook opens too.
    with path.open("rb") as stream:
        return CalamineWorkbook.from_filelike(stream)


def _sheets(book: CalamineWorkbook) -> dict[str, bool]:
    """Whether each worksheet is visible."""
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    return {sheet.name: sheet.visible == SheetVisibleEnum.Visible for sheet in sheets}


def sheet_names(path: Path) -> list[str]:
    return list(_sheets(_open(path)))


def _load(book: CalamineWorkbook, name: str) -> tuple[CalamineSheet, Merges]:
    try:
        sheet = book.get_sheet_by_name(name, load_merged_cells=True)
    except MergedCellsNotSupported:
        return book.get_sheet_by_name(name, load_merged_cells=False), {}
    found: Merges = {}
    first_column = sheet.start[1] if sheet.start else 0
    for (top, left), (bottom, right) in sheet.merged_cell_ranges:
        if left == right and bottom > top and 0 <= left - first_column < sheet.width:
            found.setdefault(top + 1, []).append((left - first_column, bottom + 1))
    return sheet, found


class Sheet:
    unit = "sheet row"
    separator: str | None = None

    def __init__(self, path: Path, options: ReadOptions, preview: bool = False) -> None:
        self.name, self._preview = path.name, preview
        book = cancellable(lambda: _open(path))
        visible = _sheets(book)
        loaded: dict[str, tuple[CalamineSheet, Merges]] = {}

        def shape(name: str) -> tuple[int, int]:
            loaded[name] = cancellable(lambda: _load(book, name))
            sheet = loaded[name][0]
            return (sheet.height, sheet.width) if visible[name] else (0, 0)

        chosen, self.notes = choose_sheet(self.name, "sheet", list(visible), shape, options.sheet)
        self._sheet, self._merged_down = loaded[chosen]
        if self._merged_down:
            self.notes.append(Note("A cell that is merged down several rows was read as the value of each."))
        require_width(self.name, self._sheet.width)
        self.decimal: Decimal | None = options.decimal or "."
        self.head = head_of(self._rows())
        if options.decimal is None:
            self.decimal = self._decimal_of_text(options)

    def blocks(self, first_line: int, width: int) -> Iterator[Cells]:
        rows = (row for row in self._rows() if row.line >= first_line)
        last_line = self._sheet.total_height + 1
        runs = (Cells.of(run, width) for run in iter(lambda: list(islice(rows, 1 + _BLOCK_CELLS // width)), []))
        while parts := list(islice(runs, _BLOCKS_JOINED)):
            block = Cells.joined(parts)
            yield replace(block, share_read=min(1.0, block.lines[-1] / last_line))

    def _values(self) -> Iterator[tuple[int, list[Any]]]:
        if self._sheet.start is None:
            return
        rows: Iterator[list[Any]] = self._sheet.iter_rows(preserve_errors=True)
        spreading: dict[int, tuple[int, Any]] = {}
        for line, values in enumerate(islice(rows, _PREVIEW_ROWS if self._preview else None), 1):
            checkpoint()
            spreading = {position: span for position, span in spreading.items() if span[0] >= line}
            for position, last_line in self._merged_down.get(line, ()):
                spreading[position] = last_line, values[position]
            for position, (_, value) in spreading.items():
                values[position] = value
            yield line, values

    def _rows(self) -> Iterator[Row]:
        mark = self.decimal or "."
        for line, values in self._values():
            yield Row(line, [value if type(value) is str else _text(value, mark) for value in values])

    def _decimal_of_text(self, options: ReadOptions) -> Decimal:
        """Only numbers that were typed as text have a decimal mark of their own. True numbers are written to match."""
        rows = []
        for line, values in islice(self._values(), 5_000):
            texts = [v if type(v) is str and ("," in v or "." in v or v.isalpha()) else "" for v in values]
            rows.append(Row(line, texts))
        cells = [cell for row in rows for cell in row.cells if cell and not cell.isalpha()]
        sample = next((cell for cell in cells if looks_like_number(cell.strip())), None)
        if sample is None:
            return "."
        width = len(rows[0].cells)
        names = max((row.cells for row in self.head[:10]), key=lambda cells: sum(map(bool, cells)))
        conventions = Conventions(names, lambda: iter([Cells.of(rows, width)]), options, self.unit)
        decimal = conventions.decimal(strings([sample]))
        self.notes += conventions.notes
        return decimal


def _text(value: Any, decimal: Decimal) -> str:
    if isinstance(value, bool):
        return "TRUE" if value else "FALSE"
    if isinstance(value, float):
        return repr(value).removesuffix(".0").replace(".", decimal)
    if isinstance(value, datetime.datetime):
        return (value + datetime.timedelta(milliseconds=500)).isoformat(" ", "seconds")
    return value.value if isinstance(value, CellError) else str(value)
