"""Rows put in groups by one column, with the weight of each class in each group."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from core import wording
from core.arrays import Floats, Ints
from core.data.dataset import Column
from core.quantiles import few_distinct, quantiles

MOST_LEVELS = 30


@dataclass(frozen=True, eq=False)
class Bins:
    """Only groups that have rows. Rows that lack the column are the last group."""

    labels: tuple[str, ...]
    counts: Floats  # Indexed [group, class].
    centres: Floats  # The mean of a numeric column in each group; otherwise NaN.

    @property
    def totals(self) -> Floats:
        return self.counts.sum(axis=1)

    @property
    def rates(self) -> Floats:
        return self.counts / self.totals[:, None]


def bin_rows(column: Column, classes: Ints, weights: Floats, count: int = 10, equal_widths: bool = False) -> Bins:
    """By level, or in about `count` bins of equal weight or width. The cost grows with the rows: cache it."""
    width = int(classes.max(initial=0)) + 1
    rows = np.flatnonzero((classes >= 0) & (weights > 0))
    column, classes, weights = column.take(rows), classes[rows], weights[rows]
    present = ~column.missing()
    if column.levels:
        found, labels = _by_level(column.values[present], weights[present], column.levels)
    else:
        found, labels = _by_value(column.values[present], weights[present], count, equal_widths)
    groups = np.full(len(rows), len(labels))
    groups[present], labels = found, [*labels, "(missing)"]
    counts = np.bincount(groups * width + classes, weights, len(labels) * width).reshape(-1, width)
    occurs = np.flatnonzero(counts.any(axis=1))
    sums = np.bincount(groups, weights * (np.nan if column.levels else column.values), len(labels))
    kept = tuple(labels[group] for group in occurs)
    return Bins(kept, counts[occurs].astype(float), sums[occurs] / counts[occurs].sum(axis=1))


def _by_level(codes: Ints, weights: Floats, levels: tuple[str, ...]) -> tuple[Ints, list[str]]:
    if len(levels) <= MOST_LEVELS:
        return codes, list(levels)
    commonest = np.sort(np.argsort(-np.bincount(codes, weights, len(levels)), kind="stable")[: MOST_LEVELS - 1])
    group_of = np.full(len(levels), len(commonest))
    group_of[commonest] = np.arange(len(commonest))
    return group_of[codes], [*(levels[code] for code in commonest), f"({len(levels) - len(commonest):,} rarer levels)"]


def _by_value(values: Floats, weights: Floats, count: int, equal_widths: bool) -> tuple[Ints, list[str]]:
    if (distinct := few_distinct(values, count)) is not None:
        return np.searchsorted(distinct, values), [wording.exact(value) for value in distinct]
    if equal_widths:
        edges = _round_edges(float(values.min()), float(values.max()), count)
    else:
        edges = quantiles(values, weights, np.linspace(0, 1, count + 1))
    # Each bin includes its upper edge, as in R's cut. A value that fills the lowest bin keeps it to itself.
    edges = np.append(edges[0], np.unique(edges[1:]))
    digits = next((d for d in range(4, 15) if len({wording.short(e, d) for e in edges}) == len(set(edges))), 15)
    ends = [wording.short(edge, digits) for edge in edges]
    labels = [low if low == high else f"{low} to {high}" for low, high in pairwise(ends)]
    return np.searchsorted(edges[1:-1], values), labels


def _round_edges(low: float, high: float, count: int) -> Floats:
    rough = (high - low) / count
    power = 10.0 ** np.floor(np.log10(rough))
    step = min((lead * power for lead in (1, 2, 2.5, 5, 10)), key=lambda step: abs(np.log(step / rough)))
    return step * np.arange(np.floor(low / step), np.ceil(high / step) + 1)
