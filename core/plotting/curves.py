"""A model over one predictor: the probability of each class as a curve."""

import math
from collections.abc import Iterator

import numpy as np

from core import wording
from core.arrays import Floats
from core.figures import Axis, Color, Layer, Line, Points, class_color
from core.plotting.boundaries import Classifier, trace_boundary
from core.plotting.grid import Grid
from core.plotting.plane import Plane, with_heights
from core.plotting.rows import lanes
from core.plotting.scales import Scale

_MOST_CUTS_NAMED = 2


def fit_heights(plane: Plane, grid: Grid, classifier: Classifier) -> Plane:
    """Make room for the lanes of rows, and for a straight line that leaves the range of probabilities."""
    centres, height = lanes(len(classifier.classes), classifier.event)
    heights = grid.probabilities[..., classifier.event]
    return with_heights(plane, min(centres.min() - height, heights.min()), heights.max())


def probability_axis(scale: Scale, classes: tuple[str, ...], event: int) -> Axis:
    low, high = max(scale.span[0], 0), min(scale.span[1], 1)
    label = f"Probability of {classes[event]}" if len(classes) == 2 else "Probability"
    # Left to itself, the axis would number the lanes of rows as though they were probabilities.
    ticks = tuple((float(value), wording.short(value)) for value in np.linspace(0, 1, 6))
    return Axis(label, scale.span, ticks if math.isclose(high - low, 1) else None)


def curve_layers(grid: Grid, heights: Floats, color: Color, label: str = "") -> Iterator[Layer]:
    """A line through a height for each column of the grid; for levels, a step across each lane."""
    if not grid.x.levels:
        yield Line(grid.columns, heights, color=color, width=2.6, label=label)
        return
    steps = np.add.outer(grid.columns, [-0.4, 0.4, np.nan]).ravel()
    yield Line(steps, np.add.outer(heights, [0, 0, np.nan]).ravel(), color=color, width=2.6, label=label)
    yield Points(grid.columns, heights, color=color, size=9)


def class_curves(grid: Grid, class_count: int, event: int) -> list[Layer]:
    """With two classes, one curve says it all."""
    codes = [event] if class_count == 2 else range(class_count)
    return [layer for k in codes for layer in curve_layers(grid, grid.probabilities[0, :, k], class_color(k))]


def cuts(grid: Grid, classifier: Classifier) -> Floats:
    """Where along a curve's grid the predicted class changes."""
    x, y = trace_boundary(grid, classifier)
    return np.unique(x[y < 0])


def cut_lines(places: Floats, plane: Plane) -> Line:
    heights = np.tile([*plane.y.span, np.nan], len(places))
    return Line(places.repeat(3), heights, color="ink", width=1.6 if len(places) < 10 else 0.6, label="Boundary")


def describe_cuts(places: Floats, scale: Scale) -> str:
    if scale.levels or not 0 < len(places) <= _MOST_CUTS_NAMED:
        return ""
    values = wording.listing(wording.short(float(scale.value_at(place)), 12) for place in places)
    return f"The prediction changes at {scale.name} = {values}."
