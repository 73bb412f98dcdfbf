"""The one or two predictors that a model is drawn over, and the model's probabilities across them."""

from dataclasses import dataclass, field, replace

import numpy as np

from core.analysis import Analysis
from core.arrays import Array, Floats
from core.cases import Case, Predictor, current_case, reset_case, training_ranges
from core.forms import Form
from core.methods.contract import Fit
from core.notes import Action, Refusal
from core.options import Choice
from core.plotting.grid import Grid, evaluate_grid
from core.plotting.informative import by_interest
from core.plotting.scales import Scale, Zoom, level_scale, numeric_scale, zoomed
from core.progress import report

# Stands for the vertical axis when only one predictor is drawn, so that a curve is a grid of one row.
NO_SCALE = level_scale("", ("",))
PROBABILITY = Scale("", (-0.16, 1.16))

MOST_NODES = 40_000
_FEWEST_NODES = 2_500
_CELLS = 4_000_000  # Of design matrix, for one grid.


@dataclass(frozen=True)
class Plane:
    """With one predictor, `y` has no name and spans probabilities. Hashable, so it can be part of a cache key."""

    x: Scale
    y: Scale
    zoom: Zoom | None = field(default=None, compare=False)

    @property
    def names(self) -> tuple[str, ...]:
        return (self.x.name, self.y.name) if self.y.name else (self.x.name,)

    @property
    def is_curve(self) -> bool:
        return not self.y.name


def predictor_scale(predictor: Predictor, including: float | str | None = None) -> Scale:
    """The predictor's training range, widened if need be to show one more value."""
    if predictor.variable.levels:
        return level_scale(predictor.name, predictor.variable.levels)
    scale = numeric_scale(predictor.name, predictor.low, predictor.high)
    if isinstance(including, int | float) and not scale.span[0] <= including <= scale.span[1]:
        return numeric_scale(predictor.name, min(predictor.low, including), max(predictor.high, including))
    return scale


def choose_plane(
    analysis: Analysis,
    form: Form,
    predictors: dict[str, Predictor] | None = None,
    showing: Case | None = None,
    judged_too: bool = False,
) -> Plane:
    """Ask for the axes, `x` and `y`, among the model's predictors or those given. An empty `y` asks for a curve.

    The axes take in the training rows, the case that is `showing`, and the judged rows if asked.
    """
    predictors = predictors or training_ranges(analysis)
    names = tuple(predictors)
    x, y = names[0], ""
    if len(names) > 1:
        ranked = by_interest(analysis, names)
        x = form.ask(Choice("x", "Across", ranked[0], names))
        others = tuple(name for name in names if name != x)
        second = next(name for name in ranked if name != x)
        y = form.ask(Choice("y", "Up", second, (*others, ""), (*others, "(probability)")))

    def scale(name: str) -> Scale:
        predictor = _over_judged_rows(analysis, predictors[name]) if judged_too else predictors[name]
        return predictor_scale(predictor, showing[name] if showing else None)

    return Plane(*zoomed(form, scale(x), scale(y) if y else PROBABILITY))


def _over_judged_rows(analysis: Analysis, predictor: Predictor) -> Predictor:
    def compute() -> Predictor:
        values = analysis.judged_data[predictor.name].values[analysis.scores().rows]
        return replace(predictor, low=values.min(initial=predictor.low), high=values.max(initial=predictor.high))

    return analysis.cached("judged", ("range", predictor.name), compute) if predictor.variable.numeric else predictor


def held_case(analysis: Analysis, plane: Plane) -> Case:
    """The values of the predictors that are not on an axis."""
    return current_case(analysis).without(*plane.names)


def model_grid(analysis: Analysis, plane: Plane, held: Case, nodes: int = MOST_NODES) -> Grid:
    """The probabilities of the model as fitted, with the other predictors at `held`. No threshold affects it."""
    x, y = plane.x, NO_SCALE if plane.is_curve else plane.y

    def compute() -> Grid:
        affordable = min(nodes, affordable_nodes(analysis.fit))
        report("Drawing regions")
        return evaluate_grid(lambda *places: _predict(analysis, held, (x, y), places), x, y, affordable)

    return analysis.cached("training", ("grid", x, y, held, nodes), compute)


def affordable_nodes(fit: Fit) -> int:
    """A grid is coarser where each node costs more."""
    return int(np.clip(_CELLS // fit.node_cost, _FEWEST_NODES, MOST_NODES))


def _predict(analysis: Analysis, held: Case, scales: tuple[Scale, ...], places: tuple[Floats, ...]) -> Floats:
    """An axis that is not among the model's predictors changes nothing."""
    varied: dict[str, Array] = {"": places[0]}
    for variable in held.encoding.variables:
        for scale, values in zip(scales, places, strict=True):
            if scale.name == variable.name:
                codes = np.array([variable.levels.index(level) for level in scale.levels])
                varied[scale.name] = codes[values.astype(np.intp)] if scale.levels else values
    size = max(1, _CELLS // len(held.encoding.columns))
    parts = ({name: v[start : start + size] for name, v in varied.items()} for start in range(0, len(places[0]), size))
    with np.errstate(over="ignore", invalid="ignore"):
        probabilities = np.concatenate([analysis.predict(held.matrix(part)) for part in parts])
    if not np.isfinite(probabilities).all():
        raise Refusal(
            "These values are too far from the training rows for the model to score.",
            Action(
                "Go back to the training rows", lambda project: reset_case(project).with_setting("regions.zoom", None)
            ),
        )
    return probabilities


def with_heights(plane: Plane, low: float, high: float) -> Plane:
    """A curve's plane, with room for heights from `low` to `high` unless the user has zoomed."""
    if plane.y != PROBABILITY:
        return plane
    return replace(plane, y=Scale("", (min(low, PROBABILITY.span[0]), max(high, PROBABILITY.span[1]))))
