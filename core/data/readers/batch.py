"""A run of rows from a file that is read piece by piece."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from core.data.dataset import Column, Dataset, Kind
from core.data.readers.arrow import Text, lengths


@dataclass(frozen=True)
class Batch:
    text: Any  # An Arrow table of the cells as the file has them, with no nulls.
    data: Dataset  # The same rows, typed. Levels are the batch's own, and notes cover the file so far.


def as_written(name: str, text: Text) -> Column:
    """A column that nobody asked to have typed."""
    rows = np.arange(len(text), dtype=np.int32)
    return Column(name, Kind.IDENTIFIER, np.where(lengths(text) > 0, rows, np.int32(-1)), texts=text)
