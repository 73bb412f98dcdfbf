"""Parquet, and the files of SPSS, Stata, SAS and R, as Arrow tables. Each library is imported on use."""

import math
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core import wording
from core.data.dataset import Kind
from core.data.readers.declared import BATCH_ROWS, DeclaredTable
from core.data.readers.numbers import looks_like_number
from core.data.readers.options import ReadOptions
from core.data.readers.sheets import choose_sheet
from core.data.readers.sizes import require_length, require_width
from core.limits import require_memory
from core.notes import Note, Refusal, warning
from core.progress import cancellable, checkpoint

_READSTAT = {".sav": "read_sav", ".zsav": "read_sav", ".por": "read_por", ".dta": "read_dta"}
_READSTAT |= {".sas7bdat": "read_sas7bdat", ".xpt": "read_xport"}
READSTAT_SUFFIXES = tuple(_READSTAT)
R_SUFFIXES = (".rds", ".rdata", ".rda")
_MOST_CODES = 30


def read_parquet(path: Path) -> DeclaredTable:
    import pyarrow.parquet

    file = pyarrow.parquet.ParquetFile(path)
    names = [name for name in file.schema_arrow.names if not name.startswith("__index_level_")]
    if len(names) == len(file.schema_arrow):
        return DeclaredTable(path.name, file.schema_arrow, file.metadata.num_rows, file.iter_batches(BATCH_ROWS))
    schema = pa.schema([file.schema_arrow.field(name) for name in names])
    parts = file.iter_batches(BATCH_ROWS, columns=names)
    return DeclaredTable(path.name, schema, file.metadata.num_rows, parts, [Note("The row index was left out.")])


def read_labelled(path: Path, options: ReadOptions) -> DeclaredTable:
    """SPSS, Stata or SAS."""
    import pyreadstat

    suffix = path.suffix.lower()
    read = getattr(pyreadstat, _READSTAT[suffix])
    settings: dict[str, Any] = {"encoding": options.encoding} if options.encoding and suffix != ".por" else {}
    if suffix == ".sas7bdat" and (catalog := path.with_suffix(".sas7bcat")).exists():
        formats = pyreadstat.read_sas7bcat(catalog)[1].value_labels
    else:
        formats = {}
    # Which codes stand for missing is only told when they are asked to be kept.
    keeping = {"user_missing": True} if _READSTAT[suffix] == "read_sav" else {}
    _, about = read(path, metadataonly=True, **settings, **keeping)
    require_width(path.name, about.number_columns)
    require_length(path.name, about.number_rows or 0)
    require_memory(50 * (about.number_rows or 0) * about.number_columns, f"Opening {path.name}")
    frame, _ = cancellable(lambda: read(path, **settings))
    notes: list[Note] = []
    columns = []
    for name in frame.columns:
        checkpoint()
        cells = pa.array(frame[name], from_pandas=True)
        ranges = [(span["lo"], span["hi"]) for span in about.missing_ranges.get(name, ())]
        if ranges:
            codes = wording.listing(
                _code(low) if low == high else f"{_code(low)} to {_code(high)}" for low, high in ranges
            )
            notes.append(Note(f"In “{name}”, the file declares {codes} as missing."))
        labels = about.variable_value_labels.get(name) or formats.get(about.variable_to_label.get(name), {})
        columns.append(_with_labels(name, cells, _usable_labels(labels, cells.type, ranges), options, notes))
    return DeclaredTable.of(path.name, pa.Table.from_arrays(columns, names=list(frame.columns)), notes)


def _code(code: float | str) -> str:
    return code if isinstance(code, str) else wording.exact(code)


def _usable_labels(labels: dict[Any, str], kind: Any, missing: Sequence[tuple[Any, Any]] = ()) -> dict[Any, str]:
    """Without those of missing codes: declared ranges, NaN, and the letters that Stata and SAS put among numbers."""
    codes: list[Any]
    if pa.types.is_string(kind) or pa.types.is_large_string(kind):
        codes = [code for code in labels if isinstance(code, str)]
    elif pa.types.is_floating(kind) or pa.types.is_integer(kind):
        codes = [code for code in labels if isinstance(code, int | float) and not math.isnan(code)]
    else:
        return {}
    return {code: labels[code] for code in codes if not any(low <= code <= high for low, high in missing)}


def _with_labels(name: str, cells: Any, labels: dict[Any, str], options: ReadOptions, notes: list[Note]) -> Any:
    """Value labels as levels, in the order of their codes. A measurement with a few labelled values stays one."""
    if not labels:
        return cells
    seen = cells.unique().drop_null().to_pylist()
    unlabelled = [code for code in seen if code not in labels and code != ""]
    textual = isinstance(next(iter(labels)), str)
    if not textual and (len(unlabelled) >= len(labels) or len(unlabelled) > _MOST_CODES):
        if used := [f"{_code(code)} (“{labels[code]}”)" for code in sorted(labels) if code in set(seen)]:
            notes.append(warning(f"“{name}” was kept as numbers, though some have labels: {wording.listing(used)}."))
        return cells
    if options.kind_of(name) is Kind.NUMERIC and not any(map(looks_like_number, labels.values())):
        notes.append(Note(f"“{name}” was read as its codes, not their labels, because the earlier data has numbers."))
        return cells
    codes = sorted({*labels, *unlabelled})
    cells = cells if textual else cells.cast(pa.float64())
    positions = pc.index_in(cells, value_set=pa.array(codes, cells.type))
    return pa.DictionaryArray.from_arrays(
        positions, [labels.get(code) or _code(code) for code in codes], ordered=not textual
    )


def r_frames(path: Path, options: ReadOptions) -> dict[str, Any]:
    """The data frames in an R file, by name."""
    import rdata

    classes = {"data.frame": _Frame, **dict.fromkeys(("factor", "Date", "POSIXct", "haven_labelled"), _Classed)}

    def read() -> Any:
        # rdata warns of every class that it has no constructor for, such as a tibble's.
        with warnings.catch_warnings(action="ignore"):
            return rdata.read_rds(path, constructor_dict=classes, default_encoding=options.encoding or "utf-8")

    content = cancellable(read)
    objects = content if isinstance(content, dict) else {path.stem: content}
    frames = {str(name): item for name, item in objects.items() if isinstance(item, _Frame)}
    if not frames:
        raise Refusal(f"{path.name} holds no data frame.")
    return frames


def read_r(path: Path, options: ReadOptions) -> DeclaredTable:
    frames = r_frames(path, options)
    chosen, notes = choose_sheet(path.name, "data frame", list(frames), lambda name: frames[name].shape, options.sheet)
    frame = frames[chosen]
    columns = {}
    row_names = np.asarray(frame.attributes["row.names"])
    if row_names.dtype.kind in "UO" and not all(map(str.isdigit, row_names)):
        columns["Row name"] = _r_vector(row_names)
    for name, values in frame.columns.items():
        checkpoint()
        if isinstance(values, _Classed):
            columns[str(name)] = _r_classed(str(name), values, options, notes)
        elif getattr(values, "ndim", 0) and values.size == len(values) == frame.shape[0]:
            # A vector, or a matrix of one column such as `scale` makes.
            columns[str(name)] = _r_vector(np.asanyarray(values).ravel())
        else:
            notes.append(warning(f"Left out “{name}”: a cell there is not a single value."))
    return DeclaredTable.of(path.name, pa.table(columns), notes)


@dataclass
class _Classed:
    values: Any
    attributes: dict[str, Any]


@dataclass
class _Frame:
    columns: dict[str, Any]
    attributes: dict[str, Any]

    @property
    def shape(self) -> tuple[int, int]:
        names = self.attributes["row.names"]
        # R stores the row names 1 to n as NA and -n.
        compact = len(names) == 2 and np.ma.is_masked(names[0])
        return abs(int(names[1])) if compact else len(names), len(self.columns)


def _r_vector(values: Any) -> Any:
    cells = pa.array(np.ma.getdata(values), mask=np.ma.getmaskarray(values), from_pandas=True)
    return pc.if_else(cells, "TRUE", "FALSE") if cells.type == pa.bool_() else cells


def _r_classed(name: str, column: _Classed, options: ReadOptions, notes: list[Note]) -> Any:
    attributes, cells = column.attributes, _r_vector(column.values)
    classes = list(attributes["class"])
    if "factor" in classes:
        levels = [level or "" for level in attributes["levels"].tolist()]
        codes = pc.subtract(cells, 1).cast(pa.int32())
        return pa.DictionaryArray.from_arrays(codes, pa.array(levels, pa.string()), ordered="ordered" in classes)
    if "haven_labelled" in classes:
        named: Any = attributes.get("labels")
        if not hasattr(named, "coords"):
            return cells
        labels = dict(zip(named.to_numpy().tolist(), named.coords[named.dims[0]].to_numpy().tolist(), strict=True))
        return _with_labels(name, cells, _usable_labels(labels, cells.type), options, notes)
    cells = cells.cast(pa.float64())
    seconds = pc.if_else(pc.is_finite(cells), pc.multiply(cells, 86_400 if "Date" in classes else 1), None)
    zone = str(attributes["tzone"][0]) if "tzone" in attributes else ""
    return seconds.cast(pa.int64(), safe=False).cast(pa.timestamp("s", zone or None))
