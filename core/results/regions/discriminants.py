"""LDA seen along its own axes, where every predictor counts at once."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from core import wording
from core.analysis import Analysis
from core.arrays import Floats
from core.blocks import Block
from core.figures import Axis, Figure
from core.forms import Form
from core.methods.lda import LinearDiscriminant
from core.notes import Incomplete
from core.options import Choice
from core.parallel import map_blocks
from core.plotting.boundaries import Classifier
from core.plotting.clouds import class_legend, draw_cloud
from core.plotting.distributions import density_figure, distributions
from core.plotting.ellipses import ellipse_layers
from core.plotting.grid import Grid, evaluate_grid
from core.plotting.plane import NO_SCALE, Plane, affordable_nodes
from core.plotting.regions import describe_point, region_layers
from core.plotting.scales import Scale, numeric_scale, zoomed
from core.results.contract import Tab, fitted_as, result


@result("discriminants", "Discriminant axes", Tab.REGIONS, 20, applies=fitted_as(LinearDiscriminant))
def discriminants(analysis: Analysis) -> Iterator[Block]:
    fit, form = analysis.fit, Form(analysis, "discriminants")
    assert isinstance(fit, LinearDiscriminant)
    names = tuple(fit.axis_names)
    if not names:
        raise Incomplete("The classes have the same means, so no direction parts them. Tick other predictors.")
    if len(names) == 1:
        yield _along_one_axis(analysis, fit)
        return
    across, up = names[:2]
    if len(names) > 2:
        across = form.ask(Choice("x", "Across", across, names))
        others = tuple(name for name in names if name != across)
        up = form.ask(Choice("y", "Up", others[0], others))
    plane = Plane(*zoomed(form, _scale(analysis, fit, across), _scale(analysis, fit, up)))
    if (controls := form.controls()).items:
        yield controls
    yield _over_two_axes(analysis, fit, plane)


def _places(analysis: Analysis, fit: LinearDiscriminant, name: str) -> Floats:
    def compute() -> Floats:
        x, axis = analysis.design.x, fit.axis_names.index(name)
        return np.concatenate(map_blocks(lambda rows: fit.project(x[rows])[:, axis], *x.shape))

    return analysis.cached("fit", ("discriminant", name), compute)


def _scale(analysis: Analysis, fit: LinearDiscriminant, name: str) -> Scale:
    def compute() -> Scale:
        places = _places(analysis, fit, name)
        return numeric_scale(name, places.min(), places.max())

    return analysis.cached("fit", ("discriminant scale", name), compute)


def _grid(analysis: Analysis, fit: LinearDiscriminant, x: Scale, y: Scale) -> Grid:
    def predict(*places: Floats) -> Floats:
        # The axes A have A'SA = I, so a step of SA moves one unit along one axis, and not at all along the rest.
        steps = dict(zip(fit.axis_names, (fit.covariances[0] @ fit.axes).T, strict=True))
        moves = (np.outer(at, steps[scale.name]) for scale, at in zip((x, y), places, strict=True) if scale.name)
        return analysis.predict(fit.centre + sum(moves))

    return analysis.cached(
        "training", ("discriminant grid", x, y), lambda: evaluate_grid(predict, x, y, affordable_nodes(fit))
    )


def _axis(fit: LinearDiscriminant, scale: Scale) -> Axis:
    share = fit.separation[fit.axis_names.index(scale.name)]
    return Axis(f"{scale.name} ({wording.percent(share)} of the separation)", scale.span)


def _over_two_axes(analysis: Analysis, fit: LinearDiscriminant, plane: Plane) -> Figure:
    design, classifier, grid = analysis.design, Classifier.of(analysis), _grid(analysis, fit, plane.x, plane.y)

    def draw() -> Figure:
        places = _places(analysis, fit, plane.x.name), _places(analysis, fit, plane.y.name)
        cloud = draw_cloud(plane.x, plane.y, places, design.y, design.weights)
        means = fit.project(fit.means)[:, [fit.axis_names.index(name) for name in plane.names]]
        circles = ellipse_layers(means, np.broadcast_to(np.eye(2), (len(means), 2, 2)))
        reach = (
            "These two axes hold all that LDA uses, so the regions are exact for every row."
            if len(fit.axis_names) == 2
            else "The other axes are held at zero."
        )
        return Figure(
            "The training rows on LDA's axes",
            _axis(fit, plane.x),
            _axis(fit, plane.y),
            [*class_legend(fit.classes), *cloud.layers, *circles],
            caption=f"A unit is one standard deviation within a class. {reach} {cloud.caption}".strip(),
            height=360,
            zoom=plane.zoom,
        )

    figure = analysis.cached("fit", ("discriminant plane", plane), draw)
    shading, boundary, _ = region_layers(analysis, grid, plane, classifier)
    return replace(
        figure, layers=[shading, *figure.layers, boundary], hover=lambda x, y: describe_point(grid, classifier, x, y)
    )


def _along_one_axis(analysis: Analysis, fit: LinearDiscriminant) -> Figure:
    (name,), design, classifier = fit.axis_names, analysis.design, Classifier.of(analysis)

    def draw() -> Figure:
        groups = distributions(_places(analysis, fit, name), design.y, design.weights, fit.classes)
        return density_figure(groups, name, "The training rows along LDA's axis")

    figure, scale = analysis.cached("fit", "discriminant densities", draw), _scale(analysis, fit, name)
    grid = _grid(analysis, fit, scale, NO_SCALE)
    assert figure.y.span
    shading, boundary, about = region_layers(analysis, grid, Plane(scale, Scale("", figure.y.span)), classifier)
    return replace(
        figure,
        x=scale.axis,
        layers=[shading, *figure.layers, boundary],
        caption=f"LDA sums up the predictors in this one number, in standard deviations within a class. {about}",
        height=340,
        hover=lambda x, y: describe_point(grid, classifier, x, y),
    )
