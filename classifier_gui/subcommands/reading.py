"""Flags that say how to read a file."""

import argparse
from pathlib import Path

from core.data.dataset import Dataset
from core.data.reading import read_table


def add_reading_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("data", type=Path, metavar="DATA", help="the table")


def load_table(path: Path, args: argparse.Namespace) -> Dataset:
    return read_table(path)
