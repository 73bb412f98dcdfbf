"""The figures of a fit beside the truth: one over a plane, or two along a line."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from core import wording
from core.analysis import Analysis
from core.arrays import Floats
from core.figures import Axis, Band, Figure, Layer, Line, Stroke, class_color
from core.notes import Edit
from core.plotting import curves
from core.plotting.boundaries import Classifier, shade_regions
from core.plotting.clouds import class_legend, draw_cloud
from core.plotting.ellipses import class_ellipses
from core.plotting.grid import Grid
from core.plotting.plane import Plane, affordable_nodes
from core.plotting.scales import Scale
from core.plotting.truth import NODES, bayes_boundary, boundary_path, true_grid, world_grid
from core.simulation import painting
from core.simulation.errors import fitted_rule, predict_world, world_of
from core.simulation.handles import handles, outlines
from core.simulation.truth import log_joint

_LANE = 0.09  # The height of a class's lane of rows, as a share of the tallest density.


@dataclass(frozen=True, eq=False)
class Fitted:
    """The current model over the world's plane."""

    grid: Grid
    rule: Classifier

    @staticmethod
    def of(analysis: Analysis, plane: Plane) -> "Fitted":
        def compute() -> Grid:
            nodes = min(NODES, affordable_nodes(analysis.fit))
            return world_grid(world_of(analysis.project), plane, lambda at: predict_world(analysis, at), nodes)

        return Fitted(analysis.cached("training", ("world grid", plane), compute), fitted_rule(analysis))


@dataclass(frozen=True, eq=False)
class Scene:
    analysis: Analysis
    plane: Plane
    fitted: Fitted | None  # None if the model cannot be fitted. The rows must still be there to paint.
    tool: painting.Tool | None  # None while the mouse shapes the world.

    def boundaries(self, plane: Plane) -> Iterator[Line]:
        if self.fitted:
            x, y = boundary_path(self.fitted.grid, plane, self.fitted.rule)
            tangled = len(x) > (30 if plane.is_curve else 1500)
            yield Line(x, y, color="ink", width=0.8 if tangled else 1.8, label="Fitted boundary")
        yield bayes_boundary(self.analysis, plane)

    def rows(self, plane: Plane, lanes: Floats) -> tuple[Layer, ...]:
        def compute() -> tuple[Layer, ...]:
            sample = painting.Sample.of(self.analysis.project)
            across, up = sample.places(lanes).T
            return draw_cloud(plane.x, plane.y, (across, up), sample.codes, np.ones(len(up)), size=0.9).layers

        return self.analysis.cached("data", ("world rows", plane, tuple(lanes)), compute)

    def brush(self, lanes: Floats) -> Callable[[Stroke], Edit] | None:
        return painting.brush(self.tool, lanes) if self.tool else None

    @property
    def title(self) -> str:
        return f"{self.analysis.model.name} and the Bayes rule" if self.fitted else "The Bayes rule"

    @property
    def hover(self) -> Callable[[float, float], str]:
        truth, fitted, classes = (
            true_grid(self.analysis, self.plane),
            self.fitted,
            world_of(self.analysis.project).classes,
        )

        def describe(x: float, y: float) -> str:
            lines = [f"P({name}): true {wording.fixed(p)}" for name, p in zip(classes, truth.at(x, y), strict=True)]
            if fitted:
                estimates = fitted.grid.at(x, y)
                lines = [f"{line}, fitted {wording.fixed(p)}" for line, p in zip(lines, estimates, strict=True)]
            return "\n".join([", ".join(s.text_at(at) for s, at in ((truth.x, x), (truth.y, y)) if s.name), *lines])

        return describe


def plane_figure(scene: Scene, caption: str, fitted_ellipses: bool) -> Figure:
    analysis, plane, fitted, no_lanes = scene.analysis, scene.plane, scene.fitted, np.empty(0)
    world = world_of(analysis.project)
    layers: list[Layer] = [replace(shade_regions(fitted.grid, fitted.rule), opacity=0.75)] if fitted else []
    layers += [*class_legend(world.classes), *scene.rows(plane, no_lanes)]
    layers += [] if scene.tool else outlines(world)
    if fitted_ellipses:  # Here the truth is always dashed, and the fit solid.
        lines = (each for each in class_ellipses(analysis, plane) if isinstance(each, Line))
        layers += [replace(each, dash="solid", width=1.4) for each in lines]
    layers += scene.boundaries(plane)
    layers += [] if scene.tool else handles(world)
    return Figure(
        scene.title,
        plane.x.axis,
        plane.y.axis,
        layers,
        caption=caption,
        height=340,
        hover=None if scene.tool else scene.hover,
        brush=scene.brush(no_lanes),
        zoom=plane.zoom,
    )


def density_figure(scene: Scene) -> Figure:
    """Prior times density for each class, so that the curves cross at the Bayes boundary. The rows lie below."""
    world, x = world_of(scene.analysis.project), scene.plane.x.nodes(500)
    heights = np.exp(log_joint(world, x[:, None])).T
    peak = max(float(heights.max()), 0.01)
    lanes = -peak * _LANE * (np.arange(len(heights)) + 0.8)
    plane = Plane(scene.plane.x, Scale("", (float(lanes[-1]) - peak * _LANE * 0.8, peak * 1.14)))
    layers = class_legend(world.classes)
    for code, height in enumerate(heights):
        layers += [
            Band(x, 0 * x, height, color=class_color(code), opacity=0.16),
            Line(x, height, color=class_color(code)),
        ]
    layers += [*scene.rows(plane, lanes), *scene.boundaries(plane), *([] if scene.tool else handles(world))]
    # Numbers as wide as those of the probabilities below, so that the two plots line up.
    ticks = tuple((at, wording.fixed(at, 1)) for at in np.arange(0, peak * 1.14, math.ceil(peak * 3) / 10).tolist())
    up = Axis("Prior × density", plane.y.span, ticks)
    return Figure(scene.title, Axis("", plane.x.span), up, layers, height=200, brush=scene.brush(lanes))


def true_curves(analysis: Analysis, plane: Plane, event: int) -> Iterator[Layer]:
    """With two classes, one curve says it all."""
    truth, count = true_grid(analysis, plane), len(world_of(analysis.project).classes)
    for code in [event] if count == 2 else range(count):
        yield Line(truth.columns, truth.probabilities[0, :, code], color=class_color(code), width=2.4, dash="dashed")
    yield Line((), (), color=class_color(event) if count == 2 else "muted", dash="dashed", label="True probability")


def posterior_figure(scene: Scene, caption: str) -> Figure:
    fitted, classes = scene.fitted, world_of(scene.analysis.project).classes
    plane, event = Plane(scene.plane.x, Scale("", (-0.05, 1.05))), fitted.rule.event if fitted else 1
    layers: list[Layer] = [replace(line, label="") for line in scene.boundaries(plane)]
    layers += true_curves(scene.analysis, plane, event)
    if fitted:
        layers += curves.class_curves(fitted.grid, len(classes), event)
        layers.append(Line((), (), color=class_color(event) if len(classes) == 2 else "muted", label="Fitted"))
    up = curves.probability_axis(plane.y, classes, event)
    return Figure("", plane.x.axis, up, layers, caption=caption, height=190, hover=scene.hover)
