"""Turns a column of one kind into another."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from core.data.dataset import NO_STYLE, Column, Kind, Style, label_key
from core.notes import Note, Refusal

# Far above the limit for a predictor, so that a column can be made categorical and then lumped.
MOST_LEVELS = 100_000


def as_kind(column: Column, kind: Kind, style: Style = NO_STYLE) -> tuple[Column, tuple[Note, ...]]:
    """A cell that cannot be of that kind becomes missing, and the notes name it."""
    if column.kind is kind:
        return column, ()
    if kind is Kind.CATEGORICAL and column.kind is Kind.NUMERIC:
        _check_level_count(column, len(np.unique(column.values)))
        levels = column.numbers_as_levels()
        # Numbers that differ only past the digits of a label, as 0.1 + 0.2 and 0.3 do, are one level.
        return with_levels_first(levels, ()), ()
    texts = cell_texts(column)
    if kind is Kind.IDENTIFIER:
        positions = np.where(column.missing(), -1, np.arange(len(column))).astype(np.int32)
        return Column(column.name, kind, positions, texts=texts.fill_null("")), ()
    if kind is Kind.CATEGORICAL:
        _check_level_count(column, len(texts.unique()))
    from core.data.readers.convert import convert_text
    from core.data.readers.options import ReadOptions

    return convert_text(column.name, texts, kind, ReadOptions(missing=style.missing, usual=style))


def _check_level_count(column: Column, count: int) -> None:
    if count > MOST_LEVELS:
        raise Refusal(f"{column.name} has over {MOST_LEVELS:,} distinct values, too many to be levels.")


def cell_texts(column: Column) -> Any:
    """Every cell in full, as an Arrow array of strings with nulls for the missing ones."""
    import pyarrow as pa
    import pyarrow.compute as pc

    missing = column.missing()
    if column.kind is Kind.NUMERIC:
        values = np.where(missing, 0, column.values)
        whole = (values == np.rint(values)).all() and np.abs(values).max(initial=0) < 2**63
        return pa.array(values.astype(np.int64) if whole else values, mask=missing).cast(pa.string())
    cells = pa.array(column.values, mask=missing)
    if column.kind is Kind.DATE:
        return pc.replace_substring(cells.cast(pa.string()), " 00:00:00", "")
    return (pa.array(column.levels, pa.string()) if column.kind is Kind.CATEGORICAL else column.texts).take(cells)


def with_levels_first(column: Column, first: Sequence[str]) -> Column:
    """A categorical column with these levels, as spelled here, ahead of any others that it has."""
    levels: dict[str, str] = {}
    for level in (*first, *column.levels):
        levels.setdefault(label_key(level), level)
    ordered = tuple(levels.values())
    return replace(column, values=column.codes_in(ordered), levels=ordered)
