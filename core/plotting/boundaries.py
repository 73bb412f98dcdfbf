"""A grid of probabilities under a decision rule: the regions' colours, and the boundary between them.

With two classes all of this runs on each frame of a threshold drag, so it is a few passes over the grid.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np

from core.analysis import Analysis
from core.arrays import Array, Floats, Ints
from core.evaluation.decision import Decision
from core.figures import Image, Span, class_color
from core.plotting.contours import contour
from core.plotting.grid import Grid
from core.plotting.scales import Scale

_SHADES = 64
_PALEST, _DEEPEST, _FLAT = 0.07, 0.24, 0.15
_HAIR = 1e-9


@dataclass(frozen=True)
class Classifier:
    """What turns probabilities into classes. Hashable, so it can be part of a cache key."""

    decision: Decision
    classes: tuple[str, ...]
    event: int
    shares: tuple[float, ...]  # A tie goes to the commoner class.

    @staticmethod
    def of(analysis: Analysis) -> "Classifier":
        design = analysis.design
        return Classifier(analysis.project.decision, design.classes, design.event, tuple(design.shares))

    def classify(self, probabilities: Floats) -> Ints:
        """The class for each set of probabilities along the last axis."""
        flat = probabilities.reshape(-1, len(self.classes))
        codes = self.decision.classify(flat, self.classes, self.event, np.array(self.shares))
        return codes.reshape(probabilities.shape[:-1])


def rgb(code: int) -> list[int]:
    return list(bytes.fromhex(class_color(code).removeprefix("#")))


def shade_regions(grid: Grid, classifier: Classifier, graded: bool = True) -> Image:
    """The colour of the predicted class. If `graded`, it deepens from the boundary to where the class is certain."""
    predicted = classifier.classify(grid.probabilities)
    shades = predicted * _SHADES
    if graded:
        shades += (_depth(grid, classifier).clip(0, 1) * (_SHADES - 1)).astype(np.intp)
    pixels = _palette(len(classifier.classes), graded).take(shades)
    # A level becomes many pixels, so that smoothing does not blend it with the next.
    for axis, scale in enumerate((grid.y, grid.x)):
        if scale.levels and pixels.shape[axis] > 1:
            pixels = pixels.repeat(max(1, 240 // pixels.shape[axis]), axis)
    return Image(pixels[..., None].view(np.uint8), _extent(grid.x, grid.columns), _extent(grid.y, grid.rows))


def _depth(grid: Grid, classifier: Classifier) -> Floats:
    if len(classifier.classes) == 2:
        threshold = classifier.decision.threshold
        lead = grid.probabilities[..., classifier.event] - threshold
        return np.maximum(lead / max(1 - threshold, _HAIR), lead / -max(threshold, _HAIR))
    second, best = np.moveaxis(np.partition(_merits(grid, classifier), -2)[..., -2:], -1, 0)
    if not classifier.decision.costs:
        return best - second
    return (best - second) / np.maximum(np.abs(best) + np.abs(second), _HAIR)


def _merits(grid: Grid, classifier: Classifier) -> Floats:
    return classifier.decision.merits(grid.probabilities, classifier.classes)


@cache
def _palette(class_count: int, graded: bool) -> Array:
    colors = np.empty((class_count, _SHADES, 4), dtype=np.uint8)
    colors[..., :3] = [[rgb(code)] for code in range(class_count)]
    colors[..., 3] = 255 * (np.linspace(_PALEST, _DEEPEST, _SHADES) if graded else _FLAT)
    return colors.view(np.uint32).ravel()


def _extent(scale: Scale, nodes: Floats) -> Span:
    half = 0.5 if scale.levels else (nodes[1] - nodes[0]) / 2
    return float(nodes[0] - half), float(nodes[-1] + half)


def trace_boundary(grid: Grid, classifier: Classifier) -> tuple[Floats, Floats]:
    """The x and y of the lines where the predicted class changes, with NaN between the pieces."""
    if len(classifier.classes) > 2:
        return _trace_many(grid, classifier)
    event, threshold = classifier.event, classifier.decision.threshold
    if grid.smooth and 0 < threshold < 1:
        log_odds = grid.logs[..., event] - grid.logs[..., 1 - event]
        return _trace(grid, log_odds, float(np.log(threshold) - np.log(1 - threshold)) + _HAIR)
    return _trace(grid, grid.probabilities[..., event], threshold)


def _trace_many(grid: Grid, classifier: Classifier) -> tuple[Floats, Floats]:
    """The outline of each class but the last, kept where it meets a later class, so that no line is drawn twice."""
    predicted = classifier.classify(grid.probabilities)
    present = np.unique(predicted)
    merits = grid.logs if grid.smooth and not classifier.decision.costs else _merits(grid, classifier)
    second, best = np.moveaxis(np.partition(merits, -2)[..., -2:], -1, 0)
    pieces = [np.empty((2, 0))]
    for code in present[:-1]:
        lead = np.where(predicted == code, best - second + _HAIR, np.minimum(merits[..., code] - best, -_HAIR))
        x, y = _trace(grid, lead, 0)
        row, column = _cell(grid.rows, y), _cell(grid.columns, x)
        meets_later = (predicted[row[:, None], column[None, :]] > code).any(axis=(0, 1))
        pieces += [np.where(meets_later, [x, y], np.nan), np.full((2, 1), np.nan)]
    x, y = np.concatenate(pieces, axis=1)
    return x, y


def _cell(nodes: Floats, positions: Floats) -> Ints:
    """The nodes on either side of each position."""
    return (np.searchsorted(nodes, positions) + np.array([[-1], [0]])).clip(0, len(nodes) - 1)


def _trace(grid: Grid, heights: Floats, level: float) -> tuple[Floats, Floats]:
    nodes = [grid.rows, grid.columns]
    # A level fills its whole lane, so the line runs straight across the lane and steps at its edge.
    for axis, scale in enumerate((grid.y, grid.x)):
        if scale.levels:
            nodes[axis], heights = np.add.outer(nodes[axis], [-0.4999, 0.4999]).ravel(), heights.repeat(2, axis)
    return contour(nodes[1], nodes[0], heights, level)
