"""Curves in a plane: the contours of a surface, and the ellipses of a normal distribution."""

import math

import numpy as np

from core.arrays import Floats

ELLIPSE_RADIUS = math.sqrt(-2 * math.log(1 - 0.95))  # In standard deviations.


def contour(columns: Floats, rows: Floats, heights: Floats, level: float = 0) -> tuple[Floats, Floats]:
    """The x and y of the line between heights above `level` and the rest, with NaN between its pieces."""
    from contourpy import LineType, contour_generator

    generator = contour_generator(columns, rows, heights, line_type=LineType.ChunkCombinedNan)
    (points,) = generator.lines(level)[0]
    x, y = np.empty((2, 0)) if points is None else np.asarray(points).T
    return x, y


def ellipse(mean: Floats, covariance: Floats) -> tuple[Floats, Floats]:
    """The x and y of the ellipse that holds 95% of a bivariate normal distribution."""
    # Drawn from the correlation, which is sound however different the units of the two axes are.
    sd = np.sqrt(np.diag(covariance))
    lag = math.acos(np.clip(covariance[0, 1] / (sd.prod() or 1), -1, 1))
    angles, (wide, tall) = np.linspace(0, 2 * math.pi, 121), ELLIPSE_RADIUS * sd
    return mean[0] + wide * np.cos(angles), mean[1] + tall * np.cos(angles + lag)
