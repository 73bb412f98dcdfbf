"""One fit on three scales: probability, odds and log-odds."""

from collections.abc import Iterator

import numpy as np

from core import wording
from core.analysis import Analysis
from core.arrays import Floats
from core.blocks import Block, Controls, Row, Text
from core.cases import case_fields, current_case, describe_held, training_ranges
from core.figures import Axis, Figure, Handle, Layer, Line, Rule, class_color
from core.forms import Form
from core.plotting.grid import Grid
from core.plotting.plane import PROBABILITY, Plane, model_grid, predictor_scale
from core.plotting.regions import held_controls, move_case
from core.results.contract import Tab, result
from core.results.regions.one_predictor import ask_predictor, can_explain

_SCALES = ("Probability", "Odds", "Log-odds")
_FORMULAS = ("p", "p / (1 − p)", "log(p / (1 − p))")
_EVEN = (0.5, 1.0, 0.0)
_MOST_ODDS = 10  # Higher odds would flatten the rest of their curve.


@result("odds", "Probability and odds", Tab.REGIONS, 40, applies=can_explain, advanced=True)
def odds(analysis: Analysis) -> Iterator[Block]:
    form, case = Form(analysis, "odds"), current_case(analysis)
    name = ask_predictor(analysis, form)
    yield Controls([*form.controls().items, *case_fields(analysis, [name])])
    plane = Plane(predictor_scale(training_ranges(analysis)[name], case[name]), PROBABILITY)
    grid, event = model_grid(analysis, plane, case.without(name)), analysis.fit.event
    at = float(case[name])
    here = analysis.cached("training", ("scales", case), lambda: _on_scales(analysis.predict(case.matrix()), event))
    lines = analysis.cached("training", ("scales", grid), lambda: _lines(grid, event))
    top = 1.08 * np.fmax(np.fmin(np.fmax.reduce(lines[1].y), _MOST_ODDS), here[1, 0])
    spans = ((-0.04, 1.04), (-0.04 * top, top) if top > 0 else None, None)
    figures = []
    for title, formula, even, line, span, (value,) in zip(_SCALES, _FORMULAS, _EVEN, lines, spans, here, strict=True):
        layers: list[Layer] = [Rule("y", even, dash="dotted"), Rule("x", at, dash="dotted"), line]
        if np.isfinite(value):
            layers.append(Handle(at, value, lambda x, y: move_case(plane, x, y)))
        figures.append(Figure(f"{title} {wording.number(value, 3)}", plane.x.axis, Axis(formula, span), layers))
    yield Text(_meaning(grid, np.asarray(lines[2].y), analysis.fit.classes[event]), "lead")
    yield Row(figures)
    held = describe_held(analysis, case.without(name))
    yield Text(
        f"Drag a dot along its curve. The level dotted line is an even chance on each scale. {held}".strip(), "caption"
    )
    yield from held_controls(analysis, plane)


def _on_scales(probabilities: Floats, event: int) -> Floats:
    """Indexed [scale, row]. Odds are NaN where they would be negative or infinite, and so are log-odds."""
    chance, against = probabilities[:, event], probabilities[:, 1 - event]
    with np.errstate(all="ignore"):
        ratio = np.where((chance >= 0) & (against > 1e-12), chance / against, np.nan)
        return np.array([chance, ratio, np.where(ratio > 1e-12, np.log(ratio), np.nan)])


def _lines(grid: Grid, event: int) -> list[Line]:
    return [
        Line(grid.columns, y, color=class_color(event), width=2.6) for y in _on_scales(grid.probabilities[0], event)
    ]


def _meaning(grid: Grid, log_odds: Floats, event: str) -> str:
    name, known = grid.x.name, np.isfinite(log_odds)
    x, y = grid.columns[known], log_odds[known]
    if len(x) < 3:
        return f"The model leaves no doubt about {event} at these values, so its log-odds are not finite."
    slope = (y[-1] - y[0]) / (x[-1] - x[0])
    if np.ptp(y) < 1e-9:
        return f"At these values, {name} makes no difference to the odds of {event} wherever they are finite."
    if np.ptp(y - slope * (x - x[0])) > 1e-4 * np.ptp(y):
        return f"This model's log-odds of {event} are not a straight line in {name}, as logistic regression's are."
    step = 10.0 ** np.floor(np.log10(np.ptp(x) / 4))
    return (
        f"The log-odds of {event} are a straight line: each {wording.short(step)} more of {name} changes them by "
        f"{wording.number(slope * step, 3)}, which multiplies the odds by {wording.number(np.exp(slope * step), 3)}."
    )
