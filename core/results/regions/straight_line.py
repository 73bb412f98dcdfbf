"""Why not a straight line: least squares on 0 and 1, against the logistic curve."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from core import wording
from core.analysis import Analysis
from core.blocks import Block, Cell, Table, cell
from core.cases import training_ranges
from core.evaluation.assessment import Assessment
from core.evaluation.metrics import ERROR, SENSITIVITY, SPECIFICITY
from core.figures import Boxes, Figure, Layer, Line, series_color
from core.forms import Form
from core.methods.regression.fit import RegressionFit
from core.plotting.clouds import class_legend, draw_cloud
from core.plotting.curves import probability_axis
from core.plotting.plane import PROBABILITY, Plane, held_case, model_grid, predictor_scale, with_heights
from core.plotting.thresholds import threshold_rule
from core.results.contract import Tab, result
from core.results.regions.one_predictor import alone, ask_predictor, can_explain

_LABELS = ("Straight line", "Logistic curve")
_COLORS = (series_color(2), series_color(1))


@result("line-or-curve", "Line or curve", Tab.REGIONS, 30, applies=can_explain, advanced=True)
def line_or_curve(analysis: Analysis) -> Iterator[Block]:
    form = Form(analysis, "line-or-curve")
    name = ask_predictor(analysis, form)
    yield form.controls()
    line, curve = alone(analysis, name, "linear"), alone(analysis, name, "logistic")
    figure = line.cached("fit", "line or curve", lambda: _figure(name, line, curve))
    yield replace(figure, layers=[*figure.layers, threshold_rule("y", analysis.project.decision.threshold)])
    headers = ["", "Intercept", "Slope", "Below 0", "Above 1", ERROR.label, SENSITIVITY.label, SPECIFICITY.label]
    rows = [_summary(*each) for each in zip((line, curve), _LABELS, _COLORS, strict=True)]
    caption = f"Both use {name} alone, judged on training rows. The curve's coefficients are on the log-odds scale."
    yield Table("", headers, rows, caption=caption)


def _impossible(model: Analysis) -> tuple[float, float]:
    """The shares of the training rows that get a probability below 0, and above 1."""

    def compute() -> tuple[float, float]:
        scores = model.scores("training")
        fitted, total = scores.probabilities[:, scores.event], scores.weights.sum()
        return float(scores.weights[fitted < 0].sum() / total), float(scores.weights[fitted > 1].sum() / total)

    return model.cached("training", "impossible shares", compute)


def _figure(name: str, line: Analysis, curve: Analysis) -> Figure:
    classes, event = line.design.classes, line.design.event
    plane = Plane(predictor_scale(training_ranges(line)[name]), PROBABILITY)
    grids = [model_grid(model, plane, held_case(model, plane)) for model in (line, curve)]
    straight = grids[0].probabilities[0, :, event]
    plane = with_heights(plane, min(-0.2, straight.min() - 0.03), max(1.2, straight.max() + 0.03))
    (left, right), (bottom, top) = plane.x.span, plane.y.span
    design = line.design
    # The rows stand at 0 and 1, which is what the line is fitted to.
    places = design.x[:, 0], (design.y == event).astype(float)
    layers: list[Layer] = [
        *class_legend(classes),
        *draw_cloud(plane.x, plane.y, places, design.y, design.weights, spread=0.012).layers,
        *(
            Line(grid.columns, grid.probabilities[0, :, event], color=color, width=2.6, label=label)
            for grid, color, label in zip(grids, _COLORS, _LABELS, strict=True)
        ),
    ]
    zones = Boxes([left] * 2, [right] * 2, [bottom, 1], [0, top], color="error", opacity=0.1, label="Impossible")
    outside = sum(_impossible(line))
    caption = (
        f"The line gives {wording.percent(outside)} of the rows a probability below 0 or above 1."
        if outside
        else "The line stays between 0 and 1 for these rows, but any slope takes it outside further along."
    )

    def hover(x: float, _: float) -> str:
        heights = (np.interp(x, grid.columns, grid.probabilities[0, :, event]) for grid in grids)
        lines = (f"{label}: {wording.fixed(float(height))}" for label, height in zip(_LABELS, heights, strict=True))
        return "\n".join([plane.x.text_at(x), *lines])

    return Figure(
        "A straight line against the logistic curve",
        plane.x.axis,
        probability_axis(plane.y, classes, event),
        [zones, *layers],
        caption=f"{caption} The curve never leaves that range.",
        height=320,
        hover=hover,
    )


def _summary(model: Analysis, label: str, color: str) -> list[str | Cell]:
    fit, assessment = model.fit, Assessment(model, "training")
    assert isinstance(fit, RegressionFit)
    return [
        Cell(label, color=color),
        *(cell(coefficient.estimate) for coefficient in fit.coefficients),
        *(cell(share, wording.percent) for share in _impossible(model)),
        *(cell(metric.value(assessment), metric.form) for metric in (ERROR, SENSITIVITY, SPECIFICITY)),
    ]
