"""Which columns say most about the classes, so that a plot opens on something worth seeing."""

from collections.abc import Sequence

import numpy as np

from core.analysis import Analysis
from core.arrays import Floats, Ints
from core.data.dataset import Column, Kind
from core.progress import checkpoint

_SAMPLE_CELLS = 400_000
_BINS = 10
_FEW_VALUES = 3


def by_interest(analysis: Analysis, names: Sequence[str]) -> tuple[str, ...]:
    """Measurements first, then columns of a few values; within each, by association with the classes in a sample."""

    def compute() -> tuple[str, ...]:
        data, classes, weights = analysis.data, analysis.classes.values, analysis.weights
        size = min(20_000, max(1000, _SAMPLE_CELLS // max(1, len(names))))
        rows = np.flatnonzero((classes >= 0) & (weights > 0))
        if len(rows) > size:
            rows = np.random.default_rng(0).choice(rows, size, replace=False)
        classes, weights = classes[rows], weights[rows]
        return tuple(sorted(names, key=lambda name: _interest(data[name].take(rows), classes, weights), reverse=True))

    return analysis.cached("response", ("by interest", tuple(names)), compute)


def _interest(column: Column, classes: Ints, weights: Floats) -> tuple[bool, float]:
    checkpoint()
    present = ~column.missing()
    if not present.any():
        return False, -np.inf
    bins, classes, weights = column.values[present], classes[present], weights[present]
    if column.kind is Kind.NUMERIC:
        bins = np.searchsorted(np.sort(bins)[np.arange(1, _BINS) * len(bins) // _BINS], bins)
    width = int(classes.max()) + 1
    table = np.bincount(bins * width + classes, weights, (bins.max() + 1) * width).reshape(-1, width)
    table = table[table.any(axis=1)][:, table.any(axis=0)]
    # Chi-squared per row, less what chance alone would give.
    association = (table**2 / np.outer(table.sum(axis=1), table.sum(axis=0))).sum() - 1
    chance = (table.shape[0] - 1) * (table.shape[1] - 1) / len(bins)
    return column.kind is Kind.NUMERIC and len(table) > _FEW_VALUES, float(association - chance)
