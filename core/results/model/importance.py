"""Which predictors a model leans on, for any method."""

from collections.abc import Iterator

import numpy as np

from core import wording
from core.analysis import Analysis
from core.arrays import Ints
from core.blocks import Block, Row, Table, Text, cell
from core.diagnostics.importance import SHUFFLES, Importance, permutation_importance
from core.evaluation.splits import Judge, judge_on
from core.evaluation.uncertainty import Z_95
from core.figures import Axis, Boxes, Figure, Line, Points, Rule, level_axis, separate_strokes
from core.forms import Form
from core.notes import Note
from core.options import Number
from core.results.contract import Tab, result

_MOST_BARS = 15
_SMALL_SAMPLE = 2_000


@result("importance", "Importance", Tab.MODEL, 50, advanced=True)
def importance(analysis: Analysis) -> Iterator[Block]:
    form = Form(analysis, "importance")
    seed = form.ask(Number("seed", "Shuffle seed", 1, 0, 2**31, whole=True))
    yield form.controls()
    found = analysis.cached("judged", ("importance", seed), lambda: permutation_importance(analysis, seed))
    order = np.argsort(-found.rises.mean(axis=1), kind="stable")
    yield Text(_verdict(found, order), "lead")
    yield from found.notes
    if 0 < found.sampled < _SMALL_SAMPLE:
        yield Note(f"This model is slow to score, so only {found.sampled:,} cases are shuffled and the order is rough.")
    if not analysis.validates:
        text = "On its own training rows, a flexible model seems to need even the predictors that are noise."
        yield Note(text, fixes=(judge_on("Use cross-validation", Judge.FOLDS),))
    yield Row([_figure(found, order[:_MOST_BARS][::-1]), _table(found, order)], (4, 3))


def _rise(value: float) -> str:
    return wording.fixed(value, 4)


def _verdict(found: Importance, order: Ints) -> str:
    means, errors = found.rises.mean(axis=1)[order], found.errors[order]
    if means[0] <= Z_95 * errors[0] + 1e-12:
        return "These rows are too few, or the model too weak, to show which predictor helps most."
    close = order[1:][means[0] - means[1:] < Z_95 * np.hypot(errors[0], errors[1:])]
    rivals = f" Close behind: {wording.listing((found.names[index] for index in close), 3)}." if close.size else ""
    change = f"from {_rise(found.brier)} to {_rise(found.brier + means[0])}"
    return f"The model leans most on {found.names[order[0]]}: shuffling it raises the Brier score {change}.{rivals}"


def _figure(found: Importance, shown: Ints) -> Figure:
    rises, places = found.rises[shown], np.arange(len(shown))
    means, reach = rises.mean(axis=1), Z_95 * found.errors[shown]
    intervals = separate_strokes(means - reach, means + reach)
    layers = [
        Boxes(np.minimum(means, 0), np.maximum(means, 0), places - 0.3, places + 0.3, opacity=0.55),
        Line(intervals, places.repeat(3), color="ink", width=1.2),
        Points(rises.ravel(), places.repeat(SHUFFLES), color="ink", size=4.5, opacity=0.7),
        Rule("x", 0, dash="solid"),
    ]
    caption = "Dots are shuffles, and lines are 95% intervals. Predictors that overlap can hide each other."
    y = level_axis("", [found.names[index] for index in shown])
    return Figure("Permutation importance", Axis("Rise in Brier score"), y, layers, caption=caption, height=300)


def _table(found: Importance, order: Ints) -> Table:
    means, spreads = found.rises.mean(axis=1), found.errors
    rows = [(found.names[i], cell(means[i], _rise, strong=True), cell(spreads[i], _rise)) for i in order]
    sample = f", in a sample of {found.sampled:,} cases" if found.sampled else ""
    caption = f"The mean of {SHUFFLES} shuffles, judged on {found.label}{sample}."
    return Table("By predictor", ["Predictor", "Rise", "Std. error"], rows, caption=caption)
