"""The step that turns a measurement into ordered classes."""

import math
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from core import limits, wording
from core.arrays import Floats
from core.data.dataset import Column, Dataset, Kind, label_key
from core.data.steps.base import NamingStep, column_of_kind, learn_quantiles
from core.notes import Refusal, warning

QUANTILE_NAMES = {2: "median", 3: "tertiles", 4: "quartiles", 5: "quintiles", 10: "deciles"}
_GROUP_LABELS = {2: ("Low", "High"), 3: ("Low", "Medium", "High")}


@dataclass(frozen=True)
class Cut(NamingStep):
    """A value equal to a cut point falls in the class below it, as with R's `cut`."""

    id = "cut"

    points: tuple[float, ...] = ()  # In rising order. Learned, if `groups` is given.
    groups: int = 0  # Cut at the quantiles that make this many classes of equal size.
    labels: tuple[str, ...] = ()  # The user's own, from the lowest class up.

    @property
    def levels(self) -> tuple[str, ...]:
        """The labels of quantile classes hold no values, so they are the same whichever rows set the points."""
        if self.labels:
            return self.labels
        if self.groups:
            return _GROUP_LABELS.get(self.groups) or tuple(f"Q{n + 1}" for n in range(self.groups))
        return self.ranges()

    def ranges(self, digits: int = 15) -> tuple[str, ...]:
        """What each class covers, in words."""
        ends = [f"{point + 0.0:.{digits}g}" for point in self.points]
        return (f"up to {ends[0]}", *(f"over {a} to {b}" for a, b in pairwise(ends)), f"over {ends[-1]}")

    def describe(self) -> str:
        where = wording.listing(f"{point:.10g}" for point in self.points)
        if self.groups:
            name = QUANTILE_NAMES.get(self.groups, f"{self.groups}-quantiles")
            where = f"its {name} ({where})" if where else f"its {name}"
        return self.titled(f"Cut {self.column} at {where}")

    @property
    def learns(self) -> bool:
        return bool(self.groups) and not self.points

    def learn(self, data: Dataset, weights: Floats) -> "Cut":
        self._check()
        shares = [n / self.groups for n in range(1, self.groups)]
        return replace(self, points=learn_quantiles(data, self.column, weights, shares))

    def apply(self, data: Dataset) -> Dataset:
        self._check()
        column = column_of_kind(data, self.column, Kind.NUMERIC)
        codes = np.where(column.missing(), -1, np.searchsorted(self.points, column.values))
        data = data.with_column(Column.categorical(self.name, codes, self.levels, ordered=True))
        if empty := [self.levels[n + 1] for n, (a, b) in enumerate(pairwise(self.points)) if a == b]:
            text = f"{self.column} has so many tied values that no row can be in {wording.listing(empty, joiner='or')}."
            return data.with_notes(warning(text))
        return data

    def _check(self) -> None:
        count = self.groups or len(self.points) + 1
        if not 2 <= count <= limits.MAX_CLASSES:
            raise Refusal(f"A cut must make from 2 to {limits.MAX_CLASSES} classes.")
        rising = all(a < b for a, b in pairwise((-math.inf, *self.points, math.inf)))
        if not self.groups and not rising:
            raise Refusal("The values to cut at must be different numbers, in rising order.")
        if self.labels and not len(self.labels) == len({label_key(label) for label in self.labels} - {""}) == count:
            raise Refusal(f"The cut makes {count} classes, so it needs {count} different labels.")
