"""Drag the two coefficients of a logistic curve, and watch the likelihood peak at the estimate."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from core import wording
from core.analysis import Analysis
from core.blocks import Block, Cell, Row, Table, cell
from core.cases import training_ranges
from core.figures import Axis, Band, Figure, Handle, Layer, Line, Points, Span
from core.forms import Form
from core.methods.regression.fit import RegressionFit
from core.methods.regression.parameters import State
from core.methods.regression.scales import logistic
from core.notes import Action, Edit, Incomplete
from core.options import Number
from core.plotting.clouds import class_legend
from core.plotting.curves import probability_axis
from core.plotting.likelihood import Likelihood, level_sets, likelihood_of
from core.plotting.plane import PROBABILITY, Plane, predictor_scale
from core.plotting.rows import rows_cloud
from core.results.contract import Tab, result
from core.results.regions.one_predictor import alone, ask_predictor, can_explain

_FINE_BINS, _COARSE_BINS = 20_000, 300
_CONTOURS = 7


@dataclass(frozen=True, eq=False)
class _Landscape:
    likelihood: Likelihood
    best: tuple[float, float]  # The intercept and the slope.
    start: tuple[float, float]
    peak: float
    intercepts: Span
    slopes: Span
    curve: Figure
    contours: list[Layer]

    def height(self, intercept: float, slope: float) -> float:
        """Measured from the fit's own log-likelihood, which cancels what little error binning brings."""
        return self.peak + min(0.0, float(self.likelihood(intercept, slope) - self.likelihood(*self.best)))


@result("likelihood", "Likelihood", Tab.REGIONS, 50, applies=can_explain, advanced=True)
def likelihood(analysis: Analysis) -> Iterator[Block]:
    form = Form(analysis, "likelihood")
    name = ask_predictor(analysis, form)
    yield form.controls()
    model = alone(analysis, name, "logistic")
    land = model.cached("fit", "likelihood landscape", lambda: _survey(model, name))
    guess = Form(analysis, f"likelihood.{name}")
    intercept = guess.ask(Number("intercept", "Intercept", land.start[0], -1e15, 1e15, slider=land.intercepts))
    slope = guess.ask(Number("slope", "Slope", land.start[1], -1e15, 1e15, slider=land.slopes))

    def move(new_intercept: float, new_slope: float) -> Edit:
        first, second = guess.setter("intercept")(float(new_intercept)), guess.setter("slope")(float(new_slope))
        return lambda project: second(first(project))

    def drag(x: float, y: float) -> Edit:
        return move(np.clip(y, *land.intercepts), np.clip(x, *land.slopes))

    guess.add(Action("Go to the peak", move(*land.best)))
    yield guess.controls()
    assert land.curve.x.span
    x = np.linspace(*land.curve.x.span, 300)
    yours = Line(x, logistic(intercept + slope * x), width=2.8, label="Yours")
    hill = Figure(
        "Log-likelihood",
        Axis("Slope", land.slopes),
        Axis("Intercept", land.intercepts),
        [*land.contours, Handle(slope, intercept, drag, label="Yours")],
        height=300,
        hover=lambda x, y: f"Log-likelihood {wording.fixed(land.height(y, x), 1)}",
        click=lambda stroke: Action("Move the coefficients", drag(stroke.x, stroke.y)),
    )
    yield Row([replace(land.curve, layers=[*land.curve.layers, yours]), hill])
    yield _table(land, intercept, slope, name)


def _table(land: _Landscape, intercept: float, slope: float, name: str) -> Table:
    rows: list[list[str | Cell]] = []
    for label, coefficients in (("Yours", (intercept, slope)), ("Best fit", land.best)):
        height = land.height(*coefficients)
        figures = (cell(value, lambda v: wording.fixed(v, 1)) for value in (height, land.peak - height, -2 * height))
        rows.append([label, *map(cell, coefficients), *figures])
    return Table(
        "",
        ["", "Intercept", "Slope", "Log-likelihood", "Below the peak", "Deviance"],
        rows,
        caption=f"Drag the dot uphill, towards the strongest colour. Logistic regression on {name} alone picks the "
        "coefficients under which the classes of the training rows are likeliest.",
    )


def _survey(model: Analysis, name: str) -> _Landscape:
    fit, design, predictor = model.fit, model.design, training_ranges(model)[name]
    assert isinstance(fit, RegressionFit)
    if predictor.low == predictor.high:
        raise Incomplete(f"{name} is the same in every training row, so it has no slope. Choose another predictor.")
    if any(coefficient.state is not State.ESTIMATED for coefficient in fit.coefficients):
        raise Incomplete(
            f"{name} separates the classes, so the likelihood has no peak: a steeper curve is always better."
        )
    intercept, slope = (coefficient.estimate for coefficient in fit.coefficients)
    x, is_event = design.x[:, 0], design.y == design.event
    fine, coarse = (likelihood_of(x, is_event, design.weights, bins) for bins in (_FINE_BINS, _COARSE_BINS))
    # The rows whose class is in doubt hold the curve in place, and it pivots about their mean.
    fitted = logistic(intercept + slope * fine.x)
    doubt = fine.weights * fitted * (1 - fitted)
    centre = float(np.average(fine.x, weights=doubt))
    spread = math.sqrt(np.average((fine.x - centre) ** 2, weights=doubt))
    across = max(0.8 * abs(slope), 0.6 / spread, 4 * fit.coefficients[1].std_error)
    up = max(abs(centre), spread) * across * 1.15
    deepest = float(coarse(intercept, slope) - coarse(intercept - centre * across, slope + across))
    drops = deepest * np.geomspace(14, 0.03, _CONTOURS)
    sets = level_sets(coarse, (intercept, slope), centre, (12 * spread * across, 1.1 * across), drops)
    contours: list[Layer] = [Band(*each, opacity=0.085) for each in sets]
    outlines = np.hstack(
        [(np.r_[at, at[::-1], at[0], np.nan], np.r_[low, high[::-1], low[0], np.nan]) for at, low, high in sets]
    )
    contours.append(Line(*outlines, width=0.8, opacity=0.45))
    contours.append(Points([slope], [intercept], color="ink", marker="plus", size=11, label="Best fit"))
    # Start with too shallow a curve, off the ridge, so that there is a hill to climb.
    flatter = 0.55 * math.copysign(across, slope)
    return _Landscape(
        fine,
        (intercept, slope),
        (intercept + centre * flatter + min(spread * across, 0.4 * up), slope - flatter),
        -fit.deviance / 2,
        (intercept - up, intercept + up),
        (slope - across, slope + across),
        _best_curve(model, Plane(predictor_scale(predictor), PROBABILITY), intercept, slope),
        contours,
    )


def _best_curve(model: Analysis, plane: Plane, intercept: float, slope: float) -> Figure:
    classes, x = model.design.classes, plane.x.nodes(300)
    best = Line(x, logistic(intercept + slope * x), color="muted", width=1.6, dash="dashed", label="Best fit")
    layers = [*class_legend(classes), *rows_cloud(model, plane).layers, best]
    return Figure("The curve", plane.x.axis, probability_axis(plane.y, classes, model.design.event), layers, height=300)
