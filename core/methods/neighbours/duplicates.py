"""Finds the rows of a matrix that are the same."""

import numpy as np

from core.arrays import Array, Floats, Ints
from core.parallel import map_blocks

_ODD = np.uint64(0x9E3779B97F4A7C15)


def row_hashes(x: Floats, salt: Ints | None = None) -> Array:
    """A 64-bit number for each row. Equal rows with equal salt get the same one."""

    def hash_block(rows: slice) -> Array:
        hashes = np.zeros(len(x[rows]), np.uint64) if salt is None else salt[rows].astype(np.uint64) * _ODD
        for column in x[rows].T:
            hashes += column.view(np.uint64)
            hashes ^= hashes >> np.uint64(32)
            hashes *= _ODD
            hashes ^= hashes >> np.uint64(29)
        return hashes

    return np.concatenate(map_blocks(hash_block, len(x), 4))


def collapse(x: Floats, codes: Ints | None = None) -> tuple[Ints, Ints] | None:
    """One row from each group of equal rows with equal codes, and the group of every row. None if no row repeats."""
    hashes = row_hashes(x, codes)
    if np.diff(np.sort(hashes)).all():
        return None
    order = np.argsort(hashes)
    # The values decide, so that two rows which merely share a hash are never merged.
    columns = [*x.T] if codes is None else [*x.T, codes]

    def differs(rows: slice) -> Array:
        run = order[rows.start : rows.stop + 1]
        return np.logical_or.reduce([np.diff(column[run]) != 0 for column in columns])

    starts = np.concatenate([[True], *map_blocks(differs, len(x) - 1, len(columns))])
    groups = np.empty(len(x), np.intp)
    groups[order] = np.cumsum(starts) - 1
    return order[starts], groups
