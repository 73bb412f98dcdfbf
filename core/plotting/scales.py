"""A column laid along an axis, and the zoom of a pair of them."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from core import wording
from core.arrays import Floats
from core.data.dataset import Column, Dataset
from core.figures import Axis, Span
from core.forms import Form
from core.notes import Action, Edit

Zoom = Callable[[tuple[Span, Span] | None], Edit]


@dataclass(frozen=True)
class Scale:
    """The part of a column that is in view. The levels of a categorical one stand at 0, 1, 2 and so on."""

    name: str
    span: Span
    levels: tuple[str, ...] = ()

    @property
    def axis(self) -> Axis:
        return Axis(self.name, self.span, tuple(enumerate(self.levels)) or None)

    def read(self, data: Dataset) -> Floats:
        """Where each row lies on the axis; NaN if nowhere."""
        if not self.levels:
            return data[self.name].values
        codes = data[self.name].codes_in(self.levels)
        return np.where(codes < 0, np.nan, codes)

    def position(self, value: float | str) -> float:
        return self.levels.index(value) if isinstance(value, str) else value

    def value_at(self, position: float) -> float | str:
        """The level or number at a position in view, without the digits that a pixel cannot tell."""
        low, high = self.span
        position = float(min(max(position, low), high))
        if self.levels:
            return self.levels[min(max(round(position), 0), len(self.levels) - 1)]
        return min(max(round(position, 3 - round(math.log10(high - low))), low), high)

    def text_at(self, position: float) -> str:
        value = self.value_at(position)
        return f"{self.name} = {value if isinstance(value, str) else wording.short(value, 12)}"

    def nodes(self, count: int) -> Floats:
        """`count` evenly spaced positions from end to end, or the levels in view."""
        if not self.levels:
            return np.linspace(*self.span, count)
        first, last = np.clip(np.round(self.span), 0, len(self.levels) - 1)
        return np.arange(first, last + 1)


def numeric_scale(name: str, low: float, high: float) -> Scale:
    """A scale with a margin around the range."""
    margin = (high - low) * 0.04 if high - low > abs(high) * 1e-12 else abs(high) / 10 or 1.0
    return Scale(name, (float(low - margin), float(high + margin)))


def level_scale(name: str, levels: tuple[str, ...]) -> Scale:
    return Scale(name, (-0.5, len(levels) - 0.5), levels)


def column_scale(column: Column) -> Scale:
    """The scale of a numeric or categorical column that has some values."""
    if column.levels:
        return level_scale(column.name, column.levels)
    return numeric_scale(column.name, np.nanmin(column.values), np.nanmax(column.values))


def zoomed(form: Form, x: Scale, y: Scale) -> tuple[Scale, Scale, Zoom]:
    """The scales as the user has zoomed them, and a figure's `zoom`. A zoom lapses when the columns change."""
    keep, names = form.setter("zoom"), (x.name, y.name)

    def zoom(spans: tuple[Span, Span] | None) -> Edit:
        return keep(spans and (*names, *map(float, (*spans[0], *spans[1]))))

    match form.get("zoom"):
        case (x.name, y.name, float(left), float(right), float(bottom), float(top)) if (
            0 < right - left < math.inf and 0 < top - bottom < math.inf
        ):
            form.add(Action("Zoom out", keep(None)))
            return replace(x, span=(left, right)), replace(y, span=(bottom, top)), zoom
    return x, y, zoom
