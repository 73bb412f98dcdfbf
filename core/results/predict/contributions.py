"""What makes one case differ from the usual: each term's or predictor's pull on its prediction."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

import numpy as np

from core import wording
from core.analysis import Analysis
from core.arrays import Array, Floats
from core.blocks import Block, Cell, Row, Table, cell
from core.cases import Case, training_values
from core.encoding import Variable, term_name
from core.figures import Axis, Boxes, Color, Figure, Rule, class_color, level_axis
from core.parallel import map_items
from core.progress import checkpoint
from core.quantiles import quantiles

MOST_BARS = 10
_STAND_INS = 20
_MOST_PREDICTORS = 50


def term_pulls(analysis: Analysis, x: Floats, slopes: Floats, unit: str, sides: tuple[int, int]) -> Figure:
    """Each term's contribution to a linear equation, less its mean contribution over the training rows."""
    design = analysis.design
    means = analysis.cached("design", "column means", lambda: design.weights @ design.x / design.total)
    pulls: dict[str, float] = defaultdict(float)
    for column, pull in zip(design.encoding.columns, slopes * (x - means), strict=True):
        pulls[term_name(column.term)] += pull
    colors = (class_color(sides[0]), class_color(sides[1]))
    return _bars("Against the average training row", Axis(f"Change in {unit}"), pulls, colors)


def contribution_blocks(analysis: Analysis, case: Case, code: int) -> Iterator[Block]:
    """For any fit: how the probability of a class differs from what it would be if one predictor were unknown."""
    if len(case.values) > _MOST_PREDICTORS:
        return
    label = analysis.fit.classes[code]
    known, without = analysis.cached("training", ("influence", case), lambda: _without_each(analysis, case))
    pulls = {name: known[code] - mean[code] for name, mean in without.items()}
    rows: list[list[str | Cell]] = []
    for name in sorted(pulls, key=lambda name: -abs(pulls[name])):
        value = case[name]
        shown = value if isinstance(value, str) else cell(value, lambda v: wording.short(v, 6))
        rows.append([name, shown, cell(without[name][code], wording.percent), cell(pulls[name], wording.percent)])
    caption = f"If unknown: the probability of {label}, averaged over that predictor's training values."
    table = Table("Contributions", ["Predictor", "Value", "If unknown", "Contribution"], rows, caption=caption)
    colors = (class_color(1 - code) if len(known) == 2 else "muted", class_color(code))
    figure = _bars("What each value adds", Axis(f"Change in the probability of {label}", percent=True), pulls, colors)
    yield Row([table, figure], (5, 4))


def _without_each(analysis: Analysis, case: Case) -> tuple[Floats, dict[str, Floats]]:
    without = {}
    for name, (values, shares) in analysis.cached("design", "stand-ins", lambda: _stand_ins(analysis)).items():
        checkpoint()
        without[name] = shares @ analysis.predict(case.matrix({name: values}))
    return analysis.predict(case.matrix())[0], without


def _stand_ins(analysis: Analysis) -> dict[str, tuple[Array, Floats]]:
    """For each predictor, a few values that stand for the training rows, and the share that each stands for."""
    design, variables = analysis.design, analysis.design.encoding.variables

    def summarise(variable: Variable) -> tuple[Array, Floats]:
        values = training_values(analysis, variable.name)
        if variable.numeric:
            middles = (np.arange(_STAND_INS) + 0.5) / _STAND_INS
            return quantiles(values, design.weights, middles), np.full(_STAND_INS, 1 / _STAND_INS)
        counts = np.bincount(values, design.weights).astype(float)
        commonest = np.argsort(-counts, kind="stable")[:_STAND_INS]
        return commonest, counts[commonest] / counts[commonest].sum()

    return {v.name: found for v, found in zip(variables, map_items(summarise, variables), strict=True)}


def _bars(title: str, axis: Axis, pulls: Mapping[str, float], colors: tuple[Color, Color]) -> Figure:
    """The largest pulls, the very largest on top. The colours are for pulls down and up."""
    names = sorted(pulls, key=lambda name: abs(pulls[name]))[-MOST_BARS:]
    sizes, places = np.nan_to_num([pulls[name] for name in names]), np.arange(len(names))
    bars = [
        Boxes(np.minimum(sizes[side], 0), np.maximum(sizes[side], 0), places[side] - 0.3, places[side] + 0.3, color=c)
        for side, c in zip((sizes < 0, sizes >= 0), colors, strict=True)
    ]
    layers = [*bars, Rule("x", 0, dash="solid")]
    return Figure(title, axis, level_axis("", names), layers, height=max(140, 70 + 22 * len(names)))
