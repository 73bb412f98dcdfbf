"""A file as rows of text, before anything is known of its header or types."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice, zip_longest
from typing import Protocol

import numpy as np
import pyarrow as pa

from core.arrays import Ints
from core.data.dataset import Decimal
from core.data.readers.arrow import Text, pick, strings
from core.notes import Note

_HEAD_ROWS = 200


@dataclass(frozen=True)
class Row:
    line: int
    cells: list[str]
    breaks: int = 0  # The further lines that it runs over. A row of a sheet has none, whatever its cells hold.

    @property
    def next_line(self) -> int:
        return self.line + self.breaks + 1


def head_of(rows: Iterable[Row]) -> list[Row]:
    """The first rows that are not blank, trimmed."""
    trimmed = (replace(row, cells=[cell.strip() for cell in row.cells]) for row in rows)
    return list(islice((row for row in trimmed if any(row.cells)), _HEAD_ROWS))


@dataclass(frozen=True)
class Cells:
    """A block of rows, with the line of the file that each starts on."""

    columns: list[Text]
    lines: Ints
    share_read: float = 1.0
    short_lines: tuple[int, ...] = ()  # Lines that ended before their last cells.

    @staticmethod
    def of(rows: list[Row], width: int) -> "Cells":
        """Short rows are filled with empty cells, and long ones cut."""
        columns = zip_longest([""] * width, *(row.cells[:width] for row in rows), fillvalue="")
        return Cells([strings(column[1:]) for column in columns], np.array([row.line for row in rows], np.int64))

    @staticmethod
    def joined(blocks: list["Cells"]) -> "Cells":
        columns = [pa.concat_arrays(parts) for parts in zip(*(block.columns for block in blocks), strict=True)]
        short = tuple(line for block in blocks for line in block.short_lines)
        return Cells(columns, np.concatenate([block.lines for block in blocks]), blocks[-1].share_read, short)

    def __len__(self) -> int:
        return len(self.lines)

    def take(self, rows: Ints) -> "Cells":
        return Cells([pick(text, rows) for text in self.columns], self.lines[rows], self.share_read, self.short_lines)

    def row(self, index: int) -> Row:
        return Row(int(self.lines[index]), [text[index].as_py().strip() for text in self.columns])


class Grid(Protocol):
    """A source of text cells, which can be read more than once."""

    name: str
    unit: str  # What the user calls a row of this source: "line" or "sheet row".
    notes: list[Note]
    head: list[Row]  # See `head_of`.
    separator: str | None
    decimal: Decimal | None  # If the source itself settles it.

    def blocks(self, first_line: int, width: int) -> Iterator[Cells]:
        """Every row from that line on. One with a filled cell past `width` is refused."""
