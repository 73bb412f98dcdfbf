"""Which predictors a model leans on, for any method."""

from collections.abc import Iterator

import numpy as np

from core import wording
from core.analysis import Analysis
from core.arrays import Ints
from core.blocks import Block, Row, Table, Text, cell
from core.diagnostics.importance import SHUFFLES, Importance, permutation_importance
from core.evaluation.splits import Judge, judge_on
from core.figures import Axis, Boxes, Figure, Points, Rule, level_axis
from core.notes import Note
from core.options import Number
from core.results.contract import Form, Tab, result

_MOST_BARS = 15


@result("importance", "Importance", Tab.MODEL, 50, advanced=True)
def importance(analysis: Analysis) -> Iterator[Block]:
    form = Form(analysis, "importance")
    seed = form.ask(Number("seed", "Shuffle seed", 1, 0, 2**31, whole=True))
    yield form.controls()
    found = analysis.cached("judged", ("importance", seed), lambda: permutation_importance(analysis, seed))
    order = np.argsort(-found.rises.mean(axis=1), kind="stable")
    yield Text(_verdict(found, order[0]), "lead")
    yield from found.notes
    if not analysis.validates:
        text = "On its own training rows, a flexible model seems to need even the predictors that are noise."
        yield Note(text, fixes=(judge_on("Use cross-validation", Judge.FOLDS),))
    yield Row([_figure(found, order[:_MOST_BARS][::-1]), _table(found, order)], (4, 3))


def _rise(value: float) -> str:
    return wording.fixed(value, 4)


def _verdict(found: Importance, top: int) -> str:
    rises = found.rises[top]
    if rises.min() <= 1e-12:
        return "No predictor clearly helps: the model does as well on these rows with any one of them shuffled."
    change = f"from {_rise(found.brier)} to {_rise(found.brier + rises.mean())}"
    return f"The model leans most on {found.names[top]}: shuffling it raises the Brier score {change}."


def _figure(found: Importance, shown: Ints) -> Figure:
    rises, places = found.rises[shown], np.arange(len(shown))
    means = rises.mean(axis=1)
    layers = [
        Boxes(np.minimum(means, 0), np.maximum(means, 0), places - 0.3, places + 0.3, opacity=0.55),
        Points(rises.ravel(), places.repeat(SHUFFLES), color="ink", size=4.5, opacity=0.7),
        Rule("x", 0, dash="solid"),
    ]
    caption = "Each dot is one shuffle. Predictors that carry the same information can hide each other."
    y = level_axis("", [found.names[index] for index in shown])
    return Figure("Permutation importance", Axis("Rise in Brier score"), y, layers, caption=caption, height=300)


def _table(found: Importance, order: Ints) -> Table:
    means, spreads = found.rises.mean(axis=1), found.rises.std(axis=1, ddof=1)
    rows = [(found.names[i], cell(means[i], _rise, strong=True), cell(spreads[i], _rise)) for i in order]
    sample = f", in a sample of {found.sampled:,} cases" if found.sampled else ""
    caption = f"The mean and standard deviation of {SHUFFLES} shuffles, judged on {found.label}{sample}."
    return Table("By predictor", ["Predictor", "Rise", "SD"], rows, caption=caption)
