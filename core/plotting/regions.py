"""The figure of a model's decision regions, which several results show or draw over."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from core import wording
from core.analysis import Analysis, Rows
from core.blocks import Block, Controls
from core.cases import Case, case_fields, current_case, describe_held, set_case
from core.evaluation.decision import Decision
from core.figures import Figure, Handle, Layer, Line, Rule
from core.forms import Form
from core.notes import Action, Edit
from core.options import Choice, Flag
from core.plotting import curves
from core.plotting.boundaries import Classifier, shade_regions, trace_boundary
from core.plotting.clouds import class_legend
from core.plotting.ellipses import class_ellipses, has_ellipses
from core.plotting.grid import Grid, read_out
from core.plotting.plane import MOST_NODES, Plane, choose_plane, held_case, model_grid
from core.plotting.rows import ring_mistakes, rows_cloud
from core.plotting.thresholds import threshold_rule
from core.plotting.truth import bayes_boundary, shows_world

PREFIX = "regions"
_MOST_HELD_INPUTS = 3


@dataclass(frozen=True)
class Looks:
    rows: Rows | None = "training"  # The points to draw.
    mistakes: bool = False
    shading: bool = True
    ellipses: bool = False
    case: bool = False  # A marker at the case, which a click or a drag moves.
    small: bool = False  # For a part of the tab: a coarser grid, smaller markers and less legend.


def regions_blocks(analysis: Analysis, show_case: bool = False, compact: bool = False) -> Iterator[Block]:
    """The controls and the figure. If `compact`, the only controls are those for the axes."""
    form = Form(analysis, PREFIX)
    show_case = show_case or form.get("show_case") is True
    case = current_case(analysis) if show_case else None
    plane = choose_plane(analysis, form, showing=case, judged_too=form.get("rows") == "judged")
    axes = form.controls()
    looks = replace(ask_looks(analysis, form, plane), case=show_case)
    if compact:
        yield from [axes] if axes.items else []
        yield regions_figure(analysis, plane, replace(looks, mistakes=False, small=True))
        return
    form.ask(Flag("show_case", "Case", False, help="Mark one case, which you can drag. Predict shows the same one."))
    yield Controls([*axes.items, *form.controls().items])
    yield regions_figure(analysis, plane, looks)
    yield from held_controls(analysis, plane)


def ask_looks(analysis: Analysis, form: Form, plane: Plane) -> Looks:
    rows: Rows | None = "training"
    if analysis.validates:
        judged = "Cross-validated" if analysis.project.split.cross_validates else "Test rows"
        choice = Choice("rows", "Points", "training", ("training", "judged", ""), ("Training rows", judged, "None"))
        rows = form.ask(choice) or None
    elif not form.ask(Flag("points", "Points", True)):
        rows = None
    mistakes = rows is not None and form.ask(Flag("mistakes", "Mistakes", True, help="Ring the misclassified rows."))
    shading = form.ask(Flag("shading", "Shading", True, help="The deeper the colour, the surer the prediction."))
    ellipses = has_ellipses(analysis, plane) and form.ask(
        Flag("ellipses", "Ellipses", True, help="Each holds 95% of the normal distribution fitted to a class.")
    )
    return Looks(rows, mistakes, shading, ellipses)


def held_controls(analysis: Analysis, plane: Plane) -> Iterator[Controls]:
    """Inputs for the predictors that are not on an axis, if there are any."""
    if names := [name for name in analysis.model.predictors if name not in plane.names]:
        yield Controls(list(case_fields(analysis, names, _MOST_HELD_INPUTS)))


def regions_figure(analysis: Analysis, plane: Plane, looks: Looks) -> Figure:
    """Only the layers that the threshold moves are made anew, and their cost does not grow with the rows."""
    held, classifier = held_case(analysis, plane), Classifier.of(analysis)
    classes, event = classifier.classes, classifier.event
    grid = model_grid(analysis, plane, held, MOST_NODES // 4 if looks.small else MOST_NODES)
    if plane.is_curve:
        plane = curves.fit_heights(plane, grid, classifier)
    cloud = rows_cloud(analysis, plane, looks.rows, 0.62 if looks.small else 1) if looks.rows else None
    # A density image is a wash of colour too, and must stand out from the regions'.
    opacity = 0.5 if cloud and cloud.dense else 1
    shading, boundary, about_boundary = region_layers(analysis, grid, plane, classifier, looks.shading, opacity)
    layers, sentences = [shading, *analysis.cached("design", "legend", lambda: class_legend(classes))], [about_boundary]
    sentences.append(analysis.cached("design", ("held", held), lambda: describe_held(analysis, held)))
    if cloud:
        layers += cloud.layers
        sentences.append(cloud.caption)
    if looks.rows and looks.mistakes:
        rings, about_rings = ring_mistakes(analysis, plane, looks.rows)
        layers.append(rings)
        sentences.append(about_rings)
        if held.values:
            sentences.append("Each row is judged at its own values, so a ring can lie on either side.")
    if looks.ellipses:
        layers += class_ellipses(analysis, plane)
    layers.append(replace(boundary, label="") if looks.small else boundary)
    if not looks.small and shows_world(analysis, plane):
        layers.append(bayes_boundary(analysis, plane))
    if plane.is_curve:
        layers += analysis.cached("training", ("curves", grid), lambda: curves.class_curves(grid, len(classes), event))
        layers += [threshold_rule("y", classifier.decision.threshold)] if len(classes) == 2 else []
    if looks.case:
        layers += case_marker(current_case(analysis), plane, grid, event)
    return Figure(
        f"{analysis.model.name} predicts {describe_rule(classifier.decision, classes, event)}",
        plane.x.axis,
        curves.probability_axis(plane.y, classes, event) if plane.is_curve else plane.y.axis,
        layers,
        caption=" ".join(filter(None, sentences)),
        height=340,
        hover=lambda x, y: describe_point(grid, classifier, x, y),
        click=(lambda stroke: Action("Move the case", move_case(plane, stroke.x, stroke.y))) if looks.case else None,
        zoom=plane.zoom,
    )


def region_layers(
    analysis: Analysis, grid: Grid, plane: Plane, classifier: Classifier, graded: bool = True, opacity: float = 1
) -> tuple[Layer, Line, str]:
    """The colours, the boundary, and a sentence about the boundary if there is anything to say."""

    def compute() -> tuple[Layer, Line, str]:
        image = replace(shade_regions(grid, classifier, graded), opacity=opacity)
        if plane.is_curve:
            places = curves.cuts(grid, classifier)
            image, boundary = replace(image, y=plane.y.span, opacity=min(opacity, 0.7)), curves.cut_lines(places, plane)
            sentence = curves.describe_cuts(places, plane.x)
        else:
            x, y = trace_boundary(grid, classifier)
            # Qt draws a long line slowly unless it is thin, and a tangled one reads better so.
            boundary, sentence = Line(x, y, color="ink", width=1.8 if len(x) < 1500 else 1, label="Boundary"), ""
        if not len(boundary.x):
            everywhere = classifier.classes[int(classifier.classify(grid.probabilities[0, 0]))]
            sentence = f"The prediction is {everywhere} everywhere in view."
        return image, boundary, sentence

    # Keeping these for each threshold of a drag would push fits out of the cache.
    if len(classifier.classes) == 2:
        return compute()
    return analysis.cached("training", ("region layers", grid, plane, classifier, graded, opacity), compute)


def describe_rule(decision: Decision, classes: tuple[str, ...], event: int) -> str:
    if len(classes) == 2:
        return f"{classes[event]} where its probability is above {wording.short(decision.threshold, 3)}"
    return "the class of least expected cost" if decision.costs else "the likeliest class"


def describe_point(grid: Grid, classifier: Classifier, x: float, y: float) -> str:
    probabilities = grid.at(x, y)
    place = ", ".join(scale.text_at(at) for scale, at in ((grid.x, x), (grid.y, y)) if scale.name)
    predicted = classifier.classes[int(classifier.classify(probabilities))]
    return "\n".join([place, *read_out(probabilities, classifier.classes), f"Predicted: {predicted}"])


def move_case(plane: Plane, x: float, y: float) -> Edit:
    return set_case({scale.name: scale.value_at(at) for scale, at in ((plane.x, x), (plane.y, y)) if scale.name})


def case_marker(case: Case, plane: Plane, grid: Grid, event: int) -> Iterator[Layer]:
    x = plane.x.position(case[plane.x.name])
    if plane.is_curve:
        probabilities = grid.at(x, 0)
        y = float(probabilities[event] if len(probabilities) == 2 else np.max(probabilities))
        yield Rule("x", x, dash="dotted")
    else:
        y = plane.y.position(case[plane.y.name])
    yield Handle(x, y, lambda across, up: move_case(plane, across, up), marker="diamond", size=16, label="The case")
