"""Warns of rows of totals that stand among the data, where they cannot safely be left out unasked."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from core import wording
from core.data.dataset import Column, Kind
from core.notes import Note, warning

_LABEL = re.compile(r"(?i)^(grand )?total\b|\btotal$|^all\b")


def stray_totals(columns: Sequence[Column]) -> Iterator[Note]:
    """Such rows have a label like Total, and all leave blank some label that the other rows give."""
    labelled = [column for column in columns if column.kind is not Kind.NUMERIC]
    for column in labelled:
        codes = [code for code, level in enumerate(column.levels) if _LABEL.search(level)]
        if not codes or not len(rows := np.flatnonzero(np.isin(column.values, codes))):
            continue
        if any(other.missing_count < len(column) / 2 and other.take(rows).missing().all() for other in labelled):
            labels = wording.listing((f"“{column.levels[code]}”" for code in codes), joiner="or")
            amount = wording.plural(len(rows), "row")
            yield warning(f"“{column.name}” is {labels} in {amount}. If those are totals, not cases, filter them out.")
