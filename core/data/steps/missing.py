"""Steps that keep the rows that a missing cell would cost."""

from dataclasses import dataclass, replace

import numpy as np

from core import wording
from core.arrays import Floats
from core.data.dataset import Column, Dataset, Kind, label_key
from core.data.steps.base import ColumnStep, column_of_kind, learn_quantiles
from core.notes import Refusal


@dataclass(frozen=True)
class MissingAsLevel(ColumnStep):
    id = "missing-as-level"
    fills = True

    label: str = "Missing"

    def describe(self) -> str:
        return f"Fill missing {self.column} with the level {self.label}"

    def apply(self, data: Dataset) -> Dataset:
        column = column_of_kind(data, self.column, Kind.CATEGORICAL)
        if not self.label.strip():
            raise Refusal("The level needs a name.")
        if not column.missing_count:
            return data
        keys = [label_key(level) for level in column.levels]
        if label_key(self.label) in keys:
            code = keys.index(label_key(self.label))
        else:
            # Missing is neither above nor below the other levels, so they no longer make a scale.
            code, column = len(keys), replace(column, levels=(*column.levels, self.label), ordered=False)
        return data.with_column(replace(column, values=np.where(column.missing(), np.int32(code), column.values)))


@dataclass(frozen=True)
class FillMedian(ColumnStep):
    id = "fill-median"
    fills = True

    value: float | None = None  # Learned.

    def describe(self) -> str:
        found = "" if self.value is None else f" ({wording.short(self.value, 6)})"
        return f"Fill missing {self.column} with the training median{found}"

    @property
    def learns(self) -> bool:
        return self.value is None

    def learn(self, data: Dataset, weights: Floats) -> "FillMedian":
        return replace(self, value=learn_quantiles(data, self.column, weights, (0.5,))[0])

    def apply(self, data: Dataset) -> Dataset:
        assert self.value is not None
        column = column_of_kind(data, self.column, Kind.NUMERIC)
        return data.with_column(Column.numeric(self.column, np.where(column.missing(), self.value, column.values)))
