"""Whether the probabilities can be taken at their word."""

from collections.abc import Iterator

import numpy as np

from core import wording
from core.analysis import Analysis
from core.arrays import Bools
from core.blocks import Block, Cell, Row, Table, Text, cell
from core.evaluation.assessment import Assessment
from core.evaluation.curves import Calibration, Sweep, calibration
from core.figures import Axis, Figure, Layer, Line, Points, class_color, class_marker, separate_strokes
from core.forms import Form
from core.options import Choice, Number
from core.plotting.thresholds import DIAGONAL, UNIT
from core.results.contract import Tab, result
from core.results.judging import class_on_show, judged_on, score_axis, threshold_rules

_BINS = Number("bins", "Bins", 10, 2, 50, whole=True)
_SPACING = Choice("spacing", "Of equal", "width", ("width", "count"))


@result("calibration", "Calibration", Tab.EVALUATE, 50, standard=True)
def calibration_plot(analysis: Analysis) -> Iterator[Block]:
    assessment, form = Assessment(analysis), Form(analysis, "calibration")
    code, bins, spacing = class_on_show(assessment, form), form.ask(_BINS), form.ask(_SPACING)
    yield form.controls()
    name = assessment.classes[code]

    def compute() -> tuple[Calibration, list[Layer], Table]:
        binned = calibration(Sweep.of(assessment, code), bins, spacing == "count")
        return binned, _layers(binned, code), _table(binned, name)

    binned, layers, table = assessment.cached(("calibration", code, bins, spacing), compute)
    span = min(0, binned.predicted.min()), max(1, binned.predicted.max())
    figure = Figure(
        "Calibration",
        score_axis(assessment, code, span),
        Axis(f"Observed rate of {name}", UNIT, percent=True),
        [*layers, *threshold_rules(assessment)],
        height=300,
    )
    yield Row([figure, table])
    misses = int(_is_off(binned).sum())
    bins_text = f"{len(binned.cases) - misses} of {wording.plural(len(binned.cases), 'bin')}"
    yield Text(f"The predicted probability agrees with the observed rate, within its interval, in {bins_text}.", "lead")
    yield Text(f"{judged_on(assessment)} On the dotted line, events happen as often as the model says.", "caption")


def _is_off(binned: Calibration) -> Bools:
    return (binned.predicted < binned.low) | (binned.predicted > binned.high)


def _layers(binned: Calibration, code: int) -> list[Layer]:
    color, whiskers = class_color(code), separate_strokes(binned.low, binned.high)
    return [
        DIAGONAL,
        Line(np.repeat(binned.predicted, 3), whiskers, color=color, width=1.5, opacity=0.6),
        Points(binned.predicted, binned.observed, color=color, marker=class_marker(code), size=9),
    ]


def _table(binned: Calibration, name: str) -> Table:
    body = [
        [
            cell(binned.predicted[at], wording.percent, strong=bool(off)),
            cell(binned.observed[at], wording.percent, tip=f"{wording.count(binned.events[at])} truly {name}"),
            Cell(f"{wording.percent(binned.low[at])} to {wording.percent(binned.high[at])}"),
            cell(binned.cases[at], wording.count),
        ]
        for at, off in enumerate(_is_off(binned))
    ]
    predicted = Cell("Predicted", tip="The mean probability in the bin. It is bold if it lies outside the interval.")
    return Table("", [predicted, "Observed", "95% interval", "Cases"], body)
