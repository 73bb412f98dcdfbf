"""Moves data between Arrow and numpy through their buffers.

`pa.array`, `pa.scalar` and `Array.to_numpy` all import pandas, which takes longer than opening most files.
"""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.arrays import Array, Bools, Ints

Text: TypeAlias = Any  # An Arrow string array with no nulls.

_DTYPES = {pa.float64(): np.float64, pa.int32(): np.int32, pa.int64(): np.int64, pa.uint8(): np.uint8}


def strings(items: Sequence[str]) -> Text:
    encoded = list(map(str.encode, items))
    offsets = np.zeros(len(encoded) + 1, np.int32)
    np.cumsum(np.fromiter(map(len, encoded), np.int32, len(encoded)), out=offsets[1:])
    return pa.StringArray.from_buffers(len(encoded), pa.py_buffer(offsets), pa.py_buffer(b"".join(encoded)))


def to_numpy(array: Any) -> Array:
    """A view of an array of numbers or booleans. What stands in the place of a null is arbitrary."""
    if array.type == pa.bool_():
        return to_numpy(array.cast(pa.uint8())).view(np.bool_)
    return np.frombuffer(array.buffers()[1] or b"", _DTYPES[array.type], array.offset + len(array))[array.offset :]


def from_numpy(values: Array) -> Any:
    values = np.ascontiguousarray(values)
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), [None, pa.py_buffer(values)])


def layout(text: Text) -> tuple[Ints, Array]:
    """Where each cell starts (and the last one ends), and the bytes that those positions refer to."""
    _, offsets, data = text.buffers()
    return np.frombuffer(offsets, np.int32, text.offset + len(text) + 1)[text.offset :], np.frombuffer(data, np.uint8)


def lengths(text: Text) -> Ints:
    return np.diff(layout(text)[0])


def pick(text: Text, rows: Ints) -> Text:
    return text if len(rows) == len(text) else text.take(from_numpy(rows))


def matches(text: Text, pattern: str) -> Bools:
    return to_numpy(pc.match_substring_regex(text, pattern))


def among(text: Text, items: Sequence[str]) -> Bools:
    return to_numpy(pc.is_in(text, value_set=strings(items)))


def trim(text: Text) -> Text:
    """Without padding, be it spaces of any width or the NULs of fixed-width exports."""
    return pc.utf8_trim(text, " \t\r\n\0\x1a\xa0\u2007\u2009\u200b\u202f\u3000\ufeff")


def with_nulls(values: Array, missing: Bools) -> Any:
    """An Arrow array of numbers or times."""
    present = pa.py_buffer(np.packbits(~missing, bitorder="little"))
    cells = pa.py_buffer(np.ascontiguousarray(values).view(np.uint8))
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), [present, cells])


def filled(array: Any, missing: Any) -> Array:
    """An array of numbers, with `missing` for null."""
    filler = from_numpy(np.array([missing], _DTYPES[array.type]))[0]
    return to_numpy(pc.coalesce(array, filler) if array.null_count else array)


def moments(array: Any) -> Array:
    """Timestamps in seconds as datetime64[s], with NaT for null."""
    return filled(array.cast(pa.int64()), np.iinfo(np.int64).min).view("datetime64[s]")


def as_text(array: Any) -> Text:
    """Any Arrow array as text, with nothing for null."""
    text = array.cast(pa.string())
    if isinstance(text, pa.ChunkedArray):
        text = text.combine_chunks()
    return pc.coalesce(text, strings([""])[0]) if text.null_count else text
