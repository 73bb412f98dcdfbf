"""Types a table whose file declares the types: Parquet, SPSS, Stata, SAS and R all arrive here as Arrow tables."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core import wording
from core.arrays import Array
from core.data.dataset import Column, Dataset, Kind, label_key
from core.data.readers.arrow import as_text, filled, matches, moments
from core.data.readers.batch import Batch, as_written
from core.data.readers.convert import convert_text
from core.data.readers.labels import Labels, identifier_note
from core.data.readers.layout import name_columns
from core.data.readers.missing import numeric_codes
from core.data.readers.options import ReadOptions
from core.data.readers.sizes import require_length, require_width
from core.limits import MAX_LEVELS, require_memory
from core.notes import Note, Refusal, warning
from core.progress import counted, report

BATCH_ROWS = 65_536


@dataclass
class DeclaredTable:
    name: str
    schema: Any
    rows: int
    parts: Iterable[Any]  # Arrow record batches, which are read once.
    notes: list[Note] = field(default_factory=list)

    @staticmethod
    def of(name: str, table: Any, notes: list[Note]) -> "DeclaredTable":
        return DeclaredTable(name, table.schema, len(table), table.to_batches(BATCH_ROWS), notes)


class DeclaredTypist:
    def __init__(self, table: DeclaredTable, options: ReadOptions) -> None:
        require_width(table.name, len(table.schema))
        require_length(table.name, table.rows)
        self._table, self._options = table, options
        self._style = replace(options.usual, missing=options.missing)
        self._positions = [index for index, column in enumerate(table.schema) if _is_usable(column.type)]
        if not table.rows or not self._positions:
            raise Refusal(f"{table.name} has no rows of data.")
        self._names, renamed = name_columns([table.schema.names[index] for index in self._positions])
        self._notes = [*table.notes, *renamed]
        if unusable := [f"“{column.name}”" for column in table.schema if not _is_usable(column.type)]:
            self._notes.append(warning(f"Left out {wording.listing(unusable)}: a cell there is not a single value."))

    def dataset(self) -> Dataset:
        table = self._table
        require_memory(16 * table.rows * len(self._names), f"Opening {table.name}")
        cells = pa.Table.from_batches(list(self._parts())).columns
        typed = [self._type(self._names[n], cells[n]) for n in counted(range(len(cells)), "Typing columns")]
        notes = [note for _, column_notes in typed for note in column_notes]
        return self._dataset_of((column for column, _ in typed), notes)

    def batches(self) -> Iterator[Batch]:
        notes: dict[str, list[Note]] = {}
        for part in self._parts():
            texts = [as_text(cells) for cells in part.columns]
            columns = []
            for name, cells, text in zip(self._names, part.columns, texts, strict=True):
                if self._options.kinds and not self._options.kind_of(name):
                    columns.append(as_written(name, text))
                else:
                    column, found = self._type(name, pa.chunked_array([cells]))
                    columns.append(column)
                    notes[name] = notes.get(name) or found
            data = self._dataset_of(columns, chain.from_iterable(notes.values()))
            if not self._options.kinds:
                self._options = self._options.like(data)
            yield Batch(pa.Table.from_arrays(texts, names=self._names), data)

    def _dataset_of(self, columns: Iterable[Column], notes: Iterable[Note]) -> Dataset:
        return Dataset(self._table.name, tuple(columns), style=self._style).with_notes(*self._notes, *notes)

    def _parts(self) -> Iterator[Any]:
        done = 0
        for part in self._table.parts:
            report(f"Reading {self._table.name}", done / self._table.rows)
            done += len(part)
            yield part.select(self._positions)

    def _type(self, name: str, cells: Any) -> tuple[Column, list[Note]]:
        wanted, options = self._options.kind_of(name), self._options
        if pa.types.is_dictionary(cells.type) and wanted in (None, Kind.CATEGORICAL):
            coded = cells.unify_dictionaries().combine_chunks()
            if len(coded.dictionary) <= MAX_LEVELS:
                return _declared_levels(name, coded, options), []
        elif _is_number(cells.type) and wanted in (None, Kind.NUMERIC):
            if wanted or not _too_long_for_floats(cells):
                return _numbers(name, cells, options)
            wanted = Kind.IDENTIFIER
        elif (pa.types.is_timestamp(cells.type) or pa.types.is_date(cells.type)) and wanted in (None, Kind.DATE):
            return Column(name, Kind.DATE, _clock_times(cells)), []
        if wanted:
            column, notes = convert_text(name, cells, wanted, options)
            return column, list(notes)
        labels = Labels.of([as_text(chunk) for chunk in cells.chunks], options.missing, options.labels_of(name))
        coded_with_zeros = matches(labels.distinct, "^0[0-9]+$").any()
        if why := "it holds codes with leading zeros" if coded_with_zeros else labels.why_identifiers():
            return labels.as_identifiers(name), [identifier_note(name, why)]
        return labels.as_levels(name)


def _is_usable(kind: Any) -> bool:
    binary = pa.types.is_binary(kind) or pa.types.is_large_binary(kind) or pa.types.is_fixed_size_binary(kind)
    return not (binary or pa.types.is_nested(kind) or isinstance(kind, pa.BaseExtensionType))


def _is_number(kind: Any) -> bool:
    return bool(pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_decimal(kind))


def _too_long_for_floats(cells: Any) -> bool:
    return pa.types.is_integer(cells.type) and (pc.max(cells).as_py() or 0) > 2**53


def _numbers(name: str, cells: Any, options: ReadOptions) -> tuple[Column, list[Note]]:
    values = filled(cells.cast(pa.float64(), safe=False).combine_chunks(), np.nan)
    notes = []
    if infinite := int(np.isinf(values).sum()):
        notes.append(warning(f"In “{name}”, {wording.plural(infinite, 'infinite value')} became missing."))
    coded = np.isin(values, numeric_codes(options.missing))
    if coded.any():
        notes.append(Note(f"In “{name}”, {wording.plural(coded.sum(), 'cell')} with a missing code became missing."))
    return Column.numeric(name, np.where(np.isinf(values) | coded, np.nan, values)), notes


def _clock_times(cells: Any) -> Array:
    """In the column's own zone."""
    if getattr(cells.type, "tz", None):
        cells = pc.local_timestamp(cells)
    return moments(cells.cast(pa.timestamp("s"), safe=False).combine_chunks())


def _declared_levels(name: str, coded: Any, options: ReadOptions) -> Column:
    """A declared level is a label, whatever it looks like."""
    texts = [" ".join(text.split()) for text in as_text(coded.dictionary).to_pylist()]
    found = Column.categorical(name, filled(coded.indices.cast(pa.int32()), -1), texts, coded.type.ordered)
    missing = {"", *map(label_key, options.missing)}
    levels: dict[str, str] = {}
    for text in texts:
        if label_key(text) not in missing:
            levels.setdefault(label_key(text), text)
    kept = tuple(levels.values())
    return replace(found, values=np.maximum(found.codes_in(kept), -1), levels=kept)
