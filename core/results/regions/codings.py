"""Why three classes cannot be numbered 1, 2 and 3 for least squares: the answer changes with the order."""

from collections.abc import Iterator

import numpy as np

from core import wording
from core.analysis import Analysis
from core.blocks import Block, Cell, Row, Table, cell
from core.cases import training_ranges
from core.design import Design
from core.figures import Axis, Figure, Line, Rule
from core.forms import Form
from core.notes import Incomplete
from core.plotting.clouds import draw_cloud
from core.plotting.plane import predictor_scale
from core.plotting.scales import Scale
from core.results.contract import Tab, result
from core.results.regions.one_predictor import alone, ask_predictor, numeric_predictors

# The number given to each class. The other three orders are these reversed, and predict the same.
_CODINGS = ((1, 2, 3), (2, 1, 3), (1, 3, 2))
_NUMBERS = Scale("", (0.5, 3.5))


def _applies(analysis: Analysis) -> bool:
    return len(analysis.classes.levels) == 3 and bool(numeric_predictors(analysis))


@result("codings", "Classes as numbers", Tab.REGIONS, 30, applies=_applies, advanced=True)
def codings(analysis: Analysis) -> Iterator[Block]:
    form = Form(analysis, "codings")
    name = ask_predictor(analysis, form)
    yield form.controls()
    model = alone(analysis, name, "linear")
    predictor, design = training_ranges(model)[name], model.design
    if predictor.low == predictor.high or len(design.classes) != 3:
        raise Incomplete(f"This needs training rows of all three classes, with more than one value of {name}.")
    yield from model.cached("design", "codings", lambda: _blocks(design, predictor_scale(predictor)))


def _blocks(design: Design, scale: Scale) -> list[Block]:
    x, weights = design.x[:, 0], design.weights
    centre = float(np.average(x, weights=weights))
    figures = []
    rows: list[list[str | Cell]] = []
    for coding in _CODINGS:
        numbers, order = np.array(coding, dtype=float)[design.y], [design.classes[k] for k in np.argsort(coding)]
        mean = float(np.average(numbers, weights=weights))
        slope = float((weights * (x - centre)) @ (numbers - mean) / (weights @ (x - centre) ** 2))
        error = np.average(np.round(mean + slope * (x - centre)).clip(1, 3) != numbers, weights=weights)
        layers = [
            *(Rule("y", halfway, dash="dotted") for halfway in (1.5, 2.5)),
            *draw_cloud(scale, _NUMBERS, (x, numbers), design.y, weights, spread=0.05, size=0.8).layers,
            Line(scale.span, mean + slope * (np.array(scale.span) - centre), color="ink"),
        ]
        axis = Axis("", _NUMBERS.span, tuple(enumerate(order, start=1)))
        figures.append(Figure(f"Error {wording.percent(error)}", scale.axis, axis, layers))
        rows.append([", ".join(order), *map(cell, (mean - slope * centre, slope)), cell(error, wording.percent)])
    table = Table(
        "",
        ["Numbered 1, 2, 3", "Intercept", "Slope", "Error"],
        rows,
        caption=f"Least squares on {scale.name} alone, rounded to the nearest class and judged on training rows. "
        "The rows are the same each time: only the numbering differs.",
    )
    return [Row(figures), table]
