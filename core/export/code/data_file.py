"""The clean copy of the data that a script reads, so that no other tool has to guess at an untidy source."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from core.data.dataset import Column, Kind
from core.export.spreadsheet import defuse
from core.progress import counted

ROW_NUMBERS = "source_row"
_CELLS_AT_ONCE = 500_000


def as_written(label: str) -> str:
    """A label in the file. One that a spreadsheet would run, or a reader would alter, is marked and escaped."""
    if label and label.isprintable() and defuse(label) == label and not label.startswith("'"):
        return label
    return "'" + label.encode("unicode_escape").decode()


def is_clean_copy(path: Path) -> bool:
    """Whether a file starts as `write_data` starts one, with the column of row numbers."""
    start = f'"{ROW_NUMBERS}",'.encode()
    with path.open("rb") as file:
        return file.read(len(start)) == start


def write_data(columns: Mapping[str, Column], path: Path) -> None:
    """UTF-8, with numbers in full, dates as 2024-03-31 12:00:00, and nothing in a missing cell."""
    import pyarrow as pa
    from pyarrow import csv

    labels = {name: pa.array(map(as_written, column.levels), pa.string()) for name, column in columns.items()}

    def part(rows: slice) -> Any:
        cells = {}
        for name, whole in columns.items():
            column = whole.take(rows)
            values = pa.array(column.values, mask=column.missing())
            cells[name] = labels[name].take(values) if column.kind is Kind.CATEGORICAL else values
        return pa.table(cells)

    size = max(1, _CELLS_AT_ONCE // len(columns))
    with path.open("wb") as file, csv.CSVWriter(file, part(slice(0)).schema) as writer:
        for start in counted(range(0, len(next(iter(columns.values()))), size), "Writing the data"):
            writer.write_table(part(slice(start, start + size)))
