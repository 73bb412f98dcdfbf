"""Class probabilities over a plane, whether a model's or the true ones."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from core import wording
from core.arrays import Floats
from core.lazy import cached_property
from core.plotting.scales import Scale

_TINY = 1e-300
_MOST_READ_OUT = 6


@dataclass(frozen=True, eq=False)
class Grid:
    x: Scale
    y: Scale
    columns: Floats  # The positions of the nodes along x.
    rows: Floats
    probabilities: Floats  # Indexed [row, column, class].

    @cached_property
    def logs(self) -> Floats:
        """Log probabilities, whose differences are straight or gently curved, so that they interpolate well."""
        return np.log(self.probabilities.clip(_TINY))

    @cached_property
    def smooth(self) -> bool:
        """Whether to use the logs. Votes and straight lines reach zero; the rest at most underflow to it."""
        least = self.probabilities.min()
        return bool(least > 0 or (least == 0 and self.probabilities[self.probabilities > 0].min() < 1e-12))

    def at(self, x: float, y: float) -> Floats:
        """The probabilities at a point, from the nodes around it."""
        row, up = _between(self.rows, y, bool(self.y.levels))
        column, across = _between(self.columns, x, bool(self.x.levels))
        corners = (self.logs if self.smooth else self.probabilities)[np.ix_(row, column)]
        mixed = np.einsum("r,c,rck->k", up, across, corners)
        return np.exp(mixed) / np.exp(mixed).sum() if self.smooth else mixed


def _between(nodes: Floats, position: float, nearest: bool) -> tuple[list[int], list[float]]:
    place = float(np.interp(position, nodes, np.arange(len(nodes))))
    place = round(place) if nearest else place
    return [int(place), min(int(place) + 1, len(nodes) - 1)], [1 - place % 1, place % 1]


def evaluate_grid(predict: Callable[[Floats, Floats], Floats], x: Scale, y: Scale, nodes: int = 40_000) -> Grid:
    """`predict` takes the x and y of some points, and gives a row of class probabilities for each."""
    across = min(800, nodes // len(y.levels)) if y.levels else round((nodes * 1.5) ** 0.5)
    columns = x.nodes(max(across, 8))
    rows = y.nodes(max(8, min(500, nodes // len(columns))))
    probabilities = predict(np.tile(columns, len(rows)), np.repeat(rows, len(columns)))
    return Grid(x, y, columns, rows, probabilities.reshape(len(rows), len(columns), -1))


def read_out(probabilities: Floats, classes: Sequence[str]) -> list[str]:
    """A line for each of the likeliest classes."""
    likeliest = np.sort(np.argsort(-probabilities)[:_MOST_READ_OUT])
    return [f"P({classes[code]}) = {wording.fixed(probabilities[code])}" for code in likeliest]
