"""Puts rows in the order of a column."""

import numpy as np

from core.arrays import Floats, Ints
from core.data.dataset import Column, Kind
from core.parallel import map_blocks, map_items

_BUCKET_ROWS = 200_000


def sort_order(column: Column, descending: bool = False) -> Ints:
    """Tied rows keep their order, and missing cells go last either way."""
    keys = _keys(column)
    keys = np.where(column.missing(), np.inf, -keys if descending else keys)
    if len(keys) <= _BUCKET_ROWS:
        return np.argsort(keys, kind="stable")
    # One large sort could be neither cancelled nor shared among cores, so deal the rows into ranges of value first.
    sample = np.sort(keys[:: len(keys) // 10_000])
    splitters = np.unique(sample[:: max(40, len(sample) * _BUCKET_ROWS // len(keys))])
    buckets = np.concatenate(
        map_blocks(lambda rows: np.searchsorted(splitters, keys[rows]).astype(np.uint16), len(keys), 1)
    )
    parts = np.split(np.argsort(buckets, kind="stable"), np.cumsum(np.bincount(buckets))[:-1])
    return np.concatenate(map_items(lambda rows: rows[np.argsort(keys[rows], kind="stable")], parts))


def _keys(column: Column) -> Floats:
    if column.kind is Kind.IDENTIFIER:
        import pyarrow.compute as pc

        ranks = pc.rank(pc.utf8_lower(column.texts), tiebreaker="min").to_numpy()
        return np.append(ranks, 0).astype(float)[column.values]
    return np.asarray(column.values.view(np.int64) if column.kind is Kind.DATE else column.values, dtype=float)
