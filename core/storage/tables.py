"""A Dataset as a Parquet file of its cells, which any tool can read, and a layout that says what they mean."""

from dataclasses import dataclass
from typing import IO, Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from core import limits
from core.data.dataset import NO_STYLE, Column, Dataset, Kind, Style
from core.data.readers.arrow import filled, moments, strings, with_nulls
from core.notes import Note
from core.parallel import map_items
from core.progress import checkpoint, counted
from core.storage.codec import Malformed

_GROUP_CELLS = 1 << 20
_FEWEST_GROUP_ROWS = 4096
# Snappy inflates about twentyfold at most, whatever a file claims. Other codecs have no useful bound.
_CODECS = ("SNAPPY", "UNCOMPRESSED")


@dataclass(frozen=True)
class ColumnLayout:
    name: str
    kind: Kind
    levels: tuple[str, ...] = ()
    ordered: bool = False


@dataclass(frozen=True)
class Layout:
    name: str
    columns: tuple[ColumnLayout, ...]
    notes: tuple[Note, ...] = ()
    style: Style = NO_STYLE


def layout_of(data: Dataset) -> Layout:
    columns = tuple(ColumnLayout(c.name, c.kind, c.levels, c.ordered) for c in data.columns)
    return Layout(data.name, columns, data.notes, data.style)


def to_arrow(column: Column) -> Any:
    """The cells as an Arrow array, with nulls for the missing ones."""
    cells = with_nulls(column.values, column.missing())
    if column.kind is Kind.CATEGORICAL:
        return pa.DictionaryArray.from_arrays(cells, strings(column.levels))
    return column.texts.take(cells) if column.kind is Kind.IDENTIFIER else cells


def write_table(data: Dataset, file: IO[bytes]) -> None:
    schema = pa.schema((column.name, to_arrow(column).type) for column in data.take(slice(0)).columns)
    labelled = [column.name for column in data.columns if column.kind is Kind.CATEGORICAL]
    size = max(_FEWEST_GROUP_ROWS, _GROUP_CELLS // max(1, len(data.columns)))
    with pq.ParquetWriter(file, schema, use_dictionary=labelled, write_statistics=False, store_schema=False) as writer:
        for start in counted(range(0, data.rows, size), "Saving"):
            part = data.take(slice(start, start + size))
            writer.write_table(pa.Table.from_arrays([to_arrow(column) for column in part.columns], schema=schema))


def read_table(content: bytes, layout: Layout) -> Dataset:
    """Raises Malformed unless the file agrees with the layout and makes a sound Dataset."""
    try:
        metadata = pq.read_metadata(pa.BufferReader(content))
        _check_size(metadata, layout)
        # As a dictionary, a long text that many rows share is held once.
        texts = [at for at in range(metadata.num_columns) if metadata.schema.column(at).physical_type == "BYTE_ARRAY"]
        file = pq.ParquetFile(pa.BufferReader(content), metadata=metadata, read_dictionary=texts)
        _check_types(file.schema_arrow, layout)
        groups = [file.read_row_group(index) for index in counted(range(file.num_row_groups), "Opening")]
        table = pa.concat_tables(groups) if groups else file.schema_arrow.empty_table()
        table.validate(full=True)
        columns = map_items(lambda wanted: _column(table[wanted.name].combine_chunks(), wanted), layout.columns)
    except (pa.ArrowException, OSError, UnicodeError) as error:
        raise Malformed(f"the cells of {layout.name} cannot be read") from error
    return Dataset(layout.name, tuple(columns), layout.notes, layout.style)


def _check_size(metadata: Any, layout: Layout) -> None:
    groups = [metadata.row_group(index) for index in range(metadata.num_row_groups)]
    rows = sum(abs(group.num_rows) for group in groups)
    if rows > limits.MAX_ROWS or metadata.num_columns > limits.MAX_COLUMNS:
        raise Malformed(
            f"{layout.name} unpacks to {rows:,} rows and {metadata.num_columns:,} columns, "
            f"and the limits are {limits.MAX_ROWS:,} and {limits.MAX_COLUMNS:,}"
        )
    unpacked = 0
    for group in groups:
        checkpoint()
        for chunk in map(group.column, range(group.num_columns)):
            if chunk.compression not in _CODECS or chunk.num_values != group.num_rows:
                raise Malformed(f"the cells of {layout.name} are not packed as a project's are")
            unpacked += abs(chunk.total_uncompressed_size)
    # Arrow's copy of the cells and ours are both held for a moment.
    limits.require_memory(unpacked + 16 * rows * metadata.num_columns, f"Unpacking {layout.name}")


def _check_types(schema: Any, layout: Layout) -> None:
    names = [column.name for column in layout.columns]
    if len(set(names)) < len(names) or sorted(names) != sorted(schema.names):
        raise Malformed(f"the columns of {layout.name} are not the ones that it lists")
    for column in layout.columns:
        found = schema.field(column.name).type
        if column.kind is Kind.NUMERIC:
            fits = pa.types.is_float64(found)
        elif column.kind is Kind.DATE:
            fits = pa.types.is_timestamp(found)
        else:
            fits = pa.types.is_dictionary(found) and found.value_type in (pa.string(), pa.large_string())
        if not fits or (column.levels and column.kind is not Kind.CATEGORICAL):
            raise Malformed(f"the column {column.name} does not hold {column.kind} values")


def _column(cells: Any, layout: ColumnLayout) -> Column:
    name, kind = layout.name, layout.kind
    if kind is Kind.DATE:
        return Column(name, kind, moments(cells.cast(pa.timestamp("s"))), ordered=layout.ordered)
    if kind is Kind.NUMERIC:
        values = filled(cells, np.nan)
        if np.isinf(values).any():
            raise Malformed(f"the column {name} holds an infinite number")
        return Column(name, kind, values, ordered=layout.ordered)
    codes = filled(cells.indices.cast(pa.int32()), -1)
    if kind is Kind.IDENTIFIER:
        return Column(name, kind, codes, ordered=layout.ordered, texts=cells.dictionary)
    position = {level: index for index, level in enumerate(layout.levels)}
    codes = np.array([*(position.get(label, -2) for label in cells.dictionary.to_pylist()), -1], np.int32)[codes]
    if len(position) < len(layout.levels) or (codes == -2).any():
        raise Malformed(f"the levels of {name} are not the ones that it lists")
    return Column.categorical(name, codes, layout.levels, layout.ordered)
