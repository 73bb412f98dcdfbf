"""The classes of a world, drawn with handles that move and reshape them."""

import math
from collections.abc import Callable, Iterator

import numpy as np

from core.arrays import Floats
from core.figures import Handle, Layer, Line, class_color
from core.notes import Edit
from core.plotting.contours import ELLIPSE_RADIUS, ellipse
from core.simulation.projects import change_world
from core.simulation.sampling import centres, scale_matrix
from core.simulation.truth import log_joint
from core.simulation.world import FARTHEST, LEAST_SPREAD, MOST_CORRELATION, MOST_SPREAD, Point, World

Drag = Callable[[float, float], Edit]

_CENTRE_SIZE, _EDGE_SIZE = 16, 8


def outlines(world: World) -> Iterator[Layer]:
    """An ellipse for each class in two dimensions. A mixture's many would hide the rows, so it has none."""
    for code, group in enumerate(world.groups):
        if len(group.bumps) == 1:
            yield Line(
                *ellipse(centres(group)[0], scale_matrix(group)), color=class_color(code), width=1.8, dash="dashed"
            )


def handles(world: World) -> Iterator[Layer]:
    """In one dimension they sit on the curves of prior times density."""

    def place(code: int, point: Floats) -> Point:
        if world.dimensions == 2:
            return float(point[0]), float(point[1])
        return float(point[0]), math.exp(log_joint(world, point[None, :1])[0, code])

    for code, group in enumerate(world.groups):
        color = class_color(code)
        for edge, drag in _edges(world, code) if len(group.bumps) == 1 else ():
            yield Handle(*place(code, edge), drag, color=color, marker="square", size=_EDGE_SIZE)
        for bump, centre in enumerate(centres(group)):
            yield Handle(*place(code, centre), _move_bump(world, code, bump), color=color, size=_CENTRE_SIZE)


def _point(values: Floats, low: float = -FARTHEST, high: float = FARTHEST) -> Point:
    x, y = values.clip(low, high).round(2).tolist()
    return x, y


def _move_bump(start: World, code: int, bump: int) -> Drag:
    group = start.groups[code]

    def drag(x: float, y: float) -> Edit:
        target = np.array([x, y if start.dimensions == 2 else centres(group)[bump, 1]])
        if len(group.bumps) == 1:
            return change_world(lambda world: world.with_group(code, mean=_point(target - group.bumps[0])))
        bumps = (*group.bumps[:bump], _point(target - group.mean), *group.bumps[bump + 1 :])
        return change_world(lambda world: world.with_group(code, bumps=bumps))

    return drag


def _edges(world: World, code: int) -> Iterator[tuple[Floats, Drag]]:
    """The ends of the ellipse's axes; in one dimension, the points one spread from the mean."""
    group = world.groups[code]
    centre = centres(group)[0]

    def widen(x: float, _: float) -> Edit:
        return _reshape(code, np.array([abs(x - centre[0]), group.spread[1]]), group.correlation)

    def stretch(other_variance: float) -> Drag:
        """The held axis turns and stretches to follow the mouse. The other stays square to it and keeps its length."""

        def drag(x: float, y: float) -> Edit:
            reach, angle = math.dist((x, y), centre) / ELLIPSE_RADIUS, math.atan2(y - centre[1], x - centre[0])
            turn = np.array([[math.cos(angle), -math.sin(angle)], [math.sin(angle), math.cos(angle)]])
            covariance = turn @ np.diag([max(reach, LEAST_SPREAD) ** 2, other_variance]) @ turn.T
            spread = np.sqrt(np.diag(covariance))
            return _reshape(code, spread, covariance[0, 1] / spread.prod())

        return drag

    variances, directions = np.linalg.eigh(scale_matrix(group))
    for side in (-1, 1):
        if world.dimensions == 1:
            yield centre + side * group.spread[0], widen
            continue
        for axis in (0, 1):
            reach = side * ELLIPSE_RADIUS * math.sqrt(variances[axis])
            yield centre + reach * directions[:, axis], stretch(variances[1 - axis])


def _reshape(code: int, spread: Floats, correlation: float) -> Edit:
    allowed = round(float(np.clip(correlation, -MOST_CORRELATION, MOST_CORRELATION)), 3)
    return change_world(lambda world: world.with_shape(code, _point(spread, LEAST_SPREAD, MOST_SPREAD), allowed))
