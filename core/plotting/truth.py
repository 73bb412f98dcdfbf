"""The truth about a simulated world, drawn over a plane."""

from collections.abc import Callable

import numpy as np

from core.analysis import Analysis
from core.arrays import Floats
from core.data.preparation import trace
from core.figures import Line, series_color
from core.plotting import curves
from core.plotting.boundaries import Classifier, trace_boundary
from core.plotting.grid import Grid, evaluate_grid
from core.plotting.plane import NO_SCALE, Plane
from core.simulation.errors import about_population, likeliest_rule
from core.simulation.truth import posterior
from core.simulation.world import RESPONSE, World

BAYES_COLOR = series_color(0)
NODES = 15_000


def world_grid(world: World, plane: Plane, predict: Callable[[Floats], Floats], nodes: int = NODES) -> Grid:
    """`predict` takes points of the world. The plane's axes are the world's predictors, in either order."""
    order = [plane.names.index(name) for name in world.predictors]
    y = NO_SCALE if plane.is_curve else plane.y
    return evaluate_grid(lambda *places: predict(np.column_stack(places)[:, order]), plane.x, y, nodes)


def true_grid(analysis: Analysis, plane: Plane) -> Grid:
    return about_population(
        analysis, ("grid", plane), lambda world: world_grid(world, plane, lambda points: posterior(world, points))
    )


def boundary_path(grid: Grid, plane: Plane, rule: Classifier) -> tuple[Floats, Floats]:
    if not plane.is_curve:
        return trace_boundary(grid, rule)
    line = curves.cut_lines(curves.cuts(grid, rule), plane)
    return np.asarray(line.x), np.asarray(line.y)


def bayes_boundary(analysis: Analysis, plane: Plane) -> Line:
    def compute(world: World) -> Line:
        path = boundary_path(true_grid(analysis, plane), plane, likeliest_rule(world))
        return Line(*path, color=BAYES_COLOR, width=2.6, dash="dashed", label="Bayes boundary")

    return about_population(analysis, ("boundary", plane), compute)


def shows_world(analysis: Analysis, plane: Plane) -> bool:
    """Whether the axes and the response are those of a simulated world, unchanged by any step."""
    project = analysis.project
    return (
        project.world is not None
        and (project.response.column, *sorted(plane.names)) == (RESPONSE, *project.world.predictors)
        and not trace(project.steps, (RESPONSE, *plane.names))[0]
    )
