"""Writes a run of Arrow tables as one CSV file or one workbook."""

import tempfile
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.arrays import Bools
from core.data.dataset import NO_STYLE, Style
from core.export.spreadsheet import defuse, defuse_all, write_text
from core.notes import Refusal
from core.progress import counted
from core.storage.atomic import replacing

SHEET_ROWS = 1_048_575  # Below the header.
_CELL_CHARACTERS = 32_767
_CELLS_AT_ONCE = 10_000
# Leading zeros and long runs of digits mark a code, which a spreadsheet would mangle if it were a number.
_PLAIN_NUMBER = r"^-?(0|[1-9][0-9]{0,10})([.][0-9]+)?([eE][-+][0-9]{1,2})?$"
# Spreadsheets disagree about dates up to 1900.
_ISO_DATE = r"^(190[1-9]|19[1-9][0-9]|2[0-9]{3})-[0-9]{2}-[0-9]{2}( [0-9]{2}:[0-9]{2}:[0-9]{2})?$"


def write_tables(tables: Iterable[Any], path: Path, style: Style = NO_STYLE) -> None:
    """One or more tables of one schema, whose text cells are written in `style`. The file appears only when whole."""
    suffix = path.suffix.lower()
    if suffix not in (".csv", ".xlsx"):
        raise Refusal(f"The name {path.name} must end in .csv or .xlsx, which says what kind of file to write.")
    with replacing(path) as draft:
        if suffix == ".csv":
            _write_csv(tables, draft, decimal_commas=style.decimal == "," and style.separator is not None)
        else:
            _write_workbook(tables, draft, style.decimal or ".")


def _write_csv(tables: Iterable[Any], path: Path, decimal_commas: bool) -> None:
    import pyarrow.csv

    def written(column: Any) -> Any:
        if decimal_commas and pa.types.is_floating(column.type):
            return pc.replace_substring(column.cast(pa.string()), ".", ",")
        return defuse_all(column) if _is_text(column) else column

    separator = ";" if decimal_commas else ","
    with path.open("wb") as file:
        for index, table in enumerate(tables):
            columns = list(map(written, table.columns))
            safe = pa.Table.from_arrays(columns, names=[defuse(name) for name in table.column_names])
            options = pyarrow.csv.WriteOptions(include_header=index == 0, batch_size=16_384, delimiter=separator)
            pyarrow.csv.write_csv(safe, file, options)


def _write_workbook(tables: Iterable[Any], path: Path, decimal: str) -> None:
    import xlsxwriter

    table = _one_sheet_of(tables)
    try:
        with (
            tempfile.TemporaryDirectory() as scratch,
            xlsxwriter.Workbook(path, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True}) as book,
        ):
            sheet = book.add_worksheet("Predictions")
            sheet.freeze_panes(1, 0)
            bold = book.add_format({"bold": True})
            for place, name in enumerate(table.column_names):
                sheet.set_column(place, place, min(40, max(12, len(name) + 3)))
                write_text(sheet, 0, place, name, bold)
            _fill(book, sheet, table, decimal)
    except xlsxwriter.exceptions.FileCreateError as error:
        raise error.args[0] from None  # The OSError behind it.


def _one_sheet_of(tables: Iterable[Any]) -> Any:
    """Gathering the rows first is quick, so what cannot fit is refused before the slow work of writing."""
    gathered, rows = [], 0
    for table in tables:
        gathered.append(table)
        rows += table.num_rows
        if rows > SHEET_ROWS:
            raise Refusal(f"A workbook's sheet holds {SHEET_ROWS:,} rows, and there are more. Save as CSV instead.")
    whole = pa.concat_tables(gathered)
    for name, column in zip(whole.column_names, whole.columns, strict=True):
        if _is_text(column) and (pc.max(pc.utf8_length(column)).as_py() or 0) > _CELL_CHARACTERS:
            raise Refusal(
                f"A workbook's cell holds {_CELL_CHARACTERS:,} characters, and {name} has a longer one. "
                "Save as CSV instead."
            )
    return whole


def _fill(book: Any, sheet: Any, table: Any, decimal: str) -> None:
    kinds = [_typed_cells(column, decimal) for column in table.columns]
    day, moment = (book.add_format({"num_format": form}) for form in ("yyyy-mm-dd", "yyyy-mm-dd hh:mm:ss"))
    for place, (_, dates) in enumerate(kinds):
        if dates.any():
            sheet.set_column(place, place, 20)  # A date that does not fit shows as ####.
    height = max(1, _CELLS_AT_ONCE // table.num_columns)
    for start in counted(range(0, table.num_rows, height), "Writing the workbook"):
        columns = [column.to_pylist() for column in table.slice(start, height).columns]
        for row, values in enumerate(zip(*columns, strict=True), start + 1):
            for place, value in enumerate(values):
                if value is None or value == "":
                    continue
                numbers, dates = kinds[place]
                if numbers[row - 1]:
                    sheet.write_number(row, place, float(str(value).replace(",", ".")))
                elif dates[row - 1] and (when := _date(value)):
                    sheet.write_datetime(row, place, when, moment if ":" in value else day)
                else:
                    write_text(sheet, row, place, value)


def _is_text(column: Any) -> bool:
    return column.type in (pa.string(), pa.large_string())


def _typed_cells(column: Any, decimal: str) -> tuple[Bools, Bools]:
    """Which cells are written as numbers, and which as dates. A column of codes, such as 007 and 123, stays text."""
    none = np.zeros(len(column), dtype=bool)
    if not _is_text(column):
        return ~none, none

    def matching(pattern: str) -> Bools:
        return pc.match_substring_regex(column, pattern).fill_null(False).to_numpy()

    def if_most(cells: Bools) -> Bools:
        return cells if 2 * cells.sum() > filled else none

    numbers = matching(_PLAIN_NUMBER.replace("[.]", f"[{decimal}]"))
    filled = matching(r"\S").sum() - matching("^NA$").sum()
    has_codes = (matching(r"^[0-9]+$") & ~numbers).any()
    return none if has_codes else if_most(numbers), if_most(matching(_ISO_DATE))


def _date(text: str) -> datetime | None:
    with suppress(ValueError):
        return datetime.fromisoformat(text)
    return None
