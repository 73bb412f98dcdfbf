"""A table as a rectangle of cells, which is what every format starts from."""

import math
import re
from dataclasses import dataclass

from core import wording
from core.blocks import Cell, Table, as_cell

_NUMBER = re.compile(r"(?P<below><\s*)?[-+−]?[\d,]+(\.(?P<decimals>\d+))?(?P<suffix>%|e[-+]?\d+)?")


@dataclass(frozen=True)
class Grid:
    headers: list[Cell]  # Empty if the table's headers are all blank.
    rows: list[list[Cell]]
    numeric: list[bool]  # Whether each column is aligned to the right.

    @property
    def lines(self) -> list[list[Cell]]:
        return [self.headers, *self.rows] if self.headers else self.rows


def grid_of(table: Table) -> Grid:
    width = max(map(len, (table.headers, *table.rows)))
    headers, *rows = ([*map(as_cell, line), *[Cell("")] * (width - len(line))] for line in (table.headers, *table.rows))
    numeric = [any(row[index].value is not None for row in rows) for index in range(width)]
    return Grid(headers if any(cell.text for cell in headers) else [], rows, numeric)


def number_in(cell: Cell) -> float | None:
    """The cell's value at full precision, unless its text says more than that number does."""
    if cell.value is None or not math.isfinite(cell.value) or not _NUMBER.fullmatch(cell.text):
        return None
    return cell.value


def is_blank(cell: Cell) -> bool:
    return cell.text in ("", wording.NO_VALUE)


def number_format(cell: Cell) -> str:
    """The spreadsheet format that shows the cell's number as its text does."""
    found = _NUMBER.fullmatch(cell.text)
    assert found is not None
    digits = "#,##0" if "," in cell.text else "0"
    if found["decimals"]:
        digits += "." + "0" * len(found["decimals"])
    if found["suffix"]:
        digits += "%" if found["suffix"] == "%" else "E+00"
    if found["below"] and not found["suffix"]:
        return f'[{cell.text.replace(" ", "").replace(",", "")}]"{cell.text}";{digits}'
    return digits
