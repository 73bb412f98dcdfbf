"""Flags that say how to read a file."""

import argparse
from pathlib import Path

from core.data.dataset import Dataset, Decimal
from core.data.readers.options import SEPARATORS
from core.data.reading import ReadOptions, read_table

_DECIMALS: dict[str, Decimal] = {"point": ".", "comma": ",", ".": ".", ",": ","}


def add_reading_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("data", type=Path, metavar="DATA", help="the table")
    flags = parser.add_argument_group("reading", "Worked out from the file unless given.")
    flags.add_argument(
        "--sheet", metavar="NAME", help="a workbook's sheet or an R file's data frame, by name or number"
    )
    flags.add_argument(
        "--header-row", type=_row, metavar="N", help="the line with the column names; 0 if there is none"
    )
    flags.add_argument("--separator", metavar="MARK", help=f"one character, or one of: {', '.join(SEPARATORS)}")
    flags.add_argument("--decimal", choices=_DECIMALS, metavar="{point,comma}", help="the decimal mark")
    flags.add_argument("--encoding", metavar="NAME", help="such as utf-8, cp1250 or shift_jis")
    flags.add_argument("--date-order", choices=("day-first", "month-first"), help="how to read 03/02/2024")
    flags.add_argument("--missing", nargs="+", action="extend", default=[], metavar="CODE", help="more missing codes")


def read_options(args: argparse.Namespace) -> ReadOptions:
    return ReadOptions(
        sheet=args.sheet,
        header_row=args.header_row,
        separator={**SEPARATORS, r"\t": "\t"}.get(args.separator, args.separator),
        decimal=_DECIMALS.get(args.decimal),
        encoding=args.encoding,
        date_order=args.date_order,
        missing=tuple(args.missing),
    )


def load_table(path: Path, args: argparse.Namespace, like: Dataset | None = None) -> Dataset:
    """`like` is a table whose columns set the kinds of this one's."""
    options = read_options(args)
    return read_table(path, options if like is None else options.like(like))


def _row(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"“{text}” is not a line number")
    return int(text)
