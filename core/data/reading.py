"""Opens a table from a file."""

from pathlib import Path

import pyarrow.csv

from core.data.dataset import Column, Dataset, natural_key


def read_table(path: Path) -> Dataset:
    table = pyarrow.csv.read_csv(path, convert_options=pyarrow.csv.ConvertOptions(strings_can_be_null=True))
    columns = []
    for name, cells in zip(table.column_names, table.columns, strict=True):
        if pyarrow.types.is_string(cells.type):
            coded = cells.combine_chunks().dictionary_encode()
            found = Column.categorical(name, coded.indices.fill_null(-1).to_numpy(), coded.dictionary.to_pylist())
            levels = sorted(found.levels, key=natural_key)
            columns.append(Column.categorical(name, found.codes_in(levels), levels))
        else:
            columns.append(Column.numeric(name, cells.to_numpy()))
    return Dataset(path.name, tuple(columns))
