"""What the import dialog shows: a table's first rows as they would be read, and as the file has them."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from core.blocks import Block, Cell, Table, Text
from core.data.dataset import Column, Dataset, Kind
from core.data.readers.cells import Row
from core.data.reading import ReadOptions, read_head, read_preview, sheets_in
from core.notes import Refusal
from core.wording import NO_VALUE, clipped

ROWS_READ = 6
ROWS_WRITTEN = 12
MOST_COLUMNS = 30
MOST_NOTES = 20
LONGEST_CELL = 40


@dataclass
class Preview:
    sheets: list[str] = field(default_factory=list)
    as_read: list[Block] = field(default_factory=list)
    as_written: list[Block] = field(default_factory=list)
    refusal: Refusal | None = None


def preview_import(origin: Path | str, options: ReadOptions) -> Preview:
    preview = Preview()
    with suppress(Refusal):  # Reading the table meets the same cause, and reports it.
        preview.sheets = sheets_in(origin)
        if rows := read_head(origin, options)[:ROWS_WRITTEN]:
            preview.as_written = [_written(rows)]
    try:
        preview.as_read = list(_read(read_preview(origin, options)))
    except Refusal as refusal:
        preview.refusal = refusal
    return preview


def _read(data: Dataset) -> Iterator[Block]:
    columns = data.columns[:MOST_COLUMNS]
    kinds = [Cell(c.kind.value, 0 if c.kind is Kind.NUMERIC else None, shade="faint") for c in columns]
    rows = [[_cell(column, row) for column in columns] for row in range(min(ROWS_READ, data.rows))]
    caption = f"The first {len(columns)} of {len(data.columns):,} columns." if len(columns) < len(data.columns) else ""
    yield Table("", [_clipped(column.name) for column in columns], [kinds, *rows], caption=caption, wraps=False)
    for note in sorted(data.notes, key=lambda note: note.level == "info")[:MOST_NOTES]:
        yield Text(note.text, "caption") if note.level == "info" else note


def _cell(column: Column, row: int) -> Cell:
    return Cell(
        _clipped(column.text(row)) or NO_VALUE, float(column.values[row]) if column.kind is Kind.NUMERIC else None
    )


def _written(rows: list[Row]) -> Table:
    width = min(MOST_COLUMNS, max(len(row.cells) for row in rows))
    cells: list[list[str | Cell]] = [
        [Cell(str(row.line), strong=True), *map(_clipped, (row.cells + [""] * width)[:width])] for row in rows
    ]
    return Table("", ["Row", *(f"Column {n + 1}" for n in range(width))], cells, wraps=False)


def _clipped(text: str) -> str:
    return clipped(" ".join(text.split()), LONGEST_CELL)
