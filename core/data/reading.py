"""Opens a table from a file or the clipboard. `docs/data.md` lists the formats, and what is decided on the way."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Literal

from core.data.dataset import Dataset
from core.data.readers import packages
from core.data.readers.batch import Batch
from core.data.readers.cells import Grid, Row
from core.data.readers.declared import BATCH_ROWS, DeclaredTypist
from core.data.readers.delimited import DelimitedText
from core.data.readers.margins import TextTable
from core.data.readers.options import AUTOMATIC, Ambiguous, ReadOptions, Unreadable
from core.data.readers.source import Source
from core.data.readers.typist import Typist
from core.notes import Refusal

__all__ = [
    "FILE_SUFFIXES",
    "PASTED",
    "WORKBOOK_SUFFIXES",
    "Ambiguous",
    "Batch",
    "Format",
    "ReadOptions",
    "format_of",
    "read_batches",
    "read_head",
    "read_pasted",
    "read_preview",
    "read_table",
    "sheets_in",
]

Format = Literal["text", "workbook", "parquet", "labelled", "r"]

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
FILE_SUFFIXES = (
    *(".csv", ".tsv", ".txt", ".tab", ".dat", ".data", ".gz", ".parquet"),
    *(*WORKBOOK_SUFFIXES, *packages.READSTAT_SUFFIXES, *packages.R_SUFFIXES),
)
PASTED = "Pasted table"


def read_table(path: Path, options: ReadOptions = AUTOMATIC) -> Dataset:
    with _refusing_damage(path):
        return _typist(path, options).dataset()


def read_pasted(text: str, options: ReadOptions = AUTOMATIC) -> Dataset:
    return _typist(text, options).dataset()


def read_batches(path: Path, options: ReadOptions = AUTOMATIC) -> Iterator[Batch]:
    """The file in runs of rows. Text and Parquet take the same memory however long they are."""
    with _refusing_damage(path):
        yield from _typist(path, options, keep_words=True).batches()


def read_preview(origin: Path | str, options: ReadOptions) -> Dataset:
    """The first rows of a file, or of pasted text."""
    with _refusing_damage(origin):
        return _typist(origin, options, preview=True).dataset()


def format_of(origin: Path | str) -> Format:
    """Told by the content where that is sure: many a file named .xls is text."""
    if isinstance(origin, str):
        return "text"
    with _refusing_damage(origin), origin.open("rb") as stream:
        start = stream.read(4)
    if start in (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"):
        return "workbook"
    if start == b"PAR1" and origin.suffix.lower() != ".csv":
        return "parquet"
    if start and origin.suffix.lower() in packages.READSTAT_SUFFIXES:
        return "labelled"
    return "r" if start and origin.suffix.lower() in packages.R_SUFFIXES else "text"


def sheets_in(origin: Path | str) -> list[str]:
    """The sheets of a workbook, or the data frames of an R file."""
    form = format_of(origin)
    if isinstance(origin, str) or form not in ("workbook", "r"):
        return []
    from core.data.readers.workbook import sheet_names

    with _refusing_damage(origin):
        return sheet_names(origin) if form == "workbook" else list(packages.r_frames(origin, AUTOMATIC))


def read_head(origin: Path | str, options: ReadOptions) -> list[Row]:
    """The first rows of a text or a sheet, as they stand in the file."""
    with _refusing_damage(origin):
        grid = _grid(origin, options, preview=True)
    return grid.head if grid else []


def _grid(origin: Path | str, options: ReadOptions, preview: bool) -> Grid | None:
    if isinstance(origin, str):
        return DelimitedText(Source(PASTED, origin.encode(errors="replace"), "utf-8"), options, preview)
    form = format_of(origin)
    if form == "workbook":
        from core.data.readers.workbook import Sheet

        return Sheet(origin, options, preview)
    return DelimitedText(Source(origin.name, origin, options.encoding), options, preview) if form == "text" else None


def _typist(
    origin: Path | str, options: ReadOptions, preview: bool = False, keep_words: bool = False
) -> Typist | DeclaredTypist:
    if grid := _grid(origin, options, preview):
        return Typist(TextTable(grid, options.header_row, keep_words), options)
    origin = Path(origin)
    form = format_of(origin)
    if form == "parquet":
        table = packages.read_parquet(origin)
    else:
        table = packages.read_r(origin, options) if form == "r" else packages.read_labelled(origin, options)
    if preview:
        table = replace(table, parts=islice(table.parts, 1), rows=min(table.rows, BATCH_ROWS))
    return DeclaredTypist(table, options)


@contextmanager
def _refusing_damage(origin: Path | str) -> Iterator[None]:
    """Each library has errors of its own for a damaged file, and some let any error through."""
    name = PASTED if isinstance(origin, str) else origin.name
    try:
        yield
    except (Refusal, MemoryError):
        raise
    except FileNotFoundError:
        raise Unreadable(f"There is no file {origin}.") from None
    except (IsADirectoryError, PermissionError) as error:
        raise Unreadable(f"{origin} cannot be opened: {error.strerror}.") from None
    except Exception as error:
        cause = (str(error).splitlines() or [type(error).__name__])[0][:200].rstrip(".")
        raise Unreadable(f"{name} could not be read, and may be damaged or in another format ({cause}).") from error
