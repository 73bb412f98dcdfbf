"""Steps on the levels of a categorical column. Each matches labels ignoring case, and leaves any others alone."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from core import wording
from core.arrays import Floats
from core.data.dataset import Column, Dataset, Kind, label_key
from core.data.kinds import with_levels_first
from core.data.steps.base import ColumnStep, column_of_kind
from core.notes import Refusal

USUAL_FEWEST_ROWS = 10


@dataclass(frozen=True)
class OrderLevels(ColumnStep):
    id = "order-levels"

    order: tuple[str, ...]

    def describe(self) -> str:
        return f"Order {self.column}: {wording.listing(self.order)}"

    def apply(self, data: Dataset) -> Dataset:
        column = column_of_kind(data, self.column, Kind.CATEGORICAL)
        return data.with_column(replace(with_levels_first(column, self.order), ordered=True))


@dataclass(frozen=True)
class MergeLevels(ColumnStep):
    id = "merge-levels"

    levels: tuple[str, ...]
    into: str

    def describe(self) -> str:
        return f"In {self.column}, turn {wording.listing(self.levels)} into {self.into}"

    def apply(self, data: Dataset) -> Dataset:
        if not self.levels:
            raise Refusal("Choose the levels to merge.")
        column = column_of_kind(data, self.column, Kind.CATEGORICAL)
        return data.with_column(_merged(column, self.levels, self.into, last=False))


@dataclass(frozen=True)
class LumpLevels(ColumnStep):
    """Only levels that the training rows show can be rare. One that they never show stays unseen."""

    id = "lump-levels"

    fewest: float = 0.0  # A level with fewer cases is rare.
    most: int = 0  # If given, at most this many levels stay. Those tied for the last place all go.
    into: str = "Other"
    rare: tuple[str, ...] | None = None  # Learned.

    def describe(self) -> str:
        rules = [f"with under {wording.plural(self.fewest, 'row')}"] if self.fewest else []
        rules += [f"outside the {self.most:,} commonest"] if self.most else []
        found = "" if self.rare is None else f" ({wording.plural(len(self.rare), 'level')})"
        return f"Lump levels of {self.column} {' or '.join(rules)} into {self.into}{found}"

    @property
    def learns(self) -> bool:
        return self.rare is None

    def learn(self, data: Dataset, weights: Floats) -> "LumpLevels":
        column = column_of_kind(data, self.column, Kind.CATEGORICAL)
        cases = np.bincount(column.values + 1, weights, len(column.levels) + 1)[1:].round(9)
        rare = cases < self.fewest
        if 0 < self.most < len(cases):
            rare |= cases <= np.sort(cases)[-self.most - 1]
        return replace(self, rare=tuple(column.levels[code] for code in np.flatnonzero(rare & (cases > 0))))

    def apply(self, data: Dataset) -> Dataset:
        assert self.rare is not None
        column = column_of_kind(data, self.column, Kind.CATEGORICAL)
        return data.with_column(_merged(column, self.rare, self.into, last=True))


def _merged(column: Column, levels: Sequence[str], into: str, last: bool) -> Column:
    """The merged level goes last, or else where the first of its parts was. A level called `into` joins it."""
    if not into.strip():
        raise Refusal("The merged level needs a name.")
    keys = {label_key(level) for level in (*levels, into)}
    joining = np.array([label_key(level) in keys for level in column.levels], dtype=bool)
    if not levels or not joining.any():
        return column
    parts = np.flatnonzero(joining)
    staying = [level for level, joins in zip(column.levels, joining, strict=True) if not joins]
    place = len(staying) if last else int(parts[0])
    codes = np.cumsum(~joining) - 1
    codes = np.append(np.where(joining, place, codes + (codes >= place)), -1).astype(np.int32)
    # An order survives only if neighbours were merged and stay where they were.
    ordered = column.ordered and bool((parts == place + np.arange(len(parts))).all())
    return Column.categorical(column.name, codes[column.values], (*staying[:place], into, *staying[place:]), ordered)
